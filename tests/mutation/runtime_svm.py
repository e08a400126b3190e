"""Faults in shared virtual memory."""

from mutation import Runtime, bend

BYTES = ["svm.clEnqueueSVMMemcpy.coarse_grained.megabytes*", "svm.clEnqueueSVMMemFill.*.each_pattern_size",
         "svm.clSVMAlloc", "svm.clSVMFree", "svm.clEnqueueSVMFree.*.leaks_nothing",
         "svm.clEnqueueSVMFree.*.left_to_its_callback", "svm.clEnqueueSVMMemcpy.CL_MEM_COPY_OVERLAP.*",
         "svm.clEnqueueSVMFree.*.described_by_its_event*", "svm.clEnqueueCopyBuffer"]
ORDER = [f"svm.clEnqueueSVM*.coarse_grained.{situation}*"
         for situation in ("waits_for_its_list", "without_an_event", "blocks_behind_other_work")]
KERNELS = ["svm.clSetKernelArgSVMPointer.*_grained.interior_pointers", "svm.clSetKernelExecInfo.*.list_across*"]

FAULTS = [
    Runtime(BYTES, "the last byte of a large copy is lost",
            bend("clEnqueueSVMMemcpy", when={"size": {"above": 1 << 20}}, subtract={"size": 1})),
    Runtime(BYTES, "a pattern of 128 bytes is cut to 64",
            bend("clEnqueueSVMMemFill", when={"pattern_size": 128}, set={"pattern_size": 64})),
    Runtime(BYTES, "a fill does not copy its pattern", bend("clEnqueueSVMMemFill", "read-late", argument="pattern")),
    Runtime(BYTES, "an alignment of 24 is rounded up",
            bend("clSVMAlloc", when={"alignment": 24}, set={"alignment": 32})),
    Runtime(BYTES, "atomics need no fine grain", bend("clSVMAlloc", clear={"flags": "CL_MEM_SVM_ATOMICS"})),
    Runtime(BYTES, "only the first pointer of a list is freed",
            bend("clEnqueueSVMFree", when={"pfn_free_func": 0}, set={"num_svm_pointers": 1})),
    Runtime(BYTES, "a callback is not told of the last pointer",
            bend("clEnqueueSVMFree", when={"pfn_free_func": "nonzero", "num_svm_pointers": {"above": 1}},
                 subtract={"num_svm_pointers": 1})),
    Runtime(BYTES, "a buffer on shared memory is a copy of it",
            bend("clCreateBuffer", clear={"flags": "CL_MEM_USE_HOST_PTR"}, add={"flags": "CL_MEM_COPY_HOST_PTR"},
                 when={"flags": {"has": "CL_MEM_USE_HOST_PTR"}})),
    Runtime(ORDER, "an unmap forgets the first event of its list",
            bend("clEnqueueSVMUnmap", "drop-first-wait", when={"num_events_in_wait_list": {"above": 1}})),
    Runtime(ORDER, "a free that gives no event waits for none",
            bend("clEnqueueSVMFree", "drop-waits", when={"event": 0})),
    Runtime(ORDER, "a blocking copy does not block", bend("clEnqueueSVMMemcpy", set={"blocking_copy": 0})),
    Runtime(KERNELS, "the low bits of an interior pointer are lost",
            bend("clSetKernelArgSVMPointer", when={"arg_index": 4}, clear={"arg_value": 3})),
    Runtime(KERNELS, "at most 64 allocations can be announced",
            bend("clSetKernelExecInfo", "error", when={"param_value_size": {"above": 512}},
                 code="CL_OUT_OF_RESOURCES")),
]

ODDITIES = [
    Runtime(ORDER, "nothing starts before a flush", bend("clEnqueue.*", "hold")),
    Runtime(BYTES, "every allocation starts at a multiple of 128",
            bend("clSVMAlloc", when={"alignment": [1, 2, 4, 8, 16, 32, 64]}, set={"alignment": 128})),
]
