#include "harness/rows/row.hpp"

#include <algorithm>

#include "harness/base/text.hpp"
#include "harness/rows/leeway.hpp"
#include "harness/rows/row_group.hpp"
#include "harness/rows/sweep.hpp"

namespace clcheck {
namespace {

void add_overloads(const Row& row, const Form& form, Type type, std::vector<Overload>& of_type) {
    for (const unsigned width : form.widths.empty() ? row.widths : form.widths) {
        for (Overload& overload : instantiate(form.signature, {type, width})) {
            overload.mixes_lanes = row.mixes_lanes;
            // For a scalar, the forms with scalar arguments are the plain one.
            const auto same = [&](const Overload& other) {
                return other.parameters == overload.parameters && other.results == overload.results &&
                       other.pointer_space == overload.pointer_space;
            };
            const bool is_new = std::ranges::none_of(of_type, same) &&
                                (width > 1 || std::ranges::none_of(row.overloads, same));
            if (is_new) of_type.push_back(std::move(overload));
        }
    }
}

// Type by type, so that a pack holds the overloads that share their inputs.
void add_overloads(Row& row) {
    for (const Type type : all_types) {
        std::vector<Overload> of_type;
        for (const Form& form : row.forms) {
            if (std::ranges::count(form.types.empty() ? row.types : form.types, type) > 0)
                add_overloads(row, form, type, of_type);
        }
        std::ranges::move(of_type, std::back_inserter(row.overloads));
    }
}

}  // namespace

std::string Row::function(const Overload& overload) const {
    return replace_all(name, "$n", width_suffix(overload.results.front().width));
}

std::string Row::lacks(const Overload& overload, const Capabilities& device) const {
    std::vector<std::string> reasons;
    for (const VectorType type : overload.types()) reasons.push_back(missing_type(type.element, device));
    if (widens && size_of(overload.gentype.element) == 4) reasons.push_back(missing_type(Type::Long, device));
    reasons.push_back(requirement.unmet_by(device));
    if (overload.pointer_space == Space::Generic) reasons.push_back(generic_address_space.unmet_by(device));
    return all_of_them(reasons);
}

const Rule& Row::rule_for(const Overload& overload) const {
    const auto own = rules_by_type.find(overload.gentype.element);
    return own == rules_by_type.end() ? rule : own->second;
}

Allowed Row::oracle(Query query) const {
    query.flushes_anyway = always_flushes;
    return (moves_bits ? moved : with_leeway)(reference.allowed, query);
}

RowBuilder& RowBuilder::also(std::string signature, std::vector<Type> types, std::vector<unsigned> widths) {
    row_.forms.push_back({std::move(signature), std::move(types), std::move(widths)});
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

RowBuilder& RowBuilder::gives(const std::string& statement) {
    row_.rule.statement = text("{} gives {}", row_.families.front(), statement);
    row_.rules_by_type.clear();
    return *this;
}

RowBuilder& RowBuilder::written(std::string expression, std::string statements, std::string declaration) {
    return written([code = Code{std::move(expression), std::move(statements), std::move(declaration)}](
                       const Overload&) { return code; });
}

RowBuilder& RowBuilder::written(std::function<Code(const Overload&)> code) {
    row_.code = std::move(code);
    return *this;
}

RowBuilder& RowBuilder::specials(Specials change) {
    row_.specials = std::move(change);
    return *this;
}

RowBuilder& RowBuilder::drawing(Draw draw, unsigned hard_literals) {
    row_.hard_literals = hard_literals;
    row_.draw = std::move(draw);
    return *this;
}

RowBuilder& RowBuilder::mixes_lanes() {
    row_.mixes_lanes = true;
    return *this;
}

RowBuilder& RowBuilder::moves_bits() {
    row_.moves_bits = true;
    return *this;
}

RowBuilder& RowBuilder::sampled(unsigned one_in) {
    row_.sampling = one_in;
    return *this;
}

RowBuilder& RowBuilder::costs(float calls) {
    row_.cost = calls;
    return *this;
}

RowBuilder& RowBuilder::widens() {
    row_.widens = true;
    return *this;
}

RowBuilder& RowBuilder::always_flushes() {
    row_.always_flushes = true;
    return *this;
}

RowBuilder& RowBuilder::has_rounded_variant() {
    row_.has_rounded_variant = true;
    return *this;
}

RowBuilder& RowBuilder::within(const Approximation& function) {
    row_.approximation = function;
    row_.reference = {[function](const Query& query) { return function.allowed(query); }};
    std::map<Type, Rule> rules;
    // That of float comes last, and stays the row's own.
    for (const Type type : {Type::Half, Type::Double, Type::Float}) {
        const double bound = function.ulps.of(type, {});
        gives(bound == correctly_rounded ? "the correctly rounded result"
                                         : text("the exact value within the bound of its type ({} ulp for {} "
                                                "in the full profile), and the "
                                                "prescribed results exactly",
                                                bound, name_of(type)));
        rules[type] = row_.rule;
    }
    row_.rules_by_type = std::move(rules);
    return *this;
}

RowBuilder& RowBuilder::unbounded() {
    row_.is_unbounded = true;
    return gives("any result, but it builds and runs").exactly([](Type type) {
        return Allowed::anything(type);
    });
}

RowBuilder& RowBuilder::shortcut(Shortcut shortcut) {
    row_.shortcut = std::move(shortcut);
    return *this;
}

RowBuilder& RowBuilder::in_batches(std::function<void(Batch&)> batch) {
    row_.batch = std::move(batch);
    return *this;
}

RowBuilder& RowBuilder::estimated(Estimate estimate) {
    return shortcut([function = row_.approximation.value(), estimate](const Query& query) {
        return function.near(query, estimate(query));
    });
}

RowBuilder& RowBuilder::same_for_vectors() {
    row_.reference.differs_for_vectors = false;
    return *this;
}

RowBuilder Suite::builtin(std::string name, std::string signature) {
    Row& row = rows_.emplace_back();
    row.suite = name_;
    row.values_in_full = values_in_full_;
    row.has_math_options = options_ == WithMathOptions;
    row.families = {replace_all(name, "$n", "")};
    row.name = std::move(name);
    row.rule = {anchor_, row.families.front() + " gives the result that the specification defines"};
    if (!signature.empty()) row.forms = {{std::move(signature)}};
    return RowBuilder(row);
}

void Suite::add_to(Catalogue& catalogue) {
    std::vector<std::shared_ptr<const Row>> finished;
    for (Row& row : rows_) {
        add_overloads(row);
        if (row.overloads.empty() || !row.reference.allowed) {
            throw std::logic_error(text("the row {} lacks its types or its reference", row.name));
        }
        finished.push_back(std::make_shared<const Row>(std::move(row)));
    }
    add_variants(catalogue, finished);
    for (const auto& row : finished) add_sweeps(catalogue, row);
    rows_.clear();
}

}  // namespace clcheck
