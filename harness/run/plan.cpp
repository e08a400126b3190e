#include "harness/run/plan.hpp"

#include <algorithm>

namespace clcheck {
namespace {

constexpr size_t deaths_to_suspect = 2;

class Planner {
  public:
    explicit Planner(const PlanInputs& inputs) : inputs_(inputs) {}

    void add_block(Pack block) {
        const RunOptions& options = inputs_.record.options;
        std::erase_if(block.members, [&](uint32_t member) { return set_aside({block.group, member}); });
        const size_t max_cases = options.pack_with.empty() ? options.pack : block.members.size();
        for (const Pack& pack : packs_of(block, inputs_.catalogue, inputs_.record.device, max_cases))
            add_job({pack});
    }

    Plan plan;

  private:
    bool set_aside(CaseRef place) {
        const Case& each = inputs_.catalogue[place];
        const Group& group = inputs_.catalogue.group(place.group);
        const std::string reason = inputs_.gate.skips(each.id) ? std::string(skipped_on_request)
                                                               : group.lacks(each, inputs_.record.device);
        if (!reason.empty()) {
            settle(place, Status::Skip, reason);
            return true;
        }
        const bool may_have_trouble = inputs_.gate.known().expects_trouble(each.id) ||
                                      !group.doubt_about(each, inputs_.record.device).empty();
        if (!may_have_trouble || !inputs_.record.options.pack_with.empty()) return false;
        add_job({{place.group, {place.member}}});
        return true;
    }

    void settle(CaseRef place, Status status, const std::string& reason) {
        if (!inputs_.wanted.contains(place)) return;
        plan.settled.emplace_back().id = inputs_.catalogue[place].id;
        plan.settled.back().conclude(status, reason);
    }

    void add_job(const Job& job) {
        const auto is_wanted = [&](uint32_t member) {
            return inputs_.wanted.contains({job.pack.group, member});
        };
        if (std::ranges::none_of(job.pack.members, is_wanted)) return;
        if (inputs_.journal == nullptr || inputs_.journal->deaths(job.pack, false) < deaths_to_suspect) {
            plan.jobs.push_back(job);
            return;
        }
        for (const uint32_t member : job.pack.members) {
            const Pack alone{job.pack.group, {member}};
            if (inputs_.journal->deaths(alone, true) > 0) {
                settle({alone.group, member}, Status::Crash,
                       "the whole run died twice in its pack, and again while it ran alone");
            } else if (is_wanted(member)) {
                plan.suspects.push_back({alone, true});
            }
        }
    }

    const PlanInputs& inputs_;
};

// Hangs, other trouble, the need for a cache, and the cost.
using Urgency = std::tuple<bool, bool, bool, double>;

Urgency urgency_of(const Pack& pack, const PlanInputs& inputs) {
    const Group& group = inputs.catalogue.group(pack.group);
    bool hangs = false;
    bool has_trouble = false;
    for (const uint32_t member : pack.members) {
        const Case& each = group.cases[member];
        hangs |= inputs.gate.expects_hang(each.id);
        has_trouble |=
            inputs.gate.expects_trouble(each.id) || !group.doubt_about(each, inputs.record.device).empty();
    }
    return {hangs, has_trouble, group.needs_driver_cache, cost_of(pack, inputs.catalogue)};
}

}  // namespace

std::vector<CaseRef> stand_ins_among(std::vector<CaseRef> cases, const Catalogue& catalogue,
                                     const Capabilities& device, const Gate& gate) {
    constexpr size_t most = 4;
    std::ranges::sort(cases, {}, [&](CaseRef place) {
        const Case& each = catalogue[place];
        return std::tuple(each.edition, each.level, std::string_view(each.id));
    });
    std::vector<CaseRef> stand_ins;
    for (auto place = cases.begin(); place != cases.end() && stand_ins.size() < most; ++place) {
        const Group& group = catalogue.group(place->group);
        const Case& each = catalogue[*place];
        if (!gate.skips(each.id) && group.lacks(each, device).empty() &&
            group.doubt_about(each, device).empty())
            stand_ins.push_back(*place);
    }
    return stand_ins;
}

Plan plan_run(const std::vector<Pack>& blocks, const PlanInputs& inputs) {
    Planner planner(inputs);
    for (const Pack& block : blocks) planner.add_block(block);
    std::vector<std::pair<Urgency, Job>> ranked;
    for (Job& job : planner.plan.jobs) {
        const Urgency urgency = urgency_of(job.pack, inputs);
        ranked.emplace_back(urgency, std::move(job));
    }
    std::ranges::stable_sort(ranked, std::greater(), &std::pair<Urgency, Job>::first);
    planner.plan.jobs.clear();
    for (auto& [urgency, job] : ranked) planner.plan.jobs.push_back(std::move(job));
    return std::move(planner.plan);
}

void take_turns(std::vector<Job>& jobs) {
    std::map<uint32_t, size_t> turns;
    std::multimap<size_t, Job> by_turn;
    for (const Job& job : jobs) by_turn.emplace(turns[job.pack.group]++, job);
    jobs.clear();
    for (auto& [turn, job] : by_turn) jobs.push_back(std::move(job));
}

}  // namespace clcheck
