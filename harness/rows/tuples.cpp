#include "harness/rows/tuples.hpp"

#include <algorithm>
#include <numeric>

#include "harness/values/inputs.hpp"

namespace clcheck {
namespace {

using Tuple = std::vector<Scalar>;
// For each argument, the values to try. An empty list stands for random ones.
using Choices = std::vector<std::vector<Scalar>>;

constexpr size_t widest = 16;

// Moves to the next combination of the given arguments. False after the last.
bool advance(std::vector<size_t>& indexes, const Choices& choices, const std::vector<size_t>& arguments) {
    return std::ranges::any_of(arguments, [&](size_t argument) {
        if (++indexes[argument] < choices[argument].size()) return true;
        indexes[argument] = 0;
        return false;
    });
}

class Sampler {
  public:
    Sampler(const Row& row, const Overload& overload, const Context& context, const std::string& purpose)
        : row_(row), overload_(overload), context_(context), random_(context.seed, purpose) {
        for (const VectorType parameter : overload.parameters) {
            (parameter.width < overload.gentype.width ? shared_ : own_).push_back(types_.size());
            types_.push_back(parameter.element);
            specials_.push_back(special_values(parameter.element));
        }
        tuples_.arity = types_.size();
    }

    Tuples loaded() {
        if (context_.level == Level::Smoke) {
            for (size_t block = 0; block < 2; ++block) add_block([this] { return special_tuple(); });
        } else {
            // With three arguments, each pair comes often enough to reach every lane.
            add_product(specials_, types_.size() < 3 ? widest : 1);
            add_every_small_input();
        }
        const size_t blocks = by_level<size_t>(context_.level, 2, 96, 2048);
        for (size_t block = 0; block < blocks; ++block) add_block([this] { return random_tuple(); });
        return std::move(tuples_);
    }

    Tuples constant(size_t calls) {
        for (size_t call = 0; call < calls; ++call) {
            Tuple first;
            for (unsigned lane = 0; lane < overload_.gentype.width; ++lane) {
                const Tuple tuple = defined_special_tuple(first);
                if (lane == 0) first = tuple;
                tuples_.order.push_back(tuples_.add(tuple));
            }
        }
        return std::move(tuples_);
    }

  private:
    Tuple random_tuple() {
        Tuple tuple(types_.size());
        for (size_t index = 0; index < tuple.size(); ++index) {
            const bool related = index > 0 && types_[index - 1] == types_[index] && random_.one_in(4);
            tuple[index] =
                related ? related_value(tuple[index - 1], random_) : random_value(types_[index], random_);
        }
        return tuple;
    }

    // One argument walks through its special values; the others favour the extremes, which lead each list.
    Tuple special_tuple() {
        constexpr size_t extremes = 6;
        Tuple tuple;
        for (const std::vector<Scalar>& values : specials_) {
            tuple.push_back(values[random_.below(random_.one_in(2) ? extremes : values.size())]);
        }
        tuple.front() = specials_.front()[walked_++ % specials_.front().size()];
        return tuple;
    }

    // A compiler may treat an undefined constant as it likes, and spoil the whole vector.
    Tuple defined_special_tuple(const Tuple& first_lane) {
        constexpr size_t attempts = 200;
        Tuple tuple;
        for (size_t attempt = 0; attempt < attempts; ++attempt) {
            tuple = special_tuple();
            share(first_lane, tuple);
            if (!row_.oracle({overload_, context_.device, tuple}).is_anything()) break;
        }
        return tuple;
    }

    // A scalar argument of a vector call is the same for all its lanes.
    void share(const Tuple& from, Tuple& to) const {
        if (from.empty()) return;
        for (const size_t argument : shared_) to[argument] = from[argument];
    }

    template <typename Draw>
    void add_block(Draw draw) {
        Tuple first;
        for (size_t place = 0; place < block_size; ++place) {
            Tuple tuple = draw();
            share(first, tuple);
            if (place == 0) first = tuple;
            tuples_.order.push_back(tuples_.add(tuple));
        }
    }

    void add_every_small_input() {
        Choices choices(types_.size());
        const auto is_byte = [](Type type) { return size_of(type) == 1; };
        if (types_.size() == 1 && size_of(types_[0]) <= 2) {
            choices[0] = every_value(types_[0]);
        } else if (types_.size() > 1 && is_byte(types_[0]) && is_byte(types_[1])) {
            choices[0] = every_value(types_[0]);
            choices[1] = every_value(types_[1]);
        } else {
            return;
        }
        add_product(choices, 1);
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
                for (size_t argument = 0; argument < choices.size(); ++argument) {
                    tuple[argument] = choices[argument].empty() ? random_value(types_[argument], random_)
                                                                : choices[argument][indexes[argument]];
                    place += indexes[argument] * strides[argument % strides.size()];
                }
                share(first, tuple);
                if (first.empty()) first = tuple;
                const uint32_t index = tuples_.add(tuple);
                for (size_t repeat = 0; repeat < repeats; ++repeat) {
                    by_place[(place + repeat) % block_size].push_back(index);
                }
            } while (advance(indexes, choices, own_));
            deal(by_place, first);
        } while (advance(indexes, choices, shared_));
    }

    void deal(std::array<std::vector<uint32_t>, block_size>& by_place, const Tuple& first) {
        const size_t blocks = std::ranges::max(by_place, {}, &std::vector<uint32_t>::size).size();
        for (std::vector<uint32_t>& tuples : by_place) {
            while (tuples.size() < blocks) {
                Tuple filler = random_tuple();
                share(first, filler);
                tuples.push_back(tuples_.add(filler));
            }
            random_.shuffle(tuples);
        }
        for (size_t block = 0; block < blocks; ++block) {
            for (const std::vector<uint32_t>& tuples : by_place) tuples_.order.push_back(tuples[block]);
        }
    }

    const Row& row_;
    const Overload& overload_;
    const Context& context_;
    Random random_;
    std::vector<Type> types_;
    Choices specials_;
    // The arguments that are scalars in a vector call, and the others.
    std::vector<size_t> shared_;
    std::vector<size_t> own_;
    size_t walked_ = 0;
    Tuples tuples_;
};

}  // namespace

std::string sharing_key(const Row& row, const Overload& overload) {
    std::string key = row.suite + "." + row.name;
    for (const VectorType parameter : overload.parameters) {
        key.append(parameter.width < overload.gentype.width ? " scalar " : " ")
            .append(name_of(parameter.element));
    }
    for (const VectorType result : overload.results) key.append(" to ").append(name_of(result.element));
    if (row.reference.differs_for_vectors && overload.is_vector()) key += " as vectors";
    return key;
}

Tuples loaded_tuples(const Row& row, const Overload& overload, const Context& context) {
    return Sampler(row, overload, context, sharing_key(row, overload)).loaded();
}

Tuples constant_tuples(const Row& row, const Overload& overload, const Context& context, size_t calls) {
    return Sampler(row, overload, context, row.name + " constant " + overload.signature()).constant(calls);
}

}  // namespace clcheck
