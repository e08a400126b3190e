#include "harness/worker/host_runner.hpp"

#include <algorithm>

#include "harness/base/text.hpp"
#include "harness/judge/evidence.hpp"
#include "harness/reproducer/c_writer.hpp"

namespace clcheck {
namespace {

using namespace host;

constexpr size_t max_listing_bytes = 6000;

// Its last lines, which lead up to what went wrong.
std::string listing_of(std::span<const Step> steps) {
    constexpr size_t most_steps = 200;
    const std::string lines = c_statements(steps.last(std::min(steps.size(), most_steps)));
    if (lines.size() <= max_listing_bytes) return lines;
    return "..." + lines.substr(lines.find('\n', lines.size() - max_listing_bytes));
}

// Gives the reason if the case is skipped, and then leaves the builder as it was.
std::string write_case(const HostGroup& group, uint32_t member, const Request& request, Builder& builder) {
    Builder after = builder;
    try {
        group.write(group.cases.at(member),
                    {builder.capabilities(), request.level, request.seed, request.focus}, after);
    } catch (const Lacks& lack) {
        return lack.reason;
    }
    builder = std::move(after);
    return {};
}

// Without the numbers that differ among the cases of one bug.
std::string cause_of(const Result& result, const Flaw& flaw) {
    const Mismatch& first = flaw.mismatch;
    if (flaw.call != nullptr)
        return text("{} returns {} where {} is due", first.inputs, first.actual, first.allowed);
    return text("{}: wrong: {}", parts_of(result.id)[1],
                first.inputs.substr(0, first.inputs.find(": byte ")));
}

void conclude(Result& result, const std::vector<Flaw>& flaws, const std::string& doubt, Evidence& evidence) {
    const auto is_wrong = [&](const Flaw& flaw) { return doubt.empty() && flaw.doubt.empty(); };
    std::map<std::string, uint32_t> kinds;
    for (const Flaw& flaw : flaws) {
        const auto describe = [&](bool /*with_lanes*/) { return flaw.mismatch; };
        const uint32_t kind = kinds.emplace(cause_of(result, flaw), kinds.size()).first->second;
        is_wrong(flaw) ? evidence.add_wrong(kind, describe) : evidence.add_doubtful(describe);
    }
    evidence.store_in(result);
    result.wrong = static_cast<uint64_t>(std::ranges::count_if(flaws, is_wrong));
    const Flaw& first = result.wrong > 0 ? *std::ranges::find_if(flaws, is_wrong) : flaws.front();
    const Mismatch& mismatch = first.mismatch;
    result.cause = cause_of(result, first);
    result.build_log = flaws.back().build_log;
    const std::string what = first.call != nullptr ? result.cause
                                                   : text("{} is {}, and should be {}", mismatch.inputs,
                                                          mismatch.actual, mismatch.allowed);
    result.conclude(
        result.wrong > 0 ? Status::Fail : Status::Warn,
        result.wrong > 0 ? what : text("{}: {}", what, first.doubt.empty() ? doubt : first.doubt));
}

class HostRunner {
  public:
    HostRunner(OpenDevice& device, const HostGroup& group, const Request& request, Observer& observer)
        : device_(device),
          group_(group),
          request_(request),
          observer_(observer),
          builder_(device.host_builder()),
          interpreter_(device.interpreter) {
        interpreter_.announce = [&observer](std::string_view function) { observer.calling(function); };
        interpreter_.announces_each_call = request.pack.members.size() == 1;
    }

