#include "harness/rows/tuples.hpp"

#include <algorithm>

#include "harness/base/text.hpp"
#include "harness/rows/sampler.hpp"
#include "harness/values/inputs.hpp"

namespace clcheck {
namespace {

// For each slot, the values to try. An empty list stands for random ones.
using Choices = std::vector<std::vector<Scalar>>;

constexpr size_t widest = 16;

// Puts tuples in the order that the device sees.
class Arranger {
  public:
    explicit Arranger(Sampler& sampler) : tuples{sampler.slots.size()}, sampler_(sampler) {}

    // `draw` gets the place in the run and the run's first tuple, with which the others share their scalars.
    template <typename DrawTuple>
    void add_run(size_t length, DrawTuple draw) {
        Tuple first;
        for (size_t place = 0; place < length; ++place) {
            Tuple& tuple = draw(place, first);
            sampler_.share(first, tuple);
            if (place == 0) first = tuple;
            tuples.order.push_back(tuples.add(tuple));
        }
    }

    // A tuple's place in its block moves on by a step prime to every width when any one index or the
    // repeat does, so 16 steps reach every lane. Tuples with one place are shuffled among the blocks.
    void add_product(const Choices& choices, size_t repeats) {
        constexpr std::array<size_t, 4> strides = {5, 7, 11, 13};
        std::vector<size_t> indexes(choices.size());
        do {
            std::array<std::vector<uint32_t>, block_size> by_place;
            Tuple first;
            Tuple tuple(choices.size());
            do {
                size_t place = 0;
                for (size_t slot = 0; slot < choices.size(); ++slot) {
                    tuple[slot] = choices[slot].empty()
                                      ? random_value(sampler_.slots[slot].type, sampler_.random)
                                      : choices[slot][indexes[slot]];
                    place += indexes[slot] * strides[slot % strides.size()];
                }
                sampler_.share(first, tuple);
                if (first.empty()) first = tuple;
                const uint32_t index = tuples.add(tuple);
                for (size_t repeat = 0; repeat < repeats; ++repeat) {
                    by_place[(place + repeat) % block_size].push_back(index);
                }
            } while (advance(indexes, choices, false));
            deal(by_place, first);
        } while (advance(indexes, choices, true));
    }

    Tuples tuples;

  private:
    // Moves to the next combination of the shared slots, or of the others. False after the last.
    bool advance(std::vector<size_t>& indexes, const Choices& choices, bool shared) const {
        for (size_t slot = 0; slot < indexes.size(); ++slot) {
            if (sampler_.slots[slot].is_shared != shared) continue;
            if (++indexes[slot] < choices[slot].size()) return true;
            indexes[slot] = 0;
        }
        return false;
    }

    void deal(std::array<std::vector<uint32_t>, block_size>& by_place, const Tuple& first) {
        const size_t blocks = std::ranges::max(by_place, {}, &std::vector<uint32_t>::size).size();
        for (std::vector<uint32_t>& indexes : by_place) {
            while (indexes.size() < blocks) {
                Tuple& filler = sampler_.random_tuple();
                sampler_.share(first, filler);
                indexes.push_back(tuples.add(filler));
            }
            sampler_.random.shuffle(indexes);
        }
        for (size_t block = 0; block < blocks; ++block) {
            for (const std::vector<uint32_t>& indexes : by_place) tuples.order.push_back(indexes[block]);
        }
    }

