// Turns a play into calls, and judges them against the model of memory.
#include <list>
#include <utility>

#include "test_conformance/command_buffers/recording.hpp"
#include "test_conformance/sequences/timeline.hpp"

namespace clcheck::sequences {
namespace {

using Acts = std::span<const Act>;

// The objects of one script. Threads share them.
class Cast {
  public:
    // All that the acts use is made now, as making it blocks.
    Cast(Builder& b, const Script& script) : b_(b), script_(script), queue_(b.queue()) {
        for (const Act& act : script.acts) {
            for (const std::optional<Member>& operand : {act.source, act.target}) {
                if (operand && !has(operand->family)) make(operand->family);
            }
        }
    }

    bool has(size_t family) const { return made_.contains(family); }
    const Object& operator[](const Member& member) const {
        return made_.at(member.family).members[member.index];
    }

    // On a queue of its own, so that it flushes none of the script's.
    void make(size_t family) {
        b_.use_queue(queue_);
        b_.remark(line_of(script_.families[family], family));
        Scene& scene = scenes_.emplace_back(b_);
        made_[family] = {&scene, make_family(b_, scene, script_.families[family], family)};
    }

    void release(size_t family) {
        made_.at(family).scene->release_objects();
        made_.erase(family);
    }

    void check() const {
        b_.use_queue(queue_);
        for (const Scene& scene : scenes_) scene.check();
    }

  private:
    struct Made {
        Scene* scene;
        std::vector<Object> members;
    };

    Builder& b_;
    const Script& script_;
    Value queue_;
    std::list<Scene> scenes_;
    std::map<size_t, Made> made_;
};

// The acts of one host thread.
class Performer {
  public:
    Performer(Builder& b, const Play& play, const Script& script, const std::vector<Lane>& lanes, Cast& cast)
        : b_(b),
          play_(play),
          script_(script),
          lanes_(lanes),
          cast_(cast),
          timeline_(b, lanes, script.lingers) {}

    void perform(const Act& act) {
        b_.random = Random(act.seed, "");
        last_order_ = act.order;
        if (!act.has(Recorded) || (!unsent_.empty() && unsent_.back().first->queue != act.queue))
            send_recorded();
        if (act.deed == Act::Deed::Replay && recordings_.empty()) return;
        for (const std::optional<Member>& operand : {act.source, act.target}) {
            if (operand) make_ready(*operand);
        }
        b_.remark(line_of(act, script_, play_));
        if (act.deed == Act::Deed::Replay) return replay(act);
        if (act.deed == Act::Deed::Renew) return renew(act);
        b_.use_queue(lanes_[act.queue].handle);
        Use use{act.shape, operand_of(act, act.source), operand_of(act, act.target)};
        if (act.verb->is_on_host() || act.verb->command.prepare_blocks) {
            timeline_.unblock();
            timeline_.wait(accesses_of(act, use), act.order);
        }
        if (act.verb->is_on_host()) return conclude(b_, act.verb->command, use);
        Scene& memory = host_memory_.emplace_back(b_);
        use = prepare(b_, memory, act.verb->command, use, kind_of(act.source), kind_of(act.target));
        if (act.has(Recorded)) return static_cast<void>(unsent_.emplace_back(&act, use));
        send(act, use);
    }

    // Afterwards every command has ended, and all that the host has got from them is judged.
    void settle() {
        send_recorded();
        while (!maps_.empty()) unmap(maps_.front().storage);
        timeline_.finish(last_order_);
        for (const std::function<void()>& check : std::exchange(checks_, {})) check();
        for (const Scene& memory : std::exchange(host_memory_, {})) memory.check_host_memory();
    }

    void settle_and_forget_recordings() {
        settle();
        for (const Replayable& each : std::exchange(recordings_, {})) b_.release(each.recording.handle);
    }

  private:
    struct OpenMap {
        const void* storage;
        const Act* act;
        Use use;
    };
    struct Replayable {
        command_buffers::Recording recording;
        size_t queue;
        std::vector<Access> accesses;
    };

    const Kind& kind_of(const std::optional<Member>& member) const {
        return member ? *script_.families[member->family].kind : kinds().front();
    }

    void make_ready(const Member& member) {
        if (!cast_.has(member.family)) {
            timeline_.unblock();
            cast_.make(member.family);
        }
        unmap(cast_[member].storage.get());
    }

