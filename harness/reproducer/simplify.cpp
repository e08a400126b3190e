#include "harness/reproducer/simplify.hpp"

#include <utility>

#include "harness/base/stopwatch.hpp"
#include "harness/base/text.hpp"
#include "harness/reproducer/reduce.hpp"

namespace clcheck {

void simplify(Result& failure, Request alone, const Catalogue& catalogue, const Capabilities& device,
              const std::function<Attempt(const Request&)>& run, double seconds) {
    const Group& group = catalogue.group(alone.pack.group);
    const Case& member = group.cases.at(alone.pack.members.at(0));
    const auto next_cut = [&](const std::set<uint32_t>& tried) {
        return group.next_cut(member, {device, alone.level, alone.seed, alone.focus}, tried);
    };
    if (!next_cut({})) return;
    if (!failure.is_host_case)
        failure.cause =
            text("{} {}", failure.id, failure.phase.empty() ? "gives wrong results" : failure.reason);
    alone.process = process_for(failure);
    const Stopwatch watch;
    std::set<uint32_t> tried;
    size_t cuts_before_pass = 0;
    while (watch.seconds() < seconds) {
        const std::optional<uint32_t> cut = next_cut(tried);
        if (!cut) {
            // What was needed before the later cuts may be needed no more.
            if (std::exchange(cuts_before_pass, alone.focus.cuts.size()) == alone.focus.cuts.size()) return;
            tried.clear();
            continue;
        }
        tried.insert(*cut);
        Request smaller = alone;
        smaller.focus.cuts.push_back(*cut);
        const Attempt attempt = run(smaller);
        if (!shows(failure, attempt, 0)) continue;
        alone = smaller;
        failure.cuts = alone.focus.cuts;
        failure.source = attempt.source;
        if (attempt.trouble) continue;
        const Result& result = attempt.results.front();
        failure.mismatches = result.mismatches;
        if (failure.is_host_case) {
            failure.reason = result.reason;
            failure.source = result.source;
        }
    }
}

}  // namespace clcheck
