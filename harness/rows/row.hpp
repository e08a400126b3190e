#pragma once

#include <deque>
#include <map>

#include "harness/rows/approximation.hpp"
#include "harness/rows/batch.hpp"
#include "harness/values/random.hpp"

namespace clcheck {

// OpenCL C with placeholders: `$0` and so on for the arguments, `$p` for the pointer, `$T` for the gentype,
// `$S` for its scalar and `$R` for the result's type.
struct Code {
    std::string expression;
    // Before the expression.
    std::string statements{};
    // At program scope.
    std::string declaration{};
};

// Changes an argument's list of special values. Unless lanes mix, it serves every width, as a Draw does.
using Specials = std::function<void(const Overload&, size_t argument, std::vector<Scalar>&)>;
// Turns a random tuple into one that is hard for the function.
using Draw = std::function<void(const Overload&, std::span<Scalar>, Random&)>;

// A signature, with its own types or widths where they are not the row's.
struct Form {
    std::string signature;
    std::vector<Type> types{};
    std::vector<unsigned> widths{};
};

// A built-in, an operator or any other expression, with all its overloads.
struct Row {
    std::string suite;
    // `$n` stands for the result's width.
    std::string name;
    std::vector<std::string> families;
    std::vector<Form> forms;
    std::vector<Type> types;
    std::vector<unsigned> widths = all_widths;
    Requirement requirement;
    Rule rule;
    Reference reference;
    // Where the reference is one.
    std::optional<Approximation> approximation;
    // Empty for a call of the function.
    std::function<Code(const Overload&)> code;
    Specials specials;
    Draw draw;
    // How many times the usual number of them `literal` gets.
    unsigned hard_literals = 1;
    bool mixes_lanes = false;
    // It does no arithmetic, so no device may flush its values.
    bool moves_bits = false;
    bool always_flushes = false;
    // Any result is allowed.
    bool is_unbounded = false;
    // The variants `ftz` and `relaxed`, and the variant `rounded`.
    bool has_math_options = false;
    bool has_rounded_variant = false;
    // `quick` has the variants with constants for one type in so many.
    unsigned sampling = 1;
    // To compile one call.
    float cost = 1;
    // Its code computes in a type twice as wide.
    bool widens = false;
    // For float and double arguments that are normal and not 1 or -1, and integers that are not zero.
    Shortcut shortcut{};
    // For any arguments, and faster still.
    std::function<void(Batch&)> batch{};
    // Where its bound depends on the type.
    std::map<Type, Rule> rules_by_type{};
    // Of the bulk.
    uint64_t values_in_full = 4 * values_in_quick;

    // Filled in when the row joins the catalogue.
    std::vector<Overload> overloads;

    std::string function(const Overload& overload) const;
    // Empty if the device has the overload; else the reason for the Skip.
    std::string lacks(const Overload& overload, const Capabilities& device) const;
    const Rule& rule_for(const Overload& overload) const;
    // The allowed results, with whatever the device's capabilities add to the reference's.
    Allowed oracle(Query query) const;
};

// docs/writing-suites.md says what each call means.
class RowBuilder {
  public:
    explicit RowBuilder(Row& row) : row_(row) {}

    RowBuilder& also(std::string signature, std::vector<Type> types = {}, std::vector<unsigned> widths = {});
    RowBuilder& over(std::vector<Type> types, std::vector<unsigned> widths = all_widths);
    RowBuilder& needs(Requirement requirement);
    RowBuilder& family(std::string name);
    RowBuilder& gives(const std::string& statement);
    RowBuilder& written(std::string expression, std::string statements = {}, std::string declaration = {});
    RowBuilder& written(std::function<Code(const Overload&)> code);
    RowBuilder& specials(Specials change);
    RowBuilder& drawing(Draw draw, unsigned hard_literals = 1);
    RowBuilder& mixes_lanes();
    RowBuilder& moves_bits();
    RowBuilder& sampled(unsigned one_in);
    RowBuilder& costs(float calls);
    RowBuilder& always_flushes();
    RowBuilder& widens();
    RowBuilder& has_rounded_variant();
    // In place of `exactly`.
    RowBuilder& within(const Approximation& function);
    RowBuilder& unbounded();
    RowBuilder& shortcut(Shortcut shortcut);
    RowBuilder& in_batches(std::function<void(Batch&)> batch);
    // After `within`.
    RowBuilder& estimated(Estimate estimate);
    // After `exactly`, for a reference that takes the Query but does not ask it for the width.
    RowBuilder& same_for_vectors();

    template <typename Function>
    RowBuilder& exactly(Function function) {
        row_.reference = reference_of(function);
        return *this;
    }

  private:
    Row& row_;
};

class Suite {
  public:
    enum Options : uint8_t { Plain, WithMathOptions };

    explicit Suite(std::string name, Options options = Plain) : name_(std::move(name)), options_(options) {}

    // The size of the bulk in `full`, for the rows that follow.
    void values_in_full(uint64_t values) { values_in_full_ = values; }
    // The specification's anchor for the rows that follow.
    void section(std::string anchor) { anchor_ = std::move(anchor); }
    // Without a signature, `also` gives them all.
    RowBuilder builtin(std::string name, std::string signature = {});

    // The rows become one group for each variant.
    void add_to(Catalogue& catalogue);

  private:
    std::string name_;
    Options options_;
    std::string anchor_;
    uint64_t values_in_full_ = Row().values_in_full;
    std::deque<Row> rows_;
};

}  // namespace clcheck
