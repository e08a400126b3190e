// The least that a device must offer, by its profile, its version and its features.
#include "test_conformance/platform/platform.hpp"

namespace clcheck::host::platform {
namespace {

constexpr int64_t kib = 1024;
constexpr int64_t mib = kib * kib;

// A limit of a feature is 0 without it.
using Feature = bool (*)(const Builder&);

bool is_opencl_2(const Builder& b) { return b.capabilities().api_version / 100 == 2; }
bool always(const Builder& /*b*/) { return true; }
bool images(const Builder& b) { return b.number(CL_DEVICE_IMAGE_SUPPORT) != 0; }
bool pipes(const Builder& b) { return is_opencl_2(b) || b.number(CL_DEVICE_PIPE_SUPPORT) != 0; }
bool device_queues(const Builder& b) {
    return is_opencl_2(b) || b.number(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES) != 0;
}
bool read_write_images(const Builder& b) {
    return images(b) && (is_opencl_2(b) || b.number(CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS) != 0);
}
bool images_from_buffers(const Builder& b) {
    return (images(b) && is_opencl_2(b)) || b.capabilities().has("cl_khr_image2d_from_buffer");
}
bool global_variables(const Builder& b) {
    return is_opencl_2(b) || b.number(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE) != 0;
}
bool sub_groups(const Builder& b) {
    return b.version() != 300 || b.capabilities().has("cl_khr_subgroups") ||
           b.number(CL_DEVICE_MAX_NUM_SUB_GROUPS) != 0;
}

struct Minimum {
    cl_device_info query;
    const char* type;
    int64_t full;
    int64_t embedded;
    Feature feature = always;
    int since = 100;
    // OpenCL 1.2 asked for less.
    int64_t older_full = full;
    int64_t older_embedded = embedded;
};

constexpr Minimum minima[] = {
    {CL_DEVICE_MAX_COMPUTE_UNITS, "cl_uint", 1, 1},
    {CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, "cl_uint", 3, 3},
    {CL_DEVICE_MAX_WORK_GROUP_SIZE, "size_t", 1, 1},
    {CL_DEVICE_MAX_PARAMETER_SIZE, "size_t", kib, 256},
    {CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, "cl_ulong", 64 * kib, kib},
    {CL_DEVICE_MAX_CONSTANT_ARGS, "cl_uint", 8, 4},
    {CL_DEVICE_LOCAL_MEM_SIZE, "cl_ulong", 32 * kib, kib},
    {CL_DEVICE_PRINTF_BUFFER_SIZE, "size_t", mib, kib},
    {CL_DEVICE_MEM_BASE_ADDR_ALIGN, "cl_uint", 1024, 512},
    {CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE, "cl_uint", 128, 64},
    {CL_DEVICE_COMPILER_AVAILABLE, "cl_bool", CL_TRUE, CL_FALSE},
    {CL_DEVICE_MAX_READ_IMAGE_ARGS, "cl_uint", 128, 8, images},
    {CL_DEVICE_MAX_WRITE_IMAGE_ARGS, "cl_uint", 64, 8, images, 100, 8, 1},
    {CL_DEVICE_IMAGE2D_MAX_WIDTH, "size_t", 16384, 2048, images, 100, 8192},
    {CL_DEVICE_IMAGE2D_MAX_HEIGHT, "size_t", 16384, 2048, images, 100, 8192},
    {CL_DEVICE_IMAGE3D_MAX_WIDTH, "size_t", 2048, 2048, images, 100, 2048, 0},
    {CL_DEVICE_IMAGE3D_MAX_HEIGHT, "size_t", 2048, 2048, images, 100, 2048, 0},
    {CL_DEVICE_IMAGE3D_MAX_DEPTH, "size_t", 2048, 2048, images, 100, 2048, 0},
    {CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, "size_t", 65536, 2048, images},
    {CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, "size_t", 2048, 256, images},
    {CL_DEVICE_MAX_SAMPLERS, "cl_uint", 16, 8, images},
    {CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, "cl_uint", 64, 8, read_write_images, 200},
    {CL_DEVICE_IMAGE_PITCH_ALIGNMENT, "cl_uint", 1, 1, images_from_buffers, 200},
    {CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT, "cl_uint", 1, 1, images_from_buffers, 200},
    {CL_DEVICE_MAX_PIPE_ARGS, "cl_uint", 16, 16, pipes, 200},
    {CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS, "cl_uint", 1, 1, pipes, 200},
    {CL_DEVICE_PIPE_MAX_PACKET_SIZE, "cl_uint", kib, kib, pipes, 200},
    {CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, "size_t", 64 * kib, 64 * kib, global_variables, 200},
    {CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE, "size_t", 0, 0, global_variables, 200},
    {CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE, "cl_uint", 16 * kib, 16 * kib, device_queues, 200},
    {CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, "cl_uint", 256 * kib, 64 * kib, device_queues, 200},
    {CL_DEVICE_MAX_ON_DEVICE_QUEUES, "cl_uint", 1, 1, device_queues, 200},
    {CL_DEVICE_MAX_ON_DEVICE_EVENTS, "cl_uint", 1024, 1024, device_queues, 200},
    {CL_DEVICE_MAX_NUM_SUB_GROUPS, "cl_uint", 1, 1, sub_groups, 210},
};

void judge(Builder& b, const Minimum& minimum) {
    b.need_version(minimum.since);
    const bool is_older = b.capabilities().api_version < 200;
    const Value limit = b.device_info(minimum.type, minimum.query);
    if (!minimum.feature(b))
        return b.expect(limit == 0, "the limit of a feature that the device lacks",
                        is_older ? "OpenCL 1.2 did not say so" : "");
    const int64_t least = b.capabilities().embedded ? (is_older ? minimum.older_embedded : minimum.embedded)
                                                    : (is_older ? minimum.older_full : minimum.full);
    // A limit with its top bit set is negative here.
    b.expect(b.number(minimum.query) > INT64_MAX ? limit < 0 : limit >= least, "the limit");
}

void add(Api& api, cl_device_info query, std::string rule, const std::function<void(Builder&)>& write) {
    api.add("clGetDeviceInfo", constant_name("cl_device_info", query), "minimum", std::move(rule),
            [write](Builder& b) {
                Builder::need(b.capabilities().type != "custom", "a device that is not custom");
                write(b);
            })
        .costs(query_cost);
}

void expect_bits(Builder& b, const char* type, cl_device_info query, uint64_t bits) {
    b.expect(has_bits(b.device_info(type, query), bits), "the capabilities");
}

void expect_atomics(Builder& b, cl_device_info query, uint64_t least) {
    b.need_version(300);
    const Value bits = b.device_info("cl_device_atomic_capabilities", query);
    b.expect(has_bits(bits, least), "the capabilities");
    for (const auto& [wider, narrower] :
         {std::pair{CL_DEVICE_ATOMIC_ORDER_SEQ_CST, CL_DEVICE_ATOMIC_ORDER_ACQ_REL},
          {CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES, CL_DEVICE_ATOMIC_SCOPE_DEVICE}})
        b.expect(implies(has_bits(bits, wider), has_bits(bits, narrower)),
                 "the capabilities that a stronger one includes");
}

void add_capabilities(Api& api) {
    constexpr cl_device_fp_config ieee = CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN;
    add(api, CL_DEVICE_SINGLE_FP_CONFIG,
        "float rounds to nearest and has infinities; on an embedded device it rounds to nearest or to zero",
        [](Builder& b) {
            const Value bits = b.device_info("cl_device_fp_config", CL_DEVICE_SINGLE_FP_CONFIG);
            b.expect(b.capabilities().embedded ? (bits & (CL_FP_ROUND_TO_NEAREST | CL_FP_ROUND_TO_ZERO)) != 0
                                               : has_bits(bits, ieee),
                     "the capabilities");
        });
    add(api, CL_DEVICE_DOUBLE_FP_CONFIG,
        "double has fma, rounding to nearest, infinities and subnormals, and before 2.0 every rounding",
        [](Builder& b) {
            Builder::need(b.capabilities().doubles.supported, "double");
            const cl_device_fp_config older =
                b.capabilities().api_version < 200 ? CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF : 0;
            expect_bits(b, "cl_device_fp_config", CL_DEVICE_DOUBLE_FP_CONFIG,
                        ieee | CL_FP_FMA | CL_FP_DENORM | older);
        });
    api.add("clGetDeviceInfo", "CL_DEVICE_HALF_FP_CONFIG", "minimum",
            "half rounds to zero, or to nearest with infinities", [](Builder& b) {
                b.need("cl_khr_fp16");
                const Value bits = b.device_info("cl_device_fp_config", half_config);
                b.expect(has_bits(bits, CL_FP_ROUND_TO_ZERO) || has_bits(bits, ieee), "the capabilities");
            });
    add(api, CL_DEVICE_EXECUTION_CAPABILITIES, "the device runs kernels", [](Builder& b) {
        expect_bits(b, "cl_device_exec_capabilities", CL_DEVICE_EXECUTION_CAPABILITIES, CL_EXEC_KERNEL);
    });
    add(api, CL_DEVICE_QUEUE_PROPERTIES, "queues can be profiled", [](Builder& b) {
        expect_bits(b, "cl_command_queue_properties", CL_DEVICE_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE);
    });
    add(api, CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES,
        "queues on the device are out of order and can be profiled; without them it is 0", [](Builder& b) {
            b.need_version(200);
            const Value bits =
                b.device_info("cl_command_queue_properties", CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES);
            b.expect(device_queues(b)
                         ? has_bits(bits, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE)
                         : bits == 0,
                     "the capabilities");
        });
    add(api, CL_DEVICE_SVM_CAPABILITIES, "OpenCL 2.x has coarse-grained SVM", [](Builder& b) {
        Builder::need(is_opencl_2(b), "OpenCL 2.x");
        expect_bits(b, "cl_device_svm_capabilities", CL_DEVICE_SVM_CAPABILITIES,
                    CL_DEVICE_SVM_COARSE_GRAIN_BUFFER);
    });
    add(api, CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES,
        "atomics are at least relaxed in a work-group, and have all that is weaker than what they have",
        [](Builder& b) {
            expect_atomics(b, CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES,
                           CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP);
        });
    add(api, CL_DEVICE_ATOMIC_FENCE_CAPABILITIES,
        "fences at least acquire and release in a work-group, and have all that is weaker than what they "
        "have",
        [](Builder& b) {
            expect_atomics(b, CL_DEVICE_ATOMIC_FENCE_CAPABILITIES,
                           CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_ORDER_ACQ_REL |
                               CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP);
        });
    add(api, CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES, "dot products take packed inputs", [](Builder& b) {
        constexpr uint64_t packed = 1;
        if (b.version() < 310) b.need("cl_khr_integer_dot_product");
        expect_bits(b, "cl_bitfield", CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES, packed);
    });
}

}  // namespace

void add_minima(Api& api) {
    for (const Minimum& minimum : minima) {
        add(api, minimum.query,
            text("it is at least {}, or {} on an embedded device{}{}", minimum.full, minimum.embedded,
                 minimum.older_full != minimum.full ? text(", or {} in OpenCL 1.2", minimum.older_full) : "",
                 minimum.feature == always ? "" : "; without the feature it is 0"),
            [&minimum](Builder& b) { judge(b, minimum); });
    }
    add(api, CL_DEVICE_MAX_MEM_ALLOC_SIZE,
        "it is at least a quarter of global memory or 1 GiB, whichever is less, and at least 32 MiB",
        [](Builder& b) {
            const Value limit = b.device_info("cl_ulong", CL_DEVICE_MAX_MEM_ALLOC_SIZE);
            const Value quarter = b.device_info("cl_ulong", CL_DEVICE_GLOBAL_MEM_SIZE) / 4;
            // The embedded profile of OpenCL 1.2 and 2.0 asked for 1 MiB.
            b.expect(limit >= (b.capabilities().embedded ? mib : 32 * mib), "the limit");
            const Value least = b.variable("cl_ulong", kib * mib);
            b.when(quarter < least, [&] { b.assign(least, quarter); });
            b.expect(limit >= least, "the limit, beside the size of global memory");
        });
    add(api, CL_DEVICE_MAX_WORK_ITEM_SIZES, "each size is at least 1", [](Builder& b) {
        const Answer sizes = b.answer("clGetDeviceInfo", {b.device(), CL_DEVICE_MAX_WORK_ITEM_SIZES});
        b.repeat(sizes.size / sizeof(size_t),
                 [&](const Value& index) { b.expect(load("size_t", sizes.data, index) != 0, "a size"); });
    });
    add(api, CL_DEVICE_LINKER_AVAILABLE, "a device of the full profile, or with a compiler, has a linker",
        [](Builder& b) {
            Builder::need(!b.capabilities().embedded || b.capabilities().has_compiler, "a compiler");
            b.expect(b.device_info("cl_bool", CL_DEVICE_LINKER_AVAILABLE) == CL_TRUE,
                     "whether there is a linker");
        });
    add(api, CL_DEVICE_IL_VERSION,
        "OpenCL 2.1 and cl_khr_il_program take SPIR-V 1.0, OpenCL 2.2 up to 1.2, and OpenCL 3.1 up to 1.4",
        [](Builder& b) {
            const int version = b.version();
            if (version < 210 || version == 300) b.need("cl_khr_il_program");
            const Value languages = device_text(b, CL_DEVICE_IL_VERSION);
            for (int minor = 0; minor <= (version >= 310 ? 4 : version == 220 ? 2 : 0); ++minor)
                b.expect(has_word(languages, text("SPIR-V_1.{}", minor)), "the languages");
        });
    add_capabilities(api);
}

}  // namespace clcheck::host::platform
