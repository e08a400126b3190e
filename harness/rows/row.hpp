#pragma once

#include <deque>

#include "harness/rows/reference.hpp"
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
    // Empty for a call of the function.
    std::function<Code(const Overload&)> code;
    Specials specials;
    Draw draw;
    bool mixes_lanes = false;
    // It does no arithmetic, so no device may flush its values.
    bool moves_bits = false;
    // `quick` has the variants with constants for one type in so many.
    unsigned sampling = 1;
    // To compile one call.
    float cost = 1;

    // Filled in when the row joins the catalogue.
    std::vector<Overload> overloads;

    std::string function(const Overload& overload) const;
    // The allowed results, with whatever the device's capabilities add to the reference's.
    Allowed oracle(const Query& query) const;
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
    RowBuilder& drawing(Draw draw);
    RowBuilder& mixes_lanes();
    RowBuilder& moves_bits();
    RowBuilder& sampled(unsigned one_in);
    RowBuilder& costs(float calls);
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
    explicit Suite(std::string name) : name_(std::move(name)) {}

    // The specification's anchor for the rows that follow.
    void section(std::string anchor) { anchor_ = std::move(anchor); }
    // Without a signature, `also` gives them all.
    RowBuilder builtin(std::string name, std::string signature = {});

    // Every row becomes one group for each variant.
    void add_to(Catalogue& catalogue);

  private:
    std::string name_;
    std::string anchor_;
    std::deque<Row> rows_;
};

}  // namespace clcheck
