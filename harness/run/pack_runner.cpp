#include "harness/run/pack_runner.hpp"

#include <algorithm>
#include <utility>

#include "harness/base/text.hpp"
#include "harness/reproducer/simplify.hpp"

namespace clcheck {
namespace {

// Keeps the evidence of the run that failed.
void compare_runs(Result& kept, Result again) {
    const bool was_flaky = kept.outcome == Status::Flake;
    const bool is_same = again.outcome == kept.outcome && again.phase.empty() == kept.phase.empty();
    if (was_flaky || is_same || kept.outcome == Status::Missing) return;
    if (again.outcome == Status::Flake || again.outcome == Status::Missing) {
        kept = std::move(again);
        return;
    }
    const std::string change =
        text("{}, then {} in the same pack", name_of(kept.outcome), name_of(again.outcome));
    if (!is_fault(kept.outcome)) kept = std::move(again);
    kept.conclude(Status::Flake, text("{}: {}", change, kept.reason));
}

}  // namespace

std::string PackRunner::doubt_about(CaseRef place) const {
    return catalogue_.group(place.group).doubt_about(catalogue_[place], device_);
}

// What narrowing has no word for.
void PackRunner::conclude(Result& result, CaseRef place) const {
    const bool died = result.outcome == Status::Crash || result.outcome == Status::Timeout ||
                      (result.outcome == Status::Flake && !result.signal.empty());
    if (const std::string doubt = died ? doubt_about(place) : ""; !doubt.empty()) {
        result.conclude(Status::Warn, text("{}, which only warns: {}", result.reason, doubt));
        result.phase.clear();
    }
    result.is_host_case = catalogue_.group(place.group).is_host && result.outcome != Status::Pass;
}

bool PackRunner::is_expected(const Pack& alone, const Attempt& troubled) const {
    Result result = settle(alone, catalogue_, [&](const Pack&, Company) { return troubled; }).front();
    conclude(result, {alone.group, alone.members.front()});
    gate_.apply(result);
    if (result.outcome == Status::Warn) return passes_gate(result.status);
    return result.status == Status::ExpectedFail && gate_.expects_trouble(result.id);
}

Request PackRunner::request_for(const Pack& pack) const {
    Request request{pack, options_.level, options_.seed, {}, options_.dump_kernels};
    for (const uint32_t member : pack.members) {
        auto symptoms = gate_.known().known_mismatches(catalogue_[{pack.group, member}].id);
        if (!symptoms.empty()) request.known_mismatches[member] = std::move(symptoms);
    }
    const CaseRef first{pack.group, pack.members.front()};
    if (pack.members.size() == 1 &&
        (gate_.expects_hang(catalogue_[first].id) || !doubt_about(first).empty())) {
        // The short deadline is safe only where the gate would accept its running out.
        request.accepts_hang = [this, pack](const Trouble& trouble) {
            Attempt hung;
            hung.trouble = trouble;
            return is_expected(pack, hung);
        };
    }
    return request;
}

// A driver that sleeps is given its whole time-out, as the pool lets others work meanwhile. One that spins is
// stopped at a stall, which charges a case only if its function is known to hang by then.
Attempt PackRunner::attempt_at_pace(Request request, Company company, Pool::Seat& seat) const {
    const Pack& pack = request.pack;
    const bool is_a_relapse = pace_.has_hung_before(pack);
    const bool may_stop = !catalogue_.group(pack.group).is_host && options_.repeat == 1 &&
                          !request.accepts_hang && (company == Company::Any || is_a_relapse);
    request.stall_seconds = pace_.stall_seconds(pack);
    if (company == Company::Alone && is_a_relapse) request.stall_seconds += known_hang_timeout;
    request.on_stall = [may_stop](bool is_busy) { return may_stop && is_busy; };
    Attempt attempt = seat.attempt(request, options_.timeout, company);
    if (company == Company::Alone || !attempt.trouble) pace_.note(pack, attempt);
    if (attempt.trouble && company == Company::Alone) attempt.trouble->is_suspicion = false;
    return attempt;
}

// Empty unless it is a crash or a hang that the gate does not expect.
std::string PackRunner::sighting_of(const Pack& pack, const Attempt& troubled) const {
    const Status status = status_of(*troubled.trouble);
    const bool is_host = catalogue_.group(pack.group).is_host;
    const CaseRef place{
        pack.group, pack.members[is_host ? std::min(troubled.results.size(), pack.members.size() - 1) : 0]};
    const std::string& id = catalogue_[place].id;
    if ((status != Status::Crash && status != Status::Timeout) || gate_.expects_trouble(id) ||
        !doubt_about(place).empty())
        return {};
    const std::vector<std::string>& stack = troubled.trouble->stack;
    return text("{}{}, while running {}{}", reason_for(*troubled.trouble),
                stack.empty() ? "" : " at " + stack.front(), id,
                is_host || pack.members.size() == 1
                    ? ""
                    : text(" and {} more; narrowing it down", pack.members.size() - 1));
}

Replay PackRunner::replay_on(Pool::Seat& seat) const {
    return [this, &seat](const std::vector<Pack>& work, bool to_exit) {
        Request request{work.back(), options_.level, options_.seed};
        request.earlier.assign(work.begin(), work.end() - 1);
        request.process = to_exit ? Request::Process::NewToExit : Request::Process::New;
        return seat.attempt(request, options_.timeout, Company::Any);
    };
}

Narrowed PackRunner::run_once(const Pack& pack, Pool::Seat& seat, Request::Process process,
                              const std::vector<Pack>& earlier) const {
    // Trouble that is expected needs no second look, which would keep all workers waiting.
    std::map<std::vector<uint32_t>, Attempt> expected;
    std::optional<Incident> late;
    const auto run = [&](const Pack& part, Company company) {
        if (expected.contains(part.members)) return expected[part.members];
        Request request = request_for(part);
        request.process = process;
        request.earlier = earlier;
        Attempt attempt = attempt_at_pace(request, company, seat);
        if (!attempt.trouble || attempt.trouble->is_suspicion) return attempt;
        if (part.members.size() == 1 && is_expected(part, attempt)) expected[part.members] = attempt;
        const Trouble& trouble = *attempt.trouble;
        if (const std::string sighting = sighting_of(part, attempt); !sighting.empty() && seat.announce)
            std::exchange(seat.announce, nullptr)(sighting);
        if (!attempt.earlier.empty() && earlier.empty() &&
            (trouble.is_on_drivers_thread || trouble.phase == Phase::Idle))
            late = {attempt.earlier, trouble};
        // A part that seems well could otherwise kill the next.
        if (trouble.kind == Trouble::Kind::Crash) process = std::max(process, Request::Process::New);
        return attempt;
    };
    Narrowed narrowed = narrow(pack, catalogue_, run, [&](const Pack& part, const Attempt& crashed) {
        Incident incident{crashed.earlier, *crashed.trouble, crashed.driver_output};
        incident.work.push_back(part);
        late.reset();
        return earlier.empty() && inquest_.explains(incident, replay_on(seat));
    });
    if (late && (late->trouble.phase == Phase::Idle ||
                 std::ranges::count(narrowed.results, name_of(late->trouble.phase), &Result::phase) == 0))
        inquest_.look_behind(*late, replay_on(seat));
    for (size_t index = 0; index < pack.members.size(); ++index) {
        Result& result = narrowed.results[index];
        if (is_fault(result.outcome) && !result.phase.empty() && !earlier.empty())
            note_earlier_work(result, earlier, catalogue_);
        conclude(result, {pack.group, pack.members[index]});
    }
    return narrowed;
}

// A baseline does not say when a crash came. It may be at the exit, or only in a process that has worked
// before.
std::optional<Result> PackRunner::expected_trouble(CaseRef place, Pool::Seat& seat) const {
    const Pack alone{place.group, {place.member}};
    for (const std::vector<Pack>& earlier : {std::vector<Pack>(), std::vector{alone}}) {
        Result result =
            std::move(run_once(alone, seat, Request::Process::NewToExit, earlier).results.front());
        if (!result.phase.empty()) return result;
    }
    return std::nullopt;
}

// A baseline's crash may be one that takes several cases, so a case that is well alone returns to its pack.
Narrowed PackRunner::run_around_expected_trouble(const Pack& pack, Pool::Seat& seat) const {
    if (!options_.pack_with.empty() || !earlier_.empty())
        return run_once(pack, seat, Request::Process::Any, earlier_);
    std::map<uint32_t, Result> results;
    Pack rest{pack.group, {}};
    for (const uint32_t member : pack.members) {
        if (gate_.baseline().expects_trouble(catalogue_[{pack.group, member}].id)) {
            if (auto alone = expected_trouble({pack.group, member}, seat))
                results[member] = std::move(*alone);
        }
        if (!results.contains(member)) rest.members.push_back(member);
    }
    Narrowed narrowed = rest.members.empty() ? Narrowed() : run_once(rest, seat);
    for (auto& [member, result] : results) {
        const auto place = std::ranges::find(pack.members, member) - pack.members.begin();
        narrowed.results.insert(narrowed.results.begin() + place, std::move(result));
    }
    return narrowed;
}

// A host case shares nothing with its pack but the process, so its second look seldom needs the pack.
bool PackRunner::fails_alone_too(Result& result, CaseRef place, Pool::Seat& seat) const {
    if (!result.is_host_case || !earlier_.empty() || result.pack == std::to_string(place.member))
        return false;
    Result alone = std::move(run_once({place.group, {place.member}}, seat).results.front());
    if (alone.outcome != result.outcome || alone.cause != result.cause) return false;
    result = std::move(alone);
    return true;
}

void PackRunner::run_again(const Pack& part, const Pack& whole, Narrowed& kept, Pool::Seat& seat) const {
    Narrowed again = run_around_expected_trouble(part, seat);
    for (size_t index = 0; index < again.results.size(); ++index) {
        const auto place = std::ranges::find(whole.members, part.members[index]) - whole.members.begin();
        compare_runs(kept.results.at(place), std::move(again.results[index]));
    }
    merge_mishaps(kept.mishaps, again.mishaps, part.members == whole.members);
}

void PackRunner::annotate(Result& result, CaseRef place) const {
    if (result.status == Status::Pass) return;
    const Rule& rule = catalogue_.group(place.group).rule_of(catalogue_[place]);
    result.rule = rule.statement;
    result.link = rule.link();
    const bool was_alone = result.pack.find_first_of(",-") == std::string::npos;
    result.rerun = text("{} {}{}", command_, result.id, was_alone ? "" : " --pack-with " + result.pack);
    for (const std::string& pack : result.earlier) result.rerun += " --after " + pack;
    if (!catalogue_.group(place.group).is_steered || gate_.known().avoided().empty()) return;
    for (const std::string& path : options_.gate.known) result.rerun += " --known " + shell_quote(path);
}

std::vector<Result> PackRunner::run(const Job& job, Pool::Seat& seat, Announce announce) const {
    const Pack& pack = job.pack;
    seat.announce = std::move(announce);
    Narrowed narrowed = run_around_expected_trouble(pack, seat);
    std::vector<Result>& results = narrowed.results;
    for (unsigned run = 1; run < options_.repeat; ++run) run_again(pack, pack, narrowed, seat);

    // Narrowing has already run a crash, hang or build error twice.
    std::vector<size_t> failures;
    for (size_t index = 0; index < results.size() && options_.repeat == 1; ++index) {
        Result& result = results[index];
        gate_.apply(result);
        if (!passes_gate(result.status) && result.phase.empty() && result.outcome != Status::Missing)
            failures.push_back(index);
    }
    // Alone, each would build the pack's programs again. So of many failures, one of each cause runs alone.
    constexpr size_t most_to_run_alone = 16;
    std::set<std::string> causes;
    std::map<std::string, Pack> unexpected;
    for (const size_t index : failures) {
        Result& result = results[index];
        const CaseRef place{pack.group, pack.members[index]};
        const bool runs_alone = causes.insert(result.cause).second || failures.size() <= most_to_run_alone;
        if ((!runs_alone || !fails_alone_too(result, place, seat)) && !unexpected.contains(result.pack))
            unexpected.emplace(result.pack, pack_with(place, result.pack, catalogue_));
    }
    for (const auto& [name, part] : unexpected) run_again(part, pack, narrowed, seat);
    narrowed.leave_traces(pack, options_.repeat > 1);

    for (size_t index = 0; index < results.size(); ++index) {
        Result& result = results[index];
        conclude(result, {pack.group, pack.members[index]});
        gate_.apply(result);
        if (!passes_gate(result.status) && is_fault(result.outcome) && result.earlier.empty()) {
            // A hang of a few commands needs no long wait, and its reproducer gets the whole time-out.
            constexpr double seconds_for_a_sequence = 2;
            const double timeout = result.is_host_case && result.outcome == Status::Timeout
                                       ? std::min(options_.timeout, seconds_for_a_sequence)
                                       : options_.timeout;
            simplify(
                result, {{pack.group, {pack.members[index]}}, options_.level, options_.seed}, catalogue_,
                device_, [&](const Request& request) { return seat.attempt(request, timeout, Company::Any); },
                options_.repro_seconds);
            gate_.apply(result);
        }
        annotate(result, {pack.group, pack.members[index]});
    }
    seat.announce = nullptr;
    return std::move(results);
}

void PackRunner::investigate(const Incident& incident, Pool::Seat& seat) const {
    inquest_.settle(incident, replay_on(seat));
}

std::vector<Result> PackRunner::bring_charges(std::vector<Result>& results) const {
    std::vector<Result> changed;
    for (auto [place, charge] : inquest_.charges()) {
        const auto own = std::ranges::find(results, charge.id, &Result::id);
        if (own == results.end() || own->outcome == Status::Crash || own->outcome == Status::Timeout)
            continue;
        if (charge.outcome == Status::Warn && own->outcome != Status::Pass) continue;
        if (own->outcome != Status::Pass)
            charge.reason += text("; also {}: {}", name_of(own->outcome), own->reason);
        charge.values = own->values;
        charge.seconds = own->seconds;
        conclude(charge, place);
        gate_.apply(charge);
        annotate(charge, place);
        changed.push_back(*own = std::move(charge));
    }
    return changed;
}

std::string rerun_prefix(const std::string& executable, const RunRecord& record, const Inventory& inventory) {
    const RunOptions& options = record.options;
    const RunOptions defaults;
    std::vector<std::string> words;
    for (const auto& [name, value] : record.environment) {
        // Library paths are long, and the shell's business.
        if (!name.starts_with("LD_")) words.push_back(text("{}={}", name, shell_quote(value)));
    }
    words.push_back(shell_quote(executable));
    if (!options.launcher.empty()) words.push_back("--launcher " + shell_quote(options.launcher));
    if (!options.worker.empty()) words.push_back("--worker " + shell_quote(options.worker));
    if (!options.icd.empty()) words.push_back("--icd " + shell_quote(options.icd));
    if (inventory.devices.size() > 1) {
        words.push_back("--device " + shell_quote(options.device.empty() ? std::to_string(inventory.chosen)
                                                                         : options.device));
    }
    for (const auto& [name, value] : {std::pair("route", options.route.route),
                                      {"std", options.route.language},
                                      {"build-options", options.route.build_options},
                                      {"offline-compiler", options.route.offline_compiler}}) {
        if (!value.empty()) words.push_back(text("--{}={}", name, shell_quote(value)));
    }
    if (options.level != defaults.level) words.push_back(text("--level {}", name_of(options.level)));
    if (options.seed != defaults.seed) words.push_back(text("--seed {}", options.seed));
    if (options.values) words.push_back(describe_values(options.values));
    if (options.timeout != defaults.timeout) words.push_back(text("--timeout {}", options.timeout));
    return join(words, " ");
}

}  // namespace clcheck
