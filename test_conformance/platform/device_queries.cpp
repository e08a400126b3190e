// Each core query of a device: its type, and the values that it can have.
#include <cstring>

#include "test_conformance/platform/platform.hpp"

namespace clcheck::host::platform {
namespace {

using Check = Described::Check;

struct Query {
    cl_device_info name;
    const char* type;
    int since = 100;
    const char* rule = "is written in full";
    Check check{};
    // It has the same query under a name of its own.
    const char* extension = "";
};

Query truth(cl_device_info name, int since = 100, const char* extension = "") {
    return {name,
            "cl_bool",
            since,
            "is CL_TRUE or CL_FALSE",
            [](Builder& b, const Reply& reply) { b.expect(reply.value <= CL_TRUE, "the truth value"); },
            extension};
}

Query flags(cl_device_info name, const char* type, uint64_t defined, int since = 100,
            const char* extension = "") {
    return {name,
            type,
            since,
            "has the bits that are defined for it",
            [defined](Builder& b, const Reply& reply) {
                b.expect((reply.value & ~defined) == 0, "the bits", "an extension may define more");
            },
            extension};
}

Query form(cl_device_info name, const char* rule, const char* expression, int since = 100,
           const char* extension = "") {
    return {name,
            "char[]",
            since,
            rule,
            [expression](Builder& b, const Reply& reply) {
                b.expect(matches(reply.data, expression), "the text");
            },
            extension};
}

Query power_of_two(cl_device_info name, int since, const char* doubt, const char* extension = "") {
    return {name,
            "cl_uint",
            since,
            "is 0 or a power of two",
            [doubt](Builder& b, const Reply& reply) {
                b.expect((reply.value & (reply.value - 1)) == 0, "the alignment", doubt);
            },
            extension};
}

Query fixed_array(cl_device_info name, const char* type, int count, const char* extension) {
    return {
        name,
        type,
        310,
        "has the size of its type",
        [count](Builder& b, const Reply& reply) { b.expect(reply.count == count, "the number of elements"); },
        extension};
}

// `config` is the query that is 0 without the type.
Query width(cl_device_info name, cl_device_info config = 0) {
    return {name, "cl_uint", 100, "is 0 for a floating-point type that the device lacks",
            [name, config](Builder& b, const Reply& reply) {
                const Capabilities& device = b.capabilities();
                const bool is_long = name == CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG ||
                                     name == CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG;
                if (config != 0 &&
                    !(config == CL_DEVICE_DOUBLE_FP_CONFIG ? device.doubles : device.half).supported) {
                    b.expect(reply.value == 0, "the width of a type that the device lacks");
                } else if (!is_long || !device.embedded) {
                    b.expect(reply.value >= 1, "the width of a type that the device has",
                             "programs take 0 for a missing type");
                }
            }};
}

void check_type(Builder& b, const Reply& reply) {
    constexpr cl_device_type kinds =
        CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM;
    b.expect((reply.value & kinds) != 0, "the type");
    b.expect((reply.value & (reply.value - 1)) == 0, "the type, which is a single one",
             b.version() < 310 ? "earlier specifications allowed a combination" : "");
}

void check_c_version(Builder& b, const Reply& reply) {
    if (!b.capabilities().has_compiler) return;
    const bool is_2 = b.capabilities().api_version / 100 == 2;
    b.expect(matches(reply.data, is_2 ? "^OpenCL C 2\\.0 " : "^OpenCL C (1\\.2|2\\.0|3\\.[0-9]) "),
             "the version");
}

void check_c_versions(Builder& b, const Reply& reply) {
    if (!b.capabilities().has_compiler) return;
    const Array names = versioned_names(reply);
    require_terminated(b, names);
    b.repeat(names.count,
             [&](const Value& index) { b.expect(same_text(name_at(names, index), "OpenCL C"), "the name"); });
    const auto expect_listed = [&](const Value& major, const Value& minor, const std::string& what) {
        const Value found = count_where(b, names.count, [&](const Value& index) {
            return (version_at(names, index) >> 12) == major * 1024 + minor;
        });
        b.expect(found >= 1, "how often it lists " + what);
    };
    for (const int version : {100, 110, 120, 300, 310}) {
        if (version <= b.version())
            expect_listed(version / 100, version / 10 % 10, "OpenCL C " + version_name(version));
    }
    const Value words = device_text(b, CL_DEVICE_OPENCL_C_VERSION);
    b.when(matches(words, "^OpenCL C [0-9]\\.[0-9]"), [&] {
        expect_listed(load("cl_uchar", words, 9) - '0', load("cl_uchar", words, 11) - '0',
                      "CL_DEVICE_OPENCL_C_VERSION");
    });
}

void check_features(Builder& b, const Reply& reply) {
    const Array names = versioned_names(reply);
    require_terminated(b, names);
    b.repeat(names.count, [&](const Value& index) {
        b.expect(matches(name_at(names, index), "^__opencl_c_[A-Za-z0-9_]+$"), "the name of a feature",
                 "that form is only a convention");
        b.when(
            matches(name_at(names, index), "^__opencl_c_(images|int64|fp64|pipes|atomic_(order|scope)_.*)$"),
            [&] {
                b.expect((version_at(names, index) >> 22) == 3,
                         "the major version of a feature of OpenCL C 3.0");
            });
    });
}

void check_languages(Builder& b, const Reply& reply) {
    const Array names = versioned_names(reply);
    require_terminated(b, names);
    const Value words = device_text(b, CL_DEVICE_IL_VERSION);
    b.expect(names.count == count_words(words), "the number of languages, beside CL_DEVICE_IL_VERSION");
    for (int minor = 0; minor <= 9; ++minor) {
        const Value found = count_where(b, names.count, [&](const Value& index) {
            return same_text(name_at(names, index), "SPIR-V") &&
                   (version_at(names, index) >> 12) == 1024 + minor;
        });
        b.expect(found == has_word(words, text("SPIR-V_1.{}", minor)),
                 text("how often it lists SPIR-V 1.{}", minor));
    }
}

void check_schemes(Builder& b, const Reply& reply) {
    b.expect(reply.count >= 1, "the number of entries, of which a 0 stands for none");
    b.repeat(reply.count, [&](const Value& index) {
        const Value scheme = load("cl_device_partition_property", reply.data, index);
        // Vendors number theirs from 0x4000.
        b.when(scheme != 0 && scheme < 0x4000, [&] {
            b.expect(
                scheme >= CL_DEVICE_PARTITION_EQUALLY && scheme <= CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN,
                "a scheme");
        });
    });
    if (b.capabilities().abilities.contains("sub-devices"))
        b.expect(b.device_info("cl_uint", CL_DEVICE_PARTITION_MAX_SUB_DEVICES) >= 2,
                 "the most sub-devices of a device that has a scheme");
}

void check_texts(Builder& b, const Reply& reply) {
    b.repeat(reply.count, [&](const Value& index) {
        b.require(load("char*", reply.data, index) != nullptr, "the address of a name");
        b.expect(matches(load("char*", reply.data, index), "^[!-~]+$"), "a name");
    });
}

Check same_names_as(cl_device_info query) {
    return [query](Builder& b, const Reply& reply) {
        expect_same_names(b, versioned_names(reply), device_text(b, query));
    };
}

std::vector<Query> list_queries() {
    const char* const versioning = "cl_khr_extended_versioning";
    const char* const uuid = "cl_khr_device_uuid";
    const char* const spir_v = "cl_khr_spirv_queries";
    const char* const from_buffer = "cl_khr_image2d_from_buffer";
    const char* const no_rule = "no other alignment makes sense";
    return {
        {CL_DEVICE_TYPE, "cl_device_type", 100, "is one type of device", check_type},
        {CL_DEVICE_VENDOR_ID, "cl_uint", 100, "is a PCI vendor's or one that Khronos gave out",
         [](Builder& b, const Reply& reply) {
             b.expect(reply.value < 0x20000, "the vendor's id", "only the registry knows which are valid");
         }},
        {CL_DEVICE_MAX_COMPUTE_UNITS, "cl_uint"},
        {CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, "cl_uint"},
        {CL_DEVICE_MAX_WORK_GROUP_SIZE, "size_t"},
        {CL_DEVICE_MAX_WORK_ITEM_SIZES, "size_t[]", 100, "has a size for each dimension",
         [](Builder& b, const Reply& reply) {
             b.expect(reply.count == b.device_info("cl_uint", CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS),
                      "the number of sizes");
         }},
        width(CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR),
        width(CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT),
        width(CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT),
        width(CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG),
        width(CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT),
        width(CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE, CL_DEVICE_DOUBLE_FP_CONFIG),
        width(CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF, half_config),
        width(CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR),
        width(CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT),
        width(CL_DEVICE_NATIVE_VECTOR_WIDTH_INT),
        width(CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG),
        width(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT),
        width(CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE, CL_DEVICE_DOUBLE_FP_CONFIG),
        width(CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF, half_config),
        {CL_DEVICE_MAX_CLOCK_FREQUENCY, "cl_uint", 100, "is a cl_uint"},
        {CL_DEVICE_ADDRESS_BITS, "cl_uint", 100, "is 32 or 64",
         [](Builder& b, const Reply& reply) {
             b.expect(reply.value == 32 || reply.value == 64, "the bits of an address");
         }},
        {CL_DEVICE_MAX_MEM_ALLOC_SIZE, "cl_ulong", 100, "fits in global memory",
         [](Builder& b, const Reply& reply) {
             b.expect(reply.value <= b.device_info("cl_ulong", CL_DEVICE_GLOBAL_MEM_SIZE),
                      "the largest allocation", "no rule ties it to the size of memory");
         }},
        truth(CL_DEVICE_IMAGE_SUPPORT),
        {CL_DEVICE_MAX_READ_IMAGE_ARGS, "cl_uint"},
        {CL_DEVICE_MAX_WRITE_IMAGE_ARGS, "cl_uint"},
        {CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, "cl_uint", 200},
        form(CL_DEVICE_IL_VERSION, "is names of the form PREFIX_MAJOR.MINOR",
             "^ *([^ ]+_[0-9]+\\.[0-9]+( +|$))*$", 210, "cl_khr_il_program"),
        {CL_DEVICE_ILS_WITH_VERSION, "cl_name_version[]", 300,
         "has each language of CL_DEVICE_IL_VERSION once, and no other", check_languages},
        {CL_DEVICE_IMAGE2D_MAX_WIDTH, "size_t"},
        {CL_DEVICE_IMAGE2D_MAX_HEIGHT, "size_t"},
        {CL_DEVICE_IMAGE3D_MAX_WIDTH, "size_t"},
        {CL_DEVICE_IMAGE3D_MAX_HEIGHT, "size_t"},
        {CL_DEVICE_IMAGE3D_MAX_DEPTH, "size_t"},
        {CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, "size_t"},
        {CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, "size_t"},
        {CL_DEVICE_MAX_SAMPLERS, "cl_uint"},
        power_of_two(CL_DEVICE_IMAGE_PITCH_ALIGNMENT, 200, "", from_buffer),
        power_of_two(CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT, 200, "", from_buffer),
        {CL_DEVICE_MAX_PIPE_ARGS, "cl_uint", 200},
        {CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS, "cl_uint", 200},
        {CL_DEVICE_PIPE_MAX_PACKET_SIZE, "cl_uint", 200},
        {CL_DEVICE_MAX_PARAMETER_SIZE, "size_t"},
        power_of_two(CL_DEVICE_MEM_BASE_ADDR_ALIGN, 100, no_rule),
        power_of_two(CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE, 100, no_rule),
        flags(CL_DEVICE_SINGLE_FP_CONFIG, "cl_device_fp_config", 0xff),
        flags(CL_DEVICE_DOUBLE_FP_CONFIG, "cl_device_fp_config", 0xff),
        {CL_DEVICE_GLOBAL_MEM_CACHE_TYPE, "cl_device_mem_cache_type", 100, "is one of the three kinds",
         [](Builder& b, const Reply& reply) {
             b.expect(reply.value <= CL_READ_WRITE_CACHE, "the kind of cache");
         }},
        {CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE, "cl_uint"},
        {CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, "cl_ulong"},
        {CL_DEVICE_GLOBAL_MEM_SIZE, "cl_ulong", 100, "is not 0",
         [](Builder& b, const Reply& reply) { b.expect(reply.value != 0, "the size"); }},
        {CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, "cl_ulong"},
        {CL_DEVICE_MAX_CONSTANT_ARGS, "cl_uint"},
        {CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, "size_t", 200},
        {CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE, "size_t", 200},
        {CL_DEVICE_LOCAL_MEM_TYPE, "cl_device_local_mem_type", 100,
         "is CL_LOCAL or CL_GLOBAL, or CL_NONE on a custom device",
         [](Builder& b, const Reply& reply) {
             b.expect(reply.value >= (b.capabilities().type == "custom" ? CL_NONE : CL_LOCAL) &&
                          reply.value <= CL_GLOBAL,
                      "the kind of local memory");
         }},
        {CL_DEVICE_LOCAL_MEM_SIZE, "cl_ulong"},
        truth(CL_DEVICE_ERROR_CORRECTION_SUPPORT),
        truth(CL_DEVICE_HOST_UNIFIED_MEMORY),
        {CL_DEVICE_PROFILING_TIMER_RESOLUTION, "size_t", 100, "is the nanoseconds of a tick",
         [](Builder& b, const Reply& reply) {
             b.expect(reply.value >= 1, "the resolution", "no minimum is stated");
         }},
        truth(CL_DEVICE_ENDIAN_LITTLE),
        {CL_DEVICE_AVAILABLE, "cl_bool", 100, "is CL_TRUE for a device that runs commands",
         [](Builder& b, const Reply& reply) {
             const Value buffer = b.buffer(16);
             expect_working(b, b.queue(), buffer, 16);
             b.expect(reply.value == CL_TRUE, "whether it is available");
         }},
        truth(CL_DEVICE_COMPILER_AVAILABLE),
        truth(CL_DEVICE_LINKER_AVAILABLE),
        flags(CL_DEVICE_EXECUTION_CAPABILITIES, "cl_device_exec_capabilities", 3),
        flags(CL_DEVICE_QUEUE_PROPERTIES, "cl_command_queue_properties", 3),
        flags(CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES, "cl_command_queue_properties", 3, 200),
        {CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE, "cl_uint", 200, "is at most the largest size",
         [](Builder& b, const Reply& reply) {
             b.expect(reply.value <= b.device_info("cl_uint", CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE),
                      "the preferred size");
         }},
        {CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, "cl_uint", 200},
        {CL_DEVICE_MAX_ON_DEVICE_QUEUES, "cl_uint", 200},
        {CL_DEVICE_MAX_ON_DEVICE_EVENTS, "cl_uint", 200},
        form(CL_DEVICE_BUILT_IN_KERNELS, "is names that semicolons separate", "^ *[^; ]*( *; *[^; ]*)* *$"),
        {CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION, "cl_name_version[]", 300,
         "has each name of CL_DEVICE_BUILT_IN_KERNELS once, and no other",
         same_names_as(CL_DEVICE_BUILT_IN_KERNELS), versioning},
        {CL_DEVICE_PLATFORM, "cl_platform_id", 100, "is the platform that lists the device",
         [](Builder& b, const Reply& reply) { b.expect(reply.value == b.platform(), "the platform"); }},
        {CL_DEVICE_NAME, "char[]", 100, "is a text"},
        {CL_DEVICE_VENDOR, "char[]", 100, "is a text"},
        {CL_DRIVER_VERSION, "char[]", 100, "is a text"},
        form(CL_DEVICE_PROFILE, "names one of the two profiles", "^(FULL|EMBEDDED)_PROFILE$"),
        form(CL_DEVICE_VERSION, "is OpenCL, a space, a version, a space and the vendor's own words",
             version_format),
        {CL_DEVICE_NUMERIC_VERSION, "cl_version", 300, "agrees with CL_DEVICE_VERSION",
         [](Builder& b, const Reply& reply) {
             expect_same_version(b, reply.value, device_text(b, CL_DEVICE_VERSION));
         },
         versioning},
        {CL_DEVICE_OPENCL_C_VERSION, "char[]", 100,
         "is OpenCL C, a space, a version that the device's own demands, a space and the vendor's own words",
         check_c_version},
        {CL_DEVICE_OPENCL_C_ALL_VERSIONS, "cl_name_version[]", 300,
         "lists the required versions of OpenCL C, and CL_DEVICE_OPENCL_C_VERSION", check_c_versions},
        {CL_DEVICE_OPENCL_C_FEATURES, "cl_name_version[]", 300,
         "lists feature macros, with the versions that brought them", check_features},
        form(CL_DEVICE_EXTENSIONS, "is names that spaces separate", "^[A-Za-z0-9_ ]*$"),
        {CL_DEVICE_EXTENSIONS_WITH_VERSION, "cl_name_version[]", 300,
         "has each name of CL_DEVICE_EXTENSIONS once, and no other", same_names_as(CL_DEVICE_EXTENSIONS),
         versioning},
        {CL_DEVICE_PRINTF_BUFFER_SIZE, "size_t"},
        truth(CL_DEVICE_PREFERRED_INTEROP_USER_SYNC),
        {CL_DEVICE_PARENT_DEVICE, "cl_device_id", 100, "is NULL for a root device",
         [](Builder& b, const Reply& reply) { b.expect(reply.value == nullptr, "the parent"); }},
        {CL_DEVICE_PARTITION_MAX_SUB_DEVICES, "cl_uint", 100, "is at most the number of compute units",
         [](Builder& b, const Reply& reply) {
             b.expect(reply.value <= b.device_info("cl_uint", CL_DEVICE_MAX_COMPUTE_UNITS),
                      "the most sub-devices");
         }},
        {CL_DEVICE_PARTITION_PROPERTIES, "cl_device_partition_property[]", 100,
         "lists the schemes that give two sub-devices or more, or else a 0", check_schemes},
        flags(CL_DEVICE_PARTITION_AFFINITY_DOMAIN, "cl_device_affinity_domain", 0x3f),
        {CL_DEVICE_PARTITION_TYPE, "cl_device_partition_property[]", 100, "is empty or a 0 for a root device",
         [](Builder& b, const Reply& reply) {
             b.expect(reply.count == 0 || load("cl_device_partition_property", reply.data) == 0,
                      "the scheme");
         }},
        {CL_DEVICE_REFERENCE_COUNT, "cl_uint", 100, "is 1 for a root device",
         [](Builder& b, const Reply& reply) { b.expect(reply.value == 1, "the count"); }},
        flags(CL_DEVICE_SVM_CAPABILITIES, "cl_device_svm_capabilities", 0xf, 200),
        power_of_two(CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT, 200, no_rule),
        power_of_two(CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT, 200, no_rule),
        power_of_two(CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT, 200, no_rule),
        {CL_DEVICE_MAX_NUM_SUB_GROUPS, "cl_uint", 210},
        truth(CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, 210),
        flags(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, "cl_device_atomic_capabilities", 0x7f, 300),
        flags(CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, "cl_device_atomic_capabilities", 0x7f, 300),
        truth(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, 300),
        truth(CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, 300),
        truth(CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, 300),
        flags(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, "cl_device_device_enqueue_capabilities", 3, 300),
        truth(CL_DEVICE_PIPE_SUPPORT, 300),
        {CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, "size_t", 300, "is a size of work-groups",
         [](Builder& b, const Reply& reply) {
             b.expect(reply.value >= 1, "the multiple", "it is only a hint");
         }},
        {CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED, "char[]", 300, "is a text"},
        fixed_array(CL_DEVICE_UUID, "cl_uchar[]", 16, uuid),
        fixed_array(CL_DRIVER_UUID, "cl_uchar[]", 16, uuid),
        truth(CL_DEVICE_LUID_VALID, 310, uuid),
        fixed_array(CL_DEVICE_LUID, "cl_uchar[]", 8, uuid),
        {CL_DEVICE_NODE_MASK, "cl_uint", 310, "has one bit if the LUID is valid",
         [](Builder& b, const Reply& reply) {
             b.expect(implies(b.device_info("cl_bool", CL_DEVICE_LUID_VALID),
                              reply.value != 0 && (reply.value & (reply.value - 1)) == 0),
                      "the mask");
         },
         uuid},
        flags(CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES, "cl_bitfield", 3, 310,
              "cl_khr_integer_dot_product"),
        // The extension's first revision lacks these two.
        fixed_array(CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT, "cl_bool[]", 6, ""),
        fixed_array(CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED, "cl_bool[]", 6, ""),
        {CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS, "char*[]", 310, "points to names", check_texts, spir_v},
        {CL_DEVICE_SPIRV_EXTENSIONS, "char*[]", 310, "points to names", check_texts, spir_v},
        {CL_DEVICE_SPIRV_CAPABILITIES, "cl_uint[]", 310, "is an array of tokens", {}, spir_v},
    };
}

const std::vector<Query>& queries() {
    static const std::vector<Query> all = list_queries();
    return all;
}

bool is_answered(const Builder& b, const Query& query) {
    return b.version() >= query.since || b.capabilities().has(query.extension);
}

// These may follow the load of the machine, or be undefined.
bool may_vary(cl_device_info name) {
    return name == CL_DEVICE_MAX_CLOCK_FREQUENCY || name == CL_DEVICE_GLOBAL_MEM_SIZE ||
           name == CL_DEVICE_MAX_MEM_ALLOC_SIZE || name == CL_DEVICE_NODE_MASK || name == CL_DEVICE_LUID;
}

}  // namespace

std::vector<cl_device_info> steady_queries(const Builder& b) {
    std::vector<cl_device_info> names;
    for (const Query& query : queries()) {
        if (is_answered(b, query) && !may_vary(query.name) && std::strchr(query.type, '*') == nullptr &&
            !std::string_view(query.type).starts_with("cl_name_version"))
            names.push_back(query.name);
    }
    return names;
}

void add_device_queries(Api& api) {
    Described described = api.function("clGetDeviceInfo");
    described.valid([](Builder& b) {
        return Arguments{b.device(), CL_DEVICE_TYPE, 0, nullptr, address_of(b.variable("size_t"))};
    });
    for (const Query& query : queries()) {
        const auto ask = [&query](Builder& b) {
            if (!is_answered(b, query)) b.need_version(query.since);
            return Arguments{b.device()};
        };
        const auto check = [&query](Builder& b, const Reply& reply) {
            // The two answers go over different bytes, so one that is not written in full shows.
            if (!reply.value.is_null() && !may_vary(query.name))
                b.expect(reply.value == b.device_info(query.type, query.name), "the answer, asked again");
            if (query.check) query.check(b, reply);
        };
        described.valid(ask).query(query.name, query.type, query.rule, check).costs(query_cost);
    }
}

}  // namespace clcheck::host::platform