    Object operand_of(const Act& act, const std::optional<Member>& member) {
        if (!member) return {};
        Object object = cast_[*member];
        if (gets_view(act, script_, *member))
            object.handle = views_.emplace_back(objects::sub_buffer(b_, object.handle, 0, object.size));
        return object;
    }

    static std::vector<Access> accesses_of(const Act& act, const Use& use) {
        std::vector<Access> accesses;
        const auto add = [&](const Object& object, bool writes) {
            const bool is_exclusive = act.verb->is_exclusive;
            accesses.push_back({object.storage.get(),
                                is_exclusive ? Stretch{0, SIZE_MAX} : stretch_of(object),
                                writes || is_exclusive});
        };
        if (act.source) add(use.source, false);
        if (act.target) add(use.target, act.verb->writes);
        return accesses;
    }

    Timeline::Sent order(const Act& act, const std::vector<Access>& accesses, size_t queue) {
        Timeline::Sent command = timeline_.order(accesses, queue, act.order);
        if (act.has(Gated)) timeline_.hold(command);
        return command;
    }

    void send(const Act& act, Use& use) {
        const Command& described = act.verb->command;
        const std::vector<Access> accesses = accesses_of(act, use);
        Timeline::Sent command = order(act, accesses, act.queue);
        use.blocks = act.has(Blocking);
        if (use.blocks) {
            timeline_.unblock();
            command.is_held = false;
            // The relays among them are complete now, and released.
            if (act.order == Order::Relay) command.waits.clear();
        }
        enqueue(
            b_, described, use,
            {lanes_[act.queue].handle, command.waits, !act.has(Eventless), {}, play_.overwrites_arguments});
        command.event = use.event;
        command.has_ended = use.blocks && (use.target.is_on_host || act.verb->is_map());
        if (use.blocks && use.target.is_on_host)
            host_memory_.back().check_host_memory(", after a blocking call");
        if (act.verb->is_map()) {
            maps_.push_back({accesses.front().storage, &act, use});
        } else if (described.conclude) {
            checks_.emplace_back([this, &described, use]() mutable { conclude(b_, described, use); });
        }
        follow_up(act, accesses, command);
    }

    // What an act's traits ask for after its call.
    void follow_up(const Act& act, const std::vector<Access>& accesses, Timeline::Sent command) {
        if (act.has(Watched) && !command.event.is_null()) watch(command.event);
        if (act.has(DropsEvent) && !command.event.is_null()) b_.release(std::exchange(command.event, {}));
        timeline_.note(accesses, command);
        if (act.has(Flushed)) b_.call("clFlush", {lanes_[command.queue].handle});
        if (act.has(OpensGates)) timeline_.unblock();
        if (timeline_.has_open_events()) return;
        for (const Value& view : std::exchange(views_, {})) b_.release(view);
    }

    void watch(const Value& event) {
        const Callback callback = b_.callback();
        b_.call("clSetEventCallback", {event, CL_COMPLETE, Callback::function(), callback.data});
        checks_.emplace_back([this, callback] {
            b_.await(callback.calls() > 0, "the number of calls of a callback");
            b_.expect(callback.calls() == 1, "the number of calls of a callback");
            b_.expect(callback.status() == CL_COMPLETE, "the status that a callback is given");
        });
    }

    void unmap(const void* storage) {
        const auto open = std::ranges::find(maps_, storage, &OpenMap::storage);
        if (open == maps_.end()) return;
        const Act& act = *open->act;
        const std::vector<Access> accesses = accesses_of(act, open->use);
        timeline_.wait(accesses, act.order);
        b_.use_queue(lanes_[act.queue].handle);
        conclude(b_, act.verb->command, open->use);
        maps_.erase(open);
        timeline_.note(accesses, {act.queue});
    }

    // Recorded acts in a row make one command buffer, which is enqueued as the last of them says.
    void send_recorded() {
        if (unsent_.empty()) return;
        const Act& last = *unsent_.back().first;
        Replayable& made =
            recordings_.emplace_back(Replayable{{b_, lanes_[last.queue].handle}, last.queue, {}});
        Values points;
        for (const auto& [act, use] : std::exchange(unsent_, {})) {
            points = {made.recording.add(act->verb->command, use, points)};
            std::ranges::copy(accesses_of(*act, use), std::back_inserter(made.accesses));
        }
        made.recording.finalize();
        // It writes itself, so that a replay waits for the run before.
        made.accesses.push_back({&made, {0, 1}, true});
        run(last, made);
    }

