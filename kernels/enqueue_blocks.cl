// Local arguments. in[k] is the length of array k. All arrays are filled before any is summed, so that
// an overlap shows.
void fill_array(local uint* array, uint k, global const uint* in) {
    for (uint i = get_local_id(0); i < in[k]; i += get_local_size(0))
        array[i] = 100000 * k + 1000 * get_group_id(0) + i;
}

void sum_array(local uint* array, uint k, global uint* out, global const uint* in) {
    if (get_local_id(0) != get_local_size(0) - 1) return;
    for (uint i = 0; i < in[k]; ++i) out[3 * k + get_group_id(0)] += array[i] * (i + 1);
}

ndrange_t three_groups(uint largest) { return ndrange_1D(3 * min(largest, 8u), min(largest, 8u)); }

kernel void one_local_argument(PARAMETERS) {
    void (^child)(local void*) = ^(local void* a) {
        fill_array(a, 0, in);
        barrier(CLK_LOCAL_MEM_FENCE);
        sum_array(a, 0, out, in);
    };
    const ndrange_t range = three_groups(get_kernel_work_group_size(child));
    accepted(status, enqueue_kernel(QUEUE, NO_WAIT, range, child, 4 * in[0]));
}

kernel void three_local_arguments(PARAMETERS) {
    void (^child)(local void*, local void*, local void*) = ^(local void* a, local void* b, local void* c) {
        fill_array(a, 0, in);
        fill_array(b, 1, in);
        fill_array(c, 2, in);
        barrier(CLK_LOCAL_MEM_FENCE);
        sum_array(a, 0, out, in);
        sum_array(b, 1, out, in);
        sum_array(c, 2, out, in);
    };
    const ndrange_t range = three_groups(get_kernel_work_group_size(child));
    clk_event_t done;
    if (accepted(status, enqueue_kernel(QUEUE, NO_WAIT, range, 0, NULL, &done, child, 4 * in[0], 4 * in[1],
                                        4 * in[2])))
        release_event(done);
}

// Flags. Each of these kernels copies `in` to `out`, some by way of the second half of `out`.
kernel void no_wait(PARAMETERS) {
    const size_t id = get_global_id(0);
    accepted(status, enqueue_kernel(QUEUE, NO_WAIT, ndrange_1D(1), ^{ atomic_add(out + id, in[id]); }));
}

kernel void wait_kernel(PARAMETERS) {
    const size_t id = get_global_id(0), size = get_global_size(0);
    if (id == 0) {
        accepted(status, enqueue_kernel(QUEUE, WAIT_KERNEL, ndrange_1D(size),
                                        ^{ out[get_global_id(0)] += out[size + get_global_id(0)]; }));
    }
    out[size + id] = slowly(status, in[id]);
}

kernel void wait_work_group(PARAMETERS) {
    const size_t id = get_global_id(0), size = get_global_size(0);
    if (get_local_id(0) == 0) {
        accepted(status, enqueue_kernel(QUEUE, CLK_ENQUEUE_FLAGS_WAIT_WORK_GROUP, ndrange_1D(get_local_size(0)),
                                        ^{ out[id + get_global_id(0)] += out[size + id + get_global_id(0)]; }));
    }
    out[size + id] = slowly(status, in[id]);
}

// Kinds of block. Each of these kernels copies in[0] to out[0].
kernel void add_first(global uint* out, global const uint* in) { out[0] += in[0]; }

kernel void calls_a_kernel(PARAMETERS) {
    accepted(status, enqueue_kernel(QUEUE, NO_WAIT, ndrange_1D(1), ^{ add_first(out, in); }));
}

kernel void captured_when_made(PARAMETERS) {
    uint value = in[0];
    void (^child)(void) = ^{ out[0] += value; };
    value = ~value;
    accepted(status, enqueue_kernel(QUEUE, NO_WAIT, ndrange_1D(1), child));
}

kernel void block_in_block(PARAMETERS) {
    const uint low = in[0] & 0xffff;
    accepted(status, enqueue_kernel(QUEUE, NO_WAIT, ndrange_1D(1), ^{
        const uint high = in[0] >> 16;
        uint (^joined)(uint) = ^(uint shift) { return high << shift | low; };
        out[0] += joined(16);
    }));
}

global uint mailbox;
void (^const invert_mailbox)(void) = ^{ mailbox = ~mailbox; };

kernel void program_scope(PARAMETERS) {
    mailbox = ~in[0];
    clk_event_t done;
    if (!accepted(status, enqueue_kernel(QUEUE, WAIT_KERNEL, ndrange_1D(1), 0, NULL, &done, invert_mailbox))) return;
    accepted(status, enqueue_kernel(QUEUE, WAIT_KERNEL, ndrange_1D(1), 1, &done, NULL, ^{ out[0] += mailbox; }));
    release_event(done);
}

// Nesting. in[0] is the number of generations.
void descend(PARAMETERS, uint depth) {
    out[depth] += slowly(status, depth == 0 ? in[1] : 3 * out[depth - 1] + 1);
    if (depth + 1 < in[0])
        accepted(status, enqueue_kernel(QUEUE, WAIT_KERNEL, ndrange_1D(1), ^{ descend(status, out, in, depth + 1); }));
}

kernel void chain(PARAMETERS) { descend(status, out, in, 0); }

// The children of node n are 2n + 1 and 2n + 2, which are the two work-items of one command.
void branch(PARAMETERS, uint node) {
    atomic_add(out + node, node + 1);
    if (2 * node + 2 < (1u << in[0]) - 1) {
        accepted(status, enqueue_kernel(QUEUE, NO_WAIT, ndrange_1D(2),
                                        ^{ branch(status, out, in, 2 * node + 1 + get_global_id(0)); }));
    }
}

kernel void tree(PARAMETERS) { branch(status, out, in, 0); }
