#include "harness/supervisor/narrowing.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "harness/base/text.hpp"

namespace clcheck {
namespace {

using Kind = Trouble::Kind;

// A time-out that takes more cases than this to show is about the size of the program.
constexpr size_t max_interacting_cases = 4;
// Once so many cases of a pack have run short by themselves, the rest would only waste time.
constexpr size_t shortages_to_give_up = 2;

// Each hang costs a whole time-out and each stall some seconds, so halving would be slow.
size_t size_of_parts(const Pack& pack, const Trouble& trouble) {
    constexpr size_t between_stalls = 8;
    if (trouble.kind != Kind::Timeout) return (pack.members.size() + 1) / 2;
    return trouble.is_suspicion && pack.members.size() > 2 * between_stalls ? between_stalls : 1;
}

class Narrower {
  public:
    Narrower(const Catalogue& catalogue, const RunPack& run, const ExplainCrash& explains)
        : catalogue_(catalogue), run_(run), explains_(explains) {}

    // The kinds of trouble that the pack and its parts had.
    std::set<Kind> settle(const Pack& pack) {
        if (gives_up(pack)) return {Kind::Shortage};
        const Attempt attempt = run_(pack, Company::Any);
        if (!attempt.trouble) {
            accept(pack, attempt);
            return {};
        }
        if (pack.members.size() == 1) {
            if (!confirm(pack, attempt) && attempt.trouble->is_suspicion) return {};
            return {attempt.trouble->kind};
        }
        return divide(pack, attempt);
    }

    std::set<Kind> divide(const Pack& pack, const Attempt& attempt) {
        std::set<Kind> kinds;
        const size_t part_size = size_of_parts(pack, *attempt.trouble);
        for (size_t first = 0; first < pack.members.size(); first += part_size) {
            const auto part =
                std::span(pack.members).subspan(first, std::min(part_size, pack.members.size() - first));
            kinds.merge(settle({pack.group, {part.begin(), part.end()}}));
        }
        if (attempt.trouble->is_suspicion) {
            if (kinds.empty() && confirm(pack, attempt)) kinds.insert(Kind::Timeout);
            return kinds;
        }
        if (kinds.empty() && !is_too_much_at_once(pack, attempt)) {
            confirm(pack, attempt);
        } else if (!kinds.contains(attempt.trouble->kind)) {
            note_mishap(pack, attempt, false);
        }
        kinds.insert(attempt.trouble->kind);
        if (!may_come_from_load(*attempt.trouble)) settle_survivors(pack, part_size);
        return kinds;
    }

    // Host cases end one by one, so the troubled one is known, and the results before it stand.
    void settle_in_turn(Pack rest) {
        while (!rest.members.empty() && !gives_up(rest)) {
            const Attempt attempt = run_(rest, Company::Any);
            if (!attempt.trouble) return accept(rest, attempt);
            // The worker has gone on since the report, so it may be of any of them.
            if (!attempt.trouble->reports.empty() && rest.members.size() > 1)
                return halve_in_turn(rest, attempt);
            const auto troubled =
                rest.members.begin() + std::min(std::ssize(attempt.results), std::ssize(rest.members) - 1);
            accept({rest.group, {rest.members.begin(), troubled}}, attempt);
            settle_last({rest.group, {rest.members.begin(), troubled + 1}}, attempt);
            rest.members.erase(rest.members.begin(), troubled + 1);
        }
    }

    std::map<uint32_t, Result> results;
    Mishaps mishaps;

  private:
    bool gives_up(const Pack& pack) {
        if (shortages_.size() < shortages_to_give_up) return false;
        for (const uint32_t member : pack.members) {
            if (!results.contains(member)) blame({pack.group, {member}}, shortages_.back());
        }
        return true;
    }

    void halve_in_turn(const Pack& pack, const Attempt& attempt) {
        const auto end =
            pack.members.begin() + std::min(std::ssize(attempt.results) + 1, std::ssize(pack.members));
        const Pack ran{pack.group, {pack.members.begin(), end}};
        ran.members.size() == 1 ? void(confirm(ran, attempt)) : void(divide(ran, attempt));
        settle_in_turn({pack.group, {end, pack.members.end()}});
    }

