#include "harness/rows/batch.hpp"

#include "harness/rows/for_each_cpu.hpp"

namespace clcheck {
namespace {

template <typename Narrow>
[[gnu::always_inline]] inline void widen_as(const uint8_t* __restrict from, uint64_t* __restrict to,
                                            size_t count) {
    for (size_t index = 0; index < count; ++index) {
        Narrow value;
        std::memcpy(&value, from + index * sizeof value, sizeof value);
        to[index] = static_cast<uint64_t>(static_cast<int64_t>(value));
    }
}

CLCHECK_FOR_EACH_CPU void widen_column(Type type, const uint8_t* from, uint64_t* to, size_t count) {
    if (size_of(type) == 8) return widen_as<uint64_t>(from, to, count);
    if (type == Type::Int) return widen_as<int32_t>(from, to, count);
    if (size_of(type) == 4) return widen_as<uint32_t>(from, to, count);
    for (size_t index = 0; index < count; ++index) {
        const Scalar value{type, load_bits(from + index * size_of(type), size_of(type))};
        to[index] = is_floating(type) ? value.bits : static_cast<uint64_t>(value.integer());
    }
}

}  // namespace

void Batch::widen() {
    for (size_t argument = 0; argument < arguments.size(); ++argument) {
        const Column& column = arguments[argument];
        widened_[argument].resize(column.size());
        widen_column(column.type(), column.bytes().data(), widened_[argument].data(), column.size());
    }
}

Batch::Slot Batch::slot(size_t place) const {
    for (size_t argument = 0;; ++argument) {
        const size_t count = overload.scalars_in_tuple(overload.parameters.at(argument));
        if (place < count) return {widened_[argument].data() + place, count};
        place -= count;
    }
}

}  // namespace clcheck
