"""Fills one byte with the numbers from 1 to 20, and prints as JSON which came last, for each way of ordering them."""

import ctypes as c
import json

from api_probe import call, create, filled, words

IN_ORDER, OUT_OF_ORDER, READ_WRITE = 0, 1, 1


def last_fill(context, device, properties, is_chained=False):
    queue = create("clCreateCommandQueue", context, device, properties)
    buffer = create("clCreateBuffer", context, READ_WRITE, 1, None)
    waits = (0, None)
    for number in range(1, 21):
        event = filled("clEnqueueFillBuffer", queue, buffer, bytes([number]), 1, 0, 1, *waits)
        if is_chained:
            waits = (1, words(event))
    call("clFinish", queue)
    return filled("clEnqueueReadBuffer", queue, buffer, 1, 0, 1, after=[0, None, None], kind=c.c_ubyte)


def main():
    platform = filled("clGetPlatformIDs", 1, after=[None])
    device = filled("clGetDeviceIDs", platform, 0xFFFFFFFF, 1, after=[None])
    context = create("clCreateContext", None, 1, words(device), None, None)
    print(json.dumps({"in order": last_fill(context, device, IN_ORDER),
                      "chained": last_fill(context, device, OUT_OF_ORDER, is_chained=True),
                      "unordered": last_fill(context, device, OUT_OF_ORDER)}))


if __name__ == "__main__":
    main()
