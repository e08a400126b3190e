// What each command waits for, and what waits for it.
#include "test_conformance/commands/commands.hpp"
#include "test_conformance/objects/objects.hpp"

namespace clcheck::commands {
namespace {

using objects::complete;
using objects::wait_for;

constexpr cl_command_queue_properties out_of_order = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;

struct Queues {
    // That of the command, and one in order, which is also the builder's.
    Value own;
    Value other;
};

Queues make_queues(Builder& b, cl_command_queue_properties properties) {
    return {b.new_queue(properties), b.queue()};
}

// One use of a command with a user event, the gate, somewhere before it. The commands around it write the
// buffers that it uses, so the bytes show a wrong order even where the events' states do not.
class Held {
  public:
    Held(Builder& b, const Command& command, const Kind& kind, Queues queues)
        : scene(b),
          use(prepare_typical(b, scene, command, kind)),
          b_(b),
          command_(command),
          queues_(std::move(queues)),
          spare_(scene.buffer("a buffer that the command does not use", kind_named("copy_host_ptr"), 16)) {
        if (use.target.is_on_host) before_.emplace(use.target, 0, use.target.size, use.target.handle);
        gate = b.user_event();
    }

    // Each write waits for the one before it. Gives the last event.
    Value overwrite_operands(const Value& queue, Values waits) {
        for (const Object* each : {&use.source, &use.target, &spare_}) {
            if (each->is_usable()) waits = {overwrite(b_, *each, queue, waits)};
        }
        return waits.front();
    }

    // A read of the target that waits until the command has had its chance to run too early. It is enqueued
    // first, so it need not overtake anything.
    void plan_to_peek() {
        if (!use.target.is_usable() || !flushes()) return;
        peek_gate_ = b_.user_event();
        before_ = read_back(b_, use.target, queues_.other, {peek_gate_});
    }

    void enqueue(const Values& waits, bool wants_event = true) {
        model::enqueue(b_, command_, use, {queues_.own, waits, wants_event});
    }

    void expect_to_wait(const Value& event, const std::string& what, const std::string& doubt = "") {
        if (flushes()) flush();
        b_.expect_to_stay(status_of_event(event) > CL_RUNNING,
                          "the status of " + what + " that must still wait", doubt);
        if (!peek_gate_.is_null()) {
            complete(b_, peek_gate_);
            b_.await(status_of_event(before_->event) == CL_COMPLETE,
                     "the status of a read that waits for nothing");
            wait_for(b_, {before_->event});
        }
        if (before_) before_->expect(b_, ", while the command must still wait");
    }

    void open() {
        complete(b_, gate);
        flush();
    }

    void check() {
        conclude(b_, command_, use);
        scene.check();
    }

    // The command's event alone must make its effect visible.
    void run_and_check() {
        expect_to_wait(use.event, "a command");
        open();
        wait_for(b_, {use.event});
        check();
    }

    Scene scene;
    Use use;
    Value gate;

  private:
    // `smoke` is also for simulators, which run a queue's commands inside clFlush.
    bool flushes() const { return b_.level > Level::Smoke; }
    void flush() {
        b_.call("clFlush", {queues_.other});
        b_.call("clFlush", {queues_.own});
    }

