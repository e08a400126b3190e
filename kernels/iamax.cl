// BLAS's i?amax in two stages. The host defines $real, and $parts as 2 for complex numbers, else 1.

// Leaves the first largest magnitude in slot 0. Index 0 is no element, and comes with magnitude -1.
void $keep_first_largest(local $real* magnitudes, local uint* indexes, $real magnitude, uint index) {
    const uint id = get_local_id(0);
    magnitudes[id] = magnitude;
    indexes[id] = index;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint live = get_local_size(0); live > 1; live = (live + 1) / 2) {
        const uint other = id + (live + 1) / 2;
        if (other < live && (magnitudes[other] > magnitudes[id] ||
                             (magnitudes[other] == magnitudes[id] && indexes[other] < indexes[id]))) {
            magnitudes[id] = magnitudes[other];
            indexes[id] = indexes[other];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

kernel void $search(global const $real* x, int n, int offset, int stride, global $real* group_magnitudes,
                    global uint* group_indexes, local $real* magnitudes, local uint* indexes) {
    $real largest = -1;
    uint index = 0;
    for (int k = get_global_id(0); k < n && stride > 0; k += get_global_size(0)) {
        global const $real* element = x + (offset + k * stride) * $parts;
        const $real magnitude = $parts == 2 ? fabs(element[0]) + fabs(element[$parts - 1]) : fabs(element[0]);
        if (magnitude > largest) {
            largest = magnitude;
            index = k + 1;
        }
    }
    $keep_first_largest(magnitudes, indexes, largest, index);
    if (get_local_id(0) == 0) {
        group_magnitudes[get_group_id(0)] = magnitudes[0];
        group_indexes[get_group_id(0)] = indexes[0];
    }
}

// One work-group.
kernel void $finish(global const $real* group_magnitudes, global const uint* group_indexes, uint groups,
                    global uint* result, uint result_offset, local $real* magnitudes, local uint* indexes) {
    $real largest = -1;
    uint index = 0;
    for (uint k = get_local_id(0); k < groups; k += get_local_size(0)) {
        if (group_magnitudes[k] > largest || (group_magnitudes[k] == largest && group_indexes[k] < index)) {
            largest = group_magnitudes[k];
            index = group_indexes[k];
        }
    }
    $keep_first_largest(magnitudes, indexes, largest, index);
    if (get_local_id(0) == 0) result[result_offset] = indexes[0];
}
