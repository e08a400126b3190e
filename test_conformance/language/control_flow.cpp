#include <algorithm>
#include <numeric>

#include "test_conformance/language/family.hpp"

namespace clcheck::forms {
namespace {

// Which arms of a construct have a barrier. An arm is a case, a side of an `if`, or the body of a loop.
enum class Barriers : uint8_t { None, InOneArm, InSeveralArms };

// Where a construct stands. One with barriers decides by values that all work-items of a group share.
struct Region {
    Barriers barriers;
    // How many more constructs may lie inside one another.
    int depth = 0;
    // They may be taken under a condition of the region's kind.
    std::vector<Exit> exits{};

    bool is_uniform() const { return barriers != Barriers::None; }

    // A nearer `break` or `continue` hides the outer one.
    Region with(const std::vector<Exit>& nearer) const {
        Region inner = *this;
        for (const Exit& exit : nearer) {
            std::erase_if(inner.exits, [&](const Exit& outer) { return outer.code == exit.code; });
            inner.exits.push_back(exit);
        }
        return inner;
    }
};

const Exit kernel_return{"return;", 0};

enum class Cases : uint8_t { OnMask, OnRemainder, WithGaps, FallingThrough };

class Flow {
  public:
    explicit Flow(Author& author) : a_(author), state_(a_.variable_with(a_.here.uniforms.at(1))) {
        a_.here.uniforms.push_back(load(state_));
    }

    void if_else(const Region& region) {
        const std::vector<bool> waits = arms_that_wait(region, 3);
        const Body last = [&] { arm(region, waits[2]); };
        const Body rest = [&] {
            a_.branch(
                a_.condition(region.is_uniform()), [&] { arm(region, waits[1]); }, last);
        };
        a_.branch(
            a_.condition(region.is_uniform()), [&] { arm(region, waits[0]); }, rest);
    }

    void switch_on_mask(const Region& region) { cases(region, Cases::OnMask); }
    void switch_on_remainder(const Region& region) { cases(region, Cases::OnRemainder); }
    void switch_with_gaps(const Region& region) { cases(region, Cases::WithGaps); }
    void switch_falling_through(const Region& region) { cases(region, Cases::FallingThrough); }
    void for_loop(const Region& region) { repeat(region, Loop::Style::For); }
    void do_loop(const Region& region) { repeat(region, Loop::Style::Do); }
    void backward_goto(const Region& region) { repeat(region, Loop::Style::Goto); }

    // The two jumps may cross, which no nest of `if` can express.
    void forward_goto(const Region& region) {
        std::array jumps = {a_.new_goto(), a_.new_goto()};
        const std::vector<bool> waits = arms_that_wait(region, 3);
        a_.together([&] {
            leave(jumps[0], region.is_uniform());
            arm(region.with({jumps[0]}), waits[0]);
            leave(jumps[1], region.is_uniform());
            arm(region, waits[1]);
            if (a_.random.one_in(3)) std::swap(jumps[0], jumps[1]);
            a_.land(jumps[0]);
            arm(region, waits[2]);
            a_.land(jumps[1]);
        });
    }

    void any_construct(const Region& region);

    // Every work-item takes the first turns, which have the barrier. Some go on for longer than others.
    void ragged_loop(bool ends_by_break) {
        const Value first = a_.random.one_in(2) ? 1 + a_.random.below(2) : a_.here.uniforms.front() % 2 + 1;
        const Value turns = first + a_.random.pick(a_.here.varyings) % 3;
        const auto style = static_cast<Loop::Style>(a_.random.below(ends_by_break ? 2 : 3));
        a_.loop(style, ends_by_break ? 9 : turns, [&](const Loop& loop) {
            if (ends_by_break)
                a_.branch(binary(turns, "==", loop.turn), [&] { a_.take(loop.exits.front()); });
            a_.note(loop.turn ^ a_.varying());
            a_.branch(
                binary(loop.turn, "<", first), [&] { a_.synchronise(); },
                a_.random.one_in(2) ? Body([&] { a_.leave_mark(); }) : Body());
            if (a_.random.one_in(2)) arm({Barriers::None}, false);
        });
    }

