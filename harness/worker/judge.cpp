#include "harness/worker/judge.hpp"

#include <re2/re2.h>

#include <algorithm>

#include "harness/base/text.hpp"

namespace clcheck {
namespace {

constexpr size_t kept_mismatches = 3;

template <typename Describe>
void note(Tally& tally, Defect defect, Describe describe_mismatch) {
    if (tally.defect == Defect::Doubtful && defect != Defect::Doubtful) tally.mismatches.clear();
    if (defect != Defect::Doubtful && tally.is_known && !tally.is_known(describe_mismatch())) {
        tally.is_known = nullptr;
        tally.mismatches.clear();
    }
    const bool is_kept = defect != Defect::Doubtful || tally.defect <= Defect::Doubtful;
    if (is_kept && tally.mismatches.size() < kept_mismatches) tally.mismatches.push_back(describe_mismatch());
    tally.defect = std::max(tally.defect, defect);
}

Verdict judge_scalar(const Check& check, size_t index, Scalar actual, Tally& tally) {
    const Expectation& expectation = *check.expectation;
    const Allowed allowed = expectation.allowed(index);
    const Verdict verdict = allowed.verdict(actual.bits);
    if (verdict == Verdict::Right) return verdict;
    const bool is_poison = actual == expectation.poison[index];
    Defect defect = is_poison ? Defect::Unwritten : Defect::WrongValue;
    if (verdict == Verdict::Doubtful) {
        defect = Defect::Doubtful;
        tally.doubt = allowed.doubt();
        ++tally.doubtful;
    } else if (expectation.counts[index] == 0) {
        defect = Defect::StrayWrite;
        ++tally.stray;
    } else {
        ++tally.wrong;
    }
    note(tally, defect, [&] {
        const Origin origin = check.origin(index);
        return Mismatch{origin.inputs,
                        origin.lane,
                        describe(allowed),
                        describe(actual) + (is_poison ? ", as before the launch" : ""),
                        check.step,
                        origin.item,
                        check.is_improvised ? origin.call : std::vector<uint64_t>()};
    });
    return verdict;
}

Scalar actual_at(const Check& check, const Bytes& buffer, size_t index) {
    const Type type = check.expectation->likely.type();
    return {type, load_bits(&buffer[check.offset + (index - check.first) * size_of(type)], size_of(type))};
}

void judge_by_bits(const Check& check, const Bytes& buffer, Tally& tally) {
    constexpr size_t chunk = 64;
    const Column& likely = check.expectation->likely;
    const size_t end = check.first + check.count;
    for (size_t start = check.first + check.repeated; start < end; start += chunk) {
        const auto expected = likely.bytes(start, std::min(chunk, end - start));
        if (std::memcmp(&buffer[check.offset + (start - check.first) * size_of(likely.type())],
                        expected.data(), expected.size()) == 0)
            continue;
        for (size_t index = start; index < std::min(start + chunk, end); ++index) {
            const Scalar actual = actual_at(check, buffer, index);
            if (actual != likely[index]) judge_scalar(check, index, actual, tally);
        }
    }
}

// The error that is recorded is measured against the oracle, and not against an estimate.
void record_peak(const Check& check, size_t index, Scalar actual, size_t region, Tally& tally) {
    const Allowed allowed = check.expectation->allowed(index);
    Peak peak{0, allowed.accuracy, {}};
    if (peak.accuracy.bound == 0) return;
    peak.error = std::min(peak.accuracy.error({actual.type, allowed.likely()}, actual), 1e30);
    const auto known = tally.peaks.find(region);
    if (known != tally.peaks.end() && known->second.share() >= peak.share()) return;
    peak.origin = check.origin(index);
    tally.peaks[region] = std::move(peak);
}

void judge_by_error(const Check& check, const Bytes& buffer, Tally& tally) {
    const Expectation& expectation = *check.expectation;
    std::array<float, regions> shares{};
    shares.fill(-1);
    std::array<size_t, regions> places{};
    for (size_t index = check.first + check.repeated; index < check.first + check.count; ++index) {
        const Scalar actual = actual_at(check, buffer, index);
        const Scalar likely = expectation.likely[index];
        const Accuracy& accuracy = expectation.accuracy[index];
        const double error = accuracy.bound > 0 && actual.is_finite() ? accuracy.error(likely, actual) : NAN;
        const bool is_clear = actual == likely || error <= accuracy.surely_allowed();
        const bool is_wrong = !is_clear && judge_scalar(check, index, actual, tally) == Verdict::Wrong;
        // What is allowed beyond the bound was flushed, which is no error.
        if (std::isnan(error) || (error > accuracy.bound && !is_wrong) || actual == expectation.poison[index])
            continue;
        const size_t region = expectation.against ? region_of((*expectation.against)[index]) : regions / 2;
        const auto share = static_cast<float>(std::min(error, 1e30) / accuracy.bound);
        if (share <= shares[region]) continue;
        shares[region] = share;
        places[region] = index;
    }
    for (size_t region = 0; region < regions; ++region) {
        const auto known = tally.peaks.find(region);
        if (shares[region] > (known == tally.peaks.end() ? -1 : known->second.share()))
            record_peak(check, places[region], actual_at(check, buffer, places[region]), region, tally);
    }
}

std::optional<WorstError> worst_of(const std::map<size_t, Peak>& peaks) {
    if (peaks.empty()) return std::nullopt;
    const Peak& worst =
        std::ranges::max_element(peaks, {}, [](const auto& entry) { return entry.second.share(); })->second;
    WorstError error{std::round(worst.error * 1e4) / 1e4, worst.accuracy.bound, worst.origin.inputs,
                     worst.accuracy.is_absolute ? worst.accuracy.unit : 0};
    if (peaks.size() > 1) error.profile.resize(regions, -1);
    for (const auto& [region, peak] : peaks) {
        if (peaks.size() > 1) error.profile[region] = std::round(peak.share() * 1e3) / 1e3;
    }
    return error;
}

void judge_fence(const Fence& fence, const Bytes& before, const Bytes& after, Tally& tally) {
    for (size_t place = 0; place < fence.size; ++place) {
        const Scalar kept{Type::UChar, before[fence.offset + place]};
        const Scalar actual{Type::UChar, after[fence.offset + place]};
        if (actual == kept) continue;
        ++tally.stray;
        note(tally, Defect::StrayWrite, [&] {
            const std::string where = fence.follows_output
                                          ? text("guard byte {} past the end of the output", place)
                                          : text("guard byte {} before the output", fence.size - place);
            // Only the items at that end can have done it.
            const size_t item = fence.follows_output ? std::numeric_limits<uint32_t>::max() : 0;
            return Mismatch{where, 0, describe(kept), describe(actual), fence.step, item};
        });
        return;
    }
}

void note_flaw(Tally& tally, const char* doubt, const Mismatch& mismatch) {
    ++(doubt == nullptr ? tally.wrong : tally.doubtful);
    if (doubt != nullptr) tally.doubt = doubt;
    note(tally, doubt == nullptr ? Defect::WrongValue : Defect::Doubtful, [&] { return mismatch; });
}

void judge_chain(const Chain& chain, const Bytes& buffer, Tally& tally) {
    tally.values += chain.links + 1;
    const std::string flaw = flaw_in(chain, std::span(buffer).subspan(chain.offset));
    if (flaw.empty()) return;
    note_flaw(tally, chain.doubt,
              {text("{}, from {}; {}", counted(chain.links, "update"), describe(chain.first), chain.about), 0,
               "what some serial order gives", flaw, chain.step});
}

std::string in_quotes(std::string_view printed) {
    constexpr size_t shown_bytes = 500;
    return text("\"{}\"", printable(replace_all(shortened(printed, shown_bytes), "\n", "\\n")));
}

}  // namespace

void judge_check(const Check& check, const Bytes& buffer, Tally& tally) {
    const Expectation& expectation = *check.expectation;
    const auto counts =
        std::span(expectation.counts).subspan(check.first + check.repeated, check.count - check.repeated);
    tally.values += static_cast<uint64_t>(std::ranges::count(counts, 1));
    (expectation.accuracy.empty() ? judge_by_bits : judge_by_error)(check, buffer, tally);
}

void judge_printout(const Printout& printout, const std::string& printed, Tally& tally) {
    const char* doubt =
        "nothing came on stdout; the stream is implementation-defined, and the CTS expects that one";
    std::string_view rest = printed;
    for (const auto& [pattern, likely, call] : printout.parts) {
        const RE2 expression(pattern, RE2::Latin1);
        if (!RE2::FullMatch(likely, expression)) throw std::logic_error("no text fits " + call);
        size_t size = &call == &printout.parts.back().call ? rest.size() : 0;
        for (auto lines = std::ranges::count(likely, '\n'); lines > 0 && size < rest.size(); --lines)
            size = std::min(rest.find('\n', size), rest.size() - 1) + 1;
        const std::string own(rest.substr(0, size));
        rest.remove_prefix(size);
        ++tally.values;
        if (!RE2::FullMatch(own, expression))
            note_flaw(tally, printed.empty() ? doubt : nullptr,
                      {call, 0, in_quotes(likely), in_quotes(own), printout.step});
    }
}

void judge(const Trial& trial, std::span<const Bytes> after, std::span<Tally> tallies) {
    for (const Check& check : trial.checks) judge_check(check, after[check.buffer], tallies[check.member]);
    for (const Chain& chain : trial.chains) judge_chain(chain, after[chain.buffer], tallies[chain.member]);
    for (const Fence& fence : trial.fences) {
        judge_fence(fence, trial.buffers[fence.buffer].content, after[fence.buffer], tallies[fence.member]);
    }
}

void conclude(Result& result, const Tally& tally) {
    result.values = tally.values;
    result.wrong = tally.wrong;
    result.mismatches = tally.mismatches;
    result.worst_error = worst_of(tally.peaks);
    const std::string wrong = text("{} of {} wrong", grouped(tally.wrong), counted(tally.values, "value"));
    switch (tally.defect) {
        case Defect::StrayWrite:
            return result.conclude(Status::Fail, text("wrote outside its results in {}; {}",
                                                      counted(tally.stray, "place"), wrong));
        case Defect::WrongValue:
            return result.conclude(Status::Fail, wrong);
        case Defect::Unwritten:
            return result.conclude(Status::Fail, wrong + ": never written");
        case Defect::Doubtful:
            return result.conclude(Status::Warn, text("{} of {}: {}", grouped(tally.doubtful),
                                                      counted(tally.values, "value"), tally.doubt));
        case Defect::None:
            if (tally.values > 0) return result.conclude(Status::Pass, "");
            return result.conclude(Status::Missing, text("{}the case judged no value", own_error));
    }
}

}  // namespace clcheck
