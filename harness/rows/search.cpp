#include "harness/rows/search.hpp"

#include <algorithm>

#include "harness/base/text.hpp"
#include "harness/rows/call.hpp"

namespace clcheck {
namespace {

constexpr size_t followed_peaks = 4;

// Each pass looks 16 times closer than the one before, and the first an eighth of the value away at most.
Scalar nearby(Scalar value, size_t pass, Random& random) {
    if (!is_floating(value.type)) return value;
    const int most = std::max(2, format_of(value.type).fraction_bits - 3 - 4 * static_cast<int>(pass));
    const auto steps = static_cast<int64_t>(
        random.below(uint64_t{1} << random.between(random.one_in(4) ? 1 : most - 2, most)));
    return value.stepped(random.one_in(2) ? steps : -steps);
}

Tuples tuples_near(std::vector<Peak> peaks, const Overload& overload, size_t calls, size_t pass,
                   Random& random) {
    // There is nothing more to find where the bound is broken already.
    std::ranges::stable_sort(peaks, std::greater(),
                             [](const Peak& peak) { return peak.share() > 1 ? 0 : peak.share(); });
    const unsigned lanes = overload.tuples_in_call();
    Tuples tuples;
    for (size_t call = 0; call < calls; ++call) {
        // The worst gets half of the calls, the next a quarter, and so on.
        const auto rank = static_cast<size_t>(std::countr_one(call));
        const Origin& origin = peaks[std::min({rank, followed_peaks - 1, peaks.size() - 1})].origin;
        const Tuples worst = tuples_of_call(overload, origin.call);
        tuples.arity = worst.arity;
        for (unsigned lane = 0; lane < lanes; ++lane) {
            const std::span<const Scalar> centre = worst[origin.lane % lanes];
            std::vector<Scalar> tuple(centre.begin(), centre.end());
            // An error may hang on one argument's exact bits, such as a divisor's, so often one moves alone.
            const size_t alone = random.below(2 * tuple.size());
            for (size_t slot = 0; slot < tuple.size(); ++slot) {
                if (alone < tuple.size() && slot != alone) continue;
                if (overload.mixes_lanes || !overload.is_shared(overload.parameters[slot]))
                    tuple[slot] = nearby(tuple[slot], pass, random);
            }
            tuples.order.push_back(tuples.add(tuple));
        }
    }
    return tuples;
}

}  // namespace

Tuples tuples_of_call(const Overload& overload, std::span<const uint64_t> call) {
    Tuples tuples;
    for (unsigned lane = 0; lane < overload.tuples_in_call(); ++lane) {
        std::vector<Scalar> tuple;
        for (const VectorType type : overload.parameters) {
            for (unsigned each = 0; each < overload.scalars_in_tuple(type); ++each) {
                if (call.empty()) throw std::logic_error("the call is not of this overload");
                tuple.push_back({type.element, call.front()});
                call = call.subspan(1);
            }
        }
        tuples.arity = tuple.size();
        tuples.order.push_back(tuples.add(tuple));
    }
    return tuples;
}

void add_search(Step& step, const Row& row, const Overload& overload, const Context& context) {
    const bool has_every_input =
        overload.parameters == std::vector{VectorType{Type::Half, overload.gentype.width}} &&
        !overload.mixes_lanes;
    const auto is_measured = [](const StepOutput& output) { return !output.expectation->accuracy.empty(); };
    if (context.level == Level::Smoke || context.focus.is_cut || has_every_input ||
        std::ranges::none_of(step.outputs, is_measured))
        return;
    const size_t tuples_in_pass = block_size * (context.level >= Level::Full ? 96 : 8);
    step.search = [&row, &overload, tuples_in_pass, device = context.device, seed = context.seed](
                      std::vector<Peak> peaks, size_t pass, size_t most_items) {
        Random random(seed, text("{} {} search {}", row.name, overload.signature(), pass));
        const size_t calls = std::min(most_items, tuples_in_pass / overload.gentype.width);
        const Tuples tuples = tuples_near(std::move(peaks), overload, calls, pass, random);
        return call_step(row, overload, tabulate(row, overload, tuples, {device, Level::Quick, seed}));
    };
}

}  // namespace clcheck