    // The pack is of host cases, and ran well up to its last.
    void settle_last(const Pack& pack, const Attempt& first) {
        const Pack last{pack.group, {pack.members.back()}};
        if (pack.members.size() > 1) {
            const bool needs_quiet = first.trouble->kind != Kind::Crash || may_come_from_load(*first.trouble);
            const Attempt alone = run_(last, needs_quiet ? Company::Alone : Company::Any);
            // What a thread of the driver does may be the late effect of any of the cases.
            const bool may_be_late =
                alone.trouble ? alone.trouble->phase == Phase::Idle || alone.trouble->phase == Phase::Exit
                              : first.trouble->is_on_drivers_thread || first.trouble->phase != Phase::Host;
            if (may_be_late && first.trouble->kind == Kind::Crash) {
                divide(pack, first);
                return;
            }
            if (alone.trouble) {
                if (alone.trouble->kind == Kind::Shortage) shortages_.push_back(alone);
                return blame(last, alone);
            }
            accept(last, alone);
        }
        confirm(pack, first);
    }

    // The culprits found so far may have hidden trouble that takes cases of different parts.
    void settle_survivors(const Pack& pack, size_t part_size) {
        Pack survivors = pack;
        std::erase_if(survivors.members, [this](uint32_t member) { return !results[member].phase.empty(); });
        const uint32_t second_part = pack.members.at(part_size);
        if (survivors.members.empty() || survivors.members.size() == pack.members.size() ||
            survivors.members.front() >= second_part || survivors.members.back() < second_part) {
            return;
        }
        settle(survivors);
    }

    bool is_too_much_at_once(const Pack& pack, const Attempt& attempt) {
        const Trouble& trouble = *attempt.trouble;
        if (trouble.kind != Kind::Timeout) return may_come_from_load(trouble);
        // Some drivers compile at the first launch, and compile time grows faster than a program.
        double parts = 0;
        for (const uint32_t member : pack.members) parts += results[member].seconds;
        return trouble.phase == Phase::Build || pack.members.size() > max_interacting_cases ||
               4 * parts > attempt.seconds;
    }

    // False if the trouble does not return.
    bool confirm(const Pack& pack, const Attempt& first) {
        const Attempt second =
            run_(pack, is_a_compilers_refusal(*first.trouble) ? Company::Any : Company::Alone);
        if (!second.trouble) {
            accept(pack, second);
            if (first.trouble->is_suspicion || first.trouble->is_lost) return false;
            if (explains_ && first.trouble->kind == Kind::Crash && !first.earlier.empty() &&
                explains_(pack, first))
                return false;
            const Pack suspects =
                catalogue_.group(pack.group).is_host ? Pack{pack.group, {pack.members.back()}} : pack;
            if (!may_come_from_load(*first.trouble)) mark_flaky(suspects, first);
            note_mishap(suspects, first, true);
            return false;
        }
        if (first.trouble->is_suspicion && pack.members.size() > 1 && is_too_much_at_once(pack, second)) {
            note_mishap(pack, second, false);
            return true;
        }
        Attempt smallest = second;
        const Kind kind = second.trouble->kind;
        const Pack culprits = shrink(pack, [&](const Pack& part) {
            Attempt attempt = run_(part, Company::Any);
            if (attempt.trouble && attempt.trouble->is_suspicion) attempt = run_(part, Company::Alone);
            const bool fails = attempt.trouble && attempt.trouble->kind == kind;
            if (attempt.trouble && !fails) note_mishap(part, attempt, false);
            if (fails) smallest = std::move(attempt);
            return fails;
        });
        const bool is_drivers_error =
            is_fault(status_of(*smallest.trouble)) && !may_come_from_load(*smallest.trouble);
        if (is_drivers_error || culprits.members.size() <= max_interacting_cases) {
            blame(culprits, smallest);
        } else {
            note_mishap(culprits, smallest, false);
        }
        if (kind == Kind::Shortage) shortages_.push_back(smallest);
        return true;
    }

