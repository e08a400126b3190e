#include "test_conformance/idioms/idiom.hpp"

// What LLVM's LoopIdiomRecognize, IndVarSimplify and MemCpyOpt replace by a count, a formula, a fill or a
// copy.
namespace clcheck {

// clang-format off
void add_loop_idioms(Suite& suite) {
    add_family(suite, "counting_loops", {
        CLCHECK_IDIOM(count_by_clearing, U n = 0; for (; x != 0; x &= x - 1) ++n; return n;),
        CLCHECK_IDIOM(count_by_clearing_miss, U n = 0; do { ++n; x &= x - 1; } while (x != 0); return n;),
        CLCHECK_IDIOM(count_right_shifts, U n = 0; for (; x != 0; x >>= 1) ++n; return n;),
        CLCHECK_IDIOM(count_right_shifts_miss, U n = 0; for (; x > 2; x >>= 1) ++n; return n;),
        CLCHECK_IDIOM(count_left_shifts, U n = y; do { x = (P)x << 1; ++n; } while (x != 0); return n;),
        CLCHECK_IDIOM(count_until_top_bit, U n = 0; for (x |= 1; (x & TOP) == 0; x = (P)x << 1) ++n; return n + x;),
        CLCHECK_IDIOM(count_until_low_bit, U n = 0; while (n < N && (x >> n & 1) == 0) ++n; return n;),
        CLCHECK_IDIOM(count_signed_shifts, U n = 0; for (S v = sx; v != 0 && v != -1; v >>= 1) ++n; return n;),
        CLCHECK_IDIOM(count_steps, U n = 0; for (U k = x; k != (U)(x + 3 * (y % 32)); k += 3) ++n; return n;),
        CLCHECK_IDIOM(count_by_subtracting, U n = 0; for (x %= 200; x >= 7; x -= 7) ++n; return (P)n << 3 | x;),
        CLCHECK_IDIOM(sum_of_a_series, U r = x; for (U k = 0; k < y % 64; ++k) r += k; return r;),
        CLCHECK_IDIOM(sum_of_squares, U r = 0; for (U k = 0; k < y % 32; ++k) r += (P)(U)(x + k) * (U)(x + k); return r;),
        CLCHECK_IDIOM(reverse_bit_by_bit, U r = 0; for (uint k = 0; k < N; ++k, x >>= 1) r = (P)r << 1 | (x & 1); return r;),
        CLCHECK_IDIOM(checksum_bit_by_bit, for (uint k = 0; k < 8; ++k, y >>= 1) x = (x ^ y) & 1 ? x >> 1 ^ (TOP + 33) : x >> 1; return x;),
        CLCHECK_IDIOM(product_without_carries, U r = 0; for (uint k = 0; k < 8; ++k) r ^= y >> k & 1 ? (P)x << k : 0; return r;),
    }, 2);
    // Each starts from an array of 13 unlike elements, and ends with a sum in which every place counts.
#define CLCHECK_ON_AN_ARRAY(name, ...)                                                                     \
    CLCHECK_IDIOM(name, U a[13]; const uint n = y % 13; for (uint k = 0; k < 13; ++k) a[k] = x + 37 * k;   \
                  __VA_ARGS__ U r = 0; for (uint k = 0; k < 13; ++k) r = (P)3 * r + a[k]; return r;)
    add_family(suite, "array_loops", {
        CLCHECK_ON_AN_ARRAY(fill_with_zero, for (uint k = 0; k < n; ++k) a[k] = 0;),
        CLCHECK_ON_AN_ARRAY(fill_with_a_byte, for (uint k = n; k < 13; ++k) a[k] = ALL / 255 * 165;),
        CLCHECK_ON_AN_ARRAY(fill_with_a_byte_miss, for (uint k = n; k < 13; ++k) a[k] = ALL / 255 * 165 - 1;),
        CLCHECK_ON_AN_ARRAY(fill_backward, for (uint k = n; k-- > 0;) a[k] = y;),
        CLCHECK_ON_AN_ARRAY(fill_every_other_miss, for (uint k = 0; k < n; k += 2) a[k] = 0;),
        CLCHECK_ON_AN_ARRAY(copy_apart, for (uint k = 0; k < n / 2; ++k) a[k + 6] = a[k];),
        CLCHECK_ON_AN_ARRAY(copy_down, for (uint k = 0; k < n; ++k) a[k] = a[k + 1];),
        CLCHECK_ON_AN_ARRAY(copy_up, for (uint k = n; k > 0; --k) a[k] = a[k - 1];),
        CLCHECK_ON_AN_ARRAY(copy_up_forward_miss, for (uint k = 2; k <= n; ++k) a[k] = a[k - 2];),
        CLCHECK_ON_AN_ARRAY(copy_through_a_spare, U b[13]; for (uint k = 0; k < 13; ++k) b[k] = a[k]; a[n] = y; a[12 - n] = b[n];),
        CLCHECK_ON_AN_ARRAY(reverse_in_place, for (uint k = 0; k < n - k; ++k) { const U t = a[k]; a[k] = a[n - k]; a[n - k] = t; }),
        CLCHECK_ON_AN_ARRAY(find_the_end, uint end = 0; a[n] = 0; while (a[end] != 0) ++end; a[0] = end;),
        CLCHECK_ON_AN_ARRAY(find_the_last_match, uint at = 99; for (uint k = 0; k < n; ++k) at = a[k] & 8 ? k : at; a[0] = at;),
    }, 4);
#undef CLCHECK_ON_AN_ARRAY
}
// clang-format on

}  // namespace clcheck