    // What the cases share is released with the last, so that it answers for that.
    Result run(uint32_t member, bool is_last) {
        const Case& each = group_.cases.at(member);
        Result result;
        result.id = each.id;
        observer_.enter(Phase::Generate);
        const std::string lack = write_case(group_, member, request_, builder_);
        const Sequence shared = builder_.take_shared();
        Sequence steps = builder_.take();
        const size_t own_steps = steps.size();
        if (is_last) {
            builder_.end();
            std::ranges::move(builder_.take(), std::back_inserter(steps));
        }
        if (request_.pack.members.size() == 1)
            observer_.generated(listing_of(shared) + listing_of(std::span(steps).first(own_steps)));

        Evidence evidence;
        if (const auto known = request_.known_mismatches.find(member);
            known != request_.known_mismatches.end())
            evidence.known = std::vector<SymptomTest>(known->second.begin(), known->second.end());
        interpreter_.is_known = [&](const Mismatch& mismatch) {
            return std::ranges::any_of(evidence.known,
                                       [&](const SymptomTest& test) { return test.explains(mismatch); });
        };
        observer_.enter(Phase::Host);
        const std::string unmet = perform(shared, steps, is_last ? own_steps : steps.size());
        result.values = interpreter_.judged;
        if (!interpreter_.flaws.empty()) {
            conclude(result, interpreter_.flaws, group_.doubt_about(each, builder_.capabilities()), evidence);
            result.source = listing_;
        } else if (!lack.empty() || !unmet.empty()) {
            result.values = 0;
            result.conclude(Status::Skip, lack + unmet);
        } else if (own_judged_ == 0) {
            result.conclude(Status::Missing, text("{}the case judged nothing", own_error));
        } else {
            result.conclude(Status::Pass, "");
        }
        return result;
    }

    bool is_spoilt = false;

  private:
    // Gives the reason of an unmet assumption.
    std::string perform(const Sequence& shared, std::span<const Step> steps, size_t own_steps) {
        interpreter_.flaws.clear();
        interpreter_.scenario = 0;
        device_.memory.retire();
        const std::string unmet = perform(shared);
        // The later cases would use what was never made.
        is_spoilt |= !interpreter_.flaws.empty() || !unmet.empty();
        if (is_spoilt) return unmet;
        interpreter_.judged = 0;
        std::string own_unmet = perform(steps.first(own_steps));
        own_judged_ = interpreter_.judged;
        if (!is_spoilt) perform(steps.subspan(own_steps));
        return own_unmet;
    }

    std::string perform(std::span<const Step> steps) {
        const bool had_flaws = !interpreter_.flaws.empty();
        std::string unmet;
        bool has_stopped = true;
        interpreter_.references.forget();
        try {
            interpreter_.run(steps);
            has_stopped = false;
        } catch (Interpreter::Stop& stop) {
            if (stop.flaw.call != nullptr && stop.flaw.call->codes.is_success() && stop.flaw.doubt.empty() &&
                is_lack_of_resources(stop.flaw.actual))
                throw ApiFailure(stop.flaw);
            is_spoilt |= stop.flaw.leaves_driver_unsound;
            interpreter_.flaws.push_back(std::move(stop.flaw));
        } catch (const Lacks& lack) {
            unmet = lack.reason;
        }
        if (!had_flaws && !interpreter_.flaws.empty())
            listing_ = listing_of(steps.first(interpreter_.steps_to_first_flaw));
        is_spoilt |= has_stopped && interpreter_.references.has_failed_an_event();
        if (has_stopped && !is_spoilt) interpreter_.references.release_all();
        return unmet;
    }

    OpenDevice& device_;
    const HostGroup& group_;
    const Request& request_;
    Observer& observer_;
    Builder builder_;
    Interpreter interpreter_;
    uint64_t own_judged_ = 0;
    std::string listing_;
};

}  // namespace

void run_host_pack(OpenDevice& device, const HostGroup& group, const Request& request, Observer& observer,
                   Attempt& attempt) {
    HostRunner runner(device, group, request, observer);
    for (const uint32_t member : request.pack.members) {
        attempt.results.push_back(runner.run(member, member == request.pack.members.back()));
        observer.finished(attempt.results.back());
        attempt.spoils_worker = runner.is_spoilt;
        if (runner.is_spoilt) return;
    }
}

std::string write_host_pack(OpenDevice& device, const HostGroup& group, const Request& request) {
    Builder builder = device.host_builder();
    std::string statements;
    for (const uint32_t member : request.pack.members) {
        if (write_case(group, member, request, builder).empty())
            statements += text("/* {} */\n{}\n", group.cases.at(member).id, c_statements(builder.take()));
    }
    builder.end();
    return statements + c_statements(builder.take());
}

}  // namespace clcheck
