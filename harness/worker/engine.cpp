#include "harness/worker/engine.hpp"

#include <malloc.h>

#include <algorithm>
#include <cfenv>

#include "harness/base/error.hpp"
#include "harness/base/stopwatch.hpp"
#include "harness/base/text.hpp"
#include "harness/catalogue/extensions.hpp"
#include "harness/outcome/failing_line.hpp"
#include "harness/reproducer/c_program.hpp"
#include "harness/reproducer/trial_writer.hpp"
#include "harness/steps/step.hpp"
#include "harness/worker/choose_device.hpp"
#include "harness/worker/executor.hpp"
#include "harness/worker/host_runner.hpp"
#include "harness/worker/isolation.hpp"
#include "harness/worker/loading.hpp"
#include "harness/worker/native.hpp"
#include "harness/worker/opencl.hpp"

namespace clcheck {
namespace {

constexpr size_t max_excerpt_bytes = 4096;
// In seconds, for the C program of a whole pack.
constexpr unsigned dumped_deadline = 600;

// Remembers the phase, and undoes what a CPU driver may leave in this thread's floating-point state.
class PhaseKeeper : public Observer {
  public:
    explicit PhaseKeeper(Observer& next) : next_(next) {}

    void enter(Phase entered) override {
        phase = entered;
        constexpr std::array activities = {
            Activity::Starting,  Activity::Generating, Activity::CompilingOffline, Activity::Building,
            Activity::Transfers, Activity::Launching,  Activity::Transfers,        Activity::Launching,
            Activity::Starting,  Activity::Judging};
        switch_to(activities.at(static_cast<size_t>(phase)));
        if (!is_drivers(phase)) std::fesetenv(FE_DFL_ENV);
        next_.enter(phase);
    }
    void generated(const std::string& source) override { next_.generated(source); }
    void calling(std::string_view function) override { next_.calling(function); }
    void dump(const std::string& name, const std::string& content) override { next_.dump(name, content); }
    void finished(const Result& result) override { next_.finished(result); }

    Phase phase = Phase::Start;

