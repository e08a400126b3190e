#include "harness/rows/undefined_inputs.hpp"

#include <algorithm>
#include <utility>

namespace clcheck {
namespace {

struct Slot {
    size_t index;
    // Other tuples must have the same value: it is a constant, or a scalar beside vectors.
    bool is_tied;
};

// The slots in the order to try them: the free ones first, and the last argument before the first.
std::vector<Slot> slots_to_change(const Tuples& tuples, const Overload& overload) {
    std::vector<Slot> slots;
    for (size_t argument = 0; argument < overload.parameters.size(); ++argument) {
        const VectorType type = overload.parameters[argument];
        for (unsigned lane = 0; lane < overload.scalars_in_tuple(type); ++lane)
            slots.push_back({slots.size(), overload.is_shared(type) || tuples.constant_argument == argument});
    }
    std::ranges::reverse(slots);
    std::stable_partition(slots.begin(), slots.end(), [](Slot slot) { return !slot.is_tied; });
    return slots;
}

void replace_everywhere(Tuples& tuples, size_t slot, uint64_t from, uint64_t to) {
    for (size_t index = slot; index < tuples.scalars.size(); index += tuples.arity) {
        if (tuples.scalars[index].bits == from) tuples.scalars[index].bits = to;
    }
}

}  // namespace

Tuples without_undefined_inputs(Tuples tuples, const Row& row, const Overload& overload,
                                const Capabilities& device) {
    const auto is_integer = [](VectorType type) { return !is_floating(type.element); };
    if (device.route != "spir-v" || !std::ranges::all_of(overload.parameters, is_integer)) return tuples;
    const auto is_judged = [&](size_t tuple) {
        for (size_t result = 0; result < overload.results.size(); ++result) {
            if (!row.oracle({overload, device, tuples[tuple], result}).is_anything()) return true;
        }
        return false;
    };
    const std::vector<Slot> slots = slots_to_change(tuples, overload);
    for (size_t tuple = 0; tuple < tuples.distinct; ++tuple) {
        if (is_judged(tuple)) continue;
        for (const Slot slot : slots) {
            uint64_t& bits = tuples.scalars[tuple * tuples.arity + slot.index].bits;
            const uint64_t old = std::exchange(bits, 1);
            if (is_judged(tuple)) {
                if (slot.is_tied) replace_everywhere(tuples, slot.index, old, 1);
                break;
            }
            bits = old;
        }
    }
    return tuples;
}

}  // namespace clcheck
