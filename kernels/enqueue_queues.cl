// Copies in[0] to out[1] through one queue, and from there to out[0] through the other.
kernel void two_queues(PARAMETERS, queue_t first, queue_t second) {
    clk_event_t done;
    if (!accepted(status, enqueue_kernel(first, NO_WAIT, ndrange_1D(1), 0, NULL, &done,
                                         ^{ out[1] += slowly(status, in[0]); })))
        return;
    accepted(status, enqueue_kernel(second, NO_WAIT, ndrange_1D(1), 1, &done, NULL, ^{ out[0] += out[1]; }));
    release_event(done);
}

// The two times go to the start of `out`, and the grandchild copies in[0] to out[4].
kernel void profiled(PARAMETERS, queue_t queue) {
    for (uint i = 0; i < 4; ++i) out[i] = UINT_MAX;
    clk_event_t done;
    if (!accepted(status, enqueue_kernel(queue, WAIT_KERNEL, ndrange_1D(1), 0, NULL, &done, ^{
            accepted(status, enqueue_kernel(queue, WAIT_KERNEL, ndrange_1D(1), ^{ out[4] += slowly(status, in[0]); }));
        })))
        return;
    capture_event_profiling_info(done, CLK_PROFILING_COMMAND_EXEC_TIME, out);
    release_event(done);
}

kernel void failing_gate(PARAMETERS, queue_t queue) {
    clk_event_t gate = create_user_event();
    if (!is_valid_event(gate)) return;
    enqueue_kernel(queue, NO_WAIT, ndrange_1D(1), 1, &gate, NULL, ^{ out[0] = 1; });
    set_user_event_status(gate, -5);
    release_event(gate);
}
