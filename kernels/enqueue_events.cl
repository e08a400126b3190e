#define NODES 12

// A node has four words in `in`: whether it is a marker, the set of nodes that it waits for, the set of those
// that are thereby complete before it, and its own number. Bit NODES stands for a user event.
void run_node(PARAMETERS, uint node) {
    uint sum = in[4 * node + 3];
    for (uint other = 0; other < node; ++other) {
        if (in[4 * node + 2] >> other & 1) sum += (2 * other + 3) * out[other];
    }
    out[node] += slowly(status, sum);
}

kernel void graph(PARAMETERS) {
    clk_event_t events[NODES + 1];
    events[NODES] = create_user_event();
    if (!accepted(status, is_valid_event(events[NODES]) ? CLK_SUCCESS : CLK_ENQUEUE_FAILURE)) return;
    uint made = 0;
    for (; made < NODES; ++made) {
        const uint node = made;
        clk_event_t waits[NODES + 1];
        uint count = 0;
        for (uint other = 0; other <= NODES; ++other) {
            if (in[4 * node + 1] >> other & 1) waits[count++] = events[other];
        }
        const clk_event_t* list = NULL;
        if (count > 0) list = waits;
        int code;
        if (in[4 * node])
            code = enqueue_marker(QUEUE, count, list, &events[node]);
        else
            code = enqueue_kernel(QUEUE, NO_WAIT, ndrange_1D(1), count, list, &events[node],
                                  ^{ run_node(status, out, in, node); });
        if (!accepted(status, code)) break;
    }
    for (uint node = 0; node < made; ++node) release_event(events[node]);
    set_user_event_status(events[NODES], CL_COMPLETE);
    release_event(events[NODES]);
}

// Each of the following kernels leaves in[0] in out[0], and 0 in out[1].

// A child waits for in[1] user events, each of which is retained and released in[2] times. The parent looks
// for the child's result before it completes each of them.
kernel void gates(PARAMETERS) {
    clk_event_t events[16];
    uint made = 0;
    for (; made < in[1]; ++made) {
        events[made] = create_user_event();
        if (!accepted(status, is_valid_event(events[made]) ? CLK_SUCCESS : CLK_ENQUEUE_FAILURE)) break;
        for (uint i = 0; i < in[2]; ++i) retain_event(events[made]);
        for (uint i = 0; i < in[2]; ++i) release_event(events[made]);
    }
    if (made == in[1])
        accepted(status, enqueue_kernel(QUEUE, NO_WAIT, ndrange_1D(1), made, events, NULL,
                                        ^{ atomic_add(out, in[0]); }));
    for (uint each = 0; each < made; ++each) {
        out[1] |= slowly(status, 0);
        out[1] |= atomic_or(out, 0);
        set_user_event_status(events[each], CL_COMPLETE);
        release_event(events[each]);
    }
}

kernel void waits_for_grandchild(PARAMETERS) {
    clk_event_t done;
    if (!accepted(status, enqueue_kernel(QUEUE, NO_WAIT, ndrange_1D(1), 0, NULL, &done, ^{
            accepted(status, enqueue_kernel(QUEUE, WAIT_KERNEL, ndrange_1D(1), ^{ out[1] = slowly(status, in[0]); }));
        })))
        return;
    accepted(status, enqueue_kernel(QUEUE, NO_WAIT, ndrange_1D(1), 1, &done, NULL, ^{
        out[0] += out[1];
        out[1] = 0;
    }));
    release_event(done);
}

// The reference that the command gave is released, and the retained one is used.
kernel void retained_event(PARAMETERS) {
    clk_event_t done;
    if (!accepted(status, enqueue_kernel(QUEUE, NO_WAIT, ndrange_1D(1), 0, NULL, &done,
                                         ^{ out[1] = slowly(status, in[0]); })))
        return;
    retain_event(done);
    release_event(done);
    slowly(status, slowly(status, 0));
    accepted(status, enqueue_kernel(QUEUE, NO_WAIT, ndrange_1D(1), 1, &done, NULL, ^{
        out[0] += out[1];
        out[1] = 0;
    }));
    release_event(done);
}

// Makes in[1] events, one after the other.
kernel void many_events(PARAMETERS) {
    for (uint i = 0; i < in[1]; ++i) {
        const clk_event_t event = create_user_event();
        if (!accepted(status, is_valid_event(event) ? CLK_SUCCESS : CLK_ENQUEUE_FAILURE)) return;
        set_user_event_status(event, CL_COMPLETE);
        release_event(event);
    }
    out[0] = in[0];
}

// After the child's mark, 1 for an event that is invalid and 2 for one that is valid.
kernel void validity(PARAMETERS) {
    clk_event_t child, marker;
    if (!accepted(status, enqueue_kernel(QUEUE, NO_WAIT, ndrange_1D(1), 0, NULL, &child, ^{ out[0] += 1; }))) return;
    out[1] = 1 + is_valid_event(child);
    if (accepted(status, enqueue_marker(QUEUE, 1, &child, &marker))) {
        out[2] = 1 + is_valid_event(marker);
        release_event(marker);
    }
    release_event(child);
}

// in[0] chooses the mistake. `out` gets the code, the two codes that mean something, and the child's mark.
kernel void mistakes(PARAMETERS) {
    clk_event_t event = create_user_event(), marker;
    if (!accepted(status, is_valid_event(event) ? CLK_SUCCESS : CLK_ENQUEUE_FAILURE)) return;
    set_user_event_status(event, CL_COMPLETE);
    void (^child)(void) = ^{ out[3] = 1; };
    const ndrange_t one = ndrange_1D(1);
    if (in[0] == 0) out[0] = enqueue_kernel(QUEUE, NO_WAIT, one, 1, NULL, NULL, child);
    if (in[0] == 1) out[0] = enqueue_kernel(QUEUE, NO_WAIT, one, 0, &event, NULL, child);
    if (in[0] == 2) out[0] = enqueue_kernel(QUEUE, NO_WAIT, one, ^(local void* memory) { out[3] = 1; }, in[1]);
    if (in[0] == 3) {
        out[0] = enqueue_marker(QUEUE, 0, &event, &marker);
        if (out[0] == CLK_SUCCESS) release_event(marker);
    }
    out[1] = CLK_SUCCESS;
    out[2] = CLK_ENQUEUE_FAILURE;
    release_event(event);
}
