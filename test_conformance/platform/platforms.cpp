// The list of platforms, their queries, the addresses of extensions' functions, and unloading the compiler.
#include "test_conformance/platform/platform.hpp"

namespace clcheck::host::platform {
namespace {

constexpr cl_platform_info icd_suffix = 0x0920;

Value platform_text(Builder& b, cl_platform_info query) {
    return b.answer("clGetPlatformInfo", {b.platform(), query}).data;
}

void add_listing(Api& api) {
    api.function("clGetPlatformIDs")
        .valid([](Builder& b) {
            return Arguments{1, b.memory(sizeof(cl_platform_id)), address_of(b.variable("cl_uint"))};
        })
        .fails(CL_INVALID_VALUE, "no_entries", {"num_entries", 0})
        .but_accepts({{"num_entries", 0}, {"platforms", nullptr}})
        .fails(CL_INVALID_VALUE, "no_outputs", {{"platforms", nullptr}, {"num_platforms", nullptr}})
        .but_accepts({"num_platforms", nullptr});
    api.add("clGetPlatformIDs", "platforms", "each_room",
            "it lists as many platforms as there are or as fit, and counts all", [](Builder& b) {
                const Value count = b.variable("cl_uint");
                b.call("clGetPlatformIDs", {0, nullptr, address_of(count)});
                b.require(count >= 1 && count <= 4096, "the number of platforms");
                b.repeat(count + 1, [&](const Value& last) {
                    const Value listed = b.memory((count + 2) * sizeof(cl_platform_id));
                    const Value again = b.variable("cl_uint");
                    b.call("clGetPlatformIDs", {last + 1, listed, address_of(again)});
                    b.expect(again == count, "the number that comes with the list");
                    b.expect(load("cl_platform_id", listed, last + 1) == nullptr, "the entry past the room");
                    const Value found = count_where(b, count, [&](const Value& index) {
                        return load("cl_platform_id", listed, index) == b.platform();
                    });
                    b.expect(implies(last + 1 >= count, found == 1), "how often the platform is listed");
                });
            });
}

void add_queries(Api& api) {
    const auto versioned = [](Builder& b) {
        if (b.version() < 300)
            b.assume(has_word(platform_text(b, CL_PLATFORM_EXTENSIONS), "cl_khr_extended_versioning"),
                     "OpenCL 3.0 or cl_khr_extended_versioning");
        return Arguments{b.platform()};
    };
    api.function("clGetPlatformInfo")
        .valid([](Builder& b) {
            return Arguments{b.platform(), CL_PLATFORM_NAME, 0, nullptr, address_of(b.variable("size_t"))};
        })
        .query(CL_PLATFORM_PROFILE, "char[]", "names a profile, and the full one if a device has that",
               [](Builder& b, const Reply& reply) {
                   b.expect(matches(reply.data, b.capabilities().embedded ? "^(FULL|EMBEDDED)_PROFILE$"
                                                                          : "^FULL_PROFILE$"),
                            "the profile");
               })
        .query(CL_PLATFORM_VERSION, "char[]",
               "is OpenCL, a space, a version, a space and the platform's own words",
               [](Builder& b, const Reply& reply) {
                   b.expect(matches(reply.data, version_format), "the version");
               })
        .query(CL_PLATFORM_NAME, "char[]", "is a text")
        .query(CL_PLATFORM_VENDOR, "char[]", "is a text")
        .query(CL_PLATFORM_EXTENSIONS, "char[]", "is names that spaces separate",
               [](Builder& b, const Reply& reply) {
                   b.expect(matches(reply.data, "^[A-Za-z0-9_ ]*$"), "the extensions");
               })
        .query(CL_PLATFORM_HOST_TIMER_RESOLUTION, "cl_ulong", "is not 0 in OpenCL 2.1 and 2.2",
               [](Builder& b, const Reply& reply) {
                   b.expect(
                       implies(matches(platform_text(b, CL_PLATFORM_VERSION), "^OpenCL 2"), reply.value != 0),
                       "the resolution");
                   b.expect(reply.value == b.info("cl_ulong", "clGetPlatformInfo", reply.call.arguments),
                            "the resolution, asked again");
               })
        .since(210)
        .valid(versioned)
        .query(CL_PLATFORM_NUMERIC_VERSION, "cl_version", "agrees with CL_PLATFORM_VERSION",
               [](Builder& b, const Reply& reply) {
                   expect_same_version(b, reply.value, platform_text(b, CL_PLATFORM_VERSION));
               })
        .query(CL_PLATFORM_EXTENSIONS_WITH_VERSION, "cl_name_version[]",
               "has each name of CL_PLATFORM_EXTENSIONS once, and no other",
               [](Builder& b, const Reply& reply) {
                   expect_same_names(b, versioned_names(reply), platform_text(b, CL_PLATFORM_EXTENSIONS));
               });

    api.add("clGetPlatformInfo", "CL_PLATFORM_EXTENSIONS", "those_of_every_device",
            "it has each extension that all of the platform's devices have", [](Builder& b) {
                const Value own = platform_text(b, CL_PLATFORM_EXTENSIONS);
                const Array all = root_devices(b);
                for (const std::string& claim : b.capabilities().claims) {
                    if (!claim.starts_with("cl")) continue;
                    const Value having = count_where(b, all.count, [&](const Value& index) {
                        return has_word(
                            b.answer("clGetDeviceInfo", {device_at(all, index), CL_DEVICE_EXTENSIONS}).data,
                            claim);
                    });
                    b.when(having == all.count, [&] {
                        b.expect(has_word(own, claim), "the platform's extensions",
                                 b.version() < 300 ? "OpenCL 1.2 asked only for the converse" : "");
                    });
                }
            });
    api.add("clGetPlatformInfo", "CL_PLATFORM_ICD_SUFFIX_KHR", "value",
            "a platform with cl_khr_icd has a suffix for the names of its functions", [](Builder& b) {
                b.assume(has_word(platform_text(b, CL_PLATFORM_EXTENSIONS), "cl_khr_icd"), "cl_khr_icd");
                b.expect(matches(platform_text(b, icd_suffix), "^[A-Za-z0-9_]*$"), "the suffix");
            });
}

struct Extension {
    const char* name;
    // Those that every revision has.
    const char* functions;
};

constexpr Extension extensions[] = {
    {"cl_khr_il_program", "clCreateProgramWithILKHR"},
    {"cl_khr_create_command_queue", "clCreateCommandQueueWithPropertiesKHR"},
    {"cl_khr_subgroups", "clGetKernelSubGroupInfoKHR"},
    {"cl_khr_suggested_local_work_size", "clGetKernelSuggestedLocalWorkSizeKHR"},
    {"cl_khr_terminate_context", "clTerminateContextKHR"},
    {"cl_khr_gl_sharing", "clGetGLContextInfoKHR"},
    {"cl_khr_gl_event", "clCreateEventFromGLsyncKHR"},
    {"cl_khr_egl_event", "clCreateEventFromEGLSyncKHR"},
    {"cl_khr_egl_image",
     "clCreateFromEGLImageKHR clEnqueueAcquireEGLObjectsKHR clEnqueueReleaseEGLObjectsKHR"},
    {"cl_khr_semaphore",
     "clCreateSemaphoreWithPropertiesKHR clEnqueueWaitSemaphoresKHR clEnqueueSignalSemaphoresKHR "
     "clGetSemaphoreInfoKHR clReleaseSemaphoreKHR clRetainSemaphoreKHR"},
    {"cl_khr_external_semaphore", "clGetSemaphoreHandleForTypeKHR"},
    {"cl_khr_external_memory", "clEnqueueAcquireExternalMemObjectsKHR clEnqueueReleaseExternalMemObjectsKHR"},
    {"cl_khr_command_buffer",
     "clCreateCommandBufferKHR clFinalizeCommandBufferKHR clRetainCommandBufferKHR clReleaseCommandBufferKHR "
     "clEnqueueCommandBufferKHR clCommandBarrierWithWaitListKHR clCommandCopyBufferKHR "
     "clCommandCopyBufferRectKHR clCommandCopyBufferToImageKHR clCommandCopyImageKHR "
     "clCommandCopyImageToBufferKHR clCommandFillBufferKHR clCommandFillImageKHR clCommandNDRangeKernelKHR "
     "clGetCommandBufferInfoKHR"},
    {"cl_khr_command_buffer_mutable_dispatch", "clUpdateMutableCommandsKHR clGetMutableCommandInfoKHR"},
    {"cl_khr_command_buffer_multi_device", "clRemapCommandBufferKHR"},
    {"cl_ext_device_fission", "clCreateSubDevicesEXT clRetainDeviceEXT clReleaseDeviceEXT"},
    {"cl_ext_migrate_memobject", "clEnqueueMigrateMemObjectEXT"},
    {"cl_ext_image_requirements_info", "clGetImageRequirementsInfoEXT"},
    {"cl_ext_buffer_device_address", "clSetKernelArgDevicePointerEXT"},
    {"cl_intel_unified_shared_memory",
     "clHostMemAllocINTEL clDeviceMemAllocINTEL clSharedMemAllocINTEL clMemFreeINTEL clMemBlockingFreeINTEL "
     "clGetMemAllocInfoINTEL clSetKernelArgMemPointerINTEL clEnqueueMemFillINTEL clEnqueueMemcpyINTEL "
     "clEnqueueMemAdviseINTEL"},
    {"cl_pocl_content_size", "clSetContentSizeBufferPoCL"},
};

void add_addresses(Api& api) {
    const char* const look_up = "clGetExtensionFunctionAddressForPlatform";
    for (const Extension& extension : extensions) {
        api.add(look_up, extension.name, "has_its_functions",
                "each function of an extension that the device claims has an address",
                [=](Builder& b) {
                    b.need(extension.name);
                    for (const std::string_view name : split(extension.functions, ' '))
                        b.expect(b.call(look_up, {b.platform(), std::string(name)}) != nullptr,
                                 text("the address of {}", name));
                })
            .costs(query_cost);
    }
    for (const bool takes_platform : {true, false}) {
        const char* const function = takes_platform ? look_up : "clGetExtensionFunctionAddress";
        api.add(function, "unknown_name", "has_no_address", "a function that does not exist gives NULL",
                [=](Builder& b) {
                    for (const char* name : {"clNoSuchFunctionKHR", "clNoSuchFunction", "clIcdGetPlatformIDs",
                                             "clCreateCommandBuffer"}) {
                        const Value address =
                            b.call(function, takes_platform ? Values{b.platform(), name} : Values{name});
                        b.expect(address == nullptr, text("the address of {}", name),
                                 "an address does not promise that the function is supported");
                    }
                });
    }
}

void add_unloading(Api& api) {
    for (const bool takes_platform : {true, false}) {
        const char* const function = takes_platform ? "clUnloadPlatformCompiler" : "clUnloadCompiler";
        const auto unload = [=](Builder& b) {
            b.call(function, takes_platform ? Values{b.platform()} : Values{});
        };
        api.add(function, "compiler", "twice", "it is a hint, which succeeds", [=](Builder& b) {
            unload(b);
            unload(b);
        });
        api.add(function, "compiler", "between_builds",
                "programs that were built still run, and a later build loads the compiler again",
                [=](Builder& b) {
                    const Value earlier = b.kernel(advance_source, "advance");
                    const Value program =
                        b.call("clCreateProgramWithSource", {b.context(), 1, list({advance_source})});
                    unload(b);
                    b.call("clBuildProgram", {program});
                    unload(b);
                    expect_advancing(b, b.call("clCreateKernel", {program, "advance"}));
                    if (b.level >= Level::Full) expect_advancing(b, earlier);
                })
            .at(takes_platform ? Level::Quick : Level::Full)
            .costs(16);
    }
}

}  // namespace

void add_platforms(Api& api) {
    add_listing(api);
    add_queries(api);
    add_addresses(api);
    add_unloading(api);
}

}  // namespace clcheck::host::platform
