#pragma once

#include "harness/catalogue/capabilities.hpp"
#include "harness/values/random.hpp"
#include "test_conformance/language/writer.hpp"

namespace clcheck::forms {

// What the statements of one function may use.
struct Scope {
    // Every value that is to be judged goes into it.
    Place sum;
    // Variables of the type uint, whose addresses are never taken.
    std::vector<Place> numbers{};
    // The same in all work-items of a group, and not so.
    std::vector<Value> uniforms{};
    std::vector<Value> varyings{};
    // Words of local or global memory that no other work-item touches.
    std::vector<Place> cells{};
    // A word for each work-item of the group. Only an exchange uses it.
    std::optional<Pointer> tile{};
};

// Draws the pieces that the forms of every family are made of. C++ leaves the order of most operands open, so
// an expression may draw only once, except in the elements of a braced list.
class Author : public Writer {
  public:
    // A group has at most `most_items`, unless the family asks for the largest.
    Author(const Capabilities& device, Random random, size_t most_items);

    const Capabilities& device;
    Random random;
    Scope here;
    Value gid;
    Value lid;
    Value size;
    Value group;

    // Before any statement.
    void use_largest_group();

    // Parameters of the kernel. A buffer has `each` elements for each work-item, and `more` besides.
    Pointer buffer(const Data& type, Space space, Object::Role role, size_t each, size_t more = 0);
    Pointer pointer_parameter(const Data& type, const Value& address);
    Place value_parameter(const Data& type);
    // Whether one more fits the device's limits, with `spare` bytes left over.
    bool has_room_for(const Data& type, size_t spare = 0) const;
    // An array with an element for each work-item of the group, and the work-item's own object in any space.
    Pointer shared_array(const Data& type, Space space);
    Place own_object(const Data& type, Space space);
    // Such an object, with values.
    Place filled(const Data& type, Space space = Space::Private);
    // A variable that is given this pointer here.
    Place variable_at(const Pointer& pointer);

    Value constant();
    Value uniform();
    Value varying();
    Value expression();
    Value condition(bool is_uniform = false);
    Value index_below(size_t count);
    Value neighbour();

    void note(const Value& value);
    // One statement without control flow.
    void work();
    // One that a compiler cannot move out of its branch, where the function has memory for it.
    void leave_mark();
    // These need all work-items of the group. In an exchange each reads what another has written.
    void barrier(std::optional<Space> fenced = {});
    void exchange();
    void synchronise();
    // A loop of a few turns that all work-items of a group take together.
    void uniform_loop(const Body& body);

    // A scalar inside it, reached through indexes that are known only at run time.
    Place leaf(const Place& whole, DataType::Use use = DataType::Use::Any);
    // Gives all of it values, changes one scalar of it, and notes all of it.
    void fill(const Place& whole);
    void change(const Place& whole);
    void digest(const Place& whole);

    // A function whose first parameter is a uint, from which its own sum starts.
    Function helper(const std::string& qualifiers, Signature signature, const FunctionBody& body);
    // Runs `body` in the scope of a function whose first parameter is such a uint.
    void inside(const Function& function, const Body& body);
    // Returns the sum from such a function.
    void give_sum(const Function& from);
    // Calls a function that gives a uint, with a first argument of its own, and notes the result.
    void note_call(const Function& callee, std::vector<Value> arguments);
    // The qualifier, on a compiler that has it.
    std::string noinline();
    std::string any_qualifiers();

    // Stores the kernel's variables in its output.
    void report();

  private:
    void choose_ids(size_t most_items);
    size_t pick_member(const Data& record, DataType::Use use);
    void visit(const Place& whole, const Value& salt, DataType::Use use,
               const std::function<void(const Place&, const Value& salt)>& action);

    Pointer out_;
    size_t parameter_bytes_ = 0;
    size_t most_items_ = 0;
};

}  // namespace clcheck::forms
