#include "test_conformance/programs/generate.hpp"

#include <algorithm>

#include "harness/rows/row_group.hpp"
#include "harness/values/inputs.hpp"
#include "test_conformance/programs/evaluate.hpp"

namespace clcheck::programs {
namespace {

// By name, so that a new row leaves the programs as they are. The common ones stand twice.
constexpr std::array families = {
    "add",       "add",         "subtract",    "subtract",    "multiply",    "multiply",    "divide",
    "remainder", "bitwise_and", "bitwise_and", "bitwise_or",  "bitwise_xor", "bitwise_xor", "bitwise_not",
    "negate",    "shift_left",  "shift_left",  "shift_right", "shift_right", "less",        "greater_equal",
    "equal",     "not_equal",   "logical_and", "logical_or",  "logical_not", "conditional", "conditional",
    "abs",       "abs_diff",    "add_sat",     "sub_sat",     "hadd",        "rhadd",       "min",
    "max",       "mul_hi",      "mad_sat",     "mul24",       "clz",         "popcount",    "rotate",
    "upsample",  "select",      "bitselect",   "any",         "all",         "convert",     "convert",
    "convert",   "as",          "shuffle",     "shuffle2",    "splat",       "lo",          "hi",
    "even",      "odd",         "fma",         "fabs",        "floor",       "ceil",        "rint",
    "trunc",     "copysign",    "fmin",        "fmax",        "isless",      "isequal",     "signbit"};

struct Callable {
    const Row* row;
    const Overload* overload;
};

// Floating values start as small multiples of a quarter, on which most arithmetic is exact.
Scalar draw_value(Type type, Random& random) {
    return is_floating(type) ? Scalar::from_real(type, random.between(-200, 200) / 4.0)
                             : random_value(type, random);
}

class Generator {
  public:
    Generator(const Kind& kind, const Vocabulary& vocabulary, const Capabilities& device, Random random)
        : kind_(kind), device_(device), random_(random) {
        choose_types();
        for (const std::vector<const Row*>& rows : vocabulary) add_callables(rows);
        declare_variables();
    }

    Tree generate() {
        constexpr size_t statements = 12;
        Machine machine(tree_, device_);
        for (size_t tries = 0; tree_.statements.size() < statements && tries < 10 * statements; ++tries) {
            const Block next = {statement({most_depth, true, false})};
            Machine trial = machine;
            if (!trial.run(next)) continue;
            machine = std::move(trial);
            tree_.statements.push_back(next.front());
        }
        std::set<size_t> changed;
        for_each_statement(tree_.statements, [&](const Statement& each) {
            if (each.stores()) changed.insert(each.variable);
        });
        for (const size_t variable : changed) observe(variable);
        return tree_;
    }

  private:
    // Where a statement stands.
    struct Site {
        size_t depth;
        // All of a group come here together, and nothing but the loop's count ends a loop.
        bool is_uniform;
        bool may_leave;
    };

    static constexpr size_t most_depth = 2;
    // A CPU driver's compile time can double with each barrier in a branch.
    static constexpr size_t most_exchanges = 3;

    void choose_types() {
        const unsigned size = random_.pick(std::array{1U, 2U, 8U});
        const unsigned width = random_.pick(vector_widths);
        const Type floating = random_.one_in(2) && device_.has(Type::Double) ? Type::Double : Type::Float;
        std::vector<Type> elements = {Type::Int, Type::UInt};
        for (const bool has_sign : {true, false})
            elements.push_back(integer_type(size == 8 && !device_.has(Type::Long) ? 2 : size, has_sign));
        if (kind_.has_floating)
            elements = {Type::Int, Type::UInt, floating, floating == Type::Float ? Type::Short : Type::Long};
        for (const Type element : elements) {
            types_.push_back({element});
            if (kind_.has_vectors)
                types_.push_back({element, kind_.has_control ? std::min(width, 4U) : width});
        }
    }

    void add_callables(const std::vector<const Row*>& rows) {
        std::map<VectorType, std::vector<Callable>> own;
        const auto is_known = [&](VectorType type) { return std::ranges::count(types_, type) > 0; };
        for (const Row* row : rows) {
            for (const Overload& overload : row->overloads) {
                if (overload.results.size() == 1 && is_known(overload.results[0]) &&
                    std::ranges::all_of(overload.parameters, is_known))
                    own[overload.results[0]].push_back({row, &overload});
            }
        }
        for (auto& [type, some] : own) callables_[type].push_back(std::move(some));
    }

    void declare(const Variable& variable) {
        tree_.variables.push_back(variable);
        std::vector<Scalar>& values = tree_.inputs.emplace_back();
        const size_t count =
            variable.role <= Variable::Role::Array ? tree_.items * variable.length * variable.type.width : 0;
        while (values.size() < count) values.push_back(draw_value(variable.type.element, random_));
    }

