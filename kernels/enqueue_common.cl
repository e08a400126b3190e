// Every parent has these parameters. It counts its refused commands in status[0], and sets status[1] if a
// block cannot have the work-groups that the case needs.
#define PARAMETERS global uint* status, global uint* out, global const uint* in
#define QUEUE get_default_queue()
#define NO_WAIT CLK_ENQUEUE_FLAGS_NO_WAIT
#define WAIT_KERNEL CLK_ENQUEUE_FLAGS_WAIT_KERNEL

bool accepted(global uint* status, int code) {
    if (code != CLK_SUCCESS) atomic_inc(status);
    return code == CLK_SUCCESS;
}

// Gives the value after a while, in which a command that starts too early can overtake.
uint slowly(global uint* status, uint value) {
    for (uint i = 0; i < 2000; ++i) value += atomic_or(status + 2, 0);
    return value;
}
