// Teams move runs of packets, with one reservation a run. The host defines what a team is, which runs it
// gets and how it reserves.
// A code is -1 where the call or its reservation was refused.
kernel void write_$T(write_only pipe $T p, global const $T* packets, global char* codes, uint runs,
                     uint length, uint most_teams, uint first_run) {
    FOR_EACH_RUN {
        const uint first = run * length;
#ifdef RESERVE
        const reserve_id_t id = RESERVE(write)(p, length);
        if (is_valid_reserve_id(id)) {
            // Backwards, as the index decides a packet's place and the order of the calls does not.
            for (int i = (int)length - 1 - (int)MEMBER; i >= 0; i -= (int)MEMBERS)
                codes[first + i] = clamp(write_pipe(p, id, i, &packets[first + i]), -1, 1);
            COMMIT(write)(p, id);
        } else {
            for (uint i = MEMBER; i < length; i += MEMBERS) codes[first + i] = -1;
        }
#else
        codes[first] = clamp(write_pipe(p, &packets[first]), -1, 1);
#endif
    }
}

kernel void read_$T(read_only pipe $T p, global $T* packets, global char* codes, uint runs, uint length,
                    uint most_teams, uint first_run) {
    FOR_EACH_RUN {
        const uint first = run * length;
#ifdef RESERVE
        const reserve_id_t id = RESERVE(read)(p, length);
        if (is_valid_reserve_id(id)) {
            for (int i = (int)length - 1 - (int)MEMBER; i >= 0; i -= (int)MEMBERS)
                codes[first + i] = clamp(read_pipe(p, id, i, &packets[first + i]), -1, 1);
            COMMIT(read)(p, id);
        } else {
            for (uint i = MEMBER; i < length; i += MEMBERS) codes[first + i] = -1;
        }
#else
        codes[first] = clamp(read_pipe(p, &packets[first]), -1, 1);
#endif
    }
}
