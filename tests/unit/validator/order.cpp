// What comes before what, and whether a wait must end.
#include <algorithm>

#include "harness/base/text.hpp"
#include "harness/host/command_buffer_constants.hpp"
#include "tests/unit/validator/validator.hpp"

namespace clcheck::validator {
namespace {

Word property(const std::vector<Word>& list, Word key) {
    for (size_t index = 0; index + 1 < list.size() && list[index] != 0; index += 2) {
        if (list[index] == key) return list[index + 1];
    }
    return 0;
}

}  // namespace

void Acts::add(Act act) {
    words_.resize(std::max(words_.size(), act / 64 + 1));
    words_[act / 64] |= uint64_t{1} << act % 64;
}

void Acts::add(const Acts& more) {
    words_.resize(std::max(words_.size(), more.words_.size()));
    for (size_t index = 0; index < more.words_.size(); ++index) words_[index] |= more.words_[index];
}

Act Validator::new_act(const std::string& name) {
    acts_.push_back({name, thread_.complete});
    acts_.back().past.add(acts_.size() - 1);
    return acts_.size() - 1;
}

Act Validator::submit(Queue& queue, Word handle, const std::vector<Act>& waits, bool waits_for_all,
                      bool is_barrier) {
    const Act act = new_act(step_);
    Happening& command = acts_[act];
    command.queue = handle;
    command.past.add(waits_for_all ? queue.all : queue.fence);
    for (const Act each : waits) {
        const Happening& other = acts_[each];
        if (other.queue != 0 && other.queue != handle && !thread_.flushed.has(each))
            breach("no flush", text("it waits for {}, whose queue is not flushed", other.name));
        command.past.add(other.past);
        queue.gates.insert(other.gates.begin(), other.gates.end());
    }
    std::erase_if(queue.gates, [&](Act gate) { return thread_.complete.has(gate); });
    command.gates = queue.gates;
    queue.own.add(act);
    queue.all.add(command.past);
    if (queue.is_in_order || is_barrier) queue.fence = command.past;
    return act;
}

std::vector<Act> Validator::acts_of(const std::vector<Word>& events) {
    std::vector<Act> found;
    for (const Word event : events) {
        use_handle(event, false);
        if (!events_.contains(event)) breach("released", "a wait list holds what is no event");
        found.push_back(events_[event]);
    }
    return found;
}

void Validator::enqueue() {
    const std::string_view verb = call_->function->name.substr(std::string_view("clEnqueue").size());
    const std::vector<Word> substitutes = elements("queues", argument("num_queues"));
    const Word handle = verb != "CommandBufferKHR" ? arguments_[0]
                        : substitutes.empty()      ? command_buffers_[argument("command_buffer")].queue
                                                   : substitutes[0];
    if (!substitutes.empty()) use_handle(handle, false);
    Queue& queue = thread_.queues[handle];
    const std::vector<Act> waits = acts_of(elements("event_wait_list", argument("num_events_in_wait_list")));
    const bool blocks = std::ranges::any_of(call_->function->parameters, [&](const host::Parameter& each) {
        return each.name.starts_with("blocking") && argument(each.name) != 0;
    });
    const bool returns_early = blocks && verb.starts_with("Write") && !driver_.completes_blocking_writes;
    const Act act = verb == "CommandBufferKHR"
                        ? run_command_buffer(queue, handle, waits)
                        : submit(queue, handle, waits, verb.ends_with("WithWaitList") && waits.empty(),
                                 verb.starts_with("Barrier"));
    const std::vector<Touch> touches = touches_of(verb);
    if (verb.starts_with("Map") || verb == "SVMMap") {
        const Word address = map(act, touches.at(0));
        if (!call_->result.is_null()) assign(call_->result, address);
    } else if (verb.find("Unmap") != std::string_view::npos) {
        unmap(act);
    } else {
        for (const Touch& touch : touches) {
            if (!returns_early || touch.writes) {
                command_access(act, touch);
            } else {
                const Range span = touch.rows.span();
                host_access(touch.object + span.begin, span.end - span.begin, false);
            }
        }
    }
    for (const Word address :
         verb == "SVMFree" ? elements("svm_pointers", arguments_[1]) : std::vector<Word>()) {
        if (argument("pfn_free_func") == 0) free_shared(address, act);
    }
    if (argument("pfn_free_func") != 0) callbacks_[argument("user_data")].push_back(act);
    if (argument("event") != 0) {
        const Word event = make("the event of " + step_, Thing::Kind::Other);
        events_[event] = act;
        give("event", event);
    }
    if (!blocks) return;
    flush(handle);
    block();
    if (!returns_early) learn(acts_[act].past);
}

// Its commands run in a queue of their own, between two commands of the real one.
Act Validator::run_command_buffer(Queue& queue, Word handle, const std::vector<Act>& waits) {
    CommandBuffer& buffer = command_buffers_[argument("command_buffer")];
    const Act start = submit(queue, handle, waits, false, false);
    const bool follows_last_run =
        (driver_.refuses_pending_command_buffers ? thread_.complete : acts_[start].past).has(buffer.last_run);
    if (!buffer.is_final) breach("command buffer", "it is not finalized");
    if (buffer.last_run != 0 && !follows_last_run && !buffer.is_simultaneous)
        breach("command buffer", acts_[buffer.last_run].name + " may still be pending");
    Queue inner{thread_.queues[buffer.queue].is_in_order, acts_[start].past, acts_[start].past};
    std::vector<Act> acts;
    for (const CommandBuffer::Recorded& command : buffer.commands) {
        std::vector<Act> earlier;
        for (const Word point : command.waits) earlier.push_back(acts.at(point - 1));
        acts.push_back(
            submit(inner, handle, earlier, command.is_barrier && earlier.empty(), command.is_barrier));
        acts_.back().name += ", in " + command.name;
        for (const Touch& touch : command.touches) command_access(acts.back(), touch);
    }
    acts.push_back(start);
    return buffer.last_run = submit(queue, handle, acts, false, false);
}

// A sync point is the number of its command, from 1.
void Validator::record() {
    CommandBuffer& buffer = command_buffers_[argument("command_buffer")];
    std::string_view verb = call_->function->name.substr(std::string_view("clCommand").size());
    verb.remove_suffix(std::string_view("KHR").size());
    std::vector<Word> waits = elements("sync_point_wait_list", argument("num_sync_points_in_wait_list"), 4);
    const auto count = static_cast<Word>(buffer.commands.size());
    if (std::erase_if(waits, [&](Word point) { return point < 1 || point > count; }) > 0 || buffer.is_final)
        breach("command buffer", "it is finalized, or lacks a sync point that is waited for");
    buffer.commands.push_back({step_, touches_of(verb), waits, verb.starts_with("Barrier")});
    give("sync_point", count + 1);
}

void Validator::flush(Word queue) { thread_.flushed.add(thread_.queues[queue].own); }

// Some drivers make a blocking call wait for unrelated commands too, so every user event must be on its way.
void Validator::block() {
    thread_.has_blocked = true;
    for (const Act gate : thread_.open_gates) {
        if (acts_[gate].trigger == 0)
            breach("open user event", "it blocks, with " + acts_[gate].name + " open");
        if (acts_[gate].trigger != 0) require_progress(gate);
    }
}

void Validator::learn(const Acts& acts) {
    thread_.complete.add(acts);
    thread_.flushed.add(acts);
    std::erase_if(thread_.open_gates, [&](Act gate) { return thread_.complete.has(gate); });
}

// It must come to its end even if the host does nothing more, and every queue runs in order.
void Validator::require_progress(Act act, std::set<Act> waiting) {
    const Happening& awaited = acts_[act];
    if (thread_.complete.has(act)) return;
    if (!waiting.insert(act).second) return breach("hang", awaited.name + " may wait for itself");
    if (awaited.trigger != 0) return require_progress(awaited.trigger, waiting);
    if (awaited.queue == 0) return breach("hang", text("it waits for {}, which is open", awaited.name));
    if (!thread_.flushed.has(act))
        breach("no flush", text("it waits for {}, which is not flushed", awaited.name));
    for (const Act gate : awaited.gates) require_progress(gate, waiting);
}

// Whatever already waits for the user event thereby comes after that past too.
void Validator::complete_gate(Act gate, const Acts& past) {
    if (!set_gates_.insert(gate).second) breach("user event", acts_[gate].name + " is completed twice");
    const auto extend = [&](Acts& acts) {
        if (acts.has(gate)) acts.add(past);
    };
    for (Act act = gate; act < acts_.size(); ++act) extend(acts_[act].past);
    for (auto& [handle, queue] : thread_.queues) {
        extend(queue.all);
        extend(queue.fence);
    }
}

void Validator::add_callback() {
    const Act event = acts_of({argument("event")}).front();
    const Word data = argument("user_data");
    const Act callback = new_act("the callback of " + acts_[event].name);
    acts_[callback].trigger = event;
    if (argument("command_exec_callback_type") == CL_COMPLETE) acts_[callback].past.add(acts_[event].past);
    callbacks_[data].push_back(callback);
    if (const Word size = cells_[data + copied_bytes]) {
        command_access(callback, at_address(cells_[data + copies_from], row_of(0, size), false));
        command_access(callback, at_address(cells_[data + copies_to], row_of(0, size), true));
    }
    const Word user_event = cells_[data + completes];
    if (user_event == 0) return;
    // It counts its call before it completes the user event, so to have seen the one is not to know the
    // other.
    const Act gate = acts_of({user_event}).front();
    acts_[gate].trigger = callback;
    events_in_callbacks_[data + completes] = user_event;
    complete_gate(gate, Acts(acts_[callback].past));
}

// Only a callback tells the host what has happened. Polling a status does not.
void Validator::await(const host::Value& condition, const host::Value& part) {
    for (const host::Value& operand : part->operands) await(condition, operand);
    if (part->name == "status_of_event") require_progress(acts_of({evaluate(part->operands[0])}).front());
    if (part->kind != host::Node::Kind::Load) return;
    const Word address = evaluate(part->operands[0]) + 8 * evaluate(part->operands[1]);
    if (const auto busy = events_in_callbacks_.extract(address)) {
        cells_[address] = 0;
        require_progress(events_[busy.mapped()]);
        return learn(acts_[events_[busy.mapped()]].past);
    }
    if (!callbacks_.contains(address)) return;
    const std::vector<Act>& callbacks = callbacks_.at(address);
    cells_[address] = static_cast<Word>(callbacks.size()) - 1;
    const bool needs_all = evaluate(condition) == 0;
    ++cells_[address];
    for (const Act callback : callbacks) {
        require_progress(callback);
        if (needs_all) learn(acts_[callback].past);
    }
}

bool Validator::order_call(std::string_view name) {
    const Word made = call_->result.is_null() ? 0 : evaluate(call_->result);
    if (name.starts_with("clCreateCommandQueue")) {
        const Word bits = name == "clCreateCommandQueue"
                              ? argument("properties")
                              : property(elements("properties", 8), CL_QUEUE_PROPERTIES);
        thread_.queues[made].is_in_order = (bits & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
    } else if (name == "clFlush" || name == "clFinish") {
        flush(arguments_[0]);
        if (name == "clFlush") return true;
        block();
        learn(thread_.queues[arguments_[0]].all);
    } else if (name == "clWaitForEvents") {
        const std::vector<Act> awaited = acts_of(elements("event_list", argument("num_events")));
        for (const Act act : awaited) {
            if (acts_[act].queue != 0) flush(acts_[act].queue);
        }
        block();
        for (const Act act : awaited) learn(acts_[act].past);
    } else if (name == "clCreateUserEvent") {
        const Act gate = events_[made] = new_act("the user event " + thing(made).name);
        acts_[gate].gates = {gate};
        thread_.open_gates.insert(gate);
        thread_.has_opened_a_gate = true;
    } else if (name == "clSetUserEventStatus") {
        const Act gate = events_[arguments_[0]];
        if (arguments_[1] != CL_COMPLETE) breach("user event", "nothing is promised after a failed event");
        complete_gate(gate, thread_.complete);
        learn(acts_[gate].past);
    } else if (name == "clSetEventCallback") {
        add_callback();
    } else if (name == "clCreateCommandBufferKHR") {
        const Word flags = property(elements("properties", 8), CL_COMMAND_BUFFER_FLAGS_KHR);
        command_buffers_[made] = {elements("queues", 1).at(0),
                                  (flags & CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR) != 0};
        use_handle(command_buffers_[made].queue, false);
    } else if (name == "clFinalizeCommandBufferKHR") {
        command_buffers_[arguments_[0]].is_final = true;
    } else if (name.starts_with("clCommand")) {
        record();
    } else {
        return false;
    }
    return true;
}

}  // namespace clcheck::validator
