#include "harness/supervisor/inquest.hpp"

#include <algorithm>
#include <numeric>

#include "harness/base/text.hpp"
#include "harness/outcome/earlier.hpp"
#include "harness/supervisor/narrowing.hpp"

namespace clcheck {
namespace {

using Work = std::vector<Pack>;

// Every flake pays for looking so far back. Trouble at the exit has no such limit.
constexpr size_t remembered_packs = 32;
// How many packs a late death may lag behind its cause.
constexpr size_t packs_in_flight = 4;
constexpr size_t flakes_to_give_up = 3;

Work last_of(const Work& work, size_t count) {
    return {work.end() - static_cast<ptrdiff_t>(std::min(count, work.size())), work.end()};
}

Work followed_by(Work work, const Pack& last) {
    work.push_back(last);
    return work;
}

}  // namespace

// The replays for one incident.
class Inquest::Search {
  public:
    Search(Inquest& inquest, const Incident& incident, const Replay& replay)
        : inquest_(inquest),
          trouble_(incident.trouble),
          replay_(replay),
          allowance_(16 * (incident.work.size() + 8)) {}

    bool charges_stand_in(const Pack& stand_in, size_t copies) {
        const Work work(copies, stand_in);
        return shows(work) && charge_copies(stand_in, std::min(copies, attempt(work).earlier.size() + 1));
    }

    // There may be several culprits, of which the process could show only one.
    bool charges_any(Work work) {
        bool has_charged = false;
        for (Work needed = needed_part(work); !needed.empty() && charge_one_of(needed);
             needed = needed_part(work)) {
            has_charged = true;
            if (attempt(needed).trouble->phase != Phase::Exit) work = last_of(work, packs_in_flight);
            if (needed.size() > 1 || !inquest_.forget_charged(work)) break;
        }
        return has_charged;
    }

  private:
    const Attempt& attempt(const Work& work) {
        std::string key;
        for (const Pack& pack : work) key += text("{}:{} ", pack.group, member_ranges(pack));
        if (attempts_.contains(key)) return attempts_[key];
        Attempt& made = attempts_[key] = replay_(work, trouble_.phase == Phase::Exit);
        // Each leak is searched for by itself.
        if (made.trouble && !made.trouble->reports.empty() &&
            !single_out(trouble_.what, *made.trouble, made.driver_output) &&
            made.trouble->phase == Phase::Exit)
            made.trouble.reset();
        return made;
    }

    bool shows(const Work& work) {
        const std::optional<Trouble>& trouble = attempt(work).trouble;
        return trouble && trouble->kind == trouble_.kind && trouble->what == trouble_.what;
    }

    // Cutting down is bounded by work and not by time, so that it ends alike in every run.
    bool still_shows(const Work& work) {
        if (allowance_ < work.size()) return false;
        allowance_ -= work.size();
        return shows(work);
    }

    // Empty if the trouble does not return.
    Work needed_part(const Work& all) {
        Work work;
        for (size_t count = 1; work.empty() || !shows(work); count *= 4) {
            if (work.size() == all.size()) return {};
            work = last_of(all, count);
        }
        const auto picked = [&](const Pack& places) {
            Work part;
            for (const uint32_t place : places.members) part.push_back(work[place]);
            return part;
        };
        Pack places{0, std::vector<uint32_t>(work.size())};
        std::iota(places.members.begin(), places.members.end(), 0);
        return picked(shrink(places, [&](const Pack& part) { return still_shows(picked(part)); }));
    }

    // Where one pack matters and any others will do, that one can play all the parts.
    bool charge_one_of(Work needed) {
        for (const Pack& pack : needed) {
            if (still_shows(Work(needed.size(), pack))) return charge_copies(pack, needed.size());
        }
        for (size_t place = 0; place + 1 < needed.size(); ++place) {
            needed[place] = shrink(needed[place], [&](const Pack& part) {
                Work smaller = needed;
                smaller[place] = part;
                return still_shows(smaller);
            });
        }
        return charge(needed.back(), [&](const Pack&) { return Work(needed.begin(), needed.end() - 1); });
    }

    bool charge_copies(const Pack& pack, size_t copies) {
        return charge(pack, [&](const Pack& part) { return Work(copies - 1, part); });
    }

