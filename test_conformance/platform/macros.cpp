// The compiler's macros agree with the device's queries. One kernel reports them all.
#include <algorithm>

#include "test_conformance/platform/platform.hpp"

namespace clcheck::host::platform {
namespace {

constexpr const char* core_macros =
    "__OPENCL_VERSION__ __OPENCL_C_VERSION__ __ENDIAN_LITTLE__ __IMAGE_SUPPORT__ __EMBEDDED_PROFILE__ "
    "CL_VERSION_1_0 CL_VERSION_1_1 CL_VERSION_1_2 CL_VERSION_2_0 CL_VERSION_3_0 CL_VERSION_3_1";
constexpr const char* features =
    "3d_image_writes atomic_order_acq_rel atomic_order_seq_cst atomic_scope_device atomic_scope_all_devices "
    "device_enqueue generic_address_space fp64 images int64 pipes program_scope_global_variables "
    "read_write_images subgroups work_group_collective_functions integer_dot_product_input_4x8bit "
    "integer_dot_product_input_4x8bit_packed kernel_clock_scope_device kernel_clock_scope_work_group "
    "kernel_clock_scope_sub_group";
// Those that change the language.
constexpr const char* extensions =
    "3d_image_writes async_work_group_copy_fence byte_addressable_store depth_images extended_async_copies "
    "extended_bit_ops fp16 fp64 gl_msaa_sharing global_int32_base_atomics global_int32_extended_atomics "
    "int64_base_atomics int64_extended_atomics integer_dot_product kernel_clock local_int32_base_atomics "
    "local_int32_extended_atomics mipmap_image mipmap_image_writes subgroups subgroup_ballot "
    "subgroup_clustered_reduce subgroup_extended_types subgroup_non_uniform_arithmetic "
    "subgroup_non_uniform_vote subgroup_rotate subgroup_shuffle subgroup_shuffle_relative "
    "work_group_uniform_arithmetic";
constexpr const char* address_sizes[] = {"sizeof(size_t)", "sizeof(global int*)", "sizeof(ptrdiff_t)",
                                         "sizeof(uintptr_t)"};

std::vector<std::string> prefixed(const char* prefix, const char* names) {
    std::vector<std::string> all;
    for (const std::string_view name : split(names, ' ')) all.push_back(text("{}{}", prefix, name));
    return all;
}

class Macros {
  public:
    static constexpr int undefined = -1;

    // Language 0 is the one that the compiler takes when it is not told.
    Macros(Builder& b, int language) : names_(prefixed("", core_macros)) {
        for (const std::string& name : prefixed("__opencl_c_", features)) names_.push_back(name);
        const size_t with_values = names_.size();
        for (const std::string& name : prefixed("cl_khr_", extensions)) names_.push_back(name);
        std::string source = "kernel void report(global int* out) {\n";
        for (size_t place = 0; place < names_.size(); ++place)
            source += text("#ifdef {}\n    out[{}] = {};\n#endif\n", names_[place], place,
                           place < with_values ? names_[place] + " + 0" : "1");
        for (const char* size : address_sizes) {
            source += text("    out[{}] = {};\n", names_.size(), size);
            names_.emplace_back(size);
        }
        const Value program =
            b.program(source + "}\n", language == 0 ? "" : "-cl-std=CL" + version_name(language));
        const Value kernel = b.call("clCreateKernel", {program, "report"});
        const size_t bytes = names_.size() * sizeof(cl_int);
        values_ = b.memory(bytes);
        b.store(values_, bytes, Content::repeating({0xff}));
        const Value buffer = b.call("clCreateBuffer", {b.context(), CL_MEM_COPY_HOST_PTR, bytes, values_});
        b.set_argument(kernel, 0, "cl_mem", buffer);
        b.call("clEnqueueNDRangeKernel", {b.queue(), kernel, 1, nullptr, list({1}), list({1})});
        b.call("clEnqueueReadBuffer", {b.queue(), buffer, CL_TRUE, 0, bytes, values_});
    }

    Value operator[](const std::string& name) const {
        return load("cl_int", values_, std::ranges::find(names_, name) - names_.begin());
    }

    void expect_if(Builder& b, const std::string& name, bool is_due, std::string doubt = "") const {
        b.expect((*this)[name] == (is_due ? 1 : undefined), name + ", or -1 if it is not defined,",
                 std::move(doubt));
    }

