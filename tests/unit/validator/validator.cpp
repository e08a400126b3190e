// The validator's walk over steps and values.
#include "tests/unit/validator/validator.hpp"

#include <algorithm>

#include "harness/base/text.hpp"

namespace clcheck::validator {

using namespace host;

Verdict validate(const Sequence& sequence, const Driver& driver) { return Validator(driver).run(sequence); }

// Number 0 stands for no thing, and for no act.
Validator::Validator(const Driver& driver) : driver_(driver) {
    make("null", Thing::Kind::Other);
    new_act("the host");
    variables_[0] = make("platform", Thing::Kind::Other);
    variables_[1] = make("device", Thing::Kind::Other);
}

Verdict Validator::run(const Sequence& sequence) {
    follow(sequence);
    step_ = "at the end";
    for (const Act gate : thread_.open_gates) {
        if (!set_gates_.contains(gate)) breach("hang", acts_[gate].name + " is never completed");
    }
    for (const auto& [earlier, later, memory] : suspects_) {
        if (acts_[later].past.has(earlier) || acts_[earlier].past.has(later)) continue;
        breach("race",
               text("nothing orders {} and {}, on {}", acts_[earlier].name, acts_[later].name, memory));
    }
    return verdict_;
}

void Validator::breach(const std::string& rule, const std::string& details) {
    verdict_.breaches.push_back({rule, text("{}: {}", step_, details)});
}

Word Validator::make(const std::string& name, Thing::Kind kind, Word size) {
    const Word word = static_cast<Word>(things_.size()) << 32;
    things_.push_back({.name = name, .kind = kind, .size = size, .storage = word, .claim = {0, size}});
    return word;
}

Thing& Validator::thing(Word word) {
    const size_t number = static_cast<uint64_t>(word) >> 32;
    return things_[number < things_.size() ? number : 0];
}

void Validator::follow(const Sequence& sequence) {
    for (const Step& step : sequence) {
        if (const auto* call = std::get_if<Call>(&step)) {
            follow(*call);
        } else if (const auto* assignment = std::get_if<Assign>(&step)) {
            assign(assignment->target, evaluate(assignment->value));
        } else if (const auto* memory = std::get_if<Allocate>(&step)) {
            assign(memory->variable, make(memory->variable->name, Thing::Kind::Host, evaluate(memory->size)));
        } else if (const auto* store = std::get_if<Store>(&step)) {
            overwrite(evaluate(store->address), evaluate(store->size));
        } else if (const auto* expectation = std::get_if<Expect>(&step)) {
            follow(*expectation);
        } else if (const auto* bytes = std::get_if<ExpectBytes>(&step)) {
            host_access(evaluate(bytes->address), evaluate(bytes->size), false);
        } else if (const auto* loop = std::get_if<Repeat>(&step)) {
            for (Word index = 0, count = evaluate(loop->count); index < count; ++index) {
                if (!loop->index.is_null()) assign(loop->index, index);
                follow(loop->body);
            }
        } else if (const auto* threads = std::get_if<Threads>(&step)) {
            follow(*threads);
        } else if (!std::holds_alternative<Scenario>(step) && !std::holds_alternative<Remark>(step)) {
            breach("unknown", "the validator cannot read this kind of step");
        }
    }
}

void Validator::follow(const Expect& expectation) {
    if (expectation.when == Expect::When::Eventually) await(expectation.condition, expectation.condition);
    evaluate(expectation.condition);
}

// Each body starts from what was known before, so nothing in one comes before anything in another.
void Validator::follow(const Threads& threads) {
    const Thread start = thread_;
    const std::map<int64_t, Word> variables = variables_;
    Thread joined = start;
    bool has_opened = false;
    bool has_blocked = false;
    for (const Sequence& body : threads.bodies) {
        thread_ = start;
        thread_.has_opened_a_gate = thread_.has_blocked = false;
        thread_.self = new_act(text("the thread that starts after {}", step_));
        thread_.complete.add(thread_.self);
        follow(body);
        variables_ = variables;
        if ((has_opened && thread_.has_blocked) || (has_blocked && thread_.has_opened_a_gate))
            breach("open user event", "one thread blocks or releases while another has a user event");
        has_opened |= thread_.has_opened_a_gate;
        has_blocked |= thread_.has_blocked;
        joined.complete.add(thread_.complete);
        joined.flushed.add(thread_.flushed);
        joined.open_gates.insert(thread_.open_gates.begin(), thread_.open_gates.end());
        for (const auto& [handle, queue] : thread_.queues) {
            Queue& merged = joined.queues.try_emplace(handle, queue).first->second;
            merged.own.add(queue.own);
            merged.all.add(queue.all);
            merged.fence.add(queue.fence);
            merged.gates.insert(queue.gates.begin(), queue.gates.end());
        }
    }
    thread_ = joined;
    learn({});
}

void Validator::follow(const Call& call) {
    if (!call.codes.allows(CL_SUCCESS)) return;
    const Function& function = *call.function;
    const std::string_view name = function.name;
    const bool is_command = name.starts_with("clEnqueue");
    verdict_.commands += is_command ? 1 : 0;
    step_ = std::string(name) + (is_command ? ", command " : " after command ") +
            std::to_string(verdict_.commands);
    call_ = &call;
    arguments_.clear();
    for (const Value& each : call.arguments) arguments_.push_back(evaluate(each));
    for (size_t place = 0; place < arguments_.size(); ++place) {
        if (call.arguments[place]->kind != Node::Kind::Variable ||
            handle_of(function.parameters[place].type) == nullptr)
            continue;
        const bool changes = name.starts_with("clSetKernel") || name.starts_with("clCommand");
        use_handle(arguments_[place], changes && place == 0);
    }
    if (!call.code.is_null()) assign(call.code, CL_SUCCESS);
    if (is_command) return enqueue();
    const Word made = call.result.is_null() ? 0 : make(call.result->name, Thing::Kind::Other);
    if (made != 0) assign(call.result, made);
    if (order_call(name) || kernel_call(name, made)) return;
    if (function.result == "cl_mem") return create_memory_object(made);
    if (name.starts_with("clRetain")) {
        ++thing(arguments_[0]).references;
    } else if (name.starts_with("clRelease")) {
        release(arguments_[0]);
    } else if (name == "clSVMFree") {
        free_shared(argument("svm_pointer"), 0);
    } else if (name == "clSVMAlloc") {
        Thing& memory = thing(made);
        memory.flags = argument("flags");
        memory.kind =
            (memory.flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) != 0 ? Thing::Kind::Fine : Thing::Kind::Coarse;
        memory.size = memory.claim.end = argument("size");
    } else if (name == "clCreateSubDevices") {
        for (Word index = 0; index < argument("num_devices"); ++index)
            give("out_devices", make("a sub-device", Thing::Kind::Other), index);
        give("num_devices_ret", std::max<Word>(argument("num_devices"), 2));
    } else if (!name.starts_with("clGet") && name != "clCreateContext" && name != "clBuildProgram") {
        breach("unknown", "the validator does not know this function");
    }
}

Word Validator::argument(std::string_view parameter) const {
    const std::optional<size_t> place = call_->function->find(parameter);
    return place ? arguments_[*place] : 0;
}

std::vector<Word> Validator::elements(std::string_view parameter, Word count, Word width) {
    std::vector<Word> found;
    if (!has(parameter)) return found;
    const Value& given = call_->arguments[call_->function->place_of(parameter)];
    for (Word index = 0; index < count && !given.is_null(); ++index) {
        if (given->kind == Node::Kind::List || given->kind == Node::Kind::AddressOf) {
            const bool is_there = static_cast<size_t>(index) < given->operands.size();
            found.push_back(is_there ? evaluate(given->operands[index]) : 0);
        } else {
            const auto cell = cells_.find(argument(parameter) + index * width);
            found.push_back(cell == cells_.end() ? 0 : cell->second);
        }
    }
    return found;
}

Three Validator::three(std::string_view parameter) {
    Three numbers{};
    std::ranges::copy(elements(parameter, 3), numbers.begin());
    return numbers;
}

void Validator::give(std::string_view parameter, Word value, Word index) {
    if (!has(parameter)) return;
    const Value& given = call_->arguments[call_->function->place_of(parameter)];
    if (given->kind == Node::Kind::AddressOf) return assign(given->operands[0], value);
    if (!given.is_null()) cells_[argument(parameter) + 8 * index] = value;
}

void Validator::overwrite(Word address, Word size) {
    host_access(address, size, true);
    cells_.erase(cells_.lower_bound(address), cells_.lower_bound(address + std::max<Word>(size, 0)));
}

void Validator::assign(const Value& target, Word value) {
    if (target->kind == Node::Kind::Variable) {
        variables_[target->number] = value;
        return;
    }
    const Word width = bytes_of_type(target->type);
    const Word address = evaluate(target->operands[0]) + width * evaluate(target->operands[1]);
    host_access(address, width, true);
    cells_[address] = value;
}

Word Validator::evaluate(const Value& value) {
    switch (value->kind) {
        case Node::Kind::Number:
            return value->number;
        case Node::Kind::Variable:
            if (!variables_.contains(value->number)) breach("unknown", value->name + " was never declared");
            return variables_[value->number];
        case Node::Kind::Load: {
            const Word width = bytes_of_type(value->type);
            const Word address = evaluate(value->operands[0]) + width * evaluate(value->operands[1]);
            host_access(address, width, false);
            return cells_.contains(address) ? cells_.at(address) : 0;
        }
        case Node::Kind::Operator:
        case Node::Kind::Helper:
            return operate(*value.operator->());
        default:
            // An address in no Thing, of something that `elements` and `give` find in the call itself.
            return 1;
    }
}

Word Validator::operate(const Node& node) {
    const std::string& name = node.name;
    const Word left = node.operands.empty() ? 0 : evaluate(node.operands[0]);
    const Word right = node.operands.size() < 2 ? 0 : evaluate(node.operands[1]);
    if (name == "+") return left + right;
    if (name == "status_of_event") use_handle(left, false);
    if (name == "same_bytes") {
        for (const Word address : {left, right}) host_access(address, evaluate(node.operands[2]), false);
    }
    const auto product = static_cast<Word>(static_cast<uint64_t>(left) * static_cast<uint64_t>(right));
    const std::pair<std::string_view, Word> results[] = {{"-", left - right},
                                                         {"*", product},
                                                         {"&", left & right},
                                                         {"|", left | right},
                                                         {">>", left >> (right & 63)},
                                                         {"==", left == right},
                                                         {"!=", left != right},
                                                         {"<", left < right},
                                                         {"<=", left <= right},
                                                         {">", left > right},
                                                         {">=", left >= right},
                                                         {"&&", left != 0 && right != 0},
                                                         {"||", left != 0 || right != 0},
                                                         {"!", left == 0},
                                                         {"quotient", right == 0 ? 0 : left / right},
                                                         {"modulo", right == 0 ? 0 : left % right}};
    for (const auto& [symbol, result] : results) {
        if (symbol == name) return result;
    }
    return 0;
}

}  // namespace clcheck::validator
