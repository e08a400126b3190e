// `in` holds the number of arguments for the range, and then three offsets, global sizes and local sizes.
void note_work_item(global uint* out, global const uint* in) {
    // One row more than there are work-items takes the strays.
    global uint* row = out + 20 * min((uint)get_global_linear_id(), in[4] * in[5] * in[6]);
    atomic_inc(row);
    row[1] = get_work_dim();
    for (uint axis = 0; axis < 3; ++axis) {
        global uint* cells = row + 2 + 6 * axis;
        cells[0] = get_global_id(axis);
        cells[1] = get_global_size(axis);
        cells[2] = get_global_offset(axis);
        if (in[0] == 1) continue;
        cells[3] = get_local_id(axis);
        cells[4] = get_local_size(axis);
        cells[5] = get_group_id(axis);
    }
}

#define RANGE_KERNEL(name, make, pass)                                                                 \
    kernel void name(PARAMETERS) {                                                                     \
        const size_t offset[3] = {in[1], in[2], in[3]};                                                \
        const size_t all[3] = {in[4], in[5], in[6]};                                                   \
        const size_t group[3] = {in[7], in[8], in[9]};                                                 \
        void (^child)(void) = ^{ note_work_item(out, in); };                                           \
        if (in[0] == 1)                                                                                \
            accepted(status, enqueue_kernel(QUEUE, NO_WAIT, make(pass all), child));                   \
        else if (group[0] * group[1] * group[2] > get_kernel_work_group_size(child))                   \
            status[1] = 1;                                                                             \
        else if (in[0] == 2)                                                                           \
            accepted(status, enqueue_kernel(QUEUE, NO_WAIT, make(pass all, pass group), child));       \
        else                                                                                           \
            accepted(status,                                                                           \
                     enqueue_kernel(QUEUE, NO_WAIT, make(pass offset, pass all, pass group), child));  \
    }
RANGE_KERNEL(range_1, ndrange_1D, *)
RANGE_KERNEL(range_2, ndrange_2D, )
RANGE_KERNEL(range_3, ndrange_3D, )

// Each gives the block's largest work-group and its preferred multiple, and how many work-items ran in a
// work-group of that size. in[0] is the device's limit along one axis.
kernel void largest_group(PARAMETERS) {
    void (^child)(void) = ^{ if (get_group_id(0) == 1) atomic_inc(out + 2); };
    out[0] = get_kernel_work_group_size(child);
    out[1] = get_kernel_preferred_work_group_size_multiple(child);
    const size_t size = clamp(out[0], 1u, in[0]);
    accepted(status, enqueue_kernel(QUEUE, WAIT_KERNEL, ndrange_1D(2 * size, size), child));
}

kernel void largest_group_with_local(PARAMETERS) {
    void (^child)(local void*) = ^(local void* memory) {
        local uint* step = memory;
        if (get_local_id(0) == 0) *step = get_group_id(0);
        barrier(CLK_LOCAL_MEM_FENCE);
        atomic_add(out + 2, *step);
    };
    out[0] = get_kernel_work_group_size(child);
    out[1] = get_kernel_preferred_work_group_size_multiple(child);
    const size_t size = clamp(out[0], 1u, in[0]);
    accepted(status, enqueue_kernel(QUEUE, WAIT_KERNEL, ndrange_1D(2 * size, size), child, 4u));
}
