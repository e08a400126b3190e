#include "harness/supervisor/mishap.hpp"

#include "harness/base/text.hpp"
#include "harness/supervisor/shortage.hpp"

namespace clcheck {
namespace {

bool is_drivers_flake(const Mishap& mishap) {
    return mishap.comes_and_goes && is_fault(status_of(mishap.trouble));
}

std::string describe(const Mishap& mishap) {
    const size_t cases = mishap.pack.members.size();
    return text("{}{}, but not {}", reason_for(mishap.trouble),
                cases == 1 ? "" : text(", in a pack of {} cases", cases),
                mishap.comes_and_goes ? "every time" : "in its parts");
}

}  // namespace

bool may_come_from_load(const Trouble& trouble) {
    using Kind = Trouble::Kind;
    return trouble.kind == Kind::Timeout || trouble.kind == Kind::OutOfResources ||
           trouble.kind == Kind::Shortage || trouble.signal == "SIGKILL" || trouble.is_lost;
}

std::string reason_for(const Trouble& trouble) {
    using Kind = Trouble::Kind;
    if (trouble.kind == Kind::BuildError) return "valid source does not build";
    if (trouble.kind == Kind::Offline) return std::string(offline_error);
    const std::string_view start = trouble.kind == Kind::Internal   ? own_error
                                   : trouble.kind == Kind::Shortage ? shortage_error
                                                                    : "";
    // A tool goes on after its report, so the phase would be chance.
    if (!trouble.reports.empty() && trouble.kind == Kind::Crash)
        return trouble.what + (trouble.phase == Phase::Exit ? ", seen at the exit" : "");
    return text("{}{}{} in the {} phase", start, trouble.what,
                trouble.call.empty() ? "" : " at " + trouble.call, name_of(trouble.phase));
}

void merge_mishaps(Mishaps& kept, const Mishaps& again, bool is_repeat) {
    for (auto& [member, mishap] : kept) mishap.comes_and_goes |= is_repeat && !again.contains(member);
    for (auto [member, mishap] : again) {
        const auto earlier = kept.find(member);
        mishap.comes_and_goes |=
            is_repeat && (earlier == kept.end() || earlier->second.pack.members != mishap.pack.members);
        if (earlier == kept.end() || (is_drivers_flake(mishap) && !is_drivers_flake(earlier->second)))
            kept.insert_or_assign(member, std::move(mishap));
    }
}

void leave_trace(Result& result, const Mishap& mishap, bool hunts_flakes) {
    // It tells of trouble already, or has no verdict to add to.
    if (!result.phase.empty() || result.outcome == Status::Missing || result.outcome == Status::Skip) return;
    const std::string trace = describe(mishap);
    const bool is_flake = hunts_flakes && is_drivers_flake(mishap);
    if (result.outcome != Status::Pass) {
        result.conclude(is_flake && result.outcome == Status::Warn ? Status::Flake : result.outcome,
                        text("{}; also {}", result.reason, trace));
        return;
    }
    result.conclude(is_flake ? Status::Flake : Status::Warn, trace);
    result.cause = trace;
    result.pack = member_ranges(mishap.pack);
    result.phase = name_of(mishap.trouble.phase);
    result.signal = mishap.trouble.signal;
    result.stack = mishap.trouble.stack;
    result.build_log = mishap.trouble.build_log;
    result.driver_output = mishap.driver_output;
}

}  // namespace clcheck
