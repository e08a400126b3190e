#include "harness/worker/judge.hpp"

#include <algorithm>

#include "harness/base/text.hpp"

namespace clcheck {
namespace {

constexpr size_t kept_mismatches = 3;

template <typename Describe>
void note(Tally& tally, Defect defect, Describe describe_mismatch) {
    if (tally.defect == Defect::Doubtful && defect != Defect::Doubtful) tally.mismatches.clear();
    const bool is_kept = defect != Defect::Doubtful || tally.defect <= Defect::Doubtful;
    if (is_kept && tally.mismatches.size() < kept_mismatches) tally.mismatches.push_back(describe_mismatch());
    tally.defect = std::max(tally.defect, defect);
}

void judge_scalar(const Check& check, size_t index, Scalar actual, Tally& tally) {
    const Expectation& expectation = *check.expectation;
    const Allowed allowed = expectation.allowed(index);
    const Verdict verdict = allowed.verdict(actual.bits);
    if (verdict == Verdict::Right) return;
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
        return Mismatch{origin.inputs,     origin.lane,
                        describe(allowed), describe(actual) + (is_poison ? ", as before the launch" : ""),
                        check.step,        origin.item};
    });
}

void judge_check(const Check& check, const Bytes& buffer, Tally& tally) {
    constexpr size_t chunk = 64;
    const Expectation& expectation = *check.expectation;
    const Type type = expectation.likely.type();
    const unsigned size = size_of(type);
    const size_t end = check.first + check.count;
    const auto actual_at = [&](size_t index) { return &buffer[check.offset + (index - check.first) * size]; };
    for (size_t start = check.first + check.repeated; start < end; start += chunk) {
        const size_t count = std::min(chunk, end - start);
        for (const uint8_t counts : std::span(expectation.counts).subspan(start, count))
            tally.values += counts;
        if (std::memcmp(actual_at(start), expectation.likely.bytes(start, count).data(), count * size) == 0)
            continue;
        for (size_t index = start; index < start + count; ++index) {
            const Scalar actual{type, load_bits(actual_at(index), size)};
            if (actual != expectation.likely[index]) judge_scalar(check, index, actual, tally);
        }
    }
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

}  // namespace

void judge(const Trial& trial, std::span<const Bytes> after, std::span<Tally> tallies) {
    for (const Check& check : trial.checks) judge_check(check, after[check.buffer], tallies[check.member]);
    for (const Fence& fence : trial.fences) {
        judge_fence(fence, trial.buffers[fence.buffer].content, after[fence.buffer], tallies[fence.member]);
    }
}

void conclude(Result& result, const Tally& tally) {
    result.values = tally.values;
    result.wrong = tally.wrong;
    result.mismatches = tally.mismatches;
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