    void run(const Act& act, Replayable& what) {
        Timeline::Sent command = order(act, what.accesses, what.queue);
        command.event = what.recording.enqueue(command.waits);
        // A replay needs the event of the run before.
        Act keeping_event = act;
        keeping_event.traits.erase(DropsEvent);
        follow_up(keeping_event, what.accesses, command);
    }

    void replay(const Act& act) {
        Replayable& latest = recordings_.back();
        for (const Access& access : latest.accesses) unmap(access.storage);
        timeline_.unblock();
        timeline_.wait({latest.accesses.back()}, Order::Wait);
        latest.recording.wait_while_pending();
        run(act, latest);
    }

    void renew(const Act& act) {
        // A command buffer does not keep the arguments of its kernels.
        if (!recordings_.empty()) settle_and_forget_recordings();
        const Object owner = cast_[act.source.value()];
        const std::vector<Access> accesses = {{owner.storage.get(), {0, SIZE_MAX}, false}};
        Timeline::Sent command = timeline_.order(accesses, act.queue, act.order);
        const View view = read_back(b_, owner, lanes_[act.queue].handle, command.waits);
        checks_.emplace_back([this, view] { view.expect(b_, ", before its release"); });
        command.event = view.event;
        timeline_.note(accesses, command);
        timeline_.unblock();
        cast_.release(act.source->family);
        released_.push_back(owner.storage);
    }

    Builder& b_;
    const Play& play_;
    const Script& script_;
    const std::vector<Lane>& lanes_;
    Cast& cast_;
    Timeline timeline_;
    // It also says how the host waits at the end.
    Order last_order_ = Order::Event;
    std::list<Scene> host_memory_;
    std::vector<std::function<void()>> checks_;
    std::vector<OpenMap> maps_;
    Values views_;
    std::vector<std::pair<const Act*, Use>> unsent_;
    std::list<Replayable> recordings_;
    // The timeline tells storages apart by their addresses.
    std::vector<std::shared_ptr<Storage>> released_;
};

void perform_script(Builder& b, const Play& play, const Script& script, const std::vector<Lane>& lanes) {
    Cast cast(b, script);
    Performer main(b, play, script, lanes, cast);
    for (auto act = script.acts.begin(); act != script.acts.end();) {
        if (act->round == 0) {
            main.perform(*act++);
            continue;
        }
        const Acts round(act, std::find_if(act, script.acts.end(),
                                           [&](const Act& each) { return each.round != act->round; }));
        act += std::ssize(round);
        std::set<size_t> threads;
        for (const Act& each : round) threads.insert(each.thread);
        main.settle();
        b.threads(threads.size(), [&](size_t index) {
            Performer own(b, play, script, lanes, cast);
            for (const Act& each : round) {
                if (each.thread == *std::next(threads.begin(), static_cast<ptrdiff_t>(index)))
                    own.perform(each);
            }
            own.settle();
        });
    }
    main.settle();
    cast.check();
}

// Only those that an act uses.
std::vector<Lane> make_lanes(Builder& b, const Play& play) {
    std::set<size_t> used;
    for (const Script& script : play.scripts) {
        for (const Act& act : script.acts) used.insert(act.queue);
    }
    Values devices;
    if (std::ranges::any_of(used, [&](size_t each) { return play.queues[each].sub_device.has_value(); })) {
        devices = objects::two_sub_devices(b);
        b.use_own_context(b.call("clCreateContext", {nullptr, 2, list(devices)}));
        b.use_queue(b.call("clCreateCommandQueue", {b.context(), devices.front()}));
    }
    b.queue();
    std::vector<Lane> lanes(play.queues.size());
    for (const size_t each : used) {
        const Queue& queue = play.queues[each];
        const Value device = queue.sub_device ? devices[*queue.sub_device] : b.device();
        lanes[each] = {b.call("clCreateCommandQueue", {b.context(), device, queue.properties}),
                       queue.is_out_of_order()};
    }
    return lanes;
}

}  // namespace

void perform(Builder& b, const Play& play) {
    const std::vector<Lane> lanes = make_lanes(b, play);
    for (const Script& script : play.scripts) {
        if (!script.acts.empty()) b.scope([&] { perform_script(b, play, script, lanes); });
    }
}

}  // namespace clcheck::sequences
