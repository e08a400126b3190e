// The queries, and further ways in which a kernel may use a pipe.
#include "test_conformance/pipes/pipes.hpp"

namespace clcheck::pipes {
namespace {

Pipe pipe_of_words(Builder& b, size_t capacity) { return {b, cargo_named("uint"), capacity}; }

// Asks at each level of filling. Of the kernel's two answers, the first is the number of packets.
void ask(Builder& b, const std::string& kernel_name, bool asks_capacity, const std::string& doubt = "") {
    for (const size_t capacity : {1, 7, 64, 1000}) {
        b.scenario([&] {
            Pipe pipe = pipe_of_words(b, capacity);
            const Value kernel = kernel_of_uses(b, kernel_name);
            const auto check = [&] {
                const Value out = b.buffer(8);
                launch_groups(b, kernel, {pipe.handle(), out});
                const Value answer = load("cl_uint", read_back(b, out, 8), asks_capacity ? 1 : 0);
                b.expect(answer == (asks_capacity ? capacity : pipe.held()),
                         text("the answer with {} of {} packets in the pipe", pipe.held(), capacity), doubt);
            };
            check();
            pipe.write({plain_form(), capacity});
            check();
            pipe.read({plain_form(), capacity / 2 + 1});
            check();
            pipe.write({plain_form(), capacity / 4 + 1});
            check();
        });
    }
}

void add_queries(BuiltinCases& cases) {
    for (const std::string end : {"reading_end", "writing_end"}) {
        cases.add("get_pipe_max_packets", "uint", end, "is the capacity with which the pipe was made",
                  [end](Builder& b) { ask(b, "ask_" + end, true); });
        cases.add(
            "get_pipe_num_packets", "uint", end, "is the number of packets in a pipe that is at rest",
            [end](Builder& b) {
                ask(b, "ask_" + end, false,
                    end == "writing_end" ? "for a writer, the available entries may be the free ones" : "");
            });
    }
    cases.add(
        "is_valid_reserve_id", "reserve_id_t", "null_id", "CLK_NULL_RESERVE_ID is not valid", [](Builder& b) {
            need_pipes(b);
            const Value kernel = newest_kernel(
                b, "kernel void ask(global uint* out) { *out = is_valid_reserve_id(CLK_NULL_RESERVE_ID); }\n",
                "ask");
            const Value out = buffer_of(b, 4, content_of({7}));
            launch_groups(b, kernel, {out});
            b.expect(load("cl_uint", read_back(b, out, 4)) == 0, "is_valid_reserve_id(CLK_NULL_RESERVE_ID)");
        });
}

void add_pointers(BuiltinCases& cases) {
    const char* rule = "a packet may lie in global, local or private memory, and a function may take a pipe";
    cases.add("write_pipe", "uint", "from_each_address_space", rule, [](Builder& b) {
        Pipe pipe = pipe_of_words(b, 8);
        launch_groups(b, kernel_of_uses(b, "write_from_each_space"), {pipe.handle(), pipe.supply(3)});
        pipe.drain();
    });
    cases.add("read_pipe", "uint", "to_each_address_space", rule, [](Builder& b) {
        Pipe pipe = pipe_of_words(b, 8);
        pipe.write({plain_form(), 4});
        const Value out = b.buffer(12);
        launch_groups(b, kernel_of_uses(b, "read_to_each_space"), {pipe.handle(), out});
        b.expect_in_buffer(out, 0, 12, pipe.remove(3), "the packets");
        pipe.drain();
    });
}

void add_reservations(BuiltinCases& cases) {
    cases.add("write_pipe", "uint", "same_index_twice", "a reserved packet may be written more than once",
              [](Builder& b) {
                  Pipe pipe = pipe_of_words(b, 16);
                  launch_groups(b, kernel_of_uses(b, "write_twice"), {pipe.handle(), pipe.supply(6), 6});
                  pipe.drain();
              });
    cases.add("read_pipe", "uint", "same_index_twice", "a reserved packet may be read more than once",
              [](Builder& b) {
                  Pipe pipe = pipe_of_words(b, 16);
                  pipe.write({plain_form(), 9});
                  const Value out = b.buffer(48);
                  launch_groups(b, kernel_of_uses(b, "read_twice"), {pipe.handle(), out, 6});
                  const Content due = pipe.remove(6);
                  b.expect_in_buffer(out, 0, 24, due, "the packets at the first reading");
                  b.expect_in_buffer(out, 24, 24, due, "the packets at the second reading");
                  pipe.drain();
              });
    cases.add("commit_read_pipe", "uint", "unread_packets", "a commit removes all the reserved packets",
              [](Builder& b) {
                  Pipe pipe = pipe_of_words(b, 16);
                  pipe.write({plain_form(), 9});
                  launch_groups(b, kernel_of_uses(b, "discard"), {pipe.handle(), 4});
                  pipe.remove(4);
                  pipe.drain();
              });
    cases.add("reserve_write_pipe", "uint", "ordered_by_barriers",
              "barriers order the reservations of a work-group's work-items", [](Builder& b) {
                  Pipe pipe = pipe_of_words(b, 32);
                  const size_t items = group_size_up_to(b, 19);
                  launch_groups(b, kernel_of_uses(b, "write_in_turns"), {pipe.handle(), pipe.supply(items)},
                                1, items);
                  pipe.drain();
              });
    cases.add(
        "reserve_write_pipe", "uint", "two_open_reservations",
        "a work-item's reservations lie in the pipe in the order in which it made them", [](Builder& b) {
            Pipe pipe = pipe_of_words(b, 8);
            Builder::need(b.number(CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS) >= 2, "two active reservations");
            launch_groups(b, kernel_of_uses(b, "write_two_reservations"), {pipe.handle(), pipe.supply(2)});
            pipe.drain();
        });
}

void add_several_pipes(BuiltinCases& cases) {
    cases.add("write_pipe", "uint", "sixteen_pipes", "a kernel may take 16 pipes", [](Builder& b) {
        const Content row = b.new_noise();
        std::vector<Pipe> all;
        Values arguments = {{}};
        for (size_t each = 0; each < 16; ++each) {
            all.emplace_back(b, cargo_named("uint"), 1 + each, row.from(4 * each));
            all.back().supply(1);
            arguments.push_back(all.back().handle());
        }
        arguments.front() = buffer_of(b, 64, row);
        launch_groups(b, kernel_of_uses(b, "write_to_sixteen"), arguments);
        for (Pipe& pipe : all) pipe.drain();
    });
    cases.add(
        "read_pipe", "uint", "relayed_across_queues",
        "a kernel sees the packets of one that it waits for, even if the program has released the pipe",
        [](Builder& b) {
            constexpr size_t count = 50;
            const Content row = b.new_noise();
            Pipe first(b, cargo_named("uint"), count, row);
            Pipe last(b, cargo_named("uint"), count, row);
            first.write({plain_form(), count});
            last.supply(count);
            const Value between = new_pipe(b, 4, count);
            const Value kernel = kernel_of_uses(b, "relay");
            Value done = keep_busy(b, b.queue());
            for (const Values& ends : {Values{first.handle(), between}, Values{between, last.handle()}}) {
                b.call("clFlush", {b.queue()});
                b.use_queue(b.new_queue());
                done = launch_groups(b, kernel, {ends[0], ends[1], count}, 1, 1, {done});
            }
            b.release(between);
            last.drain();
        });
}

}  // namespace

void add_uses(Catalogue& catalogue) {
    BuiltinCases cases("pipes", "pipe-functions");
    add_queries(cases);
    add_pointers(cases);
    add_reservations(cases);
    add_several_pipes(cases);
    cases.add_to(catalogue);
}

}  // namespace clcheck::pipes
