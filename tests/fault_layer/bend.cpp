#include "tests/fault_layer/bend.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <thread>
#include <utility>

#include "tests/fault_layer/history.hpp"
#include "tests/fault_layer/later.hpp"
#include "tests/fault_layer/process.hpp"
#include "tests/fault_layer/scheduler.hpp"

namespace fault_layer {
namespace {

// For each of functions(), what its stand-in calls.
auto& addresses = *new std::vector<std::atomic<void*>>(functions().size());

// Counts the caller's own references, since a driver's count includes those of the driver.
bool is_last_release(const Call& call) {
    static std::mutex mutex;
    static auto& retained = *new std::map<Word, long>;
    const std::lock_guard lock(mutex);
    if (call.function.name.starts_with("clRetain")) ++retained[call.arguments[0]];
    if (!call.function.name.starts_with("clRelease") || call.arguments[0] == 0) return false;
    const auto found = retained.find(call.arguments[0]);
    if (found == retained.end()) return true;
    if (--found->second == 0) retained.erase(found);
    return false;
}

bool holds(const Condition& condition, const Call& call) {
    const std::string& test = condition.test;
    if (test == "last-release") return call.is_last_release;
    if (test == "matches") {
        const auto text = call.read_text(condition.operand);
        return text && RE2::PartialMatch(*text, RE2(condition.expression));
    }
    const auto value = call.read(condition.operand);
    if (!value) return false;
    const bool is_found = std::ranges::any_of(condition.values, [&](const Operand& operand) {
        const auto other = call.read(operand);
        if (!other) return false;
        if (test == "above") return *value > *other;
        if (test == "below") return *value < *other;
        if (test == "has" || test == "lacks") return (*value & *other) != 0;
        if (test == "not-multiple-of") return *other > 0 && *value % *other != 0;
        return *value == *other;
    });
    return is_found != (test == "not" || test == "lacks");
}

// Every value is read before any is written, so that two arguments can be swapped.
void change(Call& call, const Fault& fault) {
    std::vector<std::pair<const Operand*, Word>> written;
    for (const auto& [target, operation, operand] : fault.changes) {
        const auto before = call.read(target);
        const auto given = call.read(operand);
        if (!before || !given) continue;
        const auto old = static_cast<std::uint64_t>(*before);
        const auto value = static_cast<std::uint64_t>(*given);
        written.emplace_back(&target, operation == "add"        ? old + value
                                      : operation == "subtract" ? old - value
                                      : operation == "multiply" ? old * value
                                      : operation == "clear"    ? old & ~value
                                                                : value);
    }
    for (const auto& [target, value] : written) call.write(*target, value);
}

void rewrite(Call& call, const Fault& fault) {
    auto text = call.read_text(fault.argument);
    if (text && RE2::GlobalReplace(&*text, RE2(fault.find), fault.replace) > 0)
        call.write_text(fault.argument, *text);
}

void drop_waits(Call& call, std::string_view action) {
    auto events = call.wait_list();
    if (!events || events->empty()) return;
    if (action == "drop-first-wait") events->erase(events->begin());
    if (action == "drop-last-wait") events->pop_back();
    if (action == "drop-waits") events->clear();
    call.set_wait_list(*events);
}

// A command still gives an event, and keeps its place among the others.
void do_nothing(Call& call) {
    if (!call.function.find("event_wait_list")) return call.answer_with(CL_SUCCESS);
    auto* const queue = as<cl_command_queue>(call.get("command_queue"));
    call.answer_with(driver.clEnqueueMarkerWithWaitList(queue, call.get("num_events_in_wait_list"),
                                                        as<const cl_event*>(call.get("event_wait_list")),
                                                        as<cl_event*>(call.get("event"))));
    if (call.is_blocking()) driver.clFinish(queue);
}

void keep_in_order(const Call& call) {
    if (call.code() == CL_SUCCESS)
        driver.clEnqueueBarrierWithWaitList(as<cl_command_queue>(call.get("command_queue")), 0, nullptr,
                                            nullptr);
}

void act(Call& call, const Fault& fault) {
    const std::string& action = fault.action;
    if (action == "change") return change(call, fault);
    if (action == "rewrite") return rewrite(call, fault);
    if (action == "nothing") return do_nothing(call);
    if (action == "pause") return std::this_thread::sleep_for(std::chrono::milliseconds(fault.delay_ms));
    if (action == "defer") return defer(call, fault.delay_ms);
    if (action == "read-late")
        return read_late(call, call.function.find(fault.argument.argument).value_or(0));
    if (action == "hold") return hold(call);
    if (action == "reorder") return schedule(call, fault);
    if (action == "in-order") return keep_in_order(call);
    if (action.find("callback") != std::string::npos) return bend_callback(call, fault);
    if (action.starts_with("drop-")) return drop_waits(call, action);
    if (action == "error") call.answer_with(fault.code);
    harm_process(fault);
}

void strike(Call& call, size_t function, bool is_after) {
    for (const Fault& fault : plan().faults) {
        if (!fault.calls.contains(function) || fault.is_after != is_after || call.is_answered != is_after)
            continue;
        const auto is_met = [&](const Condition& condition) { return holds(condition, call); };
        if (std::ranges::all_of(fault.conditions, is_met) && fault.is_due()) act(call, fault);
    }
}

void stand_in_for_extension(Call& call) {
    const auto* name = as<const char*>(call.get("func_name"));
    if (name == nullptr || call.result == 0) return;
    for (const Fault& fault : plan().faults) {
        for (const size_t index : fault.calls) {
            const Function& function = functions()[index];
            if (function.entry || function.name != name) continue;
            addresses[index] = as<void*>(call.result);
            call.result = word_of(function.stand_in);
            return;
        }
    }
}

}  // namespace

bool can_bend(const Function& function, const Fault& fault) {
    const auto exists = [&](const Operand& operand) { return operand.exists_in(function); };
    const auto is_text = [&](const Operand& operand) {
        const auto index = function.find(operand.argument);
        return operand.kind == Operand::Kind::answer || (index && function.parameters[*index].is_text);
    };
    for (const Condition& condition : fault.conditions) {
        if (!exists(condition.operand) || !std::ranges::all_of(condition.values, exists)) return false;
        if (condition.test == "matches" && !is_text(condition.operand)) return false;
    }
    for (const Change& each : fault.changes) {
        if (!exists(each.target) || !exists(each.value)) return false;
    }
    const std::string& action = fault.action;
    if (!exists(fault.argument)) return false;
    if (action == "rewrite") return is_text(fault.argument);
    if (action == "read-late" || action == "defer") return function.returns_code;
    if (action == "reorder") return concerns_scheduler(function);
    if (action == "callback-status") return function.name == "clSetEventCallback";
    if (action.ends_with("-callback")) return callback_of(function).has_value();
    if (action == "hold" || action == "in-order" || action.starts_with("drop-"))
        return function.find("event_wait_list") && function.find("command_queue");
    return true;
}

Word intercept(size_t function, std::vector<Word> arguments) {
    Call call(functions()[function], addresses[function], std::move(arguments));
    catch_up();
    call.is_last_release = is_last_release(call);
    strike(call, function, false);
    flush_for(call);
    if (!call.is_answered) call.make();
    strike(call, function, true);
    remember(call);
    stand_in_for_extension(call);
    return call.result;
}

void bend_calls(cl_icd_dispatch& layer) {
    if (std::ranges::all_of(plan().faults, [](const Fault& fault) { return fault.calls.empty(); })) return;
    for (size_t index = 0; index < functions().size(); ++index) {
        const Function& function = functions()[index];
        if (!function.entry) continue;
        auto* entry = reinterpret_cast<void**>(reinterpret_cast<char*>(&layer) + *function.entry);
        if (*entry != nullptr) addresses[index] = std::exchange(*entry, function.stand_in);
    }
}

}  // namespace fault_layer
