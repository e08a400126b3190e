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
        const std::string reason =
            inputs_.gate.skips(each.id)
                ? std::string(skipped_on_request)
                : inputs_.catalogue.group(place.group).lacks(each, inputs_.record.device);
        if (!reason.empty()) {
            settle(place, Status::Skip, reason);
            return true;
        }
        if (!inputs_.gate.known().expects_trouble(each.id) || !inputs_.record.options.pack_with.empty())
            return false;
        add_job({{place.group, {place.member}}, inputs_.gate.known().expects_hang(each.id)});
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
                plan.suspects.push_back({alone, job.expects_hang, true});
            }
        }
    }

    const PlanInputs& inputs_;
};

}  // namespace

Plan plan_run(const std::vector<Pack>& blocks, const PlanInputs& inputs) {
    Planner planner(inputs);
    for (const Pack& block : blocks) planner.add_block(block);
    std::ranges::stable_sort(planner.plan.jobs, std::greater(), [&](const Job& job) {
        return std::pair(job.expects_hang, cost_of(job.pack, inputs.catalogue));
    });
    return std::move(planner.plan);
}

}  // namespace clcheck
