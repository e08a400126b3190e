// The loop uses the block's storage again, so each command needs a copy of its own.
kernel void capture_$T(global uint* status, global $T* out, global const $T* in) {
    for (uint turn = 0; turn < 3; ++turn) {
        const uchar place = 3 * get_global_id(0) + turn;
        const $T value = in[place];
        accepted(status, enqueue_kernel(QUEUE, NO_WAIT, ndrange_1D(1), ^{ out[place] = value; }));
    }
}
