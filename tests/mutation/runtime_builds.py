"""Faults and oddities of programs, kernels, arguments and launches."""

from mutation import Runtime, bend

ARGUMENTS = ["builds.clSetKernelArg.value_arguments.reach_the_kernel", "builds.clSetKernelArg.local_arguments",
             "builds.clSetKernelArg.pointer_arguments.null_and_back"]
RANGES = ["builds.clEnqueueNDRangeKernel.range.other_offsets_each_time",
          "builds.clEnqueueNDRangeKernel.range.offsets_past_a_uint"]
QUERIES = ["builds.clGetKernelArgInfo.CL_KERNEL_ARG_TYPE_QUALIFIER.constant_pointers",
           "builds.clGetKernelWorkGroupInfo.CL_KERNEL_LOCAL_MEM_SIZE.with_local_arguments"]
PROGRAMS = ["builds.clCreateProgramWithSource.source.mixed_pieces", "builds.clBuildProgram.callback.after_success",
            "builds.clRetainProgram.program", "builds.clReleaseProgram.program.no_leak"]
CACHE = "builds.clBuildProgram.kernel_cache.changed_switch"

FAULTS = [
    Runtime(ARGUMENTS, "a wide argument is read after the call has returned",
            bend("clSetKernelArg", "read-late", argument="arg_value", when={"arg_size": 64, "arg_value": "nonzero"})),
    Runtime(ARGUMENTS, "a null value leaves the old buffer in place",
            bend("clSetKernelArg", "nothing", when={"arg_value": 0, "arg_size": 8, "kernel.CL_KERNEL_NUM_ARGS": 4})),
    Runtime(ARGUMENTS, "a large local argument gets too little memory",
            bend("clSetKernelArg", when={"arg_value": 0, "arg_size": {"above": 1024}}, subtract={"arg_size": 512})),
    Runtime(RANGES, "an offset in the last dimension alone is dropped",
            bend("clEnqueueNDRangeKernel", when={"global_work_offset[0]": 0, "global_work_offset[1]": 0, "work_dim": 3},
                 set={"global_work_offset": 0})),
    Runtime(RANGES, "an offset is cut to 31 bits",
            bend("clEnqueueNDRangeKernel", clear={"global_work_offset[0]": 1 << 31})),
    Runtime(QUERIES, "a pointer to constant memory is not reported as const",
            bend("clGetKernelArgInfo", when={"param_name": "CL_KERNEL_ARG_TYPE_QUALIFIER"}, clear={"answer": 1})),
    Runtime(QUERIES, "the local memory of a kernel leaves its arguments out",
            bend("clGetKernelWorkGroupInfo", when={"param_name": "CL_KERNEL_LOCAL_MEM_SIZE"}, set={"answer": 1024})),
    Runtime(PROGRAMS, "the last piece of a source is lost",
            bend("clCreateProgramWithSource", when={"count": {"above": 1}}, subtract={"count": 1})),
    Runtime(PROGRAMS, "a build's callback is called twice", bend("clBuildProgram", "repeat-callback")),
    Runtime(PROGRAMS, "programs leak", bend("clReleaseProgram", "nothing")),
    Runtime(CACHE, "an option that changes no token has no effect",
            bend("clBuildProgram", "rewrite", argument="options", find="-cl-single-precision-constant", replace="")),
]

ODDITIES = [
    Runtime(QUERIES, "a kernel needs local memory of the driver's own",
            bend("clGetKernelWorkGroupInfo", when={"param_name": "CL_KERNEL_LOCAL_MEM_SIZE"}, add={"answer": 96})),
    Runtime(PROGRAMS, "a build's callback comes late, on another thread",
            bend("clBuildProgram", "delay-callback", delay_ms=20)),
    Runtime(PROGRAMS, "the driver holds references to a program",
            bend("clGetProgramInfo", when={"param_name": "CL_PROGRAM_REFERENCE_COUNT"}, add={"answer": 2})),
]