    void note_mishap(const Pack& pack, const Attempt& attempt, bool comes_and_goes) {
        if (attempt.trouble->kind == Kind::Offline || attempt.trouble->is_lost) return;
        Mishaps noted;
        for (const uint32_t member : pack.members)
            noted[member] = {*attempt.trouble, attempt.driver_output, pack, comes_and_goes};
        merge_mishaps(mishaps, noted, false);
    }

    Result& start_result(const Pack& pack, uint32_t member, const Attempt& attempt, Result result) {
        result.id = catalogue_[{pack.group, member}].id;
        result.pack = member_ranges(pack);
        if (result.seconds == 0) result.seconds = attempt.seconds / static_cast<double>(pack.members.size());
        if (result.status != Status::Pass && result.driver_output.empty())
            result.driver_output = attempt.driver_output;
        return results[member] = std::move(result);
    }

    void accept(const Pack& pack, const Attempt& attempt) {
        for (size_t index = 0; index < pack.members.size(); ++index) {
            // Values that were wrong in a part are not put right by a larger pack.
            const auto earlier = results.find(pack.members[index]);
            if (earlier != results.end() && earlier->second.outcome > attempt.results[index].outcome)
                continue;
            start_result(pack, pack.members[index], attempt, attempt.results[index]);
        }
    }

    void blame(const Pack& pack, const Attempt& attempt) {
        const Trouble& trouble = *attempt.trouble;
        const Group& group = catalogue_.group(pack.group);
        for (const uint32_t member : pack.members) {
            Result& result = start_result(pack, member, attempt, {});
            result.conclude(status_of(trouble), reason_for(trouble));
            result.cause = text("{}.{}: {}", parts_of(result.id)[0],
                                group.families_of(group.cases[member]).front(), result.reason);
            if (trouble.kind == Kind::Shortage) result.cause = result.reason;
            if (pack.members.size() > 1)
                result.reason += text(", only in a pack of {} cases", pack.members.size());
            if (!trouble.cause.empty()) {
                result.cause = trouble.cause;
                result.reason = text("blocked: {}; {}", trouble.cause, result.reason);
            }
            result.phase = name_of(trouble.phase);
            result.signal = trouble.signal;
            result.stack = trouble.stack;
            result.build_log = trouble.build_log;
            result.source = attempt.source;
        }
    }

    // The trouble did not come back, so nothing says which member had it.
    void mark_flaky(const Pack& pack, const Attempt& first) {
        const std::map<uint32_t, Result> again = results;
        blame(pack, first);
        for (const uint32_t member : pack.members) {
            Result& result = results[member];
            if (is_fault(again.at(member).outcome)) {
                result = again.at(member);
            } else if (result.outcome != Status::Missing) {
                result.conclude(Status::Flake, text("{} in its pack, but not when that ran again",
                                                    reason_for(*first.trouble)));
            }
        }
    }

    const Catalogue& catalogue_;
    const RunPack& run_;
    const ExplainCrash& explains_;
    std::vector<Attempt> shortages_;
};

}  // namespace

Narrowed narrow(const Pack& pack, const Catalogue& catalogue, const RunPack& run,
                const ExplainCrash& explains) {
    Narrower narrower(catalogue, run, explains);
    if (catalogue.group(pack.group).is_host) {
        narrower.settle_in_turn(pack);
    } else {
        narrower.settle(pack);
    }
    Narrowed narrowed{{}, std::move(narrower.mishaps)};
    for (const uint32_t member : pack.members)
        narrowed.results.push_back(std::move(narrower.results.at(member)));
    return narrowed;
}

void Narrowed::leave_traces(const Pack& pack, bool hunts_flakes) {
    for (size_t index = 0; index < results.size(); ++index) {
        if (const auto mishap = mishaps.find(pack.members[index]); mishap != mishaps.end())
            leave_trace(results[index], mishap->second, hunts_flakes);
    }
}

std::vector<Result> settle(const Pack& pack, const Catalogue& catalogue, const RunPack& run) {
    Narrowed narrowed = narrow(pack, catalogue, run);
    narrowed.leave_traces(pack, false);
    return std::move(narrowed.results);
}

}  // namespace clcheck
