"""Runtimes that get the life of a buffer, or the errors of its commands, wrong."""

from mutation import Runtime, bend


def accepts(call, code, **when):
    return bend(call, "error", when={"code": code, **when}, code="CL_SUCCESS")


DESTRUCTORS = ["buffers.clSetMemObjectDestructorCallback", "buffers.clReleaseMemObject.*.before_pending_*"]
OVERLAPS = "buffers.clEnqueueCopyBuffer*.CL_MEM_COPY_OVERLAP.one_*"
QUERIES = "buffers.clGetMemObjectInfo.*.every_*"

FAULTS = [
    Runtime(OVERLAPS, "an overlap within a sub-buffer goes unnoticed",
            accepts("clEnqueueCopyBuffer", "CL_MEM_COPY_OVERLAP", src_buffer="sub-buffer")),
    Runtime(OVERLAPS, "the test for an overlap forgets the last slice",
            bend("clEnqueueCopyBufferRect", when={"region[2]": {"above": 1}}, subtract={"region[2]": 1})),
    Runtime("buffers.clEnqueueReadBufferRect.CL_INVALID_VALUE.buffer_one_byte_short",
            "the bounds of a rectangle leave out its first column", bend("clEnqueueReadBufferRect",
                                                                         set={"buffer_origin[0]": 0})),
    Runtime("buffers.clEnqueueWriteBuffer.CL_INVALID_OPERATION", "a sub-buffer does not keep the host from writing",
            accepts("clEnqueueWriteBuffer", "CL_INVALID_OPERATION", buffer="sub-buffer")),
    Runtime("buffers.clEnqueueFillBuffer.CL_INVALID_VALUE.*_splits_pattern", "a large pattern may start anywhere",
            accepts("clEnqueueFillBuffer", "CL_INVALID_VALUE", pattern_size=128)),
    Runtime("buffers.clCreateSubBuffer.CL_MISALIGNED_SUB_BUFFER_OFFSET", "a sub-buffer's origin is rounded down",
            bend("clCreateSubBuffer", clear={"buffer_create_info[0]": 1})),
    Runtime(QUERIES, "a sub-buffer's host pointer lacks its origin",
            bend("clGetMemObjectInfo", when={"param_name": "CL_MEM_HOST_PTR", "answer": "nonzero"},
                 subtract={"answer": "memobj.CL_MEM_OFFSET"})),
    Runtime(QUERIES, "a sub-buffer does not inherit CL_MEM_HOST_NO_ACCESS",
            bend("clGetMemObjectInfo", when={"param_name": "CL_MEM_FLAGS", "memobj": "sub-buffer"},
                 clear={"answer": "CL_MEM_HOST_NO_ACCESS"})),
    # One case, as each waits in vain for the right number of calls.
    Runtime("buffers.clSetMemObjectDestructorCallback.buffer.reverse_order", "a destructor callback is called twice",
            bend("clSetMemObjectDestructorCallback", "repeat-callback")),
    Runtime("buffers.clReleaseMemObject.sub_buffers.no_leak", "a sub-buffer is never freed",
            bend("clReleaseMemObject", "nothing", when={"memobj": "sub-buffer"}), level="smoke"),
    Runtime("buffers.clEnqueueMapBuffer.several_maps", "a map for writing starts a byte early",
            bend("clEnqueueMapBuffer", when={"map_flags": "CL_MAP_WRITE", "offset": "nonzero"},
                 subtract={"offset": 1})),
]

ODDITIES = [
    Runtime(DESTRUCTORS, "destructor callbacks come late",
            bend("clSetMemObjectDestructorCallback", "delay-callback", delay_ms=5)),
    Runtime(QUERIES, "the driver holds references of its own",
            bend("clGetMemObjectInfo", when={"param_name": "CL_MEM_REFERENCE_COUNT"}, add={"answer": 2})),
    Runtime(DESTRUCTORS, "nothing starts before a flush", bend("clEnqueue.*", "hold")),
]
