#include "harness/worker/host_runner.hpp"

#include <algorithm>

#include "harness/base/text.hpp"
#include "harness/judge/evidence.hpp"
#include "harness/reproducer/c_writer.hpp"

namespace clcheck {
namespace {

using namespace host;

constexpr size_t max_listing_bytes = 6000;

void add_remarks(std::span<const Step> steps, std::string& lines) {
    for (const Step& step : steps) {
        if (const auto* remark = std::get_if<Remark>(&step)) lines += remark->words + "\n";
        if (const auto* loop = std::get_if<Repeat>(&step)) add_remarks(loop->body, lines);
        if (const auto* threads = std::get_if<Threads>(&step)) {
            for (const Sequence& body : threads->bodies) add_remarks(body, lines);
        }
    }
}

// Empty unless the steps are a generated sequence.
std::string outline_of(std::span<const Step> steps) {
    constexpr size_t max_outline_bytes = 128 << 10;
    std::string lines;
    add_remarks(steps, lines);
    return shortened(lines, max_outline_bytes);
}

// Its last lines, which lead up to what went wrong.
std::string listing_of(std::span<const Step> steps) {
    constexpr size_t most_steps = 200;
    constexpr size_t most_stored_bytes = 1024;
    std::string lines;
    for (const Step& step : steps.last(std::min(steps.size(), most_steps))) {
        const auto* store = std::get_if<Store>(&step);
        if (store != nullptr && store->content.cycle && store->content.cycle->size() > most_stored_bytes) {
            lines += text("/* {} bytes of inputs are stored. */\n", store->content.cycle->size());
        } else {
            lines += std::holds_alternative<ExpectResults>(step) ? "/* The results are judged. */\n"
                                                                 : c_statements({&step, 1});
        }
    }
    if (lines.size() <= max_listing_bytes) return lines;
    return "..." + lines.substr(lines.find('\n', lines.size() - max_listing_bytes));
}

// Gives the reason if the case is skipped, and then leaves the builder as it was.
std::string write_case(const HostGroup& group, uint32_t member, const Request& request, Builder& builder) {
    Builder after = builder;
    try {
        group.write(group.cases.at(member),
                    {builder.capabilities(), request.level, request.seed, request.focus, request.avoided},
                    after);
    } catch (const Lacks& lack) {
        return lack.reason;
    }
    builder = std::move(after);
    return {};
}

// Without the numbers that differ among the cases of one bug.
std::string cause_of(const Result& result, const Flaw& flaw, bool is_generated) {
    const Mismatch& first = flaw.mismatch;
    if (flaw.call != nullptr)
        return text("{} returns {} where {} is due", first.inputs, first.actual, first.allowed);
    const size_t bytes = first.inputs.find(": byte ");
    // Where wrong bytes come to light changes as a sequence is cut.
    if (is_generated) return bytes == std::string::npos ? "wrong: " + first.inputs : "wrong bytes";
    return text("{}: wrong: {}", parts_of(result.id)[1], first.inputs.substr(0, bytes));
}

bool is_a_command_to_refuse(const Step& step) {
    const auto* call = std::get_if<Call>(&step);
    return call != nullptr && call->function->enqueues() && !call->codes.allows(CL_SUCCESS);
}

// Gathers what was wrong or doubtful in one case.
class Verdict {
  public:
    // With a `doubt`, all of it only warns.
    explicit Verdict(std::string doubt) : doubt_(std::move(doubt)) {}

    // `is_code` says that the cause tells all.
    void add(const Objection& objection, bool is_code) {
        const bool is_wrong = doubt_.empty() && objection.doubt.empty();
        if (is_empty() || (is_wrong && wrong_ == 0)) {
            const Mismatch first = objection.describe();
            cause_ = objection.cause;
            reason_ = is_code ? cause_
                              : text("{} is {}, and should be {}", first.inputs, first.actual, first.allowed);
            if (!is_wrong) reason_ += ": " + (objection.doubt.empty() ? doubt_ : objection.doubt);
        }
        const auto describe = [&](bool /*with_lanes*/) { return objection.describe(); };
        const uint32_t kind = kinds_.emplace(objection.cause, kinds_.size()).first->second;
        is_wrong ? evidence.add_wrong(kind, describe) : evidence.add_doubtful(describe);
        wrong_ += is_wrong ? 1 : 0;
    }

    bool is_empty() const { return kinds_.empty(); }

    void store_in(Result& result) const {
        evidence.store_in(result);
        result.wrong = wrong_;
        result.cause = cause_;
        result.conclude(wrong_ > 0 ? Status::Fail : Status::Warn, reason_);
    }

    Evidence evidence;

  private:
    std::string doubt_;
    std::map<std::string, uint32_t> kinds_;
    uint64_t wrong_ = 0;
    std::string cause_;
    std::string reason_;
};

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
        const std::string outline = outline_of(steps);
        if (request_.pack.members.size() == 1)
            observer_.generated(!outline.empty()
                                    ? outline
                                    : listing_of(shared) + listing_of(std::span(steps).first(own_steps)));

