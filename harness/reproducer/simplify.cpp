#include "harness/reproducer/simplify.hpp"

#include <re2/re2.h>

#include <utility>

#include "harness/base/stopwatch.hpp"
#include "harness/base/text.hpp"
#include "harness/reproducer/reduce.hpp"

namespace clcheck {
namespace {

// Sequences that are reduced to the same functions are reported together.
std::string with_functions_left(const std::string& signature, const std::string& outline) {
    static const RE2 command(R"((?m)^\d+: (\w+))");
    std::set<std::string> functions;
    re2::StringPiece rest(outline);
    for (std::string name; RE2::FindAndConsume(&rest, command, &name);) functions.insert(name);
    constexpr size_t most_named = 4;
    return text("{}{}{}", signature, caused_by,
                functions.empty() || functions.size() > most_named
                    ? "a sequence of commands"
                    : join(std::vector(functions.begin(), functions.end()), ", "));
}

}  // namespace

void simplify(Result& failure, Request alone, const Catalogue& catalogue, const Capabilities& device,
              const std::function<Attempt(const Request&)>& run, double seconds) {
    const Group& group = catalogue.group(alone.pack.group);
    const Case& member = group.cases.at(alone.pack.members.at(0));
    const auto next_cut = [&](const std::set<uint32_t>& tried) {
        return group.next_cut(member, {device, alone.level, alone.seed, alone.focus}, tried);
    };
    if (!next_cut({})) return;
    const std::string signature = failure.phase.empty() ? failure.cause : failure.reason;
    failure.cause =
        failure.is_host_case
            ? with_functions_left(signature, failure.source)
            : text("{} {}", failure.id, failure.phase.empty() ? "gives wrong results" : failure.reason);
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
        if (failure.is_host_case) failure.cause = with_functions_left(signature, failure.source);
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
