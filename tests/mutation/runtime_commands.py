"""Faults in what commands do to memory, and in what they wait for."""

from mutation import Runtime, bend

SHAPES = [f"buffers.clEnqueue{command}.buffer.{situation}" for command, situation in (
    ("CopyBuffer", "megabytes"), ("CopyBufferRect", "unequal_pitches"), ("ReadBufferRect", "zero_pitches"),
    ("FillBuffer", "each_pattern_size"), ("WriteBufferRect", "mixed_shapes"), ("CopyBuffer", "within_itself"))]
KINDS = ["buffers.clEnqueueMapBuffer.*.mixed_shapes_for_writing", "buffers.clEnqueueReadBuffer.*.mixed_shapes",
         "buffers.clEnqueueFillBuffer.*.mixed_shapes", "buffers.clEnqueueMapBuffer.*.adjacent_maps_for_writing"]
ORDER = [f"events.clEnqueue{command}.buffer.{situation}*"
         for command in ("CopyBufferRect", "UnmapMemObject", "MigrateMemObjects", "ReadBuffer")
         for situation in ("waits_for_its_list", "waits_for_a_long_list", "holds_back_later_commands",
                           "without_an_event", "described_by_its_event", "profiling_times")]

FAULTS = [
    Runtime(SHAPES, "the last byte of a large copy is lost",
            bend("clEnqueueCopyBuffer", when={"size": {"above": 1 << 20}}, subtract={"size": 1})),
    Runtime(SHAPES, "a rectangle's target gets the source's slice pitch where that is smaller",
            bend("clEnqueueCopyBufferRect", set={"dst_slice_pitch": "src_slice_pitch"},
                 when={"dst_row_pitch": "src_row_pitch", "src_slice_pitch": {"above": 0, "below": "dst_slice_pitch"}}),
            bend("clEnqueueCopyBufferRect", set={"dst_slice_pitch": 0}, when={"src_slice_pitch": 0})),
    Runtime(SHAPES, "a host slice pitch is ignored where the row pitch is 0",
            bend("clEnqueueReadBufferRect", when={"host_row_pitch": 0}, set={"host_slice_pitch": 0})),
    Runtime(SHAPES, "a pattern of 128 bytes is cut to 64",
            bend("clEnqueueFillBuffer", when={"pattern_size": 128}, set={"pattern_size": 64})),
    Runtime(SHAPES, "a fill does not copy its pattern", bend("clEnqueueFillBuffer", "read-late", argument="pattern")),
    Runtime(SHAPES, "a rectangle's host origin is ignored in x",
            bend("clEnqueueWriteBufferRect", set={"host_origin[0]": 0})),
    Runtime(SHAPES, "a copy within one buffer is taken for one with nothing to do",
            bend("clEnqueueCopyBuffer", "nothing", when={"src_buffer": "dst_buffer"})),
    Runtime(KINDS, "a map of a sub-buffer ignores its offset",
            bend("clEnqueueMapBuffer", when={"buffer": "sub-buffer"}, set={"offset": 0})),
    Runtime(KINDS, "a fill obeys CL_MEM_READ_ONLY",
            bend("clEnqueueFillBuffer", "nothing", when={"buffer.CL_MEM_FLAGS": {"has": "CL_MEM_READ_ONLY"}})),
    Runtime(KINDS, "an unaligned host pointer is copied, and maps give the copy",
            bend("clCreateBuffer", clear={"flags": "CL_MEM_USE_HOST_PTR"}, add={"flags": "CL_MEM_COPY_HOST_PTR"},
                 when={"flags": {"has": "CL_MEM_USE_HOST_PTR"}, "host_ptr": {"not-multiple-of": 64}})),
    Runtime(ORDER, "a rectangle copy forgets the last event of its list",
            bend("clEnqueueCopyBufferRect", "drop-last-wait", when={"num_events_in_wait_list": {"above": 1}})),
    Runtime(ORDER, "a wait list is cut to 64 events",
            bend("clEnqueueMigrateMemObjects", when={"num_events_in_wait_list": {"above": 64}},
                 set={"num_events_in_wait_list": 64})),
    Runtime(ORDER, "an unmap forgets the first event of its list",
            bend("clEnqueueUnmapMemObject", "drop-first-wait", when={"num_events_in_wait_list": {"above": 2}})),
    Runtime(ORDER, "a read that gives no event waits for none",
            bend("clEnqueueReadBuffer", "drop-waits", when={"event": 0})),
    Runtime(ORDER, "the event of a rectangle copy has the type of a plain copy",
            bend("clGetEventInfo", set={"answer": "CL_COMMAND_COPY_BUFFER"},
                 when={"param_name": "CL_EVENT_COMMAND_TYPE", "answer": "CL_COMMAND_COPY_BUFFER_RECT"})),
    Runtime(ORDER, "a migration has no time for its end",
            bend("clGetEventProfilingInfo", set={"answer": 0},
                 when={"param_name": "CL_PROFILING_COMMAND_END",
                       "event.CL_EVENT_COMMAND_TYPE": "CL_COMMAND_MIGRATE_MEM_OBJECTS"})),
]

ODDITIES = [
    Runtime(ORDER, "nothing starts before a flush", bend("clEnqueue.*", "hold")),
    Runtime(KINDS, "nothing starts before a flush", bend("clEnqueue.*", "hold")),
    Runtime(ORDER, "every queue runs in order", bend("clEnqueue.*", "in-order")),
    Runtime(ORDER, "the clock is coarse", bend("clGetEventProfilingInfo", set={"answer": 1000})),
]
