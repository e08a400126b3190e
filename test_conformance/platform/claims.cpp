// A device tells of a feature in several ways, which must agree.
#include "test_conformance/platform/platform.hpp"

namespace clcheck::host::platform {
namespace {

struct Feature {
    const char* name;
    cl_device_info query;
    const char* type;
    uint64_t bits = UINT64_MAX;
};

// OpenCL C has the feature if and only if the query has one of the bits.
constexpr Feature features[] = {
    {"images", CL_DEVICE_IMAGE_SUPPORT, "cl_bool"},
    {"read_write_images", CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, "cl_uint"},
    {"fp64", CL_DEVICE_DOUBLE_FP_CONFIG, "cl_device_fp_config"},
    {"pipes", CL_DEVICE_PIPE_SUPPORT, "cl_bool"},
    {"device_enqueue", CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, "cl_device_device_enqueue_capabilities"},
    {"generic_address_space", CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, "cl_bool"},
    {"program_scope_global_variables", CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, "size_t"},
    {"subgroups", CL_DEVICE_MAX_NUM_SUB_GROUPS, "cl_uint"},
    {"work_group_collective_functions", CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, "cl_bool"},
    {"atomic_order_acq_rel", CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, "cl_device_atomic_capabilities",
     CL_DEVICE_ATOMIC_ORDER_ACQ_REL},
    {"atomic_order_seq_cst", CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, "cl_device_atomic_capabilities",
     CL_DEVICE_ATOMIC_ORDER_SEQ_CST},
    {"atomic_scope_device", CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, "cl_device_atomic_capabilities",
     CL_DEVICE_ATOMIC_SCOPE_DEVICE},
    {"atomic_scope_all_devices", CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, "cl_device_atomic_capabilities",
     CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES},
    {"integer_dot_product_input_4x8bit_packed", CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES, "cl_bitfield", 1},
    {"integer_dot_product_input_4x8bit", CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES, "cl_bitfield", 2},
};

void need_features(const Builder& b) {
    b.need_version(300);
    Builder::need(b.capabilities().has_compiler, "a compiler");
}

// 1 or 0.
Value lists_feature(Builder& b, std::string_view feature) {
    const Array names =
        versioned_names(b.answer("clGetDeviceInfo", {b.device(), CL_DEVICE_OPENCL_C_FEATURES}));
    const Value found = count_where(b, names.count, [&](const Value& index) {
        return same_text(name_at(names, index), text("__opencl_c_{}", feature));
    });
    return b.variable("cl_bool", found > 0);
}

Value lists_extension(Builder& b, const char* extension) {
    return b.variable("cl_bool", has_word(device_text(b, CL_DEVICE_EXTENSIONS), extension));
}

void add(Api& api, const char* query, std::string_view situation, std::string rule,
         std::function<void(Builder&)> write) {
    api.add("clGetDeviceInfo", query, situation, std::move(rule), std::move(write)).costs(query_cost);
}

void add_features(Api& api) {
    const char* const query = "CL_DEVICE_OPENCL_C_FEATURES";
    for (const Feature& feature : features) {
        add(api, query, text("agrees_on_{}", feature.name),
            text("it lists __opencl_c_{} if and only if {} tells of it", feature.name,
                 constant_name("cl_device_info", feature.query)),
            [&feature](Builder& b) {
                need_features(b);
                if (feature.query == CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES && b.version() < 310)
                    b.need("cl_khr_integer_dot_product");
                const Value has_it = (b.device_info(feature.type, feature.query) & feature.bits) != 0;
                b.expect(lists_feature(b, feature.name) == has_it,
                         text("whether __opencl_c_{} is listed", feature.name));
            });
    }
    add(api, query, "agrees_on_int64",
        "the full profile, 64-bit addresses and cles_khr_int64 bring __opencl_c_int64", [](Builder& b) {
            need_features(b);
            const Capabilities& device = b.capabilities();
            Builder::need(!device.embedded || device.address_bits == 64 || device.has("cles_khr_int64"),
                          "64-bit integers");
            b.expect(lists_feature(b, "int64") == CL_TRUE, "whether __opencl_c_int64 is listed");
        });
    add(api, query, "prerequisites", "a feature comes with those that it builds on", [](Builder& b) {
        need_features(b);
        for (const auto& [feature, base] : std::initializer_list<std::pair<const char*, const char*>>{
                 {"3d_image_writes", "images"},
                 {"read_write_images", "images"},
                 {"pipes", "generic_address_space"},
                 {"device_enqueue", "generic_address_space"},
                 {"device_enqueue", "program_scope_global_variables"},
                 {"fp64", "int64"}}) {
            const Value has_feature = lists_feature(b, feature);
            b.expect(lists_feature(b, base) >= has_feature,
                     text("whether __opencl_c_{} is listed, for __opencl_c_{}", base, feature));
        }
    });
    add(api, "CL_DEVICE_OPENCL_C_VERSION", "needs_the_features",
        "OpenCL 3.0 names OpenCL C 2.0 or newer only with all the features of OpenCL C 2.0", [](Builder& b) {
            need_features(b);
            const Value is_newer =
                b.variable("cl_bool", matches(device_text(b, CL_DEVICE_OPENCL_C_VERSION), "^OpenCL C [2-9]"));
            std::vector<std::string_view> names = {"__opencl_c_pipes", "__opencl_c_device_enqueue"};
            names.insert(names.end(), features_of_opencl_c_2.begin(), features_of_opencl_c_2.end());
            for (const std::string_view name : names)
                b.expect(lists_feature(b, name.substr(std::string_view("__opencl_c_").size())) >= is_newer,
                         text("whether {} is listed", name));
        });
}

void add_extensions(Api& api) {
    const char* const query = "CL_DEVICE_EXTENSIONS";
    add(api, query, "minimum", "the extensions that became part of the device's version are still listed",
        [](Builder& b) {
            Builder::need(b.capabilities().type != "custom", "a device that is not custom");
            std::string due =
                "byte_addressable_store global_int32_base_atomics global_int32_extended_atomics "
                "local_int32_base_atomics local_int32_extended_atomics";
            if (b.capabilities().api_version / 100 == 2 && b.number(CL_DEVICE_IMAGE_SUPPORT) != 0 &&
                !b.capabilities().embedded)
                due += " 3d_image_writes depth_images image2d_from_buffer";
            if (b.version() >= 310)
                due +=
                    " device_uuid extended_bit_ops integer_dot_product spirv_queries subgroup_extended_types "
                    "subgroup_rotate subgroup_shuffle subgroup_shuffle_relative suggested_local_work_size";
            const Value listed = device_text(b, CL_DEVICE_EXTENSIONS);
            for (const std::string_view name : split(due, ' '))
                b.expect(has_word(listed, text("cl_khr_{}", name)), "the extensions");
        });
    add(api, query, "agrees_on_fp64", "cl_khr_fp64 is listed if and only if the device has double",
        [](Builder& b) {
            const Value has_it = b.device_info("cl_device_fp_config", CL_DEVICE_DOUBLE_FP_CONFIG) != 0;
            b.expect(lists_extension(b, "cl_khr_fp64") == has_it, "whether cl_khr_fp64 is listed");
            if (b.capabilities().embedded)
                b.expect(lists_extension(b, "cles_khr_int64") >= has_it, "whether cles_khr_int64 is listed");
        });
    add(api, query, "agrees_on_3d_image_writes",
        "cl_khr_3d_image_writes is listed if and only if its feature is", [](Builder& b) {
            need_features(b);
            const Value has_it = lists_feature(b, "3d_image_writes");
            b.expect(lists_extension(b, "cl_khr_3d_image_writes") == has_it,
                     "whether cl_khr_3d_image_writes is listed");
        });
    add(api, "CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS", "agrees_on_subgroups",
        "it is true with cl_khr_subgroups, and false without sub-groups", [](Builder& b) {
            b.need_version(210);
            const Value progress = b.device_info("cl_bool", CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS);
            b.expect(progress >= lists_extension(b, "cl_khr_subgroups"),
                     "the answer, beside cl_khr_subgroups");
            b.expect(progress <= b.device_info("cl_uint", CL_DEVICE_MAX_NUM_SUB_GROUPS),
                     "the answer, beside the most sub-groups");
        });
}

}  // namespace

void add_claims(Api& api) {
    add_features(api);
    add_extensions(api);
    add(api, "CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT", "prerequisites",
        "pipes and queues on the device need it", [](Builder& b) {
            b.need_version(300);
            const Value generic = b.device_info("cl_bool", CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT);
            const Value queues =
                b.device_info("cl_device_device_enqueue_capabilities", CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES);
            b.expect(generic >= b.device_info("cl_bool", CL_DEVICE_PIPE_SUPPORT), "the answer, beside pipes");
            b.expect(generic >= (queues != 0), "the answer, beside queues on the device");
        });
    add(api, "CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES", "prerequisites",
        "a replaceable default queue needs queues on the device", [](Builder& b) {
            b.need_version(300);
            const Value bits =
                b.device_info("cl_device_device_enqueue_capabilities", CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES);
            b.expect(implies(has_bits(bits, CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT),
                             has_bits(bits, CL_DEVICE_QUEUE_SUPPORTED)),
                     "the capabilities");
        });
}

}  // namespace clcheck::host::platform
