#include "harness/supervisor/session.hpp"

#include <utility>

#include "harness/base/error.hpp"
#include "harness/base/files.hpp"
#include "harness/base/text.hpp"
#include "harness/supervisor/shortage.hpp"
#include "harness/supervisor/worker.hpp"

namespace clcheck {
namespace {

// clcheck's own phases are not the driver's to answer for, but they must not block a run either.
constexpr double min_own_timeout = 600;
constexpr size_t max_resident_bytes = size_t{640} << 20;

constexpr double lingering_seconds = 0.25;

Trouble trouble_of(const Child::Event& event, Phase phase) {
    if (event.timed_out) {
        Trouble hung = hang(phase, *event.timed_out);
        hung.is_suspicion = event.is_stall;
        return hung;
    }
    if (event.line) return {Trouble::Kind::Crash, phase, "a garbled message"};
    const Process::Ending& ending = event.ending;
    // clcheck neither exits in its own phases nor has a second thread. A machine that dies may take the news
    // of the last phases with it.
    const bool is_drivers_doing = ending.is_on_drivers_thread || ending.code || ending.is_lost;
    return {.kind = Trouble::Kind::Crash,
            .phase = is_drivers_doing && !is_drivers(phase) ? Phase::Idle : phase,
            .what = ending.words,
            .signal = ending.signal,
            .is_on_drivers_thread = ending.is_on_drivers_thread,
            .is_lost = ending.is_lost};
}

Child::Patience patience_for(const Message& question, double timeout, Phase phase, const std::string& call) {
    Child::Patience patience{is_drivers(phase) ? timeout : std::max(timeout, min_own_timeout)};
    const auto* request = std::get_if<Request>(&question);
    if (request == nullptr || (phase != Phase::Launch && phase != Phase::Host)) return patience;
    Trouble hung = hang(phase, known_hang_timeout);
    hung.call = call;
    if (request->accepts_hang && request->accepts_hang(hung)) patience.stagnant_seconds = known_hang_timeout;
    patience.stall_seconds = request->stall_seconds;
    patience.on_stall = request->on_stall;
    return patience;
}

// A host case that went wrong may have left the driver in any state, so the cases after it get a new process
// before trouble is charged to one of them.
void overlook_aftermath(Attempt& attempt, const Request& request) {
    std::vector<Result>& results = attempt.results;
    if (!attempt.trouble || results.size() >= request.pack.members.size()) return;
    const auto last_flawed = std::find_if(results.rbegin(), results.rend(), [](const Result& result) {
        return result.outcome == Status::Fail || result.outcome == Status::Warn;
    });
    if (last_flawed == results.rend()) return;
    results.erase(last_flawed.base(), results.end());
    attempt.trouble.reset();
    attempt.spoils_worker = true;
}

bool is_complete(const Attempt& attempt, const Request& request) {
    const size_t results = attempt.results.size();
    const size_t members = request.pack.members.size();
    return request.task != Request::Task::Run || results == members ||
           (attempt.spoils_worker && results > 0 && results < members);
}

}  // namespace

WorkerSession::WorkerSession(std::unique_ptr<Process> worker, const DeviceChoice& choice, double timeout)
    : child_(std::move(worker)), has_cache_(choice.with_cache) {
    Attempt failed;
    std::optional<Inventory> inventory = converse<Inventory>(choice, timeout, failed);
    if (!inventory) {
        const std::string output =
            failed.driver_output.empty() ? "" : ". Its output:\n" + indent(failed.driver_output, "  ");
        throw UserError(text("the driver did not start: {}{}", failed.trouble->what, output));
    }
    starting_bytes_ = child_.process().resident_bytes();
    child_.process().usage();
    inventory_ = std::move(*inventory);
    child_.output().take_text();
    reports_of_start_ = child_.output().take_reports();
}

bool WorkerSession::is_bloated() const {
    return child_.process().resident_bytes() > std::max(max_resident_bytes, 2 * starting_bytes_);
}

Attempt WorkerSession::attempt(const Request& request, double timeout) {
    child_.output().take_text();
    Attempt attempt;
    if (std::optional<Attempt> answer = converse<Attempt>(request, timeout, attempt)) {
        answer->source = std::move(attempt.source);
        answer->driver_output = child_.output().take_text();
        if (answer->results.size() < attempt.results.size()) answer->results = std::move(attempt.results);
        attempt = std::move(*answer);
    }
    if (request.task == Request::Task::Run)
        heed_reports(attempt, std::ranges::any_of(attempt.results, &Result::is_host_case) ? Phase::Host
                                                                                          : Phase::Launch);
    if (!attempt.trouble || (attempt.trouble->reports.empty() && !attempt.trouble->is_lost))
        overlook_aftermath(attempt, request);
    if (!attempt.trouble && !is_complete(attempt, request)) {
        attempt.trouble = {Trouble::Kind::Internal, Phase::Judge, "a garbled message"};
        attempt.results.clear();
    }
    excuse_if_short(attempt, child_.process().usage());
    if (attempt.spoils_worker || (attempt.trouble && !is_a_compilers_refusal(*attempt.trouble)))
        is_sound_ = false;
    if (attempt.trouble) attempt.earlier = work_;
    work_.push_back(request.pack);
    return attempt;
}

void WorkerSession::linger(Attempt& attempt) {
    const Child::Event event = child_.wait({lingering_seconds});
    if (!event.timed_out) return end_with(trouble_of(event, Phase::Idle), attempt);
    child_.output().take_text();
    heed_reports(attempt, Phase::Idle);
}

void WorkerSession::exit(Attempt& attempt, double timeout) {
    if (Attempt failed; !converse<Attempt>(Phase::Exit, timeout, failed)) {
        attempt.driver_output = std::move(failed.driver_output);
        end_with(*failed.trouble, attempt);
    } else if (const Child::Event event = child_.wait({timeout}); event.ending.code != 0) {
        end_with(trouble_of(event, Phase::Exit), attempt);
    }
    is_sound_ = false;
    // Its work is done, whatever has become of the machine.
    if (attempt.trouble && attempt.trouble->is_lost) attempt.trouble.reset();
    child_.output().take_text();
    heed_reports(attempt, Phase::Exit);
}

void WorkerSession::heed_reports(Attempt& attempt, Phase phase) {
    std::vector<Report> reports = child_.output().take_reports();
    if (phase == Phase::Exit)
        std::ranges::move(std::exchange(reports_of_start_, {}), std::back_inserter(reports));
    if (reports.empty()) return;
    is_sound_ = false;
    if (!attempt.trouble) attempt.trouble = {Trouble::Kind::Crash, phase, ""};
    Trouble& trouble = *attempt.trouble;
    if (!is_drivers(trouble.phase)) trouble.phase = Phase::Idle;
    trouble.kind = Trouble::Kind::Crash;
    trouble.is_suspicion = false;
    std::ranges::move(reports, std::back_inserter(trouble.reports));
    single_out(trouble.reports.front().signature, trouble, attempt.driver_output);
}

void WorkerSession::end_with(Trouble trouble, Attempt& attempt) {
    is_sound_ = false;
    attempt.trouble = std::move(trouble);
    if (std::string output = child_.output().take_text(); !output.empty())
        attempt.driver_output = std::move(output);
    if (attempt.trouble->stack.empty()) attempt.trouble->stack = child_.output().take_stack();
    heed_reports(attempt, attempt.trouble->phase);
    if (!work_.empty()) attempt.earlier.assign(work_.begin(), work_.end() - 1);
    excuse_if_short(attempt, child_.process().usage());
}

// Sends a message and waits for its answer. If none comes, `attempt` says why.
template <typename Answer>
std::optional<Answer> WorkerSession::converse(const Message& question, double timeout, Attempt& attempt) {
    const bool was_sound = std::exchange(is_sound_, false);
    child_.process().send(encode(question));
    Phase phase = std::holds_alternative<DeviceChoice>(question) ? Phase::Start : Phase::Idle;
    std::string call;
    Trouble trouble{Trouble::Kind::Crash, phase, ""};
    while (trouble.what.empty()) {
        const Child::Event event = child_.wait(patience_for(question, timeout, phase, call));
        std::optional<Message> message = event.line ? decode(*event.line) : std::nullopt;
        if (!message) {
            trouble = trouble_of(event, phase);
        } else if (auto* answer = std::get_if<Answer>(&*message)) {
            is_sound_ = was_sound;
            return std::move(*answer);
        } else if (const auto* refusal = std::get_if<Refusal>(&*message)) {
            throw UserError(refusal->message);
        } else if (const auto* generated = std::get_if<GeneratedSource>(&*message)) {
            attempt.source = generated->source;
        } else if (const auto* calling = std::get_if<Calling>(&*message)) {
            call = calling->function;
        } else if (const auto* dump = std::get_if<Dump>(&*message)) {
            write_file(std::get<Request>(question).dump_folder / Path(dump->name).filename(), dump->content);
        } else if (auto* finished = std::get_if<Result>(&*message)) {
            attempt.results.push_back(std::move(*finished));
        } else if (const auto* entered = std::get_if<Phase>(&*message)) {
            phase = *entered;
        }
    }
    if (!is_drivers(trouble.phase))
        trouble.kind = phase == Phase::Offline ? Trouble::Kind::Offline : Trouble::Kind::Internal;
    if (phase == Phase::Host) trouble.call = call;
    attempt.trouble = trouble;
    attempt.driver_output = child_.output().take_text();
    attempt.trouble->stack = child_.output().take_stack();
    return std::nullopt;
}

}  // namespace clcheck
