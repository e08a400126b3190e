// The parent's two answers come first, and then what the child finds. in[0] is the size of a work-group.
void note_sub_groups(global uint* out) {
    if (get_global_id(0) != 0) return;
    out[2] = get_num_sub_groups();
    out[3] = get_max_sub_group_size();
}

#define ASK(child)                                                   \
    if (in[0] > get_kernel_work_group_size(child)) {                 \
        status[1] = 1;                                               \
        return;                                                      \
    }                                                                \
    const ndrange_t range = ndrange_1D(2 * in[0], in[0]);            \
    out[0] = get_kernel_sub_group_count_for_ndrange(range, child);   \
    out[1] = get_kernel_max_sub_group_size_for_ndrange(range, child)

kernel void sub_groups(PARAMETERS) {
    void (^child)(void) = ^{ note_sub_groups(out); };
    ASK(child);
    accepted(status, enqueue_kernel(QUEUE, WAIT_KERNEL, range, child));
}

kernel void sub_groups_with_local(PARAMETERS) {
    void (^child)(local void*) = ^(local void* memory) { note_sub_groups(out); };
    ASK(child);
    accepted(status, enqueue_kernel(QUEUE, WAIT_KERNEL, range, child, 4u));
}
