"""A small OpenCL program that prints what it saw, as JSON, for the tests of the fault layer."""

import ctypes as c
import json
import threading

cl = c.CDLL("libOpenCL.so.1")
COMPLETE, REFERENCE_COUNT, DEVICE_NAME = 0, 0x1105, 0x102B


def call(name, *arguments, result=c.c_int):
    function = getattr(cl, name)
    function.restype = result
    return function(*[c.c_int64(each) if isinstance(each, int) else each for each in arguments])


def create(name, *arguments):
    return call(name, *arguments, None, result=c.c_int64)


def filled(name, *arguments, after=(), kind=c.c_int64):
    """What the call writes through the pointer that follows these arguments."""
    value = kind()
    call(name, *arguments, c.byref(value), *after)
    return value.value


def words(*values):
    return (c.c_int64 * len(values))(*values)


def main():
    seen = {}
    platform = filled("clGetPlatformIDs", 1, after=[None])
    device = filled("clGetDeviceIDs", platform, 0xFFFFFFFF, 1, after=[None])
    seen["name"] = filled("clGetDeviceInfo", device, DEVICE_NAME, 999, after=[None], kind=c.c_char * 999).decode()
    seen["name's size"] = filled("clGetDeviceInfo", device, DEVICE_NAME, 0, None) - len(seen["name"])
    context = create("clCreateContext", None, 1, words(device), None, None)
    queue = create("clCreateCommandQueue", context, device, 0)
    source, target = (create("clCreateBuffer", context, 0x20, 8, text) for text in (b"abcdefgh", b"........"))
    part = create("clCreateSubBuffer", source, 0, 0x1220, words(0, 8))
    seen["references"] = filled("clGetMemObjectInfo", target, REFERENCE_COUNT, 4, after=[None], kind=c.c_uint)

    call("clEnqueueCopyBuffer", queue, source, target, 1, 0, 2, 0, None, None)
    call("clEnqueueCopyBuffer", queue, part, target, 6, 2, 2, 0, None, None)
    pattern = c.create_string_buffer(b"x")
    call("clEnqueueFillBuffer", queue, target, pattern, 1, 6, 2, 0, None, None)
    pattern[0] = b"y"
    seen["overlap"] = call("clEnqueueCopyBuffer", queue, source, source, 0, 1, 4, 0, None, None)
    seen["bytes"] = filled("clEnqueueReadBuffer", queue, target, 1, 0, 8, after=[0, None, None],
                           kind=c.c_char * 8).decode()

    gate = create("clCreateUserEvent", context)
    seen["null event"] = call("clEnqueueMarkerWithWaitList", queue, 2, words(gate, 0), None)
    seen["callbacks"], called = [], threading.Event()

    @c.CFUNCTYPE(None, c.c_void_p, c.c_int, c.c_int64)
    def callback(event, status, is_last):
        if is_last:
            called.set()
        else:
            seen["callbacks"].append(status)

    call("clSetUserEventStatus", gate, COMPLETE)
    for is_last in (0, 1):
        call("clSetEventCallback", gate, COMPLETE, callback, is_last)
    called.wait()
    call("clFinish", queue)
    call("clRetainMemObject", target)
    seen["releases"] = [call("clReleaseMemObject", target) for _ in range(2)]
    print(json.dumps(seen))


if __name__ == "__main__":
    main()
