#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clcheck {

// Holds every value of every OpenCL integer type, and their sums and differences.
using Wide = __int128;

// Each unsigned type follows its signed twin.
enum class Type : uint8_t { Char, UChar, Short, UShort, Int, UInt, Long, ULong, Half, Float, Double };

inline const std::vector<Type> integer_types = {Type::Char, Type::UChar, Type::Short, Type::UShort,
                                                Type::Int,  Type::UInt,  Type::Long,  Type::ULong};
inline const std::vector<Type> signed_types = {Type::Char, Type::Short, Type::Int, Type::Long};
inline const std::vector<Type> floating_types = {Type::Half, Type::Float, Type::Double};
inline const std::vector<Type> all_types = {Type::Char, Type::UChar, Type::Short, Type::UShort,
                                            Type::Int,  Type::UInt,  Type::Long,  Type::ULong,
                                            Type::Half, Type::Float, Type::Double};
inline const std::vector<unsigned> all_widths = {1, 2, 3, 4, 8, 16};
inline const std::vector<unsigned> vector_widths = {2, 3, 4, 8, 16};

constexpr bool is_floating(Type type) { return type >= Type::Half; }
constexpr bool is_signed(Type type) { return is_floating(type) || static_cast<int>(type) % 2 == 0; }

constexpr unsigned size_of(Type type) {
    const auto index = static_cast<unsigned>(type);
    return is_floating(type) ? 2U << (index - 8) : 1U << (index / 2);
}

constexpr unsigned bits_of(Type type) { return 8 * size_of(type); }
constexpr uint64_t low_bits(unsigned count) {
    return count >= 64 ? ~uint64_t{0} : (uint64_t{1} << count) - 1;
}
constexpr uint64_t mask_of(Type type) { return low_bits(bits_of(type)); }
constexpr uint64_t top_bit_of(Type type) { return uint64_t{1} << (bits_of(type) - 1); }
constexpr Wide min_of(Type integer) { return is_signed(integer) ? -Wide{top_bit_of(integer)} : 0; }
constexpr Wide max_of(Type integer) {
    return is_signed(integer) ? top_bit_of(integer) - 1 : mask_of(integer);
}

constexpr Type integer_type(unsigned size, bool has_sign) {
    return static_cast<Type>(2 * __builtin_ctz(size) + (has_sign ? 0 : 1));
}
constexpr Type signed_of(Type type) { return integer_type(size_of(type), true); }
constexpr Type unsigned_of(Type type) { return integer_type(size_of(type), false); }

std::string_view name_of(Type type);
std::optional<Type> type_named(std::string_view name);

// "" for a scalar, "4" for four lanes.
std::string width_suffix(unsigned width);

// A scalar is a vector of width 1.
struct VectorType {
    Type element;
    unsigned width = 1;

    std::string name() const { return std::string(name_of(element)) + width_suffix(width); }
    // Three lanes take the room of four.
    unsigned padded_width() const { return width == 3 ? 4 : width; }
    unsigned size() const { return size_of(element) * padded_width(); }
    auto operator<=>(const VectorType&) const = default;
};

}  // namespace clcheck
