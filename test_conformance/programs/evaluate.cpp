#include "test_conformance/programs/evaluate.hpp"

#include <algorithm>

namespace clcheck::programs {

std::optional<Scalar> only_result(const Row& row, const Query& query) {
    const Allowed allowed = row.oracle(query);
    const auto ranges = allowed.ranges();
    if (ranges.size() != 1 || ranges[0].low != ranges[0].high) return std::nullopt;
    return Scalar{query.type(), allowed.likely()};
}

Machine::Machine(const Tree& tree, const Capabilities& device)
    : tree_(&tree), device_(&device), values_(tree.inputs) {
    for (size_t variable = 0; variable < values_.size(); ++variable) {
        const Variable::Role role = tree.variables[variable].role;
        for (size_t item = 0; item < tree.items && role >= Variable::Role::Counter; ++item)
            values_[variable].push_back({Type::UInt, role == Variable::Role::LocalId
                                                         ? item % tree.group_size
                                                         : item / tree.group_size});
    }
}

Scalar* Machine::place_of(size_t variable, const Expression* index, size_t item) {
    const Variable& declared = tree_->variables[variable];
    const size_t element = index == nullptr ? 0 : value_of(*index, item)[0].bits % declared.length;
    return &values_[variable][(item * declared.length + element) * declared.type.width];
}

Machine::Lanes Machine::call(const Expression& expression, size_t item) {
    const Overload& overload = *expression.overload;
    std::vector<Lanes> operands;
    for (const Expression& operand : expression.operands) operands.push_back(value_of(operand, item));
    Lanes result;
    std::vector<Scalar> arguments;
    for (unsigned lane = 0; lane < expression.type.width && is_defined_; ++lane) {
        arguments.clear();
        for (size_t index = 0; index < operands.size(); ++index) {
            const unsigned width = overload.parameters[index].width;
            const Scalar* first = &operands[index][overload.mixes_lanes ? 0 : lane % width];
            arguments.insert(arguments.end(), first, first + (overload.mixes_lanes ? width : 1));
        }
        const std::optional<Scalar> only =
            only_result(*expression.row, {overload, *device_, arguments, 0, overload.mixes_lanes ? lane : 0});
        is_defined_ = only.has_value();
        if (only) result[lane] = *only;
    }
    return result;
}

Machine::Lanes Machine::value_of(const Expression& expression, size_t item) {
    if (expression.kind == Expression::Kind::Call) return call(expression, item);
    Lanes lanes;
    if (expression.kind == Expression::Kind::Tamed) {
        lanes = value_of(expression.operands[0], item);
        for (Scalar& lane : lanes) lane.bits = (lane.bits & tame_mask(expression.type.element)) | 1;
        return lanes;
    }
    const Scalar* first =
        expression.kind == Expression::Kind::Literal
            ? expression.lanes.data()
            : place_of(expression.variable,
                       expression.operands.empty() ? nullptr : expression.operands.data(), item);
    std::copy_n(first, expression.type.width, lanes.begin());
    return lanes;
}

void Machine::run_simple(const Statement& statement, size_t item, Flow& flow) {
    const Lanes value = value_of(statement.operands[0], item);
    const unsigned width = statement.operands[0].type.width;
    if (statement.kind == Statement::Kind::Assign) {
        Scalar* place = place_of(statement.variable,
                                 statement.operands.size() > 1 ? &statement.operands[1] : nullptr, item);
        std::copy_n(value.begin(), width, place + statement.lane.value_or(0));
    } else if (statement.kind == Statement::Kind::Observe) {
        auto& results = observed[statement.number];
        results.resize(tree_->items * width);
        std::copy_n(value.begin(), width, &results[item * width]);
    } else if (value[0].bits % 2 == 1) {
        flow = statement.kind == Statement::Kind::Break ? Flow::Broken : Flow::Continued;
    }
}

void Machine::run_if(const Statement& statement, Flows& flows) {
    std::array<Flows, 2> sides = {Flows(flows.size(), Flow::Waiting), Flows(flows.size(), Flow::Waiting)};
    for (size_t item = 0; item < flows.size(); ++item) {
        if (flows[item] == Flow::Running)
            sides[value_of(statement.operands[0], item)[0].bits % 2][item] = Flow::Running;
    }
    run(statement.body, sides[1]);
    run(statement.otherwise, sides[0]);
    for (const Flows& side : sides) {
        for (size_t item = 0; item < flows.size(); ++item)
            flows[item] = side[item] == Flow::Waiting ? flows[item] : side[item];
    }
}

void Machine::run_loop(const Statement& statement, const Flows& flows) {
    std::vector<uint64_t> turns(flows.size());
    for (size_t item = 0; item < flows.size(); ++item)
        turns[item] = flows[item] == Flow::Running ? value_of(statement.operands[0], item)[0].bits % 4 : 0;
    for (uint64_t turn = 0; turn < 3; ++turn) {
        Flows inside(flows.size());
        for (size_t item = 0; item < flows.size(); ++item) {
            inside[item] = turn < turns[item] ? Flow::Running : Flow::Waiting;
            values_[statement.variable][item].bits = turn;
        }
        run(statement.body, inside);
        for (size_t item = 0; item < flows.size(); ++item)
            turns[item] = inside[item] == Flow::Broken ? 0 : turns[item];
    }
}

// All work-items of a group must come to its barriers, or none.
void Machine::run_exchange(const Statement& statement, const Flows& flows) {
    const size_t size = tree_->group_size;
    std::vector<Lanes> offered(flows.size());
    for (size_t item = 0; item < flows.size(); ++item) {
        is_defined_ &= (flows[item] == Flow::Running) == (flows[item - item % size] == Flow::Running);
        if (flows[item] == Flow::Running) offered[item] = value_of(statement.operands[0], item);
    }
    for (size_t item = 0; item < flows.size(); ++item) {
        if (flows[item] != Flow::Running) continue;
        const Lanes& taken = offered[item - item % size + (item % size + *statement.lane) % size];
        std::copy_n(taken.begin(), statement.operands[0].type.width,
                    place_of(statement.variable, nullptr, item));
    }
}

void Machine::run(const Block& block, Flows& flows) {
    for (const Statement& statement : block) {
        if (!is_defined_) return;
        if (statement.kind == Statement::Kind::If) {
            run_if(statement, flows);
        } else if (statement.kind == Statement::Kind::Loop) {
            run_loop(statement, flows);
        } else if (statement.kind == Statement::Kind::Exchange) {
            run_exchange(statement, flows);
        } else {
            for (size_t item = 0; item < flows.size(); ++item) {
                if (flows[item] == Flow::Running) run_simple(statement, item, flows[item]);
            }
        }
    }
}

bool Machine::run(const Block& block) {
    Flows flows(tree_->items, Flow::Running);
    run(block, flows);
    return is_defined_;
}

}  // namespace clcheck::programs
