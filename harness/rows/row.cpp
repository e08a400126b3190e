#include "harness/rows/row.hpp"

#include <algorithm>

#include "harness/base/text.hpp"
#include "harness/rows/row_group.hpp"

namespace clcheck {
namespace {

std::vector<Overload> overloads_of(const Row& row) {
    std::vector<Overload> overloads;
    for (const Type type : row.types) {
        const size_t first_of_type = overloads.size();
        for (const std::string& signature : row.signatures) {
            for (const unsigned width : row.widths) {
                for (Overload& overload : instantiate(signature, {type, width})) {
                    // For a scalar, the forms with scalar arguments are the plain one.
                    const auto same = [&](const Overload& other) {
                        return other.parameters == overload.parameters && other.results == overload.results &&
                               other.pointer_space == overload.pointer_space;
                    };
                    if (std::ranges::none_of(std::span(overloads).subspan(first_of_type), same)) {
                        overloads.push_back(std::move(overload));
                    }
                }
            }
        }
    }
    return overloads;
}

}  // namespace

std::string Row::function(const Overload& overload) const {
    return replace_all(name, "$n", width_suffix(overload.results.front().width));
}

Allowed Row::oracle(const Query& query) const { return reference.allowed(query); }

RowBuilder& RowBuilder::also(std::string signature) {
    row_.signatures.push_back(std::move(signature));
    return *this;
}

RowBuilder& RowBuilder::over(std::vector<Type> types, std::vector<unsigned> widths) {
    row_.types = std::move(types);
    row_.widths = std::move(widths);
    return *this;
}

RowBuilder& RowBuilder::needs(Requirement requirement) {
    row_.requirement = std::move(requirement);
    return *this;
}

RowBuilder& RowBuilder::family(std::string name) {
    row_.families.push_back(std::move(name));
    return *this;
}

RowBuilder& RowBuilder::gives(std::string statement) {
    row_.rule.statement = text("{} gives {}", replace_all(row_.name, "$n", ""), statement);
    return *this;
}

RowBuilder Suite::builtin(std::string name, std::string signature) {
    Row& row = rows_.emplace_back();
    row.suite = name_;
    row.families = {replace_all(name, "$n", "")};
    row.name = std::move(name);
    row.rule = {anchor_, row.families.front() + " gives the result that the specification defines"};
    return RowBuilder(row).also(std::move(signature));
}

void Suite::add_to(Catalogue& catalogue) {
    for (Row& row : rows_) {
        row.overloads = overloads_of(row);
        if (row.overloads.empty() || !row.reference.allowed) {
            throw std::logic_error(text("the row {} lacks its types or its reference", row.name));
        }
        add_variants(catalogue, std::make_shared<const Row>(std::move(row)));
    }
    rows_.clear();
}

}  // namespace clcheck
