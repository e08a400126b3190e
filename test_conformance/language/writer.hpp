#pragma once

#include <functional>
#include <optional>

#include "test_conformance/language/form.hpp"

namespace clcheck::forms {

using Body = std::function<void()>;

// A `break`, a `continue` or a `goto`.
struct Exit {
    std::string code;
    uint32_t label;
};

struct Loop {
    enum class Style : uint8_t { For, Do, Goto };

    // Counts from 0.
    Value turn;
    // A loop of `goto` has none.
    std::vector<Exit> exits;
};

// The statements after some labels of a `switch`.
struct Arm {
    // None for `default`.
    std::vector<uint32_t> labels;
    bool falls_through = false;
};

struct Function {
    std::string name;
    uint32_t label;
    std::vector<Place> parameters;
    std::optional<Place> result;
};

struct Signature {
    // Null for void.
    Data result;
    std::vector<Data> parameters;
};

// Appends to a form. Each construct's code and its meaning are written here, side by side.
class Writer {
  public:
    Form form;

    // An object that only the host has, or whose declaration is the caller's to write.
    Place object(const Data& type, Object details);
    std::string new_name(std::string_view stem);
    Data record(DataType::Kind kind, std::vector<DataType::Member> members, bool is_packed = false);

    // These are declared at the start of the function.
    Place variable(const Data& type, std::string_view qualifier = "");
    Place variable_with(const Value& initial, std::string name = "");
    void declare(const std::string& name, const std::string& code, std::vector<Step> steps = {});

    void statement(const std::string& code, std::vector<Step> steps);
    void assign(const Place& to, const Value& value);
    // Between two places of one type, with no conversion.
    void copy(const Place& to, const Place& from);
    // All lanes at once, from values that do not depend on the vector.
    void assign_lanes(const Place& vector, const std::vector<Value>& lanes);
    void barrier_with(uint32_t fences, std::string_view function = "barrier");

    void branch(const Value& condition, const Body& chosen, const Body& otherwise = {});
    // Only `for` may have no turn at all.
    void loop(Loop::Style style, const Value& turns, const std::function<void(const Loop&)>& body);
    void select(const Value& selector, const std::vector<Arm>& arms,
                const std::function<void(size_t arm, const Exit& out)>& body);
    Exit new_goto();
    void land(const Exit& jump);
    void take(const Exit& exit);
    // Statements that reduction takes out together.
    void together(const Body& body);
    // Braces with a variable of their own.
    void scope(const Data& type, const std::function<void(const Place&)>& body);

    using FunctionBody = std::function<void(const Function&)>;
    // A body with a result must end with `give`.
    Function function(const std::string& qualifiers, const Signature& signature, const FunctionBody& body);
    // Braces that start with a block variable. Its body gets the copies of what it captures.
    void block(const Signature& signature, const std::vector<Place>& captured,
               const std::function<void(const Function&, const std::vector<Place>&)>& body,
               const FunctionBody& uses);
    void give(const Function& from, const Value& result);
    // `to` has the type of the result, and an address that the call does not change.
    void call(const Function& callee, const std::vector<Value>& arguments,
              const std::optional<Place>& to = {});

    // Ends the kernel.
    Form finish();

  protected:
    // The declarations that every function starts with.
    std::vector<Line> prologue;

  private:
    struct Frame {
        std::vector<Line> declarations{};
        std::vector<Line> lines{};
        // The part that the function lies in.
        uint32_t part = 0;
        std::vector<Place> counters{};
    };

    void add(std::string code, std::vector<Step> steps = {});
    void in_part(bool can_unwrap, const Body& body);
    Function new_function(const std::string& name, const Signature& signature);
    std::vector<Line> close_frame(std::string head, uint32_t label, std::string tail);

    std::vector<Frame> frames_{1};
    uint32_t part_ = 0;
    uint32_t labels_ = 0;
    size_t names_ = 0;
};

// The steps of `assign` and of `copy`.
Step assignment(const Place& to, const Value& value);
Step copying(const Place& to, const Place& from);

}  // namespace clcheck::forms