    void declare_variables() {
        const size_t wanted = random_.pick(std::array{5, 8, 16, 19});
        const size_t room = kind_.has_barriers ? local_budget(device_) / 128 : wanted;
        tree_.group_size = std::clamp<size_t>(std::min(wanted, room), 1, device_.max_group_size);
        tree_.items = 2 * wanted / tree_.group_size * tree_.group_size;
        // Each depth of loop has a counter for when it is uniform, and one for when it is not.
        for (size_t counter = 0; counter < 2 * most_depth; ++counter)
            declare({{Type::UInt}, Variable::Role::Counter, 1, counter % 2 == 1});
        declare({{Type::UInt}, Variable::Role::LocalId});
        declare({{Type::UInt}, Variable::Role::GroupId, 1, true});
        for (const VectorType type : types_) {
            for (int copy = 0; copy < 2; ++copy) declare({type});
        }
        for (int array = kind_.has_arrays ? 2 : 0; array > 0; --array) {
            const VectorType type = random_.pick(types_);
            declare({type, Variable::Role::Array, random_.pick(std::array<size_t, 4>{2, 3, 5, 7})});
        }
    }

    template <typename Predicate>
    std::optional<size_t> pick_variable(Predicate fits) {
        std::vector<size_t> fitting;
        for (size_t index = 0; index < tree_.variables.size(); ++index) {
            const Variable& variable = tree_.variables[index];
            if (fits(variable) &&
                (variable.role != Variable::Role::Counter || open_counters_.contains(index)))
                fitting.push_back(index);
        }
        // A variable against itself leaves little to compute.
        if (fitting.size() > 1 && !random_.one_in(8)) std::erase(fitting, last_picked_);
        return fitting.empty() ? std::nullopt : std::optional(last_picked_ = random_.pick(fitting));
    }

    Expression literal(VectorType type) {
        Expression value{Expression::Kind::Literal, type, ++nodes_};
        const bool is_splat = random_.one_in(2);
        for (unsigned lane = 0; lane < type.width; ++lane) {
            const bool is_small = !is_floating(type.element) && random_.one_in(2);
            const Scalar drawn =
                is_small ? Scalar{type.element, random_.below(34)} : draw_value(type.element, random_);
            value.lanes.push_back(is_splat && lane > 0 ? value.lanes[0] : drawn);
        }
        return value;
    }

    Expression read(VectorType type, bool is_uniform, size_t depth) {
        const auto variable = pick_variable([&](const Variable& each) {
            return each.type == type && (each.is_uniform || !is_uniform) &&
                   (each.role != Variable::Role::Array || depth > 0);
        });
        if (!variable) return literal(type);
        Expression value{Expression::Kind::Read, type, ++nodes_, {}, {}, *variable};
        if (tree_.variables[*variable].role == Variable::Role::Array)
            value.operands = {expression({Type::UInt}, false, depth - 1)};
        return value;
    }

    // Whether a sample of operands all give one defined result. The evaluation has the last word.
    bool seems_total(const Callable& callable, bool is_tamed) {
        const auto& [row, overload] = callable;
        Random random(0, row->name);
        for (int sample = 0; sample < 40; ++sample) {
            std::vector<Scalar> arguments;
            for (const VectorType type : overload->parameters) {
                for (unsigned lane = overload->scalars_in_tuple(type); lane > 0; --lane) {
                    Scalar value = draw_value(type.element, random);
                    if (!is_floating(type.element) && sample < 20)
                        value = special_values(type.element)[random.below(8)];
                    if (!is_floating(type.element) && is_tamed)
                        value.bits = (value.bits & tame_mask(type.element)) | 1;
                    arguments.push_back(value);
                }
            }
            if (!only_result(*row, {*overload, device_, arguments})) return false;
        }
        return true;
    }

    Expression expression(VectorType type, bool is_uniform, size_t depth) {
        if (depth == 0 || (depth < most_depth && random_.one_in(4))) return read(type, is_uniform, depth);
        const auto& choices = callables_.at(type);
        while (true) {
            const std::vector<Callable>& family = choices[random_.below(choices.size())];
            const Callable callable = random_.pick(family);
            const bool is_tamed = !seems_total(callable, false);
            if (is_tamed && !seems_total(callable, true)) continue;
            Expression value{Expression::Kind::Call, type, ++nodes_, {}, {}, 0, callable.row,
                             callable.overload};
            const std::vector<VectorType>& parameters = callable.overload->parameters;
            // Calls on constants alone are the variant `literal`.
            const size_t varying = random_.below(parameters.size());
            for (const VectorType parameter : parameters) {
                const bool is_constant = value.operands.size() != varying && random_.one_in(3);
                Expression operand =
                    is_constant ? literal(parameter) : expression(parameter, is_uniform, depth - 1);
                if (is_tamed && !is_floating(parameter.element))
                    operand = {Expression::Kind::Tamed, parameter, ++nodes_, {std::move(operand)}};
                value.operands.push_back(std::move(operand));
            }
            return value;
        }
    }

