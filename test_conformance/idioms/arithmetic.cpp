#include "test_conformance/idioms/idiom.hpp"

// What LLVM's optimiser and code generators turn into overflow, saturating, averaging, min-max, carry and
// multiply-high operations.
namespace clcheck {

// clang-format off
void add_arithmetic_idioms(Suite& suite) {
    add_family(suite, "saturation", {
        CLCHECK_IDIOM(saturate_sum, const U r = x + y; return r < x ? ALL : r;),
        CLCHECK_IDIOM(saturate_sum_miss, const U r = x + y; return r <= x ? ALL : r;),
        CLCHECK_IDIOM(saturate_sum_by_min, return x + (y < (U)~x ? y : (U)~x);),
        CLCHECK_IDIOM(saturate_sum_by_mask, const U r = x + y; return r | -(P)(r < y);),
        CLCHECK_IDIOM(saturate_constant, return x > ALL - 42 ? ALL : (U)(x + 42);),
        CLCHECK_IDIOM(saturate_constant_miss, return x > ALL - 44 ? ALL : (U)(x + 42);),
        CLCHECK_IDIOM(saturate_difference, return x > y ? (U)(x - y) : 0;),
        CLCHECK_IDIOM(saturate_difference_miss, return sx > sy ? (U)(x - y) : 0;),
        CLCHECK_IDIOM(saturate_decrement, return x - (x != 0);),
        CLCHECK_IDIOM(saturate_signed_sum, const U r = x + y; return as_S((U)((x ^ r) & (y ^ r))) < 0 ? (U)(sx < 0 ? MIN : MAX) : r;),
        CLCHECK_IDIOM(saturate_shift, const U r = (P)x << y % N; return r >> y % N == x ? r : ALL;),
        CLCHECK_WIDENING_IDIOM(saturate_widened_sum, const SW r = (SW)sx + sy; return r > MAX ? MAX : r < MIN ? MIN : r;),
        CLCHECK_WIDENING_IDIOM(saturate_widened_sum_miss, const SW r = (SW)sx + sy; return r > MAX ? MAX : r < -MAX ? -MAX : r;),
        CLCHECK_WIDENING_IDIOM(saturate_widened_difference, const SW r = (SW)sx - sy; return r < MIN ? MIN : r > MAX ? MAX : r;),
        CLCHECK_WIDENING_IDIOM(saturate_to_unsigned, const SW r = (SW)sx + y; return r < 0 ? 0 : r > (SW)ALL ? (SW)ALL : r;),
        CLCHECK_WIDENING_IDIOM(saturate_product, const W r = (W)x * y; return r > ALL ? ALL : r;),
        CLCHECK_WIDENING_IDIOM(saturate_fixed_point, const SW r = (SW)sx * sy >> (N - 1); return r > MAX ? MAX : r;),
    });
    add_family(suite, "overflow_tests", {
        CLCHECK_IDIOM(sum_overflows, return x > ALL - y;),
        CLCHECK_IDIOM(sum_overflows_miss, return x >= ALL - y;),
        CLCHECK_IDIOM(difference_overflows, return as_S((U)((x ^ y) & (x ^ (U)(x - y)))) < 0;),
        CLCHECK_IDIOM(product_overflows, return x != 0 && (U)((P)x * y) / x != y;),
        CLCHECK_IDIOM(product_overflows_by_limit, return y != 0 && x > ALL / y;),
        CLCHECK_WIDENING_IDIOM(signed_product_overflows, const SW r = (SW)sx * sy; return r != as_S((U)r);),
        CLCHECK_IDIOM(is_in_range, return x >= 10 && x <= 100;),
        CLCHECK_IDIOM(is_in_signed_range, return sx >= 0 && sx < sy;),
        CLCHECK_IDIOM(fits_in_half, return (U)(x + (ONE << (N / 2 - 1))) < ONE << N / 2;),
        CLCHECK_IDIOM(is_one_of, return x == 3 || x == 7 || x == 35 || x == 64 || x == ALL;),
        CLCHECK_IDIOM(compare_sums, return (U)(x + z) < (U)(y + z);),
    });
    add_family(suite, "extremes", {
        CLCHECK_IDIOM(smaller_by_mask, return y ^ ((x ^ y) & -(P)(sx < sy));),
        CLCHECK_IDIOM(smaller_miss, return sx < sy ? (x < y ? x : y) : y;),
        CLCHECK_IDIOM(smaller_of_complements, return sx > sy ? ~x : ~y;),
        CLCHECK_IDIOM(larger_of_three, return x > y ? (x > z ? x : z) : (y > z ? y : z);),
        CLCHECK_IDIOM(median_of_three, const S a = sx < sy ? sx : sy, b = sx < sy ? sy : sx, c = b < sz ? b : sz; return a > c ? a : c;),
        CLCHECK_IDIOM(limit_between, return sx < sy ? sy : sx > sz ? sz : sx;),
        CLCHECK_IDIOM(limit_to_constants, return sx < -5 ? -5 : sx > 100 ? 100 : sx;),
        CLCHECK_IDIOM(limit_to_constants_miss, return sx < -5 ? -6 : x > 100 ? 100 : sx;),
        CLCHECK_IDIOM(positive_part, return x & ~(P)(sx >> (N - 1));),
        CLCHECK_IDIOM(magnitude_by_mask, const U m = sx >> (N - 1); return (x ^ m) - m;),
        CLCHECK_IDIOM(magnitude_by_select, return sx < 0 ? (U)-(P)x : x;),
        CLCHECK_IDIOM(magnitude_is_negative, return as_S((U)(sx < 0 ? -(P)x : x)) < 0;),
        CLCHECK_IDIOM(magnitude_miss, return sx < -1 ? (U)-(P)x : x;),
        CLCHECK_IDIOM(distance_apart, return x > y ? x - y : y - x;),
        CLCHECK_IDIOM(distance_apart_signed, return sx > sy ? x - y : y - x;),
        CLCHECK_IDIOM(distance_apart_miss, const U d = x - y; return as_S(d) < 0 ? (U)-(P)d : d;),
        CLCHECK_IDIOM(sign_of, return (sx > 0) - (sx < 0);),
        CLCHECK_IDIOM(three_way, return x < y ? -1 : x != y;),
        CLCHECK_IDIOM(average_by_bits, return (x & y) + ((x ^ y) >> 1);),
        CLCHECK_IDIOM(average_up_by_bits, return (sx | sy) - ((sx ^ sy) >> 1);),
        CLCHECK_IDIOM(average_miss, return (U)(x + y + 1) >> 1;),
        CLCHECK_WIDENING_IDIOM(average_widened, return ((W)x + y + 1) >> 1;),
    });
    add_family(suite, "division_by_constants", {
        CLCHECK_IDIOM(quotient_by_3, return x / 3;),
        CLCHECK_IDIOM(quotient_by_7, return x / 7;),
        CLCHECK_IDIOM(quotient_by_100, return x / 100;),
        CLCHECK_IDIOM(quotient_by_huge, return x / (TOP + 5);),
        CLCHECK_IDIOM(signed_quotient_by_7, return sx / 7;),
        CLCHECK_IDIOM(signed_quotient_by_minus_3, return sx / -3;),
        CLCHECK_IDIOM(signed_quotient_by_8, return sx / 8;),
        CLCHECK_IDIOM(signed_quotient_by_lowest, return sx / MIN;),
        CLCHECK_IDIOM(signed_remainder_by_8, return sx % 8;),
        CLCHECK_IDIOM(signed_remainder_by_19, return sx % 19;),
        CLCHECK_IDIOM(floored_remainder, const S r = sx % 8; return r < 0 ? r + 8 : r;),
        CLCHECK_IDIOM(is_multiple_of_6, return x % 6 == 0;),
        CLCHECK_IDIOM(is_signed_multiple_of_10, return sx % 10 == 0;),
        CLCHECK_IDIOM(has_remainder_4, return x % 5 == 4;),
        CLCHECK_IDIOM(quotient_is_small, return sx / 10 < -3;),
        CLCHECK_IDIOM(quotient_twice, return x / 60 / 7 + x % 60 % 7;),
        CLCHECK_IDIOM(quotient_of_product_miss, return (U)((P)x * 6) / 3;),
        CLCHECK_IDIOM(quotient_by_a_power, return x / (U)(ONE << y % N) + x % (U)(ONE << z % N);),
        CLCHECK_IDIOM(quotient_and_remainder, const U d = y | 1; return (x / d) ^ (x - (P)(x / d) * d);),
        CLCHECK_IDIOM(round_up_to_16, return (x & 15) == 0 ? x : (U)((x + 16) & ~(P)15);),
    });
    add_family(suite, "multi_word", {
        CLCHECK_IDIOM(carry_out, const U low = x + y; return z + (low < x);),
        CLCHECK_IDIOM(carry_through, const U a = x + y, b = a + (z & 1); return (P)b << 1 | ((a < x) | (b < a));),
        CLCHECK_IDIOM(carry_through_miss, const U b = x + y + (z & 1); return (P)b << 1 | (b < x);),
        CLCHECK_IDIOM(borrow_through, const U a = x - y, b = a - (z & 1); return (P)b << 1 | ((x < y) | (a < (z & 1)));),
        CLCHECK_IDIOM(compare_two_words, return sx < sy || (x == y && y < z);),
        CLCHECK_IDIOM(negate_two_words, return ~(P)x + (y == 0);),
        CLCHECK_WIDENING_IDIOM(high_product, return (W)x * y >> N;),
        CLCHECK_WIDENING_IDIOM(high_signed_product, return (SW)sx * sy >> N;),
        CLCHECK_WIDENING_IDIOM(high_mixed_product_miss, return (SW)sx * (SW)y >> N;),
        CLCHECK_WIDENING_IDIOM(high_product_with_addend, return ((W)x * y + z) >> N;),
        CLCHECK_IDIOM(high_product_by_halves,
            const U m = ALL >> N / 2, a = x >> N / 2, b = x & m, c = y >> N / 2, d = y & m, t = a * d + (b * d >> N / 2);
            return a * c + (t >> N / 2) + ((b * c + (t & m)) >> N / 2);),
        CLCHECK_IDIOM(product_of_masked, return (P)(x & ALL >> N / 4) * (y & ALL >> N / 4) + z;),
        CLCHECK_IDIOM(shift_words_left_in_place,
            const uint n = 1 + z % (N - 1); U w[3] = {x, y, (U)(x ^ y)};
            for (uint k = 2; k > 0; --k) w[k] = (P)w[k] << n | w[k - 1] >> (N - n);
            w[0] = (P)w[0] << n; return w[0] + (P)3 * w[1] + (P)5 * w[2];),
        CLCHECK_IDIOM(shift_words_right_in_place,
            U a = x, b = y, c = z;
            for (uint k = 0; k < 3; ++k) { a = a >> 7 | (P)b << (N - 7); b = b >> 7 | (P)c << (N - 7); c >>= 7; }
            return a + (P)3 * b + (P)5 * c;),
        CLCHECK_IDIOM(shift_words_in_the_wrong_order_miss,
            x = (P)x << 1; y = (P)y << 1 | x >> (N - 1); z = (P)z << 1 | y >> (N - 1); return x + (P)3 * y + (P)5 * z;),
        CLCHECK_IDIOM(rotate_words_in_place,
            for (uint k = 0; k < z % 4; ++k) { const U t = x; x = (P)x << 3 | y >> (N - 3); y = (P)y << 3 | t >> (N - 3); }
            return x + (P)3 * y;),
        CLCHECK_IDIOM(shift_two_words_far,
            const uint n = z % (2 * N); return n >= N ? (U)((P)y << (n - N) % N) : n == 0 ? x : (U)((P)x << n | y >> (N - n));),
    });
}
// clang-format on

}  // namespace clcheck
