#include "harness/base/text.hpp"
#include "harness/rows/row.hpp"
#include "harness/steps/expressions.hpp"
#include "test_conformance/arithmetic.hpp"
#include "test_conformance/suites.hpp"

namespace clcheck {
namespace {

constexpr const char* unary = "gentype(gentype)";
constexpr const char* binary = "gentype(gentype, gentype)";
constexpr const char* ternary = "gentype(gentype, gentype, gentype)";

Wide high_half(Type type, Wide x, Wide y) {
    if (is_signed(type)) return (x * y) >> bits_of(type);
    return static_cast<Wide>((static_cast<unsigned __int128>(x) * static_cast<unsigned __int128>(y)) >>
                             bits_of(type));
}

// Products near a limit, and addends that bring the sum to it or back from beyond it.
void draw_multiply_add(const Overload& overload, std::span<Scalar> tuple, Random& random) {
    const Type type = overload.gentype.element;
    const auto first_bits = static_cast<unsigned>(random.below(bits_of(type) + 1));
    const std::array<unsigned, 2> sizes = {first_bits, bits_of(type) - first_bits};
    for (size_t index = 0; index < 2; ++index) {
        const Wide magnitude = random.bits() & low_bits(sizes[index]);
        tuple[index] =
            Scalar::from_integer(type, is_signed(type) && random.one_in(2) ? -magnitude : magnitude);
    }
    const Wide target = random.pick(std::array<Wide, 3>{min_of(type), 0, max_of(type)});
    const Wide addend = target - product(tuple[0].integer(), tuple[1].integer()) + random.between(-2, 2);
    if (random.one_in(2)) tuple[2] = Scalar::from_integer(type, saturated(type, addend));
}

void add_arithmetic(Suite& suite) {
    suite.builtin("abs", "ugentype(gentype)").over(integer_types).gives("|x|").exactly([](Wide x) {
        return x < 0 ? -x : x;
    });
    suite.builtin("abs_diff", "ugentype(gentype, gentype)")
        .over(integer_types)
        .gives("|x - y| without modulo overflow")
        .exactly([](Wide x, Wide y) { return x > y ? x - y : y - x; });
    suite.builtin("add_sat", binary)
        .over(integer_types)
        .gives("x + y, saturated")
        .exactly([](Type type, Wide x, Wide y) { return saturated(type, x + y); });
    suite.builtin("sub_sat", binary)
        .over(integer_types)
        .gives("x - y, saturated")
        .exactly([](Type type, Wide x, Wide y) { return saturated(type, x - y); });
    suite.builtin("hadd", binary)
        .over(integer_types)
        .gives("(x + y) >> 1 without modulo overflow")
        .exactly([](Wide x, Wide y) { return (x + y) >> 1; });
    suite.builtin("rhadd", binary)
        .over(integer_types)
        .gives("(x + y + 1) >> 1 without modulo overflow")
        .exactly([](Wide x, Wide y) { return (x + y + 1) >> 1; });
    suite.builtin("min", binary)
        .also("gentype(gentype, sgentype)")
        .over(integer_types)
        .gives("y if y < x, else x")
        .exactly([](Wide x, Wide y) { return y < x ? y : x; });
    suite.builtin("max", binary)
        .also("gentype(gentype, sgentype)")
        .over(integer_types)
        .gives("y if x < y, else x")
        .exactly([](Wide x, Wide y) { return x < y ? y : x; });
    suite.builtin("clamp", ternary)
        .also("gentype(gentype, sgentype, sgentype)")
        .over(integer_types)
        .gives("min(max(x, low), high) where low <= high")
        .drawing([](const Overload&, std::span<Scalar> tuple, Random&) {
            std::ranges::sort(tuple.subspan(1), {}, &Scalar::integer);
        })
        .exactly([](Wide x, Wide low, Wide high) {
            return low <= high ? std::optional(std::clamp(x, low, high)) : std::nullopt;
        });
    suite.builtin("mul_hi", binary).over(integer_types).gives("the high half of x * y").exactly(high_half);
    suite.builtin("mad_hi", ternary)
        .over(integer_types)
        .gives("mul_hi(a, b) + c")
        .exactly([](Type type, Wide a, Wide b, Wide c) { return wrapped(type, high_half(type, a, b) + c); });
    suite.builtin("mad_sat", ternary)
        .over(integer_types)
        .gives("a * b + c, saturated once")
        .drawing(draw_multiply_add)
        .exactly([](Type type, Wide a, Wide b, Wide c) { return saturated(type, product(a, b) + c); });
}

void add_bit_functions(Suite& suite) {
    suite.builtin("clz", unary)
        .over(integer_types)
        .gives("the number of leading zero bits")
        .exactly([](Scalar x) { return std::countl_zero(x.bits) - (64 - bits_of(x.type)); });
    suite.builtin("ctz", unary)
        .over(integer_types)
        .needs({.core_since = 200})
        .gives("the number of trailing zero bits")
        .exactly([](Scalar x) { return std::countr_zero(x.bits | ~mask_of(x.type)); });
    suite.builtin("popcount", unary)
        .over(integer_types)
        .gives("the number of bits that are set")
        .exactly([](Scalar x) { return std::popcount(x.bits); });
    suite.builtin("rotate", binary)
        .over(integer_types)
        .gives("v rotated left by i, modulo its width")
        .exactly([](Scalar v, Scalar i) {
            const uint64_t count = i.bits % bits_of(v.type);
            return Wide{v.bits} << count | Wide{v.bits} >> (bits_of(v.type) - count);
        });
    suite.builtin("upsample", "widened(gentype, ugentype)")
        .over({integer_types.begin(), integer_types.end() - 2})
        .gives("hi in the upper half and lo in the lower")
        .exactly([](Wide hi, Scalar lo) { return hi * (Wide{1} << bits_of(lo.type)) + lo.bits; });
}

Scalar within_24_bits(Scalar value) {
    const Wide low = value.bits & low_bits(24);
    return Scalar::from_integer(value.type, is_signed(value.type) && low >= 1 << 23 ? low - (1 << 24) : low);
}

// Hardware takes the low 24 bits of a factor, or all of it.
Allowed multiply_add_beyond_24(Scalar x, Scalar y, Wide z) {
    Allowed allowed(x.type);
    for (const Scalar left : {within_24_bits(x), x}) {
        for (const Scalar right : {within_24_bits(y), y})
            allowed.add(Scalar::from_integer(x.type, left.integer() * right.integer() + z));
    }
    return allowed.or_undefined(
        "implementation-defined beyond 24 bits, but the product neither of the low bits nor of all");
}

Allowed multiply_add_24(Scalar x, Scalar y, Wide z) {
    if (x != within_24_bits(x) || y != within_24_bits(y)) return multiply_add_beyond_24(x, y, z);
    const Wide full = x.integer() * y.integer();
    // The product overflows before the sum can bring it back.
    const Wide sum = fits(x.type, full) ? full + z : full + z + (Wide{1} << 64);
    return wrapped(x.type, sum);
}

void add_24_bit_functions(Suite& suite) {
    const auto add = [&](const char* name, const char* signature) {
        return suite.builtin(name, signature)
            .over({Type::Int, Type::UInt})
            .specials([](const Overload& overload, size_t argument, std::vector<Scalar>& values) {
                if (argument == 2) return;
                for (const Wide limit : {0x7fffff, 0x800000, 0x800001, 0xffffff})
                    values.push_back(within_24_bits(Scalar::from_integer(overload.gentype.element, limit)));
            })
            .drawing([](const Overload&, std::span<Scalar> tuple, Random&) {
                for (Scalar& factor : tuple.first(2)) factor = within_24_bits(factor);
            });
    };
    add("mul24", binary).gives("x * y where both fit in 24 bits").exactly([](Scalar x, Scalar y) {
        return multiply_add_24(x, y, 0);
    });
    add("mad24", ternary).gives("x * y + z where x and y fit in 24 bits").exactly(multiply_add_24);
}

// The last two arguments are the field's offset and its number of bits.
RowBuilder add_bitfield(Suite& suite, const char* name, const char* signature) {
    return suite.builtin(name, signature)
        .over(integer_types)
        .needs({{"cl_khr_extended_bit_ops"}, 310})
        .specials([](const Overload& overload, size_t argument, std::vector<Scalar>& values) {
            if (argument + 2 < overload.parameters.size()) return;
            const unsigned width = bits_of(overload.gentype.element);
            values.clear();
            for (const unsigned bits : {0U, 1U, width / 2, width - 1, width})
                values.push_back({Type::UInt, bits});
        })
        .drawing([](const Overload& overload, std::span<Scalar> tuple, Random& random) {
            const unsigned width = bits_of(overload.gentype.element);
            const uint64_t offset = tuple.last(2)[0].bits = random.below(width + 1);
            tuple.back().bits = random.below(width - offset + 1);
        });
}

std::optional<Wide> field_of(Scalar base, Wide offset, Wide count, bool extends_sign) {
    if (offset + count > bits_of(base.type)) return std::nullopt;
    const Wide field = (Wide{base.bits} >> offset) & low_bits(static_cast<unsigned>(count));
    return extends_sign && count > 0 && field >> (count - 1) != 0 ? field - (Wide{1} << count) : field;
}

void add_extended_bit_functions(Suite& suite) {
    add_bitfield(suite, "bitfield_insert", "gentype(gentype, gentype, uint, uint)")
        .gives("base with `count` bits from `offset` on replaced by the low bits of insert")
        .exactly([](Scalar base, Scalar insert, Wide offset, Wide count) -> std::optional<Wide> {
            const std::optional<Wide> old = field_of(base, offset, count, false);
            if (!old) return std::nullopt;
            return base.bits ^ ((*old ^ *field_of(insert, 0, count, false)) << offset);
        });
    add_bitfield(suite, "bitfield_extract_signed", "igentype(gentype, uint, uint)")
        .gives("`count` bits from `offset` on, sign-extended")
        .exactly([](Scalar base, Wide offset, Wide count) { return field_of(base, offset, count, true); });
    add_bitfield(suite, "bitfield_extract_unsigned", "ugentype(gentype, uint, uint)")
        .gives("`count` bits from `offset` on, zero-extended")
        .exactly([](Scalar base, Wide offset, Wide count) { return field_of(base, offset, count, false); });
    suite.builtin("bit_reverse", unary)
        .over(integer_types)
        .needs({{"cl_khr_extended_bit_ops"}, 310})
        .gives("the bits in reverse order")
        .exactly([](Scalar x) {
            uint64_t reversed = 0;
            for (unsigned bit = 0; bit < bits_of(x.type); ++bit)
                reversed = reversed << 1 | (x.bits >> bit & 1);
            return reversed;
        });
}

// Of the first four values and the next four, plus the accumulator if one follows.
Wide dot_product(Type type, std::span<const Scalar> values) {
    Wide sum = values.size() > 8 ? values[8].integer() : 0;
    for (size_t lane = 0; lane < 4; ++lane) sum += values[lane].integer() * values[4 + lane].integer();
    return saturated(type, sum);
}

// A dot product is small, so only an accumulator near a limit saturates.
void draw_accumulator(const Overload& overload, std::span<Scalar> tuple, Random& random) {
    if (overload.parameters.size() < 3) return;
    const Type type = tuple.back().type;
    const Wide distance = random.below(1 << 16);
    tuple.back() = Scalar::from_integer(
        type, is_signed(type) && random.one_in(2) ? min_of(type) + distance : max_of(type) - distance);
}

void add_dot_products(Suite& suite, const std::string& name, bool accumulates) {
    const std::string rule = accumulates ? "the dot product plus acc, saturated" : "the dot product";
    RowBuilder unpacked =
        suite.builtin(name)
            .mixes_lanes()
            .needs({{"__opencl_c_integer_dot_product_input_4x8bit"}})
            .gives(rule)
            .drawing(draw_accumulator)
            .exactly([](const Query& query) { return dot_product(query.type(), query.arguments); });
    for (const Type left : {Type::UChar, Type::Char}) {
        for (const Type right : {Type::UChar, Type::Char}) {
            const std::string result = is_signed(left) || is_signed(right) ? "int" : "uint";
            const std::string accumulator = accumulates ? ", " + result : "";
            unpacked.also(text("{}(gentype, {}4{})", result, name_of(right), accumulator), {left}, {4});
            suite
                .builtin(
                    text("{}_4x8packed_{}{}_{}", name, "us"[is_signed(left)], "us"[is_signed(right)], result),
                    text("{}(uint, uint{})", result, accumulator))
                .over({Type::UInt}, {1})
                .family(name + "_4x8packed")
                .needs({{"__opencl_c_integer_dot_product_input_4x8bit_packed", "cl_khr_integer_dot_product"},
                        310})
                .gives(rule)
                .drawing(draw_accumulator)
                .exactly([left, right](const Query& query) {
                    std::vector<Scalar> values;
                    for (unsigned byte = 0; byte < 8; ++byte)
                        values.push_back({byte < 4 ? left : right,
                                          query.arguments[byte / 4].bits >> (8 * (byte % 4)) & 0xff});
                    values.insert(values.end(), query.arguments.begin() + 2, query.arguments.end());
                    return dot_product(query.type(), values);
                });
        }
    }
}

void add_macros(Catalogue& catalogue) {
    std::vector<Expression> macros;
    const auto add = [&](const std::string& name, Type type, Wide value) {
        // In a type that shows a wrong sign or too many bits.
        const Type read_as = std::max(type, Type::Int);
        macros.push_back({case_id("integer", name, name_of(type), "literal"), name,
                          Allowed::bits(Scalar::from_integer(read_as, value)), type});
    };
    add("CHAR_BIT", Type::Int, 8);
    for (const auto& [name, type] : {std::pair("CHAR", Type::Char),
                                     {"SCHAR", Type::Char},
                                     {"UCHAR", Type::UChar},
                                     {"SHRT", Type::Short},
                                     {"USHRT", Type::UShort},
                                     {"INT", Type::Int},
                                     {"UINT", Type::UInt},
                                     {"LONG", Type::Long},
                                     {"ULONG", Type::ULong}}) {
        add(text("{}_MAX", name), type, max_of(type));
        if (is_signed(type)) add(text("{}_MIN", name), type, min_of(type));
    }
    add_expressions(catalogue, "macros", {"integer-macros", "the macros have the values that are listed"},
                    std::move(macros));
}

}  // namespace

void add_integer(Catalogue& catalogue) {
    Suite suite("integer");
    suite.section("integer-functions");
    add_arithmetic(suite);
    add_bit_functions(suite);
    add_dot_products(suite, "dot", false);
    add_dot_products(suite, "dot_acc_sat", true);
    suite.section("table-builtin-fast-integer");
    add_24_bit_functions(suite);
    suite.section("extended-bit-operations");
    add_extended_bit_functions(suite);
    suite.add_to(catalogue);
    add_macros(catalogue);
}

}  // namespace clcheck
