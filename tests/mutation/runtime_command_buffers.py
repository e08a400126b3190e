"""Runtimes that get command buffers wrong. The layer knows the parameters that the installed headers have."""

from mutation import Runtime, bend

ENQUEUE = "clEnqueueCommandBufferKHR"
SHAPES = ["command_buffers.clCommandCopyBuffer*.buffer.*", "command_buffers.clCommandFillBufferKHR.buffer.*"]
ORDER = f"command_buffers.{ENQUEUE}.three_copies.*"
CHAINS = f"command_buffers.{ENQUEUE}.chain_of_transfers.in_order*"
LAUNCHES = "command_buffers.clCommandNDRangeKernelKHR.one_launch.*"
QUERIES = ["command_buffers.clGetCommandBufferInfoKHR.*.value", "command_buffers.clCommandCopyBufferKHR.CL_INVALID_OP*"]

FAULTS = [
    Runtime(SHAPES, "a recorded copy of more than 64 bytes loses the last",
            bend("clCommandCopyBufferKHR", when={"size": {"above": 64}}, subtract={"size": 1})),
    Runtime(SHAPES, "a recorded rectangle takes the source's row pitch for both sides",
            bend("clCommandCopyBufferRectKHR", set={"dst_row_pitch": "src_row_pitch"})),
    Runtime(SHAPES, "a recorded fill keeps only 64 bytes of its pattern",
            bend("clCommandFillBufferKHR", when={"pattern_size": 128}, set={"pattern_size": 64})),
    Runtime(ORDER, "a command buffer ignores its wait list",
            bend(ENQUEUE, set={"num_events_in_wait_list": 0, "event_wait_list": 0})),
    Runtime(ORDER, "a command buffer forgets the last event of a long list",
            bend(ENQUEUE, when={"num_events_in_wait_list": {"above": 8}}, subtract={"num_events_in_wait_list": 1})),
    Runtime(ORDER, "a substitute queue is ignored", bend(ENQUEUE, set={"num_queues": 0, "queues": 0})),
    Runtime(CHAINS, "a copy with several sync points is not recorded",
            bend("clCommandCopyBufferKHR", "error", code="CL_SUCCESS",
                 when={"num_sync_points_in_wait_list": {"above": 3}})),
    Runtime(LAUNCHES, "a recorded launch loses its global offset",
            bend("clCommandNDRangeKernelKHR", set={"global_work_offset": 0})),
    Runtime(QUERIES, "a command buffer is executable from the start",
            bend("clGetCommandBufferInfoKHR", when={"param_name": "CL_COMMAND_BUFFER_STATE_KHR"}, set={"answer": 1})),
    Runtime(QUERIES, "a finalized command buffer accepts commands",
            bend("clCommandCopyBufferKHR", "error", when={"code": "CL_INVALID_OPERATION"}, code="CL_SUCCESS")),
    Runtime("command_buffers.clReleaseCommandBufferKHR.command_buffer.no_leak", "command buffers are never deleted",
            bend("clReleaseCommandBufferKHR", "nothing")),
]

ODDITIES = [
    Runtime(QUERIES, "the driver has references of its own",
            bend("clGetCommandBufferInfoKHR", when={"param_name": "CL_COMMAND_BUFFER_REFERENCE_COUNT_KHR"},
                 add={"answer": 2})),
    Runtime(ORDER, "a command buffer is deleted late",
            bend("clReleaseCommandBufferKHR", "defer", when={"command_buffer": "last-release"}, delay_ms=5)),
]
