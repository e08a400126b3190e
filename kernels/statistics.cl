// Statistics of buffers of float, half and char. The host defines $sum as double where the device has it.

float $read_float(global const float* x, uint k) { return x[k]; }
float $read_half(global const half* x, uint k) { return vload_half(k, x); }
float $read_char(global const char* x, uint k) { return x[k]; }

// A tree over the work-group, of any size. Every work-item gets the result.
#define $TREE(name, T, combine)                                                \
    T name(local T* slots, T value) {                                          \
        const uint id = get_local_id(0);                                       \
        slots[id] = value;                                                     \
        barrier(CLK_LOCAL_MEM_FENCE);                                          \
        for (uint live = get_local_size(0); live > 1; live = (live + 1) / 2) { \
            const uint other = id + (live + 1) / 2;                            \
            if (other < live) slots[id] = combine(slots[id], slots[other]);    \
            barrier(CLK_LOCAL_MEM_FENCE);                                      \
        }                                                                      \
        return slots[0];                                                       \
    }
#define $ADD(a, b) ((a) + (b))
$TREE($group_max, float, fmax)
$TREE($group_sum, $sum, $ADD)

#define $FOR_EACH(k, n) for (uint k = get_global_id(0); k < n; k += get_global_size(0))

#define $SQUARES(T, U)                                                                                \
    kernel void $squares_##T##_##U(global const T* work, global const U* ref, uint n, global $sum* partial, \
                                   local $sum* slots) {                                               \
        $sum total = 0;                                                                               \
        $FOR_EACH(k, n) {                                                                             \
            const $sum difference = ($sum)$read_##T(work, k) - $read_##U(ref, k);                     \
            total += difference * difference;                                                         \
        }                                                                                             \
        total = $group_sum(slots, total);                                                             \
        if (get_local_id(0) == 0) partial[get_group_id(0)] = total;                                   \
    }

// counts[0] is for NaNs and counts[1] for infinities.
#define $STATISTICS(T)                                                                           \
    kernel void $count_##T(global const T* x, uint n, global uint* counts) {                     \
        local uint in_group[2];                                                                  \
        if (get_local_id(0) == 0) in_group[0] = in_group[1] = 0;                                 \
        barrier(CLK_LOCAL_MEM_FENCE);                                                            \
        $FOR_EACH(k, n) {                                                                        \
            const float value = $read_##T(x, k);                                                 \
            if (isnan(value)) atomic_inc(&in_group[0]);                                          \
            if (isinf(value)) atomic_inc(&in_group[1]);                                          \
        }                                                                                        \
        barrier(CLK_LOCAL_MEM_FENCE);                                                            \
        if (get_local_id(0) == 0) {                                                              \
            atomic_add(&counts[0], in_group[0]);                                                 \
            atomic_add(&counts[1], in_group[1]);                                                 \
        }                                                                                        \
    }                                                                                            \
    kernel void $max_##T(global const T* x, uint n, global float* partial, local float* slots) { \
        float largest = 0;                                                                       \
        $FOR_EACH(k, n) largest = fmax(largest, fabs($read_##T(x, k)));                          \
        largest = $group_max(slots, largest);                                                    \
        if (get_local_id(0) == 0) partial[get_group_id(0)] = largest;                            \
    }                                                                                            \
    $SQUARES(T, float)                                                                           \
    $SQUARES(T, half)                                                                            \
    $SQUARES(T, char)

// The second stage of max_abs is $max_float again, in one group.
$STATISTICS(float)
$STATISTICS(half)
$STATISTICS(char)

kernel void $clear(global uint* counts) { counts[0] = counts[1] = 0; }

// One work-group.
kernel void $rmsd(global const $sum* partial, uint groups, uint n, global const float* work_max,
                  global const float* ref_max, global $sum* result, global int* is_defined, local $sum* slots) {
    $sum total = 0;
    $FOR_EACH(k, groups) total += partial[k];
    total = $group_sum(slots, total);
    if (get_local_id(0) == 0) {
        const $sum scale = fmax(*work_max, *ref_max);
        *is_defined = scale > 0;
        if (scale > 0) *result = sqrt(total) / (n * scale);
    }
}

int $state(global const uint* counts, global const float* max_abs) {
    if (counts[0] != 0 || counts[1] != 0) return -1;
    return *max_abs < FLT_EPSILON;
}

kernel void $check(global const uint* counts, global const float* max_abs, global int* result) {
    *result = $state(counts, max_abs);
}

kernel void $compare(global const uint* work_counts, global const float* work_max, global const uint* ref_counts,
                     global const float* ref_max, global int* result) {
    const int work = $state(work_counts, work_max);
    const int ref = $state(ref_counts, ref_max);
    if (ref < 0) {
        *result = -1;
    } else if (work < 0) {
        *result = -2;
    } else if (ref == 1) {
        *result = work == 1 ? 1 : -3;
    } else {
        *result = 0;
    }
}
