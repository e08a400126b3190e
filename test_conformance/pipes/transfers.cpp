// Packets of every type, moved in every form: by one team in order, and by many at once.
#include <algorithm>
#include <numeric>

#include "test_conformance/pipes/pipes.hpp"

namespace clcheck::pipes {
namespace {

const Cargo& word() { return cargo_named("uint"); }

// A form without reservations moves the same packets one at a time.
Traffic traffic_of(const Form& form, size_t runs, size_t length) {
    return form.reserves ? Traffic{form, runs, length} : Traffic{form, runs * length};
}

Level level_of(const Form& form, const Cargo& cargo) {
    if (cargo.name == "uint") return Level::Smoke;
    if (form.is_of_sub_groups()) return Level::Full;
    if (!form.reserves) return Level::Quick;
    return cargo.batch == "struct" ? Level::Quick : Level::Full;
}

// Twice, with 21 packets.
void fill_and_empty(Builder& b, const Form& form, const Cargo& cargo, size_t capacity) {
    Pipe pipe(b, cargo, capacity);
    for (int turn = 0; turn < 2; ++turn) {
        pipe.write(traffic_of(form, 3, 7));
        pipe.read(traffic_of(form, 7, 3));
    }
}

void add_types(BuiltinCases& cases, const Form& form) {
    for (const Cargo& cargo : cargoes()) {
        cases
            .add(form.opener("write"), cargo.name, "first_in_first_out",
                 "packets leave a pipe unchanged, in the order in which they were written",
                 [&form, &cargo](Builder& b) { fill_and_empty(b, form, cargo, 42); })
            .at(level_of(form, cargo))
            .costs(3);
    }
}

void add_ends(BuiltinCases& cases, const Form& form) {
    cases.add(form.opener("write"), "uint", "full_pipe",
              "a pipe takes as many packets as its capacity, and refuses more", [&form](Builder& b) {
                  for (const size_t capacity : {1, 3, 16, 100}) {
                      b.scenario([&] {
                          Pipe pipe(b, word(), capacity);
                          pipe.write(traffic_of(form, 2, capacity));
                          pipe.write({form, 1});
                          pipe.read({form, 1});
                          pipe.write({form, 2});
                          pipe.read({form, capacity + 1});
                      });
                  }
              });
    if (form.reserves) {
        cases
            .add(form.opener("write"), "uint", "more_than_capacity",
                 "a reservation of more packets than the pipe can hold is refused",
                 [&form](Builder& b) {
                     Pipe pipe(b, word(), 16);
                     for (const size_t length : {17, 18, 40, 16}) pipe.write({form, 1, length});
                     pipe.read({form, 1, 16});
                 })
            .at(form.is_of_sub_groups() ? Level::Full : Level::Smoke);
    }
    cases.add(form.opener("read"), "uint", "empty_pipe",
              "a pipe gives the packets that it holds, and refuses to give more", [&form](Builder& b) {
                  Pipe pipe(b, word(), 64);
                  pipe.read({form, 1});
                  pipe.write({form, 5});
                  if (form.reserves) pipe.read({form, 1, 6});
                  pipe.read(traffic_of(form, 2, 5));
                  pipe.write({form, 1});
                  pipe.read({form, 2});
              });
}

// Writes and reads of random sizes.
void run_history(Builder& b, const std::vector<const Form*>& used, bool all_fit) {
    for (int each = by_level(b.level, 1, 3, 24); each > 0; --each) {
        b.scenario([&] {
            // A ring's index may wrap by a mask or by a comparison.
            const size_t capacity =
                b.random.one_in(3) ? size_t{4} << b.random.below(6) : 1 + 2 * b.random.below(40);
            Pipe pipe(b, word(), capacity);
            for (int step = 0; step < 16; ++step) {
                const Form& form = *b.random.pick(used);
                const bool writes = b.random.below(capacity) >= pipe.held();
                const size_t room = !all_fit ? capacity : writes ? capacity - pipe.held() : pipe.held();
                const size_t runs = 1 + b.random.below(std::min<size_t>(room, 3));
                const Traffic traffic = traffic_of(form, runs, 1 + b.random.below(room / runs));
                if (writes)
                    pipe.write(traffic);
                else
                    pipe.read(traffic);
            }
            pipe.read({*used.front(), pipe.held() + 1});
        });
    }
}

// The packets are their own numbers. Each run must have stayed together, and must be there once.
void expect_each_run_once(Builder& b, const Value& packets, const Traffic& traffic, const Content& numbers) {
    const size_t run_bytes = 4 * traffic.length;
    const Value sent = b.memory(traffic.runs * run_bytes);
    b.store(sent, traffic.runs * run_bytes, numbers);
    const Value counts = b.memory(traffic.runs);
    b.repeat(traffic.runs, [&](const Value& place) {
        const Value first = b.variable("cl_uint", load("cl_uint", packets + place * run_bytes), "first");
        b.require(first < traffic.packets() && first % traffic.length == 0, "the first packet of a run");
        b.require(same_bytes(packets + place * run_bytes, sent + first * 4, run_bytes),
                  "the packets of a run");
        const Value count = load("cl_uchar", counts, first / traffic.length);
        b.assign(count, count + 1);
    });
    b.expect_bytes(counts, traffic.runs, Content::repeating({1}), "how often each run came out of the pipe");
}

void contend(Builder& b, const Form& form, bool are_writers) {
    const Traffic many{form, by_level<size_t>(b.level, 100, 400, 5000), form.reserves ? 5U : 1U, true};
    const Traffic one{form, many.runs, many.length};
    Words numbers(many.packets());
    std::iota(numbers.begin(), numbers.end(), 0);
    Value packets;
    b.scope([&] {
        Pipe pipe(b, word(), many.packets(), content_of(numbers));
        pipe.write(are_writers ? many : one);
        packets = pipe.read(are_writers ? one : many);
        pipe.read({form, 1});
    });
    expect_each_run_once(b, packets, many, content_of(numbers));
}

void add_contention(BuiltinCases& cases, const Form& form) {
    const auto closer = [&](const char* end) {
        return form.reserves ? text("{}commit_{}_pipe", form.prefix, end) : form.opener(end);
    };
    cases.add(closer("write"), "uint", "many_writers",
              "each packet enters the pipe once, and those of one reservation stay together and in order",
              [&form](Builder& b) { contend(b, form, true); });
    cases.add(closer("read"), "uint", "many_readers",
              "each packet leaves the pipe once, and a reservation gets neighbours in their order",
              [&form](Builder& b) { contend(b, form, false); });
}

constexpr const char* queue_rule = "a pipe is a queue of its capacity, whatever was written and read before";

}  // namespace

void add_transfers(Catalogue& catalogue) {
    BuiltinCases cases("pipes", "pipe-functions");
    for (const Form& form : forms()) {
        add_types(cases, form);
        add_ends(cases, form);
        add_contention(cases, form);
        cases.add(form.opener("read"), "uint", "random_history", queue_rule,
                  [&form](Builder& b) { run_history(b, {&form}, true); });
        cases.add(form.opener("read"), "uint", "history_with_refusals", queue_rule,
                  [&form](Builder& b) { run_history(b, {&form}, false); });
    }
    cases.add("read_pipe", "uint", "history_of_three_forms", queue_rule, [](Builder& b) {
        run_history(b, {&forms()[0], &forms()[1], &forms()[2]}, true);
    });
    cases.add_to(catalogue);
    // Where these two go wrong they may spoil the process's memory, so each gets a pack of its own.
    cases
        .add("write_pipe", "uint4", "wraps_around", "the room of a packet that was read can be used again",
             [](Builder& b) {
                 for (size_t capacity = 21; capacity < 42; ++capacity)
                     b.scope([&] { fill_and_empty(b, plain_form(), cargo_named("uint4"), capacity); });
             })
        .at(Level::Quick);
    cases.add_to(catalogue);
    cases
        .add("work_group_reserve_write_pipe", "uint", "in_a_loop",
             "a work-group's reservations lie in the pipe in the order in which it made them",
             [](Builder& b) {
                 Form looping = forms()[2];
                 looping.loops = true;
                 fill_and_empty(b, looping, word(), 42);
             })
        .at(Level::Quick);
    cases.add_to(catalogue);
}

}  // namespace clcheck::pipes