    Builder& b_;
    const Command& command_;
    Queues queues_;
    Object spare_;
    std::optional<View> before_;
    Value peek_gate_;
};

struct List {
    size_t length;
    size_t late;
    // Or else it is the gate itself.
    bool late_is_command;
};

// The events that are not late are commands of the other queue, and user events that are completed before
// and after the call.
void wait_for_list(Builder& b, const Command& command, const Kind& kind, const Queues& queues,
                   const List& plan) {
    Held held(b, command, kind, queues);
    Values waits;
    Values still_open;
    for (size_t index = 1; index < plan.length; ++index) {
        const uint64_t sort = b.random.below(plan.length > 8 ? 12 : 3);
        waits.push_back(sort == 0 ? b.enqueue("clEnqueueMarkerWithWaitList", {queues.other})
                                  : b.user_event());
        if (sort % 2 == 1) still_open.push_back(waits.back());
        if (sort % 2 == 0 && sort != 0) complete(b, waits.back());
    }
    if (!plan.late_is_command) held.plan_to_peek();
    waits.insert(waits.begin() + static_cast<ptrdiff_t>(plan.late),
                 plan.late_is_command ? held.overwrite_operands(queues.other, {held.gate}) : held.gate);
    held.enqueue(waits);
    for (const Value& event : still_open) complete(b, event);
    held.run_and_check();
}

std::vector<List> short_lists(Builder& b) {
    std::vector<List> lists;
    for (size_t length = 1; length <= by_level<size_t>(b.level, 2, 3, 5); ++length) {
        for (size_t late = 0; late < length; ++late) {
            const bool is_command = lists.size() % 2 == 1;
            lists.push_back({length, late, is_command});
            if (b.level >= Level::Full) lists.push_back({length, late, !is_command});
        }
    }
    return lists;
}

// Longer than the fixed arrays and the bit masks that drivers keep lists in.
std::vector<List> long_lists(Builder& b) {
    constexpr size_t length = 67;
    std::vector<List> lists = {{length, length - 1, false}, {length, 0, true}};
    const size_t chosen = 1 + b.random.below(length - 2);
    for (size_t late = 1; late + 1 < length; ++late) {
        if (b.level >= Level::Full || late == chosen) lists.push_back({length, late, b.random.one_in(2)});
    }
    return lists;
}

void wait_for_repeated_event(Builder& b, const Command& command, const Kind& kind, const Queues& queues) {
    Held held(b, command, kind, queues);
    // In order, this is also the command that it follows anyway.
    const Value earlier = held.overwrite_operands(queues.own, {held.gate});
    held.enqueue({earlier, earlier});
    held.run_and_check();
}

// A list that is already complete must not take the place of the queue's order.
void follow_queue(Builder& b, const Command& command, const Kind& kind, const Queues& queues,
                  bool is_in_order, bool has_list) {
    Held held(b, command, kind, queues);
    held.overwrite_operands(queues.own, {held.gate});
    if (!is_in_order) b.call("clEnqueueBarrierWithWaitList", {queues.own});
    const Values waits = has_list ? Values{b.user_event()} : Values{};
    for (const Value& event : waits) complete(b, event);
    held.enqueue(waits);
    if (is_in_order || !has_list || command.geometry != Geometry::None) return held.run_and_check();
    held.expect_to_wait(held.use.event, "a command",
                        "a marker or barrier with a list is said to wait for that list");
    held.open();
    b.call("clFinish", {queues.own});
    held.check();
}

// What tells the later commands to wait.
enum class Link : uint8_t { Queue, EventInQueue, EventInOtherQueue };

void hold_back(Builder& b, const Command& command, const Kind& kind, const Queues& queues, bool is_in_order,
               Link link) {
    Held held(b, command, kind, queues);
    held.enqueue({held.gate}, link != Link::Queue);
    if (link == Link::Queue && !is_in_order) b.call("clEnqueueBarrierWithWaitList", {queues.own});
    const Value& queue = link == Link::EventInOtherQueue ? queues.other : queues.own;
    Values waits = link == Link::Queue ? Values{} : Values{held.use.event};
    std::optional<View> result;
    if (held.use.target.is_usable()) result = read_back(b, held.use.target, queue, waits);
    const Value last = held.overwrite_operands(queue, result ? Values{result->event} : waits);
    held.expect_to_wait(result ? result->event : last, "a later command");
    held.open();
    wait_for(b, {last});
    if (result) result->expect(b, ", as the next command reads it");
    held.check();
}

void run_without_event(Builder& b, const Command& command, const Kind& kind, const Queues& queues,
                       bool ends_with_marker) {
    Held held(b, command, kind, queues);
    held.enqueue({held.overwrite_operands(queues.other, {held.gate})}, false);
    if (ends_with_marker) {
        const Value marker = b.enqueue("clEnqueueMarkerWithWaitList", {queues.own});
        held.expect_to_wait(marker, "a later marker");
        held.open();
        wait_for(b, {marker});
    } else {
        complete(b, held.gate);
        b.call("clFlush", {queues.other});
        b.call("clFinish", {queues.own});
    }
    held.check();
}

void add_for_queue(Api& api, const Command& command, const Kind& kind, bool is_in_order) {
    using Write = std::function<void(Builder&, const Queues&)>;
    const bool is_plain = &kind == &kind_for(command, "buffer");
    const auto add = [&](const std::string& situation, std::string_view rule, Level level,
                         const Write& write) {
        add_case(api, command, kind.name, situation + (is_in_order ? "" : "_out_of_order"), rule,
                 [=](Builder& b) { write(b, make_queues(b, is_in_order ? 0 : out_of_order)); })
            .at(level);
    };
    const auto each_of = [&](std::vector<List> (*lists)(Builder&)) {
        return [&, lists](Builder& b, const Queues& queues) {
            for (const List& plan : lists(b))
                b.scenario([&] { wait_for_list(b, command, kind, queues, plan); });
        };
    };
    constexpr std::string_view waits = "does not start until every event of its wait list is complete";
    const Level elsewhere =
        (kind.is_sub_buffer || kind.is_shared) && is_in_order ? Level::Quick : Level::Full;
    add("waits_for_its_list", waits, is_plain ? Level::Smoke : elsewhere, each_of(short_lists));
    add("holds_back_later_commands", "is complete before the commands start that wait for it",
        is_plain ? Level::Smoke : Level::Full, [&, is_in_order](Builder& b, const Queues& queues) {
            for (const Link link : {Link::Queue, Link::EventInQueue, Link::EventInOtherQueue})
                b.scenario([&] { hold_back(b, command, kind, queues, is_in_order, link); });
        });
    if (!is_plain) return;
    add("waits_for_a_long_list", waits, is_in_order ? Level::Quick : Level::Full, each_of(long_lists));
    add("waits_for_a_repeated_event", waits, Level::Quick,
        [&](Builder& b, const Queues& queues) { wait_for_repeated_event(b, command, kind, queues); });
    add("follows_its_queue", "waits for the earlier commands of a queue in order, and for a barrier",
        Level::Smoke, [&, is_in_order](Builder& b, const Queues& queues) {
            for (const bool has_list : {false, true})
                b.scenario([&] { follow_queue(b, command, kind, queues, is_in_order, has_list); });
        });
    add("without_an_event", "waits for its list and is finished with its queue, even if it gives no event",
        Level::Smoke, [&](Builder& b, const Queues& queues) {
            for (const bool ends_with_marker : {false, true})
                b.scenario([&] { run_without_event(b, command, kind, queues, ends_with_marker); });
        });
}

}  // namespace

void add_order_cases(Api& api, const Command& command) {
    for (const bool is_in_order : {true, false}) {
        add_for_queue(api, command, kind_for(command, "buffer"), is_in_order);
        if (command.geometry == Geometry::None || command.geometry == Geometry::Texels) continue;
        if (command.is_on_shared_memory()) {
            for (const char* name : {"fine_grained", "system_memory"}) {
                const Kind& kind = kind_named(name);
                if (command.source.takes(kind) || command.target.takes(kind))
                    add_for_queue(api, command, kind, is_in_order);
            }
            continue;
        }
        for (const char* name : {"sub_buffer", "unaligned_use_host_ptr"})
            add_for_queue(api, command, kind_named(name), is_in_order);
    }
}

}  // namespace clcheck::commands