        Verdict verdict(group_.doubt_about(each, builder_.capabilities()));
        Evidence& evidence = verdict.evidence;
        if (const auto known = request_.known_mismatches.find(member);
            known != request_.known_mismatches.end())
            evidence.known = std::vector<SymptomTest>(known->second.begin(), known->second.end());
        interpreter_.is_known = [&](const Mismatch& mismatch) {
            return std::ranges::any_of(evidence.known,
                                       [&](const SymptomTest& test) { return test.explains(mismatch); });
        };
        interpreter_.examination = {};
        interpreter_.examination.object = [&](Objection objection) {
            objection.describe = [this, describe = std::move(objection.describe)] {
                Mismatch mismatch = describe();
                mismatch.step = interpreter_.scenario;
                return mismatch;
            };
            if (interpreter_.steps_to_first_flaw == 0)
                interpreter_.steps_to_first_flaw = interpreter_.steps_begun;
            verdict.add(objection, false);
        };
        observer_.enter(Phase::Host);
        const std::string unmet = perform(shared, steps, is_last ? own_steps : steps.size());
        // A command that is refused in the wrong way may be half enqueued.
        if (!interpreter_.flaws.empty() && std::ranges::any_of(steps, is_a_command_to_refuse))
            distrust_driver();
        result.values = interpreter_.judged;
        result.worst_error = interpreter_.examination.worst_error;
        for (const Flaw& flaw : interpreter_.flaws) {
            verdict.add({cause_of(result, flaw, !outline.empty()), flaw.doubt, [&] { return flaw.mismatch; }},
                        flaw.call != nullptr);
            result.build_log = flaw.build_log;
        }
        const auto is_known = [&](const Flaw& flaw) { return interpreter_.is_known(flaw.mismatch); };
        is_foreseen = verdict.is_empty() ||
                      (!interpreter_.flaws.empty() && std::ranges::all_of(interpreter_.flaws, is_known));
        if (!verdict.is_empty()) {
            verdict.store_in(result);
            result.picture = interpreter_.examination.picture;
            result.source = outline.empty() ? listing_ : outline;
        } else if (!lack.empty() || !unmet.empty()) {
            result.values = 0;
            result.conclude(Status::Skip, lack + unmet);
        } else if (own_judged_ == 0) {
            result.conclude(Status::Missing, text("{}the case judged nothing", own_error));
        } else {
            result.conclude(Status::Pass, builder_.caveat);
        }
        return result;
    }

    // No further case can run in this process.
    bool is_spoilt = false;
    // The driver is in an unknown state. A further case can run, but only what is foreseen of it is believed.
    bool is_tainted = false;
    // The last case had no flaw but known ones.
    bool is_foreseen = true;

  private:
    // A CPU's stray command works in this process's own memory, and another device takes seconds to open.
    void distrust_driver() { (builder_.capabilities().type == "CPU" ? is_spoilt : is_tainted) = true; }

    // Gives the reason of an unmet assumption.
    std::string perform(const Sequence& shared, std::span<const Step> steps, size_t own_steps) {
        interpreter_.flaws.clear();
        interpreter_.scenario = 0;
        listing_.clear();
        device_.memory.retire();
        const std::string unmet = perform(shared);
        // The later cases would use what was never made.
        is_spoilt |= !interpreter_.flaws.empty() || !unmet.empty();
        if (is_spoilt) return unmet;
        interpreter_.judged = 0;
        std::string own_unmet = perform(steps.first(own_steps));
        own_judged_ = interpreter_.judged;
        if (!is_spoilt && !is_tainted) perform(steps.subspan(own_steps));
        return own_unmet;
    }

    std::string perform(std::span<const Step> steps) {
        std::string unmet;
        bool has_stopped = true;
        bool is_unsound = false;
        interpreter_.references.forget();
        try {
            interpreter_.run(steps);
            has_stopped = false;
        } catch (Interpreter::Stop& stop) {
            if (stop.flaw.call != nullptr && stop.flaw.call->codes.is_success() && stop.flaw.doubt.empty() &&
                is_lack_of_resources(stop.flaw.actual))
                throw ApiFailure(stop.flaw);
            is_unsound = stop.flaw.leaves_driver_unsound;
            interpreter_.flaws.push_back(std::move(stop.flaw));
        } catch (const Lacks& lack) {
            unmet = lack.reason;
        }
        if (listing_.empty() && interpreter_.steps_to_first_flaw > 0)
            listing_ = listing_of(steps.first(interpreter_.steps_to_first_flaw));
        is_unsound |= has_stopped && interpreter_.references.has_failed_an_event();
        if (is_unsound) distrust_driver();
        if (has_stopped && !is_spoilt && !is_unsound) interpreter_.references.release_all();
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
        const bool was_tainted = runner.is_tainted;
        Result result = runner.run(member, member == request.pack.members.back());
        if (was_tainted && !runner.is_foreseen) return;
        attempt.results.push_back(std::move(result));
        observer.finished(attempt.results.back());
        attempt.spoils_worker = runner.is_spoilt || runner.is_tainted;
        if (runner.is_spoilt) return;
    }
}

std::string write_host_pack(OpenDevice& device, const HostGroup& group, const Request& request,
                            size_t most_bytes) {
    Builder builder = device.host_builder();
    std::string statements;
    for (const uint32_t member : request.pack.members) {
        if (write_case(group, member, request, builder).empty())
            statements += text("/* {} */\n{}\n", group.cases.at(member).id, c_statements(builder.take()));
        if (statements.size() > most_bytes) return {};
    }
    builder.end();
    return statements + c_statements(builder.take());
}

}  // namespace clcheck
