// Making a play smaller: to reduce a failure, and to steer around known bugs.
#include <bit>
#include <utility>

#include "harness/base/text.hpp"
#include "harness/select/patterns.hpp"
#include "test_conformance/sequences/plays.hpp"

namespace clcheck::sequences {
namespace {

// A cut below this is a node of a binary tree over the acts' numbers, and takes out all that lie under it.
constexpr uint32_t first_simplification = 1 << 16;

using Simplification = std::function<void(Builder&, Play&)>;

Simplification for_each_act(const std::function<void(Act&)>& change) {
    return [=](Builder&, Play& play) {
        for (Script& script : play.scripts) std::ranges::for_each(script.acts, change);
    };
}

Simplification for_each_queue(const std::function<void(Queue&)>& change) {
    return [=](Builder&, Play& play) { std::ranges::for_each(play.queues, change); };
}

// Each member that is used becomes an object of its own, of the plainest kind.
void take_apart(Builder& b, Script& script, size_t family) {
    Rehearsal rehearsal(b);
    std::map<size_t, Member> plain;
    const auto replace = [&](std::optional<Member>& operand) {
        if (!operand || operand->family != family) return;
        if (!plain.contains(operand->index)) {
            const Object& object = script.object(*operand);
            Family made{&kinds().front(), false, object.size};
            if (object.is_shared) made.kind = script.families[family].kind;
            if (object.is_shared && made.kind->is_sub_buffer) made.kind = &shared_kinds().front();
            if (object.layout)
                made = {&kind_named(object.layout->type->name), false, 0, object.layout->format,
                        object.layout->extent};
            made.seed = script.families[family].seed + operand->index;
            const images::ImageFormat* format = made.format;
            Builder::need(rehearsal.cast(made) && made.format == format, "a plain object of this format");
            plain.emplace(operand->index, Member{script.families.size(), made.members.size() - 1});
            script.families.push_back(made);
        }
        operand = plain.at(operand->index);
    };
    for (Act& act : script.acts) {
        replace(act.source);
        replace(act.target);
    }
}

void use_one_queue(Builder& /*b*/, Play& play) {
    for (Script& script : play.scripts) {
        for (Act& act : script.acts) {
            // The other queue may take no command buffers.
            if (act.queue != script.acts.front().queue) act.traits.erase(Recorded);
            act.queue = script.acts.front().queue;
        }
    }
}

void drop_launches(Builder& /*b*/, Play& play) {
    for (Script& script : play.scripts)
        std::erase_if(script.acts,
                      [](const Act& act) { return act.verb != nullptr && act.verb->needs_program(); });
}

const std::vector<Simplification>& simplifications() {
    static const std::vector<Simplification> all = [] {
        std::vector<Simplification> found = {
            drop_launches,
            for_each_act([](Act& act) { act.round = 0; }),
            for_each_queue([](Queue& queue) { queue.sub_device.reset(); }),
            for_each_act([](Act& act) { act.order = Order::Event; }),
            use_one_queue,
            for_each_queue([](Queue& queue) { queue.properties &= CL_QUEUE_PROFILING_ENABLE; }),
            for_each_queue([](Queue& queue) { queue.properties &= CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE; }),
            [](Builder&, Play& play) { play.overwrites_arguments = false; }};
        for (uint8_t trait = 0; trait < trait_count; ++trait)
            found.push_back(for_each_act([=](Act& act) { act.traits.erase(static_cast<Trait>(trait)); }));
        for (size_t family = 0; family < most_families; ++family) {
            found.emplace_back([=](Builder& b, Play& play) {
                for (Script& script : play.scripts) take_apart(b, script, family);
            });
        }
        return found;
    }();
    return all;
}

bool lies_under(uint32_t node, const std::set<uint32_t>& cuts) {
    while (node > 0 && !cuts.contains(node)) node /= 2;
    return node > 0;
}

// The act with the least change that is not avoided.
std::optional<Act> detour(const Act& act, const std::function<bool(const Act&)>& is_avoided) {
    std::vector<Act> candidates;
    for (const Trait trait : act.traits) candidates.emplace_back(act).traits.erase(trait);
    for (const Order order : {Order::Event, Order::Finish}) {
        candidates.emplace_back(act).order = order;
        candidates.emplace_back(candidates.back()).traits.clear();
    }
    const auto found = std::ranges::find_if_not(candidates, is_avoided);
    return found == candidates.end() ? std::nullopt : std::optional(*found);
}

}  // namespace

std::optional<uint32_t> next_cut_of(size_t most_acts, std::span<const uint32_t> made,
                                    const std::set<uint32_t>& tried) {
    const std::set<uint32_t> cuts(made.begin(), made.end());
    // Without a program to build, each further try is far quicker.
    if (!tried.contains(first_simplification) && !cuts.contains(first_simplification))
        return first_simplification;
    for (uint32_t node = 2; node < 2 * std::bit_ceil(most_acts); ++node) {
        // Where its sibling is gone, it stands for its parent, which had to stay.
        if (!tried.contains(node) && !cuts.contains(node ^ 1U) && !lies_under(node, cuts)) return node;
    }
    for (uint32_t cut = first_simplification; cut < first_simplification + simplifications().size(); ++cut) {
        if (!tried.contains(cut) && !cuts.contains(cut)) return cut;
    }
    return std::nullopt;
}

void apply_cuts(Builder& b, Play& play, size_t most_acts) {
    const std::set<uint32_t> cuts(b.cuts.begin(), b.cuts.end());
    for (Script& script : play.scripts) {
        std::erase_if(script.acts, [&](const Act& act) {
            return lies_under(static_cast<uint32_t>(std::bit_ceil(most_acts) + act.number), cuts);
        });
    }
    for (const uint32_t cut : cuts) {
        if (cut >= first_simplification) simplifications().at(cut - first_simplification)(b, play);
    }
}

bool steer(const Builder& b, Play& play) {
    if (b.avoided.empty()) return false;
    const Patterns avoided = Patterns::of(
        text("(?:{})", join(std::vector(b.avoided.begin(), b.avoided.end()), ")|(?:")), "\"avoid\"");
    bool has_steered = false;
    for (Script& script : play.scripts) {
        std::set<size_t> shunned;
        for (size_t family = 0; family < script.families.size(); ++family) {
            if (avoided.matches(line_of(script.families[family], family))) shunned.insert(family);
        }
        const auto is_avoided = [&](const Act& act) {
            return (act.source && shunned.contains(act.source->family)) ||
                   (act.target && shunned.contains(act.target->family)) ||
                   avoided.matches(line_of(act, script, play));
        };
        std::vector<Act> kept;
        for (const Act& act : script.acts) {
            const bool stays = !is_avoided(act);
            has_steered |= !stays;
            if (const std::optional<Act> other = stays ? act : detour(act, is_avoided))
                kept.push_back(*other);
        }
        script.acts = std::move(kept);
    }
    return has_steered;
}

}  // namespace clcheck::sequences