  private:
    Observer& next_;
};

void refuse_untestable(const Capabilities& device) {
    const auto refuse = [&](std::string_view why) {
        throw UserError(text("cannot test {}: {}", device.name, why));
    };
    if (device.api_version < 120 || device.language < 120) refuse("clcheck needs OpenCL 1.2 or newer");
    if (!device.little_endian) refuse("it is big-endian, and the host is not");
}

Trouble trouble_from(const ApiFailure& failure, Phase phase) {
    Trouble trouble{Trouble::Kind::ApiError, phase, failure.what(), "", failure.build_log};
    if (failure.code == CL_BUILD_PROGRAM_FAILURE || failure.code == CL_COMPILE_PROGRAM_FAILURE ||
        failure.code == CL_LINK_PROGRAM_FAILURE)
        trouble.kind = Trouble::Kind::BuildError;
    if (is_lack_of_resources(failure.code)) trouble.kind = Trouble::Kind::OutOfResources;
    return trouble;
}

class Unobserved : public Observer {
    void enter(Phase /*phase*/) override {}
    void generated(const std::string& /*source*/) override {}
};

// A misspelt option would fail every case.
void try_build_options(OpenDevice& device) {
    Unobserved nobody;
    std::string why;
    try {
        Executor(device, nobody, {"kernel void empty(global int* p) { *p = 0; }", "", {}, {}, true}).close();
        return;
    } catch (const ApiFailure& error) {
        why = text("{}\n{}", error.what(), error.build_log);
    } catch (const OfflineFailure& failure) {
        why = failure.what();
    }
    throw UserError(text("nothing builds with --build-options {}: {}",
                         shell_quote(device.capabilities.build_options), trim(why)));
}

std::vector<Tally> execute(OpenDevice& device, Observer& observer, const Program& program,
                           const Request& request = {}) {
    Executor executor(device, observer, program);
    // The cases of a pack mostly share their known bugs.
    std::map<Symptom, SymptomTest> compiled;
    for (size_t index = 0; index < request.pack.members.size(); ++index) {
        const auto known = request.known_mismatches.find(request.pack.members[index]);
        if (known == request.known_mismatches.end()) continue;
        for (const Symptom& symptom : known->second)
            executor.tallies[index].evidence.known.push_back(
                compiled.try_emplace(symptom, symptom).first->second);
    }
    program.run(executor);
    executor.close();
    return std::move(executor.tallies);
}

std::vector<const Case*> members_of(const Group& group, const Pack& pack) {
    std::vector<const Case*> members;
    for (const uint32_t member : pack.members) members.push_back(&group.cases.at(member));
    return members;
}

std::string name_of_dump(const Group& group, const Pack& pack) {
    const size_t others = pack.members.size() - 1;
    return group.cases.at(pack.members.front()).id + (others > 0 ? text("+{}", others) : "");
}

Program program_for(const Request& request, const Group& group, const Capabilities& device) {
    const std::vector<const Case*> members = members_of(group, request.pack);
    Program program =
        group.program(members, {device, request.level, request.seed, request.focus, {}, request.values});
    program.source.insert(0, extension_pragmas(group, members, device));
    return program;
}

// Integer overloads mostly share their code; each floating type has its own.
std::string cause_of(const Group& group, const Case& member, const Tally& tally) {
    // A compiler drops the store of a value that it takes for undefined, so unwritten is one way to be wrong.
    constexpr std::array<std::string_view, 5> defects = {"", "gives doubtful results", "gives wrong results",
                                                         "gives wrong results", "writes outside its results"};
    const Type type = group.scaffolding(member).front().element;
    return text("{}.{} {}{}", parts_of(member.id)[0], group.families_of(member).front(),
                defects.at(static_cast<size_t>(tally.defect)),
                is_floating(type) ? text(" for {}", name_of(type)) : "");
}

}  // namespace

Engine::Engine(const Catalogue& catalogue, const DeviceChoice& choice) : catalogue_(catalogue) {
    // Buffers come and go all the time; handing their pages back to the system costs more than judging them.
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
    try {
        const Loading loading = take_loading();
        if (!loading.api_library.empty()) native::call_only(loading.api_library);
        FoundDevices found = find_devices();
        inventory_ = std::move(found.inventory);
        inventory_.checks_leaks = checks_leaks();
        inventory_.command_prefix = loading.command_prefix;
        inventory_.chosen = choose_device(inventory_, choice);
        if (choice.list_only) return;
        Capabilities& chosen = inventory_.devices[inventory_.chosen];
        refuse_untestable(chosen);
        const Capabilities claimed = chosen;
        chosen = on_route(chosen, choice.route);
        const auto [platform, device] = found.handles[inventory_.chosen];
        device_ = std::make_unique<OpenDevice>(platform, device, claimed, chosen, choice.route);
        if (!chosen.build_options.empty()) try_build_options(*device_);
    } catch (const ApiFailure& error) {
        throw UserError(text("cannot open the device: {}", error.what()));
    } catch (const cl::Error& error) {
        throw UserError("cannot open the device: " + describe_return(error.what(), error.err()));
    }
}

Engine::~Engine() = default;

const std::string& Engine::canary_verdict(VectorType type, Observer& observer) {
    const auto [entry, is_new] = canaries_.try_emplace(type);
    if (!is_new) return entry->second;
    observer.enter(Phase::Generate);
    try {
        const Program program = canary(type, {device_->capabilities, Level::Smoke, 0});
        if (execute(*device_, observer, program).front().defect > Defect::Doubtful)
            entry->second = "goes wrong";
    } catch (const ApiFailure& error) {
        // A passing lack of resources would be given as the cause of every later failure.
        if (trouble_from(error, Phase::Launch).kind != Trouble::Kind::OutOfResources)
            entry->second = text("fails: {}", error.what());
    } catch (const OfflineFailure&) {
        entry->second.clear();
    }
    observer.enter(Phase::Judge);
    return entry->second;
}

// A broken load or store fails every case that uses it, so only a failure needs the canary's word.
std::string Engine::broken_scaffolding(const Group& group, const Case& member, Observer& observer) {
    std::vector<VectorType> types = group.scaffolding(member);
    types.insert(types.begin(), {Type::UInt});
    for (const VectorType type : types) {
        const std::string& verdict = canary_verdict(type, observer);
        if (!verdict.empty())
            return text("the canary, a plain load and store of {} with no call, {}", type.name(), verdict);
    }
    return {};
}

void Engine::write_reproducer(const Request& request, const Program& program, Observer& observer,
                              Attempt& attempt) {
    const std::vector<uint32_t>& members = request.pack.members;
    // It is never closed, as that may be what the driver dies of.
    std::optional<Executor> built;
    TrialWriter writer(
        device_->opened, recipe_of(*device_, observer, program),
        static_cast<size_t>(std::ranges::find(members, request.subject) - members.begin()),
        [&]() -> Runner& { return built ? *built : built.emplace(*device_, observer, program); });
    observer.enter(Phase::Generate);
    request.task == Request::Task::WriteBuild ? writer.create_kernels() : program.run(writer);
    attempt.reproducer = writer.finish();
    attempt.inputs = writer.inputs();
}

// A pack that is too long for one message to the supervisor gets a file for each case.
void Engine::dump_calls(const host::HostGroup& group, const Request& request, Observer& observer) {
    constexpr size_t most_bytes = size_t{16} << 20;
    const std::string calls = write_host_pack(*device_, group, request, most_bytes);
    if (!calls.empty()) {
        observer.dump(
            name_of_dump(group, request.pack) + ".c",
            c_program({device_->capabilities, inventory_.command_prefix, dumped_deadline}, {calls}));
    } else if (request.pack.members.size() > 1) {
        Request alone = request;
        for (const uint32_t member : request.pack.members) {
            alone.pack.members = {member};
            dump_calls(group, alone, observer);
        }
    }
}

void Engine::run_pack(const Request& request, Observer& observer, Attempt& attempt) {
    const Group& group = catalogue_.group(request.pack.group);
    const std::vector<const Case*> members = members_of(group, request.pack);

    observer.enter(Phase::Generate);
    if (const auto* host_group = dynamic_cast<const host::HostGroup*>(&group)) {
        if (!request.dump_folder.empty()) dump_calls(*host_group, request, observer);
        if (request.task == Request::Task::Run)
            return run_host_pack(*device_, *host_group, request, observer, attempt);
        attempt.reproducer = write_host_pack(*device_, *host_group, request);
        return;
    }
    const Program program = program_for(request, group, device_->capabilities);
    const auto listing = [&] {
        return text("// Build options: {}\n{}", build_options(program, device_->capabilities),
                    program.source);
    };
    if (request.task != Request::Task::Run) {
        observer.generated(attempt.source = listing());
        write_reproducer(request, program, observer, attempt);
        attempt.spoils_worker = true;
        return;
    }
    if (members.size() == 1)
        observer.generated(attempt.source = shortened(program.excerpts.front(), max_excerpt_bytes));
    if (!request.dump_folder.empty()) observer.dump(name_of_dump(group, request.pack) + ".cl", listing());
    std::vector<Tally> tallies = execute(*device_, observer, program, request);
    // A reproducer is written from the first program, so that is the one to cut down.
    if (program.can_isolate && !request.focus.is_cut) {
        isolate_constants(request, tallies, [&](const Request& again) {
            observer.enter(Phase::Generate);
            return execute(*device_, observer, program_for(again, group, device_->capabilities), again);
        });
    }

    observer.enter(Phase::Judge);
    std::vector<Result> results(members.size());
    for (size_t index = 0; index < members.size(); ++index) {
        Result& result = results[index];
        conclude(result, tallies[index]);
        if (tallies[index].defect == Defect::None) continue;
        result.source =
            excerpt_for(program.excerpts[index],
                        result.mismatches.empty() ? 0 : result.mismatches.front().step, max_excerpt_bytes);
        if (result.status == Status::Fail)
            result.cause = broken_scaffolding(group, *members[index], observer);
        if (result.cause.empty()) {
            result.cause = cause_of(group, *members[index], tallies[index]);
        } else {
            result.reason = text("blocked: {}; {}", result.cause, result.reason);
        }
    }
    attempt.results = std::move(results);
}

// Halves a pack that the offline compiler refuses, and skips the cases that it refuses alone.
void Engine::run_translatable(const Request& request, Observer& observer, Attempt& attempt) {
    try {
        run_pack(request, observer, attempt);
    } catch (const Untranslatable& refusal) {
        if (request.task != Request::Task::Run) throw;
        const std::span members(request.pack.members);
        if (members.size() == 1) {
            Result& result = attempt.results.emplace_back();
            result.conclude(Status::Skip,
                            text("the offline compiler, {}, cannot translate it", device_->offline->name()));
            result.build_log = refusal.what();
            return;
        }
        std::vector<Result> results;
        for (const auto half : {members.first(members.size() / 2), members.subspan(members.size() / 2)}) {
            Request part = request;
            part.pack.members.assign(half.begin(), half.end());
            Attempt own;
            run_translatable(part, observer, own);
            std::ranges::move(own.results, std::back_inserter(results));
        }
        attempt.results = std::move(results);
    }
}

Attempt Engine::attempt(const Request& request, Observer& observer) {
    const Stopwatch watch;
    take_profile();
    PhaseKeeper keeper(observer);
    Attempt attempt;
    try {
        run_translatable(request, keeper, attempt);
    } catch (const ApiFailure& error) {
        attempt.trouble = trouble_from(error, keeper.phase);
        if (attempt.trouble->kind == Trouble::Kind::BuildError && request.pack.members.size() == 1) {
            const Group& group = catalogue_.group(request.pack.group);
            attempt.trouble->cause = broken_scaffolding(group, group.cases[request.pack.members[0]], keeper);
        }
    } catch (const OfflineFailure& failure) {
        attempt.trouble = {Trouble::Kind::Offline, Phase::Offline, "an error", "", failure.what()};
    } catch (const UserError&) {
        throw;
    } catch (const host::Lacks& lack) {
        throw UserError("the device cannot run programs on this route: it " + lack.reason);
    } catch (const std::exception& error) {
        // One that escapes from the driver would end any other program.
        attempt.trouble = {is_drivers(keeper.phase) ? Trouble::Kind::Crash : Trouble::Kind::Internal,
                           keeper.phase, text("an exception ({})", error.what())};
    }
    attempt.seconds = watch.seconds();
    attempt.profile = take_profile();
    return attempt;
}

}  // namespace clcheck