    void leave(const Exit& exit, bool is_uniform) {
        a_.branch(a_.condition(is_uniform), [&] {
            if (a_.random.one_in(2)) a_.work();
            if (exit.code != kernel_return.code) return a_.take(exit);
            a_.report();
            a_.statement(exit.code, {{Step::Kind::Return}});
        });
    }

  private:
    std::vector<bool> arms_that_wait(const Region& region, size_t count) {
        std::vector<bool> waits(count);
        if (!region.is_uniform()) return waits;
        const size_t first = a_.random.below(count);
        waits[first] = true;
        if (region.barriers == Barriers::InSeveralArms && count > 1)
            waits[(first + 1 + a_.random.below(count - 1)) % count] = true;
        return waits;
    }

    // Any work-item may take `last_exit`, as it comes after the arm's barrier and passes no other.
    void arm(const Region& region, bool waits, const Exit* last_exit = nullptr) {
        if (region.is_uniform() && a_.random.one_in(4)) a_.assign(state_, load(state_) * 3 + a_.constant());
        a_.work();
        if (!region.exits.empty() && a_.random.one_in(3))
            leave(a_.random.pick(region.exits), region.is_uniform());
        const bool nests = region.depth > 0 && (waits || a_.random.one_in(3));
        if (nests && (waits || !region.is_uniform())) {
            any_construct({waits ? Barriers::InOneArm : Barriers::None, region.depth - 1, region.exits});
        } else if (waits) {
            a_.synchronise();
            if (a_.random.one_in(2)) a_.work();
        } else if (nests) {
            any_construct({Barriers::None});
        } else if (a_.random.one_in(2)) {
            a_.branch(a_.condition(), [&] { a_.leave_mark(); });
        }
        if (last_exit == nullptr || !a_.random.one_in(4)) return;
        leave(*last_exit, false);
        a_.leave_mark();
    }

    std::vector<Arm> arms_for(Cases kind, uint32_t values) {
        std::vector<uint32_t> labels(values);
        std::iota(labels.begin(), labels.end(), 0);
        if (a_.random.one_in(2)) a_.random.shuffle(labels);
        const bool is_covered = kind == Cases::OnMask || kind == Cases::OnRemainder;
        if (!is_covered) labels.resize(values - 1 - a_.random.below(2));
        std::vector<Arm> arms(std::min<size_t>(labels.size(), 3 + a_.random.below(2)));
        for (size_t index = 0; index < labels.size(); ++index)
            arms[index % arms.size()].labels.push_back(labels[index]);
        // In a covered switch it is never taken.
        if (a_.random.one_in(is_covered ? 4 : 2))
            arms.insert(arms.begin() + static_cast<ptrdiff_t>(a_.random.below(arms.size() + 1)), Arm{});
        for (Arm& each : arms) each.falls_through = kind == Cases::FallingThrough && !a_.random.one_in(3);
        return arms;
    }

    void cases(const Region& region, Cases kind) {
        const Value subject = region.is_uniform() ? a_.uniform() : a_.varying();
        const uint32_t values = kind == Cases::OnMask        ? a_.random.pick(std::array{2U, 4U, 4U, 8U})
                                : kind == Cases::OnRemainder ? a_.random.pick(std::array{3U, 3U, 5U})
                                                             : a_.random.pick(std::array{5U, 6U});
        const std::vector<Arm> arms = arms_for(kind, values);
        const std::vector<bool> waits = arms_that_wait(region, arms.size());
        a_.select(kind == Cases::OnMask ? subject & (values - 1) : subject % values, arms,
                  [&](size_t index, const Exit& out) {
                      arm(region.with({out}), waits[index], arms[index].falls_through ? nullptr : &out);
                  });
    }

    void repeat(const Region& region, Loop::Style style) {
        const Value turns = (region.is_uniform() ? a_.uniform() : a_.varying()) % 4;
        a_.loop(style, turns, [&](const Loop& loop) {
            std::vector<Value>& values = region.is_uniform() ? a_.here.uniforms : a_.here.varyings;
            values.push_back(values.front() + loop.turn);
            const Region inner = region.with(loop.exits);
            if (region.barriers == Barriers::InSeveralArms) arm(inner, true);
            if (!loop.exits.empty()) leave(a_.random.pick(loop.exits), region.is_uniform());
            arm(inner, region.is_uniform(), loop.exits.empty() ? nullptr : &loop.exits.back());
            values.pop_back();
        });
    }

