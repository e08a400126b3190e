#include "harness/reproducer/simplify.hpp"

#include <re2/re2.h>

#include <utility>

#include "harness/base/stopwatch.hpp"
#include "harness/base/text.hpp"
#include "harness/reproducer/complaint.hpp"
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

// Programs about which the driver says the same are reported together.
std::string cause_of_program(const Result& failure) {
    if (failure.phase.empty()) return failure.id + " gives wrong results";
    const std::string complaint = complaint_in(failure.build_log, failure.driver_output);
    if (complaint.empty()) return text("{} {}", failure.id, failure.reason);
    return text("{}: {}: {}", parts_of(failure.id)[0], failure.reason, shortened(printable(complaint), 200));
}

// A new process takes as long as a small program, so one is spent only on a crash that may be an earlier
// attempt's doing.
Attempt attempt_cut(const Result& failure, Request request,
                    const std::function<Attempt(const Request&)>& run) {
    const bool is_prompt = failure.phase == name_of(Phase::Build) ||
                           failure.phase == name_of(Phase::Launch) ||
                           failure.phase == name_of(Phase::ReadBack);
    if (failure.is_host_case || !is_prompt) return run(request);
    const Request::Process careful = std::exchange(request.process, Request::Process::Any);
    Attempt attempt = run(request);
    if (careful == request.process || attempt.earlier.empty() || !has_signature_of(failure, attempt) ||
        !complaint_in("", attempt.driver_output).empty())
        return attempt;
    request.process = careful;
    return run(request);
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
        failure.is_host_case ? with_functions_left(signature, failure.source) : cause_of_program(failure);
    alone.process = process_for(failure);
    if (failure.outcome == Status::Timeout && !failure.is_host_case)
        alone.accepts_hang = [](const Trouble&) { return true; };
    const Stopwatch watch;
    std::set<uint32_t> tried;
    // Those that were tried on the code as it is now.
    std::set<uint32_t> refused;
    while (watch.seconds() < seconds) {
        const std::optional<uint32_t> cut = next_cut(tried);
        if (!cut) {
            // What was needed before the later cuts may be needed no more.
            if (tried == refused) return;
            tried = refused;
            continue;
        }
        tried.insert(*cut);
        Request smaller = alone;
        smaller.focus.cuts.push_back(*cut);
        const Attempt attempt = attempt_cut(failure, smaller, run);
        refused.insert(*cut);
        if (!has_signature_of(failure, attempt)) continue;
        refused.clear();
        alone = smaller;
        failure.cuts = alone.focus.cuts;
        failure.source = attempt.source;
        if (failure.is_host_case) failure.cause = with_functions_left(signature, failure.source);
        if (attempt.trouble && !failure.is_host_case) {
            failure.build_log = attempt.trouble->build_log;
            failure.stack = attempt.trouble->stack;
            failure.driver_output = attempt.driver_output;
        }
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
