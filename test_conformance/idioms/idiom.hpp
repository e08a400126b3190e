#pragma once

#include "harness/rows/row.hpp"

// An idiom is written once, in what C++ and OpenCL C have in common: the device compiles its text, and the
// host its code, which the tests run under UBSan. It has the operands x, y and z, of the unsigned type U of
// N bits, and sx, sy and sz, the same bits as the signed type S. P is U, or uint if that is wider, and
// as_S(u) reads bits as S. Below 64 bits, W and SW are twice as wide as U. ONE, TOP and ALL are U's 1, top
// bit and largest value; MIN and MAX are S's limits.
namespace clcheck {

using Evaluate = uint64_t (*)(uint64_t, uint64_t, uint64_t);

struct Idiom {
    const char* name;
    const char* statements;
    // By size, from one byte up; null where there is none.
    std::array<Evaluate, 4> evaluate;
};

template <typename Unsigned>
struct IdiomTerms {
    using U = Unsigned;
    using S = std::make_signed_t<U>;
    using P = std::common_type_t<U, uint32_t>;
    using W =
        std::conditional_t<sizeof(U) == 1, uint16_t, std::conditional_t<sizeof(U) == 2, uint32_t, uint64_t>>;
    using SW = std::make_signed_t<W>;
    using uint = uint32_t;

    static S as_S(U bits) { return static_cast<S>(bits); }
};

#define CLCHECK_IDIOM_FOR(Unsigned, ...)                                                         \
    [](uint64_t first, uint64_t second, uint64_t third) -> uint64_t {                            \
        struct Scope : IdiomTerms<Unsigned> {                                                    \
            static U run([[maybe_unused]] U x, [[maybe_unused]] U y, [[maybe_unused]] U z) {     \
                [[maybe_unused]] constexpr uint N = 8 * sizeof(U);                               \
                [[maybe_unused]] constexpr U ONE = 1, TOP = ONE << (N - 1), ALL = TOP - 1 + TOP; \
                [[maybe_unused]] constexpr S MAX = TOP - 1, MIN = -MAX - 1;                      \
                [[maybe_unused]] const S sx = as_S(x), sy = as_S(y), sz = as_S(z);               \
                __VA_ARGS__                                                                      \
            }                                                                                    \
        };                                                                                       \
        return Scope::run(first, second, third);                                                 \
    }

#define CLCHECK_IDIOM(name, ...)                                                                   \
    Idiom {                                                                                        \
#name, #__VA_ARGS__, {                                                                     \
            CLCHECK_IDIOM_FOR(uint8_t, __VA_ARGS__), CLCHECK_IDIOM_FOR(uint16_t, __VA_ARGS__),     \
                CLCHECK_IDIOM_FOR(uint32_t, __VA_ARGS__), CLCHECK_IDIOM_FOR(uint64_t, __VA_ARGS__) \
        }                                                                                          \
    }

// For one that uses W or SW.
#define CLCHECK_WIDENING_IDIOM(name, ...)                                                      \
    Idiom {                                                                                    \
#name, #__VA_ARGS__, {                                                                 \
            CLCHECK_IDIOM_FOR(uint8_t, __VA_ARGS__), CLCHECK_IDIOM_FOR(uint16_t, __VA_ARGS__), \
                CLCHECK_IDIOM_FOR(uint32_t, __VA_ARGS__), nullptr                              \
        }                                                                                      \
    }

// A name that ends in `_miss` is a near miss, which must not be taken for the idiom before it.
void add_family(Suite& suite, const std::string& family, const std::vector<Idiom>& idioms, float cost = 1);

void add_bit_idioms(Suite& suite);
void add_arithmetic_idioms(Suite& suite);
void add_loop_idioms(Suite& suite);

}  // namespace clcheck
