"""Faults that show only after given earlier commands, after hundreds of commands, or from a second thread."""

from mutation import Runtime, bend

TARGETS = {"clEnqueue(WriteBuffer|WriteBufferRect|FillBuffer|MapBuffer)": "buffer",
           "clEnqueueCopy(Buffer|BufferRect|ImageToBuffer)": "dst_buffer"}
MANY = 200
# Parts of `quick`, so that the check takes seconds.
PLAIN = ["sequences.one_queue", "sequences.two_queues"]
# For faults that few sequences meet.
WIDE = [*PLAIN, "sequences.unordered_queues", "sequences.held_back", "sequences.short_lives"]
BATCHES = ["sequences.long_batches.n0000", "sequences.long_batches.n0004"]
THREADS = "sequences.host_threads.n000?"


def planted(what, *faults, cases=PLAIN, commands=10):
    return Runtime(cases, what, *faults, steers=True, most_commands=commands)


def note(call, notes, **when):
    return bend(call, set=notes, when=when)


def after_a_writer(name, value):
    """Gives the note that value on each buffer that a transfer, a fill or a map writes."""
    return [note(call, {f"{target}:{name}": value}) for call, target in TARGETS.items()]


def right_after(first, notes, second):
    """`second` can find the notes on its queue if the command before it was `first`."""
    return [second, note("clEnqueue.*", dict.fromkeys(notes, 0)), note(first, notes)]


FAULTS = [
    planted("a read is served from a cache that a copy does not invalidate",
            bend("clEnqueueReadBuffer", "nothing", when={"buffer:cache": 2}),
            note("clEnqueueCopyBuffer", {"dst_buffer:cache": 2}, **{"dst_buffer:cache": 1}),
            note("clEnqueueReadBuffer", {"buffer:cache": 1}),
            note("clEnqueue(WriteBuffer|FillBuffer)", {"buffer:cache": 0})),
    planted("a fill is merged into the fill before it, whatever its pattern",
            *right_after("clEnqueueFillBuffer", {"command_queue:filled": "buffer"},
                         bend("clEnqueueFillBuffer", "nothing", when={"command_queue:filled": "buffer"}))),
    planted("a copy back to where the bytes came from is taken for redundant",
            bend("clEnqueueCopyBuffer", "nothing", when={"src_buffer:copy_of": "dst_buffer",
                                                         "dst_buffer": {"not": "src_buffer"}}),
            *after_a_writer("copy_of", 0), note("clEnqueueCopyBuffer", {"dst_buffer:copy_of": "src_buffer"}),
            cases=WIDE),
    planted("a copy misses the last byte if its source is dirty from an unmap",
            bend("clEnqueueCopyBuffer", subtract={"size": 1}, when={"src_buffer:dirty": 2, "size": {"above": 1}}),
            *after_a_writer("dirty", 0),
            note("clEnqueueMapBuffer", {"buffer:dirty": 1}, map_flags={"has": "CL_MAP_WRITE"}),
            note("clEnqueueUnmapMemObject", {"memobj:dirty": 2}, **{"memobj:dirty": 1})),
    planted("a buffer's second map reuses the offset of its first",
            bend("clEnqueueMapBuffer", set={"offset": "buffer:mapped_at"},
                 when={"buffer:mapped_at": {"above": 0, "below": "offset"}}),
            note("clEnqueueMapBuffer", {"buffer:mapped_at": "offset"})),
    planted("a write to a buffer is lost after its sub-buffer was filled",
            bend("clEnqueueWriteBuffer", "nothing", when={"buffer:part_filled": 1}),
            note("clEnqueueFillBuffer", {"buffer.CL_MEM_ASSOCIATED_MEMOBJECT:part_filled": 1}), cases=WIDE),
    planted("a fill is lost while its buffer has been migrated to the host",
            bend("clEnqueueFillBuffer", "nothing", when={"buffer:on_host": 1}),
            note("clEnqueueMigrateMemObjects", {"mem_objects[0]:on_host": 1},
                 flags={"has": "CL_MIGRATE_MEM_OBJECT_HOST"})),
    planted("a copy is lost if another queue wrote its source last",
            bend("clEnqueueCopyBuffer", "nothing", when={"src_buffer:writer": {"not": [0, "command_queue"]},
                                                         "src_buffer:writes": {"above": 1}}),
            *after_a_writer("writer", "command_queue"),
            *[bend(call, add={f"{target}:writes": 1}) for call, target in TARGETS.items()]),
    planted("a write to an image is lost under a clear that is still pending",
            bend("clEnqueueWriteImage", "nothing", when={"image:cleared": 1}),
            note("clEnqueueFillImage", {"image:cleared": 1}),
            note("clEnqueue(Read|Map)Image", {"image:cleared": 0})),
    planted("a launch right after a rectangle's copy is dropped",
            *right_after("clEnqueueCopyBufferRect", {"command_queue:copied": 1},
                         bend("clEnqueueNDRangeKernel", "nothing", when={"command_queue:copied": 1})),
            cases="sequences.writer_and_reader.copy_buffer_rect.then_kernel"),
    planted("a copy of shared memory right after a fill of it is a byte short",
            *right_after("clEnqueueSVMMemFill", {"command_queue:filled": 1},
                         bend("clEnqueueSVMMemcpy", subtract={"size": 1},
                              when={"command_queue:filled": 1, "size": {"above": 1}}))),
    planted("the release of a buffer that was filled and then copied from crashes",
            bend("clReleaseMemObject", "segfault", when={"memobj:state": 2}),
            note("clEnqueueCopyBuffer", {"src_buffer:state": 2}, **{"src_buffer:state": 1}),
            note("clEnqueueFillBuffer", {"buffer:state": 1})),
    planted("fills and copies are lost once a batch is full",
            bend("clEnqueue(Fill|Copy)Buffer", "nothing", when={"command_queue:unflushed": {"above": MANY}}),
            cases=BATCHES, commands=MANY + 30),
    planted("a copy overflows the memory of a long batch",
            bend("clEnqueueCopyBuffer", "segfault", when={"command_queue:unflushed": {"above": MANY + 100}}),
            cases=BATCHES, commands=MANY + 130),
    planted("a fill from a second thread is lost",
            bend("clEnqueueFillBuffer", "nothing", when={"thread": "nonzero"}), cases=THREADS),
    planted("a write from a second thread is a byte short",
            bend("clEnqueueWriteBuffer", subtract={"size": 1}, when={"thread": "nonzero", "size": {"above": 1}}),
            cases=THREADS),
]

ODDITIES = [
    planted("a queue with a long batch runs in order",
            bend("clEnqueue.*", "in-order", when={"command_queue:unflushed": {"above": 64}}), cases=BATCHES),
    planted("fills from other threads are slow",
            bend("clEnqueueFillBuffer", "pause", delay_ms=1, when={"thread": "nonzero"}), cases=THREADS),
    planted("callbacks come late", bend("clSetEventCallback", "delay-callback", delay_ms=2)),
    planted("a migration does nothing", bend("clEnqueueMigrateMemObjects", "nothing")),
]
