#include "test_conformance/idioms/idiom.hpp"

// What LLVM's InstCombine, AggressiveInstCombine and DAG combiner match in shifts and masks.
namespace clcheck {

// clang-format off
void add_bit_idioms(Suite& suite) {
    add_family(suite, "rotations", {
        CLCHECK_IDIOM(rotate_masked, return (P)x << (y & (N - 1)) | x >> (-(P)y & (N - 1));),
        CLCHECK_IDIOM(rotate_guarded, const uint n = y % N; return n == 0 ? x : (U)(x >> n | (P)x << (N - n));),
        CLCHECK_IDIOM(rotate_constant, return (P)x << 3 | x >> (N - 3);),
        CLCHECK_IDIOM(rotate_constant_miss, return (P)x << 3 | x >> (N - 4);),
        CLCHECK_IDIOM(rotate_signed_miss, return (P)x << 3 | (U)(sx >> (N - 3));),
        CLCHECK_IDIOM(rotate_added_miss, return ((P)x << (y & (N - 1))) + (x >> (-(P)y & (N - 1)));),
        CLCHECK_IDIOM(funnel_left, const uint n = z % N; return n == 0 ? x : (U)((P)x << n | y >> (N - n));),
        CLCHECK_IDIOM(funnel_right, const uint n = z % N; return (P)x << 1 << (N - 1 - n) | y >> n;),
        CLCHECK_IDIOM(funnel_masked_miss, return (P)x << (z & (N - 1)) | y >> (-(P)z & (N - 1));),
        CLCHECK_IDIOM(funnel_constant, return (P)x << 5 | y >> (N - 5);),
        CLCHECK_WIDENING_IDIOM(funnel_widened, return (W)((W)x << N | y) >> (z % N);),
    });
    add_family(suite, "permutations_of_bits", {
        CLCHECK_IDIOM(swap_bytes, U r = 0; for (uint k = 0; k < N; k += 8) r |= (P)(x >> k & 255) << (N - 8 - k); return r;),
        CLCHECK_IDIOM(swap_bytes_miss, U r = 0; for (uint k = 0; k < N; k += 8) r |= (P)(x >> k & (k == 8 ? 127 : 255)) << (N - 8 - k); return r;),
        CLCHECK_IDIOM(swap_nibbles, return (P)(x & ALL / 17) << 4 | (x >> 4 & ALL / 17);),
        CLCHECK_IDIOM(reverse_by_halves, U m = ALL; for (uint s = N / 2; s > 0; s /= 2) { m ^= (P)m << s; x = (x >> s & m) | ((P)x << s & ~(P)m); } return x;),
        CLCHECK_IDIOM(reverse_by_halves_miss, U m = ALL; for (uint s = N / 2; s > 1; s /= 2) { m ^= (P)m << s; x = (x >> s & m) | ((P)x << s & ~(P)m); } return x;),
        CLCHECK_IDIOM(pack_halves, return (P)x << N / 2 | (y & ALL >> N / 2);),
        CLCHECK_IDIOM(pack_halves_miss, return (P)x << N / 2 | (y & ALL >> (N / 2 - 1));),
        CLCHECK_IDIOM(mix_bytes, return (x & ALL / 255 * 15) | (y >> 4 & ALL / 255 * 15) << 4 | (z >> (N - 8) & 1);),
    });
    add_family(suite, "bit_counts", {
        CLCHECK_IDIOM(count_in_parallel,
            x -= x >> 1 & ALL / 3; x = (x & ALL / 5) + (x >> 2 & ALL / 5); x = (x + (x >> 4)) & ALL / 17;
            return (U)((P)x * (ALL / 255)) >> (N - 8);),
        CLCHECK_IDIOM(count_in_parallel_miss,
            x -= x >> 1 & ALL / 3; x = (x & ALL / 5) + (x >> 2 & ALL / 5); x = (x + (x >> 4)) & ALL / 255 * 7;
            return (U)((P)x * (ALL / 255)) >> (N - 8);),
        CLCHECK_IDIOM(parity, for (uint s = N / 2; s > 0; s /= 2) x ^= x >> s; return x & 1;),
        CLCHECK_IDIOM(is_power_of_two, return x != 0 && (x & (x - 1)) == 0;),
        CLCHECK_IDIOM(is_power_of_two_miss, return (x & (x - 1)) == 0;),
        CLCHECK_IDIOM(next_power_of_two, --x; for (uint s = 1; s < N; s *= 2) x |= x >> s; return x + ONE;),
        CLCHECK_IDIOM(lowest_bit, return x & -(P)x;),
        CLCHECK_IDIOM(up_to_lowest_bit, return x ^ ((P)x - 1);),
        CLCHECK_IDIOM(below_lowest_bit, return ~(P)x & ((P)x - 1);),
        CLCHECK_IDIOM(any_of_three_bits, return (x >> 1 | x >> 4 | x >> (N - 1)) & 1;),
        CLCHECK_IDIOM(all_of_three_bits, return x >> 1 & x >> 4 & x >> (N - 1) & 1;),
    });
    add_family(suite, "bit_fields", {
        CLCHECK_IDIOM(extract_field, return x >> y % N & (((P)1 << z % N) - 1);),
        CLCHECK_IDIOM(extract_by_two_shifts, return (U)((P)x << y % N) >> z % N;),
        CLCHECK_IDIOM(extract_signed, return as_S((U)((P)x << y % N)) >> z % N;),
        CLCHECK_IDIOM(extract_past_the_top, return (U)(sx >> (N - 3)) & 31;),
        CLCHECK_IDIOM(extend_sign_by_xor, const P m = (P)1 << y % N; return ((x & (2 * m - 1)) ^ m) - m;),
        CLCHECK_IDIOM(keep_low_bits, return x & ALL >> y % N;),
        CLCHECK_IDIOM(clear_low_bits, return (P)(x >> y % N) << y % N;),
        CLCHECK_IDIOM(insert_field, const P m = (P)7 << z % N; return (x & ~m) | ((P)y << z % N & m);),
        CLCHECK_IDIOM(merge_by_mask, return x ^ ((x ^ y) & z);),
        CLCHECK_IDIOM(merge_by_mask_miss, return (x & z) | (y & ~(P)(z >> 1));),
        CLCHECK_IDIOM(majority, return (x & y) | (z & (x | y));),
        CLCHECK_IDIOM(shift_twice, return x >> y % N >> z % N;),
        CLCHECK_IDIOM(shift_signed_twice, return sx >> y % N >> z % N;),
        CLCHECK_IDIOM(shift_or_zero, return y < N ? (U)((P)x << y % N) : 0;),
        CLCHECK_IDIOM(test_bit, return (x & (P)1 << y % N) != 0 ? z : 0;),
        CLCHECK_IDIOM(move_bit, return (x & 4) != 0 ? y | TOP : y & ~(P)TOP;),
        CLCHECK_IDIOM(compare_shifted, return (U)((P)x << 2) < 20 || (sx >> 2) == -1;),
    });
}
// clang-format on

}  // namespace clcheck
