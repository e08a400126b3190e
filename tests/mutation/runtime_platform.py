"""Faults and oddities of platforms, devices and contexts."""

from mutation import Runtime, bend

LIMITS = ["platform.clGetDeviceInfo.CL_DEVICE_MAX_*.minimum", "platform.clGetDeviceInfo.CL_DEVICE_NAME",
          "platform.clGetDeviceInfo.CL_DEVICE_NUMERIC_VERSION",
          "platform.clGetDeviceInfo.CL_DEVICE_EXTENSIONS_WITH_VERSION",
          "platform.clGetDeviceInfo.*.agrees_on_fp64", "platform.clGetDeviceIDs.devices"]
CONTEXTS = ["platform.clSetContextDestructorCallback", "platform.clRetainContext", "platform.clReleaseContext.buffer",
            "platform.clCreateContext.properties", "platform.clCreateContext.CL_INVALID_PROPERTY"]
# The driver needs two compute units for these.
PARTS = ["platform.clCreateSubDevices.sub_device", "platform.clRetainDevice",
         "platform.clCreateContext.two_sub_devices.commands_*"]


def answers(query, **change):
    return bend("clGetDeviceInfo", when={"param_name": query}, **change)


FAULTS = [
    Runtime(LIMITS, "the largest allocation is one byte under 32 MiB",
            answers("CL_DEVICE_MAX_MEM_ALLOC_SIZE", set={"answer": (32 << 20) - 1})),
    Runtime(LIMITS, "the largest allocation ignores the size of memory",
            answers("CL_DEVICE_MAX_MEM_ALLOC_SIZE", set={"answer": 128 << 20}),
            answers("CL_DEVICE_GLOBAL_MEM_SIZE", set={"answer": 8 << 30})),
    Runtime(LIMITS, "a device without pipes has a limit for them",
            answers("CL_DEVICE_MAX_PIPE_ARGS", set={"answer": 16})),
    Runtime(LIMITS, "a short buffer for the name is accepted",
            bend("clGetDeviceInfo", "error", when={"param_name": "CL_DEVICE_NAME", "code": "CL_INVALID_VALUE"},
                 code="CL_SUCCESS")),
    Runtime(LIMITS, "the numeric version is not the text's",
            answers("CL_DEVICE_NUMERIC_VERSION", add={"answer": 1 << 12})),
    Runtime(LIMITS, "an extension is listed only without its version",
            answers("CL_DEVICE_EXTENSIONS", action="rewrite", argument="answer", find="cl_khr_byte_addressable_store",
                    replace="cl_khr_byte_addressable_stork")),
    Runtime(LIMITS, "a CPU is listed when GPUs are asked for",
            bend("clGetDeviceIDs",
                 when={"device_type": "CL_DEVICE_TYPE_GPU"}, set={"device_type": "CL_DEVICE_TYPE_CPU"})),
    Runtime(CONTEXTS, "a context's destructor is never called",
            bend("clSetContextDestructorCallback", "drop-callback")),
    Runtime(CONTEXTS, "a context's destructor is called twice",
            bend("clSetContextDestructorCallback", "repeat-callback")),
    Runtime(CONTEXTS, "a buffer never gives its context up", bend("clReleaseMemObject", "nothing")),
    Runtime(CONTEXTS, "retaining a context does nothing", bend("clRetainContext", "nothing")),
    Runtime(CONTEXTS, "the properties come back without their end",
            bend("clGetContextInfo", when={"param_name": "CL_CONTEXT_PROPERTIES"},
                 subtract={"param_value_size_ret[0]": 8})),
    Runtime(PARTS, "retaining a sub-device does nothing", bend("clRetainDevice", "nothing")),
    Runtime(PARTS, "a sub-device forgets its parent", answers("CL_DEVICE_PARENT_DEVICE", set={"answer": 0})),
    Runtime(PARTS, "a read does not wait for another device's write", bend("clEnqueueReadBuffer", "drop-waits")),
    Runtime("platform.clReleaseDevice.sub_device.no_leak", "sub-devices are never freed",
            bend("clReleaseDevice", "nothing")),
    Runtime("platform.clReleaseContext.context.no_leak", "contexts are never freed",
            bend("clReleaseContext", "nothing")),
]

ODDITIES = [
    Runtime(LIMITS, "the limits are the least that are allowed",
            answers("CL_DEVICE_MAX_MEM_ALLOC_SIZE", set={"answer": 1 << 30}),
            answers("CL_DEVICE_GLOBAL_MEM_SIZE", set={"answer": 64 << 30}),
            answers("CL_DEVICE_MAX_CONSTANT_ARGS", set={"answer": 8}),
            answers("CL_DEVICE_MAX_WRITE_IMAGE_ARGS", set={"answer": 64})),
    Runtime(CONTEXTS, "the driver has references of its own to a context",
            bend("clGetContextInfo", when={"param_name": "CL_CONTEXT_REFERENCE_COUNT"}, add={"answer": 2})),
    Runtime(CONTEXTS, "destructors are called late, on another thread",
            bend("clSetContextDestructorCallback", "delay-callback", delay_ms=20)),
]
