// Random graphs of commands, markers and barriers over several queues. Each copy writes a buffer of its own
// and reads one whose writer is sure to come before it, so a dependency that is missed shows in the bytes.
#include <algorithm>
#include <bitset>
#include <utility>

#include "test_conformance/events/parts.hpp"

namespace clcheck::objects {
namespace {

constexpr size_t gate_count = 3;
constexpr size_t node_count = 28;
using Vertices = std::bitset<node_count>;

// A user event or a command.
struct Vertex {
    Value event;
    // All that must complete before it.
    Vertices before{};
    bool is_fence = false;
    // The buffer that it writes, or the host memory that it reads into, and the bytes that they get.
    Value buffer{};
    Value memory{};
    Content content{};
};

struct Lane {
    Value queue;
    bool is_in_order;
    Vertices enqueued{};
    // What each later command of the queue waits for.
    Vertices holding{};
};

class Graph {
  public:
    Graph(Builder& b, const std::vector<cl_command_queue_properties>& queues, bool barriers_have_lists)
        : b_(b), barriers_have_lists_(barriers_have_lists) {
        for (const cl_command_queue_properties each : queues)
            lanes_.push_back({b.new_queue(each), each == 0});
        while (nodes_.size() < gate_count) nodes_.push_back({b.user_event()});
        while (nodes_.size() < node_count) add_command(lanes_[b.random.below(lanes_.size())]);
    }

    // Opens the user events one by one.
    void run(bool releases_early) {
        std::array<size_t, gate_count> gates = {0, 1, 2};
        b_.random.shuffle(gates);
        for (size_t each = gate_count; each < node_count && releases_early; ++each) {
            if (!nodes_[each].memory.is_null()) continue;
            b_.release(std::exchange(nodes_[each].event, {}));
            // It may take the place of an event that was freed too early.
            complete(b_, b_.user_event());
        }
        for (const Lane& lane : lanes_) b_.call("clFlush", {lane.queue});
        Vertices open = (1 << gate_count) - 1;
        for (const size_t gate : gates) {
            expect_held_by(open);
            complete(b_, nodes_[gate].event);
            if (releases_early) b_.release(nodes_[gate].event);
            open.reset(gate);
        }
        check_results();
    }

  private:
    void add_command(Lane& lane) {
        enum class Kind : uint8_t { Copy, Read, Marker, Barrier };
        constexpr std::array kinds = {Kind::Copy, Kind::Copy,   Kind::Copy,   Kind::Read,
                                      Kind::Read, Kind::Marker, Kind::Barrier};
        const Kind kind = b_.random.pick(kinds);
        Vertex node;
        node.is_fence = kind == Kind::Marker || kind == Kind::Barrier;
        node.before = lane.holding;
        Values waits;
        const bool may_have_list = kind != Kind::Barrier || barriers_have_lists_;
        for (int count = may_have_list ? b_.random.between(-1, 3) : 0; count > 0; --count) {
            const size_t other = b_.random.below(nodes_.size());
            waits.push_back(nodes_[other].event);
            node.before.set(other);
        }
        if (node.is_fence && waits.empty()) node.before |= lane.enqueued;
        for (size_t each = 0; each < nodes_.size(); ++each) {
            if (node.before[each]) node.before |= nodes_[each].before;
        }
        if (node.is_fence) {
            node.event = b_.enqueue(
                kind == Kind::Marker ? "clEnqueueMarkerWithWaitList" : "clEnqueueBarrierWithWaitList",
                {lane.queue}, waits);
        } else if (kind == Kind::Read) {
            node.memory = b_.memory(payload);
            node.event = read_later(b_, lane.queue, source_for(node), node.memory, payload, waits);
        } else {
            node.buffer = b_.buffer(payload);
            node.event = b_.enqueue("clEnqueueCopyBuffer",
                                    {lane.queue, source_for(node), node.buffer, 0, 0, payload}, waits);
        }
        lane.enqueued.set(nodes_.size());
        if (lane.is_in_order || kind == Kind::Barrier) lane.holding.set(nodes_.size());
        nodes_.push_back(node);
    }

    // Also notes its content in the node.
    Value source_for(Vertex& node) {
        std::vector<size_t> writers;
        for (size_t each = 0; each < nodes_.size(); ++each) {
            if (node.before[each] && !nodes_[each].buffer.is_null()) writers.push_back(each);
        }
        if (writers.empty()) {
            Value fresh = b_.buffer(payload);
            node.content = b_.content_of(fresh);
            return fresh;
        }
        const Vertex& writer = nodes_[b_.random.one_in(2) ? writers.back() : b_.random.pick(writers)];
        node.content = writer.content;
        return writer.buffer;
    }

    void expect_held_by(const Vertices& open) {
        bool has_watched = false;
        for (const Vertex& node : nodes_) {
            if ((node.before & open).none() || node.event.is_null()) continue;
            const Value is_held = status_of_event(node.event) > (node.is_fence ? CL_COMPLETE : CL_RUNNING);
            const char* about = "the status of a command that depends on an open user event";
            std::exchange(has_watched, true) ? b_.expect(is_held, about) : b_.expect_to_stay(is_held, about);
        }
    }

    void check_results() {
        for (auto node = nodes_.rbegin(); node != nodes_.rend(); ++node) {
            if (node->memory.is_null()) continue;
            await_completion(b_, node->event, "a read whose user events have all completed");
            wait_for(b_, {node->event});
            b_.expect_bytes(node->memory, payload, node->content, "the memory of a read");
        }
        for (const Lane& lane : lanes_) b_.call("clFinish", {lane.queue});
        for (const Vertex& node : nodes_) {
            if (!node.buffer.is_null())
                b_.expect_in_buffer(node.buffer, 0, payload, node.content, "the destination of a copy");
        }
    }

    Builder& b_;
    bool barriers_have_lists_;
    std::vector<Lane> lanes_;
    std::vector<Vertex> nodes_;
};

}  // namespace

void add_graphs(Api& api) {
    const auto add = [&](const char* subject, const std::vector<cl_command_queue_properties>& queues) {
        const auto add_one = [&](const char* function, const char* situation, const char* rule,
                                 bool barriers_have_lists, bool releases_early) {
            api.add(function, subject, situation, rule,
                    [=](Builder& b) {
                        for (int each = 0; each < by_level(b.level, 2, 6, 100); ++each)
                            b.scenario([&] { Graph(b, queues, barriers_have_lists).run(releases_early); });
                    })
                .at(Level::Quick)
                .costs(4);
        };
        const char* barriers = "clEnqueueBarrierWithWaitList";
        const char* order =
            "a command runs after all that wait lists, barriers and the order of its queue put before it";
        add_one(barriers, "random_graphs", order, false, false);
        add_one(barriers, "random_graphs_with_lists", order, true, false);
        add_one("clReleaseEvent", "random_graphs",
                "an event lives on for as long as its command is pending or another waits for it", false,
                true);
    };
    constexpr cl_command_queue_properties out_of_order = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    add("in_order_queues", {0, 0, 0});
    add("out_of_order_queue", {out_of_order});
    add("mixed_queues", {0, out_of_order, out_of_order});
}

}  // namespace clcheck::objects
