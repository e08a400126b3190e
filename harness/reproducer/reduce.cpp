#include "harness/reproducer/reduce.hpp"

#include <algorithm>

#include "harness/reproducer/complaint.hpp"

namespace clcheck {
namespace {

class Reducer {
  public:
    Reducer(uint32_t member, const Result& failure, const std::function<Attempt(const Request&)>& run,
            const std::function<bool()>& has_time)
        : member_(member), failure_(failure), run_(run), has_time_(has_time) {}

    // Keeps the request if it shows the failure.
    bool tries(const Request& request) {
        const auto place = std::ranges::find(request.pack.members, member_);
        if (place == request.pack.members.end() || !has_time_()) return false;
        const Attempt attempt = run_(request);
        const auto index = static_cast<size_t>(place - request.pack.members.begin());
        const bool fails = shows(failure_, attempt, index);
        if (fails) smallest = request;
        return fails;
    }

    bool tries(const Pack& pack) {
        Request request = *smallest;
        request.pack = pack;
        return tries(request);
    }

    // How many steps or items there are is not known here, so a prefix grows until it fails.
    void narrow(Window Focus::*which, std::optional<size_t> suspect, size_t most) {
        const auto tries_window = [&](Window window) {
            Request request = *smallest;
            request.focus.*which = window;
            return tries(request);
        };
        if (suspect && tries_window({*suspect, 1})) return;
        Window window{0, 1};
        while (window.count <= most && !tries_window(window)) window.count *= 8;
        while (window.count <= most && window.count > 1) {
            window.count /= 2;
            if (tries_window(window)) continue;
            window.first += window.count;
            if (!tries_window(window)) return;
        }
    }

    std::optional<Request> smallest;

  private:
    uint32_t member_;
    const Result& failure_;
    const std::function<Attempt(const Request&)>& run_;
    const std::function<bool()>& has_time_;
};

}  // namespace

bool shows(const Result& failure, const Attempt& attempt, size_t place) {
    if (failure.phase.empty()) {
        if (place >= attempt.results.size()) return false;
        const Result& result = attempt.results[place];
        const bool has_signature =
            result.cause == failure.cause || failure.cause.starts_with(result.cause + std::string(caused_by));
        return result.outcome == failure.outcome && (!failure.is_host_case || has_signature);
    }
    if (!attempt.trouble) return false;
    const Trouble& trouble = *attempt.trouble;
    if (!trouble.reports.empty())
        return std::ranges::any_of(trouble.reports, [&](const Report& report) {
            return failure.reason.starts_with(report.signature);
        });
    // The cause of a host case names the call, if the case ran alone.
    const bool names_call = failure.is_host_case && failure.cause.find(" at cl") != std::string::npos;
    // Which call meets a hang, or the death of a driver's thread, changes as a sequence is cut.
    const bool is_by_chance = failure.cause.find(caused_by) != std::string::npos &&
                              (trouble.is_on_drivers_thread || trouble.kind == Trouble::Kind::Timeout);
    if (names_call && !is_by_chance && !trouble.call.empty() &&
        failure.cause.find(" at " + trouble.call + " ") == std::string::npos)
        return false;
    const bool may_be_late = trouble.is_on_drivers_thread && trouble.signal == failure.signal;
    return (may_be_late || name_of(trouble.phase) == failure.phase) && status_of(trouble) == failure.outcome;
}

bool has_signature_of(const Result& failure, const Attempt& attempt) {
    if (!shows(failure, attempt, 0)) return false;
    if (failure.is_host_case) return true;
    if (failure.phase.empty()) return (attempt.results.front().stray > 0) == (failure.stray > 0);
    const Trouble& trouble = *attempt.trouble;
    const bool has_code =
        trouble.kind == Trouble::Kind::ApiError || trouble.kind == Trouble::Kind::OutOfResources;
    if (has_code ? failure.reason.find(trouble.what) == std::string::npos : trouble.signal != failure.signal)
        return false;
    return complaint_in(trouble.build_log, attempt.driver_output) ==
           complaint_in(failure.build_log, failure.driver_output);
}

bool depends_on_its_input(Request reduced, uint32_t member, const Result& failure,
                          const std::function<Attempt(const Request&)>& run) {
    Window& items = reduced.focus.items;
    if (failure.phase != name_of(Phase::Launch) || items.count != 1 ||
        reduced.pack.members != std::vector{member})
        return false;
    // The search has tried the first item before any other.
    if (items.first > 0 || reduced.focus.bulk != Window()) return true;
    items.first = 1;
    return failure.outcome == Status::Crash && !shows(failure, run(reduced), 0);
}

Request::Process process_for(const Result& failure) {
    if (failure.phase == name_of(Phase::Exit)) return Request::Process::NewToExit;
    return failure.outcome == Status::Crash ? Request::Process::New : Request::Process::Any;
}

std::optional<Request> reduce(Request request, uint32_t member, const Result& failure,
                              const std::function<Attempt(const Request&)>& run,
                              const std::function<bool()>& has_time) {
    constexpr size_t most_steps = 512;
    constexpr size_t most_items = size_t{1} << 21;
    request.process = process_for(failure);
    request.focus.is_cut = true;
    request.focus.cuts = failure.cuts;
    if (!failure.cuts.empty()) request.pack.members = {member};
    Reducer reducer(member, failure, run, has_time);
    const Mismatch* first = failure.mismatches.empty() ? nullptr : &failure.mismatches.front();

    // Most faults need no more than the one call that the result names, and a hang no more than its first.
    Request alone = request;
    alone.pack.members = {member};
    Request one_call = alone;
    one_call.focus = {{first != nullptr ? first->step : 0, 1},
                      {first != nullptr ? first->item : 0, 1},
                      true,
                      first != nullptr ? first->call : std::vector<uint64_t>(),
                      failure.cuts};
    if (reducer.tries(one_call)) return reducer.smallest;

    if (!reducer.tries(alone) && request.pack.members.size() > 1 && reducer.tries(request))
        shrink(request.pack, [&](const Pack& pack) { return reducer.tries(pack); });
    if (!reducer.smallest && failure.phase == name_of(Phase::Launch)) {
        // No result names the input that kills a launch, and it may be one of the bulk.
        constexpr size_t most_blocks = 1 << 15;
        reducer.smallest = alone;
        reducer.narrow(&Focus::bulk, std::nullopt, most_blocks);
        if (reducer.smallest->focus.bulk == Window()) return std::nullopt;
    }
    if (!reducer.smallest) return std::nullopt;
    reducer.narrow(&Focus::steps, first != nullptr ? std::optional(first->step) : std::nullopt, most_steps);
    reducer.narrow(&Focus::items, first != nullptr ? std::optional(first->item) : std::nullopt, most_items);
    return reducer.smallest;
}

}  // namespace clcheck