    Author& a_;
    // A variable that is the same in all work-items, although it changes.
    Place state_;
};

struct Construct {
    const char* name;
    void (Flow::*write)(const Region&);
};

constexpr std::array<Construct, 9> constructs = {{
    {"if_else", &Flow::if_else},
    {"switch_on_mask", &Flow::switch_on_mask},
    {"switch_on_remainder", &Flow::switch_on_remainder},
    {"switch_with_gaps", &Flow::switch_with_gaps},
    {"switch_falling_through", &Flow::switch_falling_through},
    {"for_loop", &Flow::for_loop},
    {"do_loop", &Flow::do_loop},
    {"backward_goto", &Flow::backward_goto},
    {"forward_goto", &Flow::forward_goto},
}};

void Flow::any_construct(const Region& region) { (this->*a_.random.pick(constructs).write)(region); }

}  // namespace

void add_control_flow(Catalogue& catalogue) {
    std::vector<Family> families;
    const auto add = [&](const char* shape, const char* situation, unsigned fixed,
                         const std::function<void(Author&, Flow&)>& write) {
        const auto with_flow = [write](Author& a) {
            Flow flow(a);
            write(a, flow);
        };
        families.push_back({case_id("language", "control_flow", shape, situation), with_flow, fixed});
    };
    for (const Construct& construct : constructs) {
        const auto write = construct.write;
        add(construct.name, "between_barriers", 1, [write](Author& a, Flow& flow) {
            (flow.*write)({Barriers::None});
            a.synchronise();
            (flow.*write)({Barriers::None});
            if (a.random.one_in(2)) a.barrier();
        });
        add(construct.name, "barrier_in_one_arm", 1, [write](Author& a, Flow& flow) {
            (flow.*write)({Barriers::InOneArm});
            a.barrier();
            if (a.random.one_in(2)) (flow.*write)({Barriers::InOneArm});
        });
        add(construct.name, "barriers_in_a_loop", 1, [write](Author& a, Flow& flow) {
            a.uniform_loop([&] {
                (flow.*write)({Barriers::InSeveralArms});
                if (a.random.one_in(2)) a.barrier();
            });
        });
    }
    add("ragged_loop", "barrier_in_first_turns", 2, [](Author& a, Flow& flow) {
        flow.ragged_loop(false);
        if (a.random.one_in(2)) a.barrier();
    });
    add("ragged_loop", "ended_by_break", 1, [](Author& a, Flow& flow) {
        flow.ragged_loop(true);
        if (a.random.one_in(2)) a.barrier();
    });
    add("early_return", "before_barriers", 2, [](Author& a, Flow& flow) {
        if (a.random.one_in(2)) a.barrier();
        flow.any_construct({Barriers::InOneArm, 0, {kernel_return}});
        flow.leave(kernel_return, true);
        a.synchronise();
    });
    add("early_return", "after_last_barrier", 1, [](Author&, Flow& flow) {
        flow.any_construct({Barriers::InOneArm});
        flow.leave(kernel_return, false);
        flow.any_construct({Barriers::None, 0, {kernel_return}});
    });
    add("nested_constructs", "barrier_in_one_arm", 3, [](Author&, Flow& flow) {
        flow.any_construct({Barriers::InOneArm, 1});
    });
    add_families(
        catalogue,
        {"synchronization-functions",
         "statements run as in C, and a barrier may stand wherever all work-items of a group reach it"},
        std::move(families),
        {"do_loop.between_barriers",
         {"barrier_in_first_turns", "for_loop.between_barriers", "if_else.between_barriers",
          "switch_on_remainder.between_barriers", "switch_on_remainder.barriers_in_a_loop",
          "switch_falling_through.barriers_in_a_loop", "barrier_in_one_arm_n02",
          "early_return.before_barriers", "backward_goto.between_barriers",
          "switch_with_gaps.between_barriers", "for_loop.barriers_in_a_loop",
          "backward_goto.barriers_in_a_loop"}});
}

}  // namespace clcheck::forms
