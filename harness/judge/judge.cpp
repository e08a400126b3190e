#include "harness/judge/judge.hpp"

#include <re2/re2.h>

#include <algorithm>

#include "harness/base/text.hpp"

namespace clcheck {
namespace {

// `kind` tells apart the values that have one defect.
void note(Tally& tally, Defect defect, uint32_t kind, const Evidence::Describe& describe_mismatch) {
    if (defect == Defect::Doubtful) {
        tally.evidence.add_doubtful(describe_mismatch);
    } else {
        tally.evidence.add_wrong(kind << 8 | static_cast<uint32_t>(defect), describe_mismatch);
    }
    tally.defect = std::max(tally.defect, defect);
}

double ulps_off(const Allowed& allowed, Scalar actual) {
    const Scalar likely{actual.type, allowed.likely()};
    if (!is_floating(actual.type) || !actual.is_finite() || !likely.is_finite()) return immeasurable;
    if (allowed.accuracy.bound > 0)
        return std::min(std::round(allowed.accuracy.error(likely, actual) * 1e4) / 1e4, immeasurable);
    if (actual.top_bit() != likely.top_bit()) return immeasurable;
    return static_cast<double>(std::max(actual.bits, likely.bits) - std::min(actual.bits, likely.bits));
}

// Below 8.
uint32_t class_of(Scalar value) {
    if (value.bits == 0) return 0;
    if (!is_floating(value.type)) return value.top_bit() ? 1 : 2;
    if (!value.is_finite()) return value.is_nan() ? 1 : 2;
    if (value.is_zero()) return 3;
    if (value.is_subnormal()) return 4;
    return std::abs(value.real()) <= 1 ? 5 : 6;
}

uint32_t kind_of(Scalar likely, Scalar actual, double ulps) {
    const uint32_t size = ulps < 16 ? 0 : ulps < 0x1p16 ? 1 : 2;
    return size << 6 | class_of(likely) << 3 | class_of(actual);
}

std::vector<std::string> lanes_of(const Check& check, size_t index, const Origin& own) {
    constexpr size_t most_lanes = 16;
    if (own.call.empty()) return {own.inputs};
    std::vector<std::string> lanes;
    // The check of a sweep holds only some lanes of a call.
    const size_t start = index - std::min<size_t>(own.lane, index - check.first);
    for (size_t at = start; at < std::min(start + most_lanes, check.first + check.count); ++at) {
        Origin origin = check.origin(at);
        if (at > index && origin.lane == 0) break;
        if (origin.call != own.call) continue;
        if (std::ranges::count(lanes, origin.inputs) == 0) lanes.push_back(std::move(origin.inputs));
    }
    return lanes;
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
    } else if (expectation.counts[index] != 0) {
        ++tally.wrong;
        tally.unwritten += is_poison ? 1 : 0;
        tally.not_finite += !is_poison && is_floating(actual.type) && !actual.is_finite() ? 1 : 0;
    } else if (!is_poison) {
        defect = Defect::StrayWrite;
        ++tally.stray;
    }
    const double ulps = is_poison || defect == Defect::StrayWrite ? immeasurable : ulps_off(allowed, actual);
    const auto describe_mismatch = [&](bool with_lanes) {
        const Origin origin = check.origin(index);
        return Mismatch{origin.inputs,
                        origin.lane,
                        describe(allowed),
                        text("{}{}", describe(actual), is_poison ? unwritten_remark : ""),
                        check.step,
                        origin.item,
                        check.is_improvised ? origin.call : std::vector<uint64_t>(),
                        with_lanes ? lanes_of(check, index, origin) : std::vector<std::string>(),
                        ulps};
    };
    if (defect == Defect::Unwritten && tally.first_unwritten.actual.empty())
        tally.first_unwritten = describe_mismatch(false);
    note(tally, defect, kind_of({actual.type, allowed.likely()}, actual, ulps), describe_mismatch);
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
    peak.error = std::min(peak.accuracy.error({actual.type, allowed.likely()}, actual), immeasurable);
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
        const auto share = static_cast<float>(std::min(error, immeasurable) / accuracy.bound);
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

// A fence counts as one place, but a known bug must explain each of its bytes.
void judge_fence(const Fence& fence, const Bytes& before, const Bytes& after, Tally& tally) {
    if (std::memcmp(&before[fence.offset], &after[fence.offset], fence.size) == 0) return;
    ++tally.stray;
    for (size_t place = 0; place < fence.size; ++place) {
        const Scalar kept{Type::UChar, before[fence.offset + place]};
        const Scalar actual{Type::UChar, after[fence.offset + place]};
        if (actual == kept) continue;
        note(tally, Defect::StrayWrite, fence.follows_output ? 1 : 0, [&](bool /*with_lanes*/) {
            const std::string where = fence.follows_output
                                          ? text("{} {} past the end of the output", guard_byte, place)
                                          : text("{} {} before the output", guard_byte, fence.size - place);
            // Only the items at that end can have done it.
            const size_t item = fence.follows_output ? std::numeric_limits<uint32_t>::max() : 0;
            return Mismatch{where, 0,  describe(kept), describe(actual), fence.step,
                            item,  {}, {where},        immeasurable};
        });
        if (tally.evidence.known.empty()) return;
    }
}

void note_flaw(Tally& tally, const char* doubt, Mismatch mismatch) {
    mismatch.lanes = {mismatch.inputs};
    mismatch.ulps = immeasurable;
    ++(doubt == nullptr ? tally.wrong : tally.doubtful);
    if (doubt != nullptr) tally.doubt = doubt;
    note(tally, doubt == nullptr ? Defect::WrongValue : Defect::Doubtful, 0,
         [&](bool /*with_lanes*/) { return mismatch; });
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
    result.stray = tally.stray;
    if (tally.defect > Defect::Doubtful) {
        result.unwritten = tally.unwritten;
        result.not_finite = tally.not_finite;
    }
    tally.evidence.store_in(result);
    result.worst_error = worst_of(tally.peaks);
    const std::string wrong = text("{} of {} wrong", grouped(tally.wrong), counted(tally.values, "value"));
    switch (tally.defect) {
        case Defect::StrayWrite:
            return result.conclude(Status::Fail,
                                   text("{}{}; {}", wrote_outside, counted(tally.stray, "place"), wrong));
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