    Sampler& sampler_;
};

// Every value of a lone argument of 16 bits or fewer, or every pair of two bytes. Empty for other functions.
Choices every_small_input(const std::vector<Sampler::Slot>& slots) {
    const size_t walked = slots.size() == 1 ? 1 : 2;
    Choices choices(slots.size());
    for (size_t slot = 0; slot < walked; ++slot) {
        if (size_of(slots[slot].type) * walked > 2) return {};
        choices[slot] = every_value(slots[slot].type);
    }
    return choices;
}

void add_specials(Arranger& arranger, Sampler& sampler, const Overload& overload) {
    const size_t slots = sampler.slots.size();
    Choices specials;
    for (const Sampler::Slot& slot : sampler.slots) specials.push_back(slot.specials);
    if (overload.mixes_lanes && slots > 2) {
        // The product is out of reach, so each value visits each slot among other special ones.
        for (size_t slot = 0; slot < slots; ++slot) {
            arranger.add_run(specials[slot].size(),
                             [&](size_t, const Tuple&) -> Tuple& { return sampler.special_tuple(slot); });
        }
        return;
    }
    // With three arguments, each pair comes often enough to reach every lane.
    arranger.add_product(specials, slots < 3 && !overload.mixes_lanes ? widest : 1);
    if (const Choices small = every_small_input(sampler.slots); !small.empty())
        arranger.add_product(small, 1);
}

// The first argument visits each, with both signs and random low bits.
void add_binades(Arranger& arranger, Sampler& sampler) {
    const Sampler::Slot& slot = sampler.slots.front();
    if (!is_floating(slot.type) || slot.is_shared) return;
    std::vector<Scalar> values;
    for (int exponent = format_of(slot.type).tiniest_exponent();
         exponent <= format_of(slot.type).max_exponent; ++exponent) {
        const Scalar value = random_in_binade(slot.type, exponent, sampler.random);
        values.insert(values.end(), {value, value.negated()});
    }
    sampler.random.shuffle(values);
    for (size_t first = 0; first < values.size(); first += block_size) {
        arranger.add_run(block_size, [&](size_t place, const Tuple&) -> Tuple& {
            Tuple& tuple = sampler.random_tuple();
            tuple.front() = values[(first + place) % values.size()];
            return tuple;
        });
    }
}

// The first that is defined, if one comes.
template <typename DrawTuple>
Tuple& defined_tuple(Sampler& sampler, const Tuple& first_lane, DrawTuple draw) {
    constexpr size_t attempts = 40;
    for (size_t attempt = 1;; ++attempt) {
        Tuple& tuple = draw();
        sampler.share(first_lane, tuple);
        if (attempt == attempts || sampler.is_defined(tuple)) return tuple;
    }
}

std::string purpose_of(const Row& row, const Overload& overload, std::string_view use) {
    return text("{} {} {}", row.function(overload), use, overload.signature());
}

// A tuple for each lane of a call. The first two constants are extremes, and every other one has equal lanes.
std::vector<Tuple> constant_lanes(Sampler& sampler, const Overload& overload, size_t slot, size_t ordinal) {
    const auto draw = [&]() -> Tuple& {
        if (ordinal % 4 == 3) return sampler.hard_tuple();
        Tuple& tuple = sampler.special_tuple(sampler.slots.size());
        if (ordinal >= 2) tuple[slot] = sampler.random.pick(sampler.slots[slot].specials);
        return tuple;
    };
    std::vector<Tuple> lanes = {defined_tuple(sampler, {}, draw)};
    while (lanes.size() < overload.tuples_in_call())
        lanes.push_back(ordinal % 2 == 0 ? lanes.front() : defined_tuple(sampler, lanes.front(), draw));
    return lanes;
}

}  // namespace

std::string sharing_key(const Row& row, const Overload& overload) {
    std::string key = row.suite + "." + row.name;
    const auto name = [&](VectorType type) {
        return VectorType{type.element, overload.scalars_in_tuple(type)}.name();
    };
    for (const VectorType parameter : overload.parameters)
        key.append(overload.is_shared(parameter) ? " scalar " : " ").append(name(parameter));
    for (const VectorType result : overload.results) key.append(" to ").append(name(result));
    if (row.reference.differs_for_vectors && overload.is_vector()) key += " as vectors";
    return key;
}

Tuples loaded_tuples(const Row& row, const Overload& overload, const Context& context) {
    Sampler sampler(row, overload, context, sharing_key(row, overload));
    Arranger arranger(sampler);
    if (context.level == Level::Smoke) {
        for (size_t block = 0; block < 2; ++block)
            arranger.add_run(block_size,
                             [&](size_t, const Tuple&) -> Tuple& { return sampler.special_tuple(); });
    } else {
        add_specials(arranger, sampler, overload);
        if (!row.moves_bits) add_binades(arranger, sampler);
    }
    // A tuple of whole vectors is that many more values.
    const size_t lanes = overload.mixes_lanes ? overload.results.front().width : 1;
    for (size_t block = 0; block * lanes < by_level<size_t>(context.level, 2, 96, 2048); ++block)
        arranger.add_run(block_size, [&](size_t, const Tuple&) -> Tuple& { return sampler.random_tuple(); });
    return std::move(arranger.tuples);
}

Tuples constant_tuples(const Row& row, const Overload& overload, const Context& context, size_t special_calls,
                       size_t hard_calls) {
    Sampler sampler(row, overload, context, purpose_of(row, overload, "constant"));
    Arranger arranger(sampler);
    for (size_t call = 0; call < special_calls + hard_calls; ++call) {
        arranger.add_run(overload.tuples_in_call(), [&](size_t, const Tuple& first) -> Tuple& {
            return defined_tuple(sampler, first, [&]() -> Tuple& {
                return call < special_calls ? sampler.special_tuple() : sampler.hard_tuple();
            });
        });
    }
    return std::move(arranger.tuples);
}

std::vector<Tuples> tuples_with_constant(const Row& row, const Overload& overload, const Context& context,
                                         size_t argument, size_t constants) {
    Sampler sampler(row, overload, context, purpose_of(row, overload, text("with constant {}", argument)));
    const std::vector<Sampler::Slot>& slots = sampler.slots;
    const auto first =
        static_cast<size_t>(std::ranges::find(slots, argument, &Sampler::Slot::argument) - slots.begin());
    const size_t end = first + overload.scalars_in_tuple(overload.parameters[argument]);
    const size_t loaded = first == 0 ? end : 0;
    if (size_of(slots[loaded].type) == 1) sampler.slots[loaded].specials = every_value(slots[loaded].type);

    std::vector<Tuples> sets;
    std::set<std::vector<uint64_t>> seen;
    for (size_t attempt = 0; sets.size() < constants; ++attempt) {
        const std::vector<Tuple> lanes = constant_lanes(sampler, overload, first, sets.size());
        std::vector<uint64_t> bits;
        for (size_t slot = first; slot < end; ++slot) bits.push_back(lanes.front()[slot].bits);
        if (!seen.insert(bits).second && attempt < 8 * constants) continue;

        Arranger arranger(sampler);
        for (size_t call = 0; call < varied_calls(overload); ++call) {
            arranger.add_run(lanes.size(), [&](size_t lane, const Tuple&) -> Tuple& {
                Tuple& tuple = call % 2 == 0 ? sampler.special_tuple(loaded) : sampler.random_tuple();
                for (size_t slot = first; slot < end; ++slot) tuple[slot] = lanes[lane][slot];
                if (call % 4 == 1 && slots[loaded].type == slots[first].type)
                    tuple[loaded] = related_value(tuple[first], sampler.random);
                return tuple;
            });
        }
        arranger.tuples.constant_argument = argument;
        sets.push_back(std::move(arranger.tuples));
    }
    return sets;
}

Tuples varied_tuples(const Row& row, const Overload& overload, const Context& context,
                     const std::string& purpose, size_t calls) {
    Sampler sampler(row, overload, context, purpose_of(row, overload, purpose));
    Arranger arranger(sampler);
    for (size_t call = 0; call < calls; ++call) {
        arranger.add_run(overload.tuples_in_call(), [&](size_t, const Tuple&) -> Tuple& {
            return call % 2 == 0 ? sampler.special_tuple() : sampler.random_tuple();
        });
    }
    return std::move(arranger.tuples);
}

size_t varied_calls(const Overload& overload) {
    return std::max<size_t>(64, 12 * block_size / overload.gentype.width);
}

}  // namespace clcheck
