#include "harness/rows/sampler.hpp"

#include <algorithm>

#include "harness/values/inputs.hpp"

namespace clcheck {
namespace {

// They lead each list of special values.
constexpr size_t extremes = 8;

std::vector<Scalar> specials_of(const Row& row, const Overload& overload, size_t argument, Random& random) {
    std::vector<Scalar> values = special_values(overload.parameters[argument].element);
    if (row.specials) row.specials(overload, argument, values);
    std::set<uint64_t> seen;
    std::erase_if(values, [&](Scalar value) { return !seen.insert(value.bits).second; });
    // A short walk then sees other ones in each case.
    std::span<Scalar> rest = std::span(values).subspan(std::min(extremes, values.size()));
    random.shuffle(rest);
    return values;
}

}  // namespace

Sampler::Sampler(const Row& row, const Overload& overload, const Context& context, const std::string& purpose)
    : random(context.seed, purpose), row_(row), overload_(overload), context_(context) {
    for (size_t argument = 0; argument < overload.parameters.size(); ++argument) {
        const VectorType type = overload.parameters[argument];
        slots.insert(
            slots.end(), overload.scalars_in_tuple(type),
            {argument, type.element, overload.is_shared(type), specials_of(row, overload, argument, random)});
    }
    tuple_.resize(slots.size());
}

Tuple& Sampler::plain_tuple() {
    for (size_t index = 0; index < slots.size(); ++index) {
        const bool related = index > 0 && slots[index - 1].type == slots[index].type && random.one_in(4);
        tuple_[index] =
            related ? related_value(tuple_[index - 1], random) : random_value(slots[index].type, random);
    }
    return tuple_;
}

Tuple& Sampler::hard_tuple() {
    plain_tuple();
    if (row_.draw) row_.draw(overload_, tuple_, random);
    return tuple_;
}

Tuple& Sampler::random_tuple() { return row_.draw && random.one_in(2) ? hard_tuple() : plain_tuple(); }

Tuple& Sampler::special_tuple(size_t walking) {
    for (size_t index = 0; index < slots.size(); ++index) {
        const std::vector<Scalar>& values = slots[index].specials;
        const size_t among = random.one_in(2) ? std::min(extremes, values.size()) : values.size();
        tuple_[index] = values[index == walking ? walked_++ % values.size() : random.below(among)];
    }
    return tuple_;
}

void Sampler::share(const Tuple& from, Tuple& to) const {
    for (size_t index = 0; index < from.size(); ++index) {
        if (slots[index].is_shared) to[index] = from[index];
    }
}

bool Sampler::is_defined(const Tuple& tuple) const {
    for (size_t result = 0; result < overload_.results.size(); ++result) {
        if (row_.oracle({overload_, context_.device, tuple, result}).is_defined()) return true;
    }
    return false;
}

}  // namespace clcheck