    Statement assignment() {
        const size_t variable =
            *pick_variable([](const Variable& each) { return each.role <= Variable::Role::Array; });
        const Variable target = tree_.variables[variable];
        Statement made{Statement::Kind::Assign, ++nodes_, {}, variable};
        if (target.type.width > 1 && random_.one_in(4)) made.lane = random_.below(target.type.width);
        made.operands.push_back(expression(made.lane ? VectorType{target.type.element} : target.type, false,
                                           kind_.has_control ? 2 : 3));
        if (target.role == Variable::Role::Array) made.operands.push_back(expression({Type::UInt}, false, 1));
        return made;
    }

    Statement exchange() {
        const size_t variable =
            *pick_variable([](const Variable& each) { return each.role == Variable::Role::Plain; });
        Statement made{Statement::Kind::Exchange, ++nodes_, {}, variable, 1 + random_.below(4)};
        made.operands.push_back(expression(tree_.variables[variable].type, false, 1));
        return made;
    }

    Block block(Site site) {
        Block made(1 + random_.below(2), {Statement::Kind::Assign});
        for (Statement& each : made) each = statement(site);
        // Else there would be nothing for it to skip.
        const Statement::Kind last = made.back().kind;
        if (last == Statement::Kind::Break || last == Statement::Kind::Continue) made.push_back(assignment());
        return made;
    }

    Statement nesting(Site site, bool is_loop) {
        const bool is_uniform =
            site.is_uniform && kind_.has_barriers && exchanges_ < most_exchanges && !random_.one_in(4);
        Statement made{is_loop ? Statement::Kind::Loop : Statement::Kind::If, ++nodes_};
        made.operands.push_back(
            expression({is_loop || is_uniform ? Type::UInt : Type::Int}, is_uniform, is_uniform ? 1 : 2));
        const Site inside{site.depth - 1, is_uniform, is_loop ? !is_uniform : site.may_leave};
        if (is_loop) open_counters_.insert(made.variable = 2 * inside.depth + (is_uniform ? 1 : 0));
        made.body = block(inside);
        if (is_loop) open_counters_.erase(made.variable);
        if (!is_loop && random_.one_in(2)) made.otherwise = block(inside);
        return made;
    }

    Statement statement(Site site) {
        const uint64_t choice = random_.below(10);
        if (choice < 4 && kind_.has_control && site.depth > 0) return nesting(site, choice < 2);
        if (choice < (site.depth == most_depth ? 5U : 7U) && kind_.has_barriers && site.is_uniform &&
            exchanges_++ < most_exchanges)
            return exchange();
        if (choice != 7 || !site.may_leave) return assignment();
        Statement made{random_.one_in(2) ? Statement::Kind::Break : Statement::Kind::Continue, ++nodes_};
        // Few expressions change from turn to turn, and without that `continue` is no other than `break`.
        const size_t innermost = *open_counters_.begin();
        made.operands.push_back(
            random_.one_in(2)
                ? expression({Type::Int}, false, 1)
                : Expression{
                      Expression::Kind::Read, tree_.variables[innermost].type, ++nodes_, {}, {}, innermost});
        return made;
    }

    void observe(size_t variable) {
        const Variable& declared = tree_.variables[variable];
        for (size_t element = 0; element < declared.length; ++element) {
            Expression value{Expression::Kind::Read, declared.type, ++nodes_, {}, {}, variable};
            if (declared.role == Variable::Role::Array)
                value.operands = {
                    {Expression::Kind::Literal, {Type::UInt}, ++nodes_, {}, {{Type::UInt, element}}}};
            tree_.statements.push_back({Statement::Kind::Observe, ++nodes_, {value}});
        }
    }

    const Kind& kind_;
    const Capabilities& device_;
    Random random_;
    std::vector<VectorType> types_;
    // By the result's type.
    std::map<VectorType, std::vector<std::vector<Callable>>> callables_;
    Tree tree_;
    std::set<size_t> open_counters_;
    uint32_t nodes_ = 0;
    size_t exchanges_ = 0;
    size_t last_picked_ = 0;
};

}  // namespace

Vocabulary vocabulary_of(const Catalogue& catalogue) {
    Vocabulary vocabulary(families.size());
    for (const Row* row : rows_in(catalogue)) {
        const Requirement& requirement = row->requirement;
        if (!requirement.any_claim.empty() || requirement.core_since != 0 || requirement.address_bits != 0)
            continue;
        for (size_t index = 0; index < families.size(); ++index) {
            if (std::ranges::count(row->families, families[index]) > 0) vocabulary[index].push_back(row);
        }
    }
    return vocabulary;
}

Tree generate(const Kind& kind, const Vocabulary& vocabulary, const Capabilities& device, Random random) {
    return Generator(kind, vocabulary, device, random).generate();
}

}  // namespace clcheck::programs