    bool charge(const Pack& pack, const std::function<Work(const Pack&)>& earlier_for) {
        const Catalogue& catalogue = inquest_.catalogue_;
        std::vector<Result> results = clcheck::settle(pack, catalogue, [&](const Pack& part, Company) {
            return attempt(followed_by(earlier_for(part), part));
        });
        bool has_charged = false;
        for (size_t index = 0; index < results.size(); ++index) {
            Result& result = results[index];
            if (result.outcome != status_of(trouble_)) continue;
            const CaseRef place{pack.group, pack.members[index]};
            note_earlier_work(result, earlier_for(pack_with(place, result.pack, catalogue)), catalogue);
            inquest_.charges_.insert_or_assign(place, std::move(result));
            has_charged = true;
        }
        return has_charged;
    }

    Inquest& inquest_;
    const Trouble& trouble_;
    const Replay& replay_;
    size_t allowance_;
    std::map<std::string, Attempt> attempts_;
};

// One with wrong values serves only if none passes, as a Crash would hide them.
std::optional<Pack> Inquest::stand_in(const Replay& replay) {
    if (stand_in_) return *stand_in_;
    std::optional<Pack> found;
    for (const CaseRef place : stand_ins_) {
        const Pack pack{place.group, {place.member}};
        const Attempt attempt = replay({pack}, false);
        if (attempt.trouble) continue;
        const bool passes = attempt.results.front().outcome == Status::Pass;
        if (passes || !found) found = pack;
        if (passes) break;
    }
    return stand_in_.emplace(found);
}

// False if the work has no such case.
bool Inquest::forget_charged(Work& work) const {
    size_t forgotten = 0;
    for (Pack& pack : work) {
        forgotten += std::erase_if(pack.members, [&](uint32_t member) {
            const auto charge = charges_.find({pack.group, member});
            return charge != charges_.end() && is_fault(charge->second.outcome);
        });
    }
    std::erase_if(work, [](const Pack& pack) { return pack.members.empty(); });
    return forgotten > 0;
}

bool Inquest::explains(const Incident& incident, const Replay& replay) {
    const Trouble& trouble = incident.trouble;
    const bool is_at_exit = trouble.phase == Phase::Exit;
    if (!is_fault(status_of(trouble)) || trouble.signal == "SIGKILL" || trouble.is_lost) return false;
    const std::lock_guard lock(mutex_);
    if (general_.contains(reason_for(trouble))) return true;
    if (!is_at_exit && unexplained_ >= flakes_to_give_up) return false;

    Work work = is_at_exit ? incident.work : last_of(incident.work, remembered_packs);
    Search search(*this, incident, replay);
    if (const std::optional<Pack> pack = stand_in(replay)) {
        const size_t copies = std::clamp<size_t>(work.size(), 1, remembered_packs);
        if ((is_at_exit && search.charges_stand_in(*pack, 1)) || search.charges_stand_in(*pack, copies)) {
            general_.insert(reason_for(trouble));
            return true;
        }
    }
    const auto is_charged_alike = [&](const Pack& pack) {
        return std::ranges::any_of(pack.members, [&](uint32_t member) {
            const auto charge = charges_.find({pack.group, member});
            return charge != charges_.end() && charge->second.outcome == status_of(trouble) &&
                   charge->second.signal == trouble.signal;
        });
    };
    const bool has_known_culprit =
        std::ranges::any_of(is_at_exit ? work : last_of(work, packs_in_flight), is_charged_alike);
    forget_charged(work);
    const bool is_explained = search.charges_any(work) || has_known_culprit;
    unexplained_ += is_explained ? 0 : 1;
    return is_explained;
}

void Inquest::look_behind(const Incident& incident, const Replay& replay) {
    const std::lock_guard lock(mutex_);
    Work work = last_of(incident.work, packs_in_flight);
    forget_charged(work);
    Search(*this, incident, replay).charges_any(work);
}

void Inquest::settle(const Incident& incident, const Replay& replay) {
    if (explains(incident, replay)) return;
    const std::lock_guard lock(mutex_);
    std::optional<Pack> pack = stand_in(replay);
    if (!pack && incident.work.empty()) return;
    if (!pack) pack = {incident.work.back().group, {incident.work.back().members.back()}};
    Result result;
    result.id = catalogue_[{pack->group, pack->members.front()}].id;
    result.conclude(Status::Pass, "");
    leave_trace(result, {incident.trouble, incident.driver_output, *pack, true},
                !may_come_from_load(incident.trouble));
    const auto [charge, is_new] = charges_.try_emplace({pack->group, pack->members.front()}, result);
    if (!is_new && charge->second.outcome == Status::Warn) charge->second = std::move(result);
}

void note_earlier_work(Result& result, const Work& earlier, const Catalogue& catalogue) {
    if (earlier.empty()) return;
    result.earlier = names_of(earlier, catalogue);
    result.reason += text(", only after {} in the same process", counted(earlier.size(), "earlier pack"));
}

}  // namespace clcheck