  private:
    std::vector<std::string> names_;
    Value values_;
};

void expect_language(Builder& b, const Macros& macros, int language) {
    b.expect(macros["__OPENCL_C_VERSION__"] == language, "__OPENCL_C_VERSION__");
    for (const int version : {100, 110, 120, 200, 300, 310}) {
        const std::string name = text("CL_VERSION_{}_{}", version / 100, version / 10 % 10);
        if (version <= language) b.expect(macros[name] == version, name);
    }
}

int newest_language(const Builder& b) {
    const std::vector<int>& all = b.capabilities().languages;
    return all.empty() ? 120 : all.back();
}

void add(Api& api, const char* query, const char* rule, void (*check)(Builder&, const Macros&)) {
    api.add("clGetDeviceInfo", query, "agrees_with_the_compiler", rule,
            [check](Builder& b) { check(b, Macros(b, newest_language(b))); })
        .costs(query_cost);
}

}  // namespace

void add_macros(Api& api) {
    add(api, "CL_DEVICE_VERSION",
        "__OPENCL_VERSION__ is the device's version up to 2.0, and above 200 after that",
        [](Builder& b, const Macros& macros) {
            const int version = b.capabilities().api_version;
            const Value macro = macros["__OPENCL_VERSION__"];
            b.expect(version <= 200 ? macro == version : macro > 200, "__OPENCL_VERSION__");
        });
    add(api, "CL_DEVICE_OPENCL_C_ALL_VERSIONS",
        "the newest language builds, and has its version in __OPENCL_C_VERSION__",
        [](Builder& b, const Macros& macros) { expect_language(b, macros, newest_language(b)); });
    add(api, "CL_DEVICE_ENDIAN_LITTLE",
        "__ENDIAN_LITTLE__ is 1 on a little-endian device, and else not defined",
        [](Builder& b, const Macros& macros) {
            macros.expect_if(b, "__ENDIAN_LITTLE__", b.capabilities().little_endian);
        });
    add(api, "CL_DEVICE_IMAGE_SUPPORT",
        "__IMAGE_SUPPORT__ is 1 on a device with images, and else not defined",
        [](Builder& b, const Macros& macros) {
            macros.expect_if(b, "__IMAGE_SUPPORT__", b.number(CL_DEVICE_IMAGE_SUPPORT) != 0);
        });
    add(api, "CL_DEVICE_PROFILE", "__EMBEDDED_PROFILE__ is 1 on an embedded device, and else not defined",
        [](Builder& b, const Macros& macros) {
            macros.expect_if(b, "__EMBEDDED_PROFILE__", b.capabilities().embedded,
                             b.version() >= 210 ? "only earlier specifications name this macro" : "");
        });
    add(api, "CL_DEVICE_ADDRESS_BITS", "size_t, its kin and a global pointer have the bits of an address",
        [](Builder& b, const Macros& macros) {
            const Value bytes = b.device_info("cl_uint", CL_DEVICE_ADDRESS_BITS) / 8;
            for (const char* size : address_sizes) b.expect(macros[size] == bytes, size);
        });
    add(api, "CL_DEVICE_OPENCL_C_FEATURES",
        "a feature's macro is 1 if the device lists the feature, and else not defined",
        [](Builder& b, const Macros& macros) {
            Builder::need(newest_language(b) >= 300 && b.capabilities().language >= 300, "OpenCL C 3.0");
            for (const std::string& name : prefixed("__opencl_c_", features))
                macros.expect_if(b, name, b.capabilities().has(name));
        });
    add(api, "CL_DEVICE_EXTENSIONS",
        "an extension of the language has a macro if and only if the device lists it",
        [](Builder& b, const Macros& macros) {
            const Bytes bytes = b.fact(CL_DEVICE_EXTENSIONS);
            const std::string listed = text(" {} ", std::string(bytes.begin(), bytes.end()).c_str());
            for (const std::string& name : prefixed("cl_khr_", extensions))
                macros.expect_if(b, name, listed.find(text(" {} ", name)) != std::string::npos);
        });
    api.add("clGetDeviceInfo", "CL_DEVICE_OPENCL_C_VERSION", "agrees_with_the_compiler",
            "without -cl-std the language is the newest OpenCL C 1.x",
            [](Builder& b) { expect_language(b, Macros(b, 0), 120); })
        .at(Level::Quick)
        .costs(16);
    api.add("clGetDeviceInfo", "CL_DEVICE_OPENCL_C_ALL_VERSIONS", "each_one_builds",
            "each language from 1.2 on builds, and has its version in __OPENCL_C_VERSION__",
            [](Builder& b) {
                for (const int language : b.capabilities().languages) {
                    if (language >= 120)
                        b.scenario([&] { expect_language(b, Macros(b, language), language); });
                }
            })
        .at(Level::Full)
        .costs(32);
}

}  // namespace clcheck::host::platform
