#pragma once

#include <deque>

#include "harness/rows/reference.hpp"
#include "harness/values/random.hpp"

namespace clcheck {

// A built-in, an operator or any other expression, with all its overloads.
struct Row {
    std::string suite;
    // `$n` stands for the width.
    std::string name;
    std::vector<std::string> families;
    std::vector<std::string> signatures;
    std::vector<Type> types;
    std::vector<unsigned> widths = all_widths;
    Requirement requirement;
    Rule rule;
    Reference reference;

    // Filled in when the row joins the catalogue.
    std::vector<Overload> overloads;

    std::string function(const Overload& overload) const;
    // The allowed results, with whatever the device's capabilities add to the reference's.
    Allowed oracle(const Query& query) const;
};

class RowBuilder {
  public:
    explicit RowBuilder(Row& row) : row_(row) {}

    RowBuilder& also(std::string signature);
    RowBuilder& over(std::vector<Type> types, std::vector<unsigned> widths = all_widths);
    RowBuilder& needs(Requirement requirement);
    RowBuilder& family(std::string name);
    // The rule, in words that a failure's report can show.
    RowBuilder& gives(std::string statement);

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
    RowBuilder builtin(std::string name, std::string signature);

    // Every row becomes one group for each variant.
    void add_to(Catalogue& catalogue);

  private:
    std::string name_;
    std::string anchor_;
    std::deque<Row> rows_;
};

}  // namespace clcheck
