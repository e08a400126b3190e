// A call that is refused leaves a packet or a result out, which the host notices.

kernel void ask_reading_end(read_only pipe uint p, global uint* out) {
    out[0] = get_pipe_num_packets(p);
    out[1] = get_pipe_max_packets(p);
}

kernel void ask_writing_end(write_only pipe uint p, global uint* out) {
    out[0] = get_pipe_num_packets(p);
    out[1] = get_pipe_max_packets(p);
}

void put(write_only pipe uint p, const uint* packet) { write_pipe(p, packet); }

// Without a qualifier, a pipe is read.
void take(pipe uint p, uint* packet) { read_pipe(p, packet); }

kernel void write_from_each_space(write_only pipe uint p, global const uint* in) {
    local uint shared;
    uint own = in[2];
    shared = in[1];
    put(p, in);
    put(p, &shared);
    put(p, &own);
}

kernel void read_to_each_space(read_only pipe uint p, global uint* out) {
    local uint shared;
    uint own = 0;
    shared = 0;
    take(p, out);
    take(p, &shared);
    take(p, &own);
    out[1] = shared;
    out[2] = own;
}

kernel void write_twice(write_only pipe uint p, global const uint* in, uint count) {
    const reserve_id_t id = reserve_write_pipe(p, count);
    if (!is_valid_reserve_id(id)) return;
    for (uint i = 0; i < count; ++i) write_pipe(p, id, i, &in[count - 1 - i]);
    for (uint i = 0; i < count; ++i) write_pipe(p, id, i, &in[i]);
    commit_write_pipe(p, id);
}

kernel void read_twice(read_only pipe uint p, global uint* out, uint count) {
    const reserve_id_t id = reserve_read_pipe(p, count);
    if (!is_valid_reserve_id(id)) return;
    for (uint i = 0; i < 2 * count; ++i) read_pipe(p, id, i % count, &out[i]);
    commit_read_pipe(p, id);
}

kernel void discard(read_only pipe uint p, uint count) {
    const reserve_id_t id = reserve_read_pipe(p, count);
    if (is_valid_reserve_id(id)) commit_read_pipe(p, id);
}

// The work-items take turns, from the last to the first.
kernel void write_in_turns(write_only pipe uint p, global const uint* in) {
    for (uint turn = 0; turn < get_local_size(0); ++turn) {
        if (get_local_id(0) == get_local_size(0) - 1 - turn) {
            const reserve_id_t id = reserve_write_pipe(p, 1);
            if (is_valid_reserve_id(id)) {
                write_pipe(p, id, 0, &in[turn]);
                commit_write_pipe(p, id);
            }
        }
        work_group_barrier(CLK_GLOBAL_MEM_FENCE);
    }
}

kernel void write_two_reservations(write_only pipe uint p, global const uint* in) {
    const reserve_id_t first = reserve_write_pipe(p, 1);
    const reserve_id_t second = reserve_write_pipe(p, 1);
    if (is_valid_reserve_id(second)) write_pipe(p, second, 0, &in[1]);
    if (is_valid_reserve_id(first)) {
        write_pipe(p, first, 0, &in[0]);
        commit_write_pipe(p, first);
    }
    if (is_valid_reserve_id(second)) commit_write_pipe(p, second);
}

kernel void relay(read_only pipe uint from, write_only pipe uint to, uint count) {
    uint packet;
    for (uint i = 0; i < count; ++i) {
        if (read_pipe(from, &packet) == 0) write_pipe(to, &packet);
    }
}

#define SIXTEEN(f) f(0) f(1) f(2) f(3) f(4) f(5) f(6) f(7) f(8) f(9) f(10) f(11) f(12) f(13) f(14) f(15)
#define PARAMETER(n) , write_only pipe uint p##n
#define WRITE(n) write_pipe(p##n, &in[n]);
kernel void write_to_sixteen(global const uint* in SIXTEEN(PARAMETER)) { SIXTEEN(WRITE) }
