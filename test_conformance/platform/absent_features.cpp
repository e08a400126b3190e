// What the functions of an optional feature answer on a device that lacks it.
#include "test_conformance/platform/platform.hpp"

namespace clcheck::host::platform {
namespace {

struct Feature {
    const char* situation;
    // Before that version the functions may be missing from the driver.
    int since;
    bool (*is_there)(const Builder&);
};

constexpr Feature images{"without_images", 120,
                         [](const Builder& b) { return b.number(CL_DEVICE_IMAGE_SUPPORT) != 0; }};
constexpr Feature svm{"without_svm", 300,
                      [](const Builder& b) { return b.number(CL_DEVICE_SVM_CAPABILITIES) != 0; }};
constexpr Feature pipes{"without_pipes", 300,
                        [](const Builder& b) { return b.number(CL_DEVICE_PIPE_SUPPORT) != 0; }};
constexpr Feature device_queues{"without_device_queues", 300, [](const Builder& b) {
                                    return b.number(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES) != 0;
                                }};
constexpr Feature global_variables{"without_global_variables", 300, [](const Builder& b) {
                                       return b.number(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE) != 0;
                                   }};
constexpr Feature read_write_images{"without_read_write_images", 300, [](const Builder& b) {
                                        return b.number(CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS) != 0;
                                    }};
constexpr Feature images_from_buffers{"without_images_from_buffers", 300, [](const Builder& b) {
                                          return b.number(CL_DEVICE_IMAGE_PITCH_ALIGNMENT) != 0 ||
                                                 b.capabilities().has("cl_khr_image2d_from_buffer");
                                      }};
constexpr Feature depth_images{"without_depth_images", 300,
                               [](const Builder& b) { return b.capabilities().has("cl_khr_depth_images"); }};
constexpr Feature writes_in_3d{"without_3d_image_writes", 300, [](const Builder& b) {
                                   return b.capabilities().has("cl_khr_3d_image_writes");
                               }};

void add(Api& api, const Feature& feature, const char* function, std::string_view subject,
         std::string_view rule, const std::function<void(Builder&)>& write) {
    const std::string words = replace_all(feature.situation, "_", " ");
    api.add(function, subject, feature.situation, text("on a device {}, {}", words, rule),
            [&feature, words, write](Builder& b) {
                b.need_version(feature.since);
                Builder::need(!feature.is_there(b), "a device " + words);
                write(b);
            })
        .costs(query_cost);
}

void refuses(Api& api, const Feature& feature, const char* function, const Codes& codes,
             const MakeCall& make) {
    const std::string code = code_name(codes.allowed.front());
    add(api, feature, function, code, text("{} gives {}", function, code), [=](Builder& b) {
        const Call call = b.attempt(function, make(b), codes);
        if (!call.result.is_null()) b.expect(call.result == nullptr, "what the refused call returns");
    });
}

Value origin() { return list({0, 0, 0}); }
Value pixel() { return list({1, 1, 1}); }

void add_images(Api& api) {
    // Such a device has no formats, and its largest image is empty.
    const Codes creation = {CL_INVALID_OPERATION, CL_IMAGE_FORMAT_NOT_SUPPORTED, CL_INVALID_IMAGE_SIZE};
    refuses(api, images, "clCreateImage", creation, [](Builder& b) {
        return Arguments{b.context(), CL_MEM_READ_ONLY, image_format(b), image_description(b)};
    });
    refuses(api, images, "clCreateImageWithProperties", creation, [](Builder& b) {
        return Arguments{b.context(), nullptr, CL_MEM_READ_ONLY, image_format(b), image_description(b)};
    });
    refuses(api, images, "clCreateImage2D", creation, [](Builder& b) {
        return Arguments{b.context(), CL_MEM_READ_ONLY, image_format(b), 4, 4};
    });
    refuses(api, images, "clCreateImage3D", creation,
            [](Builder& b) { return Arguments{b.context(), CL_MEM_READ_ONLY, image_format(b), 4, 4, 4}; });
    refuses(api, images, "clCreateSampler", CL_INVALID_OPERATION, [](Builder& b) {
        return Arguments{b.context(), CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST};
    });
    refuses(api, images, "clCreateSamplerWithProperties", CL_INVALID_OPERATION, [](Builder& b) {
        return Arguments{b.context(), list({0})};
    });

    // There can be no image, so a buffer stands in for it.
    const Codes command = {CL_INVALID_OPERATION, CL_INVALID_MEM_OBJECT};
    for (const char* function : {"clEnqueueReadImage", "clEnqueueWriteImage"})
        refuses(api, images, function, command, [](Builder& b) {
            return Arguments{b.queue(), b.buffer(64), CL_TRUE, origin(), pixel(), 0, 0, b.memory(64)};
        });
    refuses(api, images, "clEnqueueFillImage", command, [](Builder& b) {
        return Arguments{b.queue(), b.buffer(64), b.memory(16), origin(), pixel()};
    });
    refuses(api, images, "clEnqueueCopyImage", command, [](Builder& b) {
        return Arguments{b.queue(), b.buffer(64), b.buffer(64), origin(), origin(), pixel()};
    });
    refuses(api, images, "clEnqueueCopyImageToBuffer", command, [](Builder& b) {
        return Arguments{b.queue(), b.buffer(64), b.buffer(64), origin(), pixel()};
    });
    refuses(api, images, "clEnqueueCopyBufferToImage", command, [](Builder& b) {
        return Arguments{b.queue(), b.buffer(64), b.buffer(64), 0, origin(), pixel()};
    });
    refuses(api, images, "clEnqueueMapImage", command, [](Builder& b) {
        return Arguments{b.queue(), b.buffer(64), CL_TRUE,     CL_MAP_READ,
                         origin(),  pixel(),      b.memory(8), b.memory(8)};
    });

    const Codes from_buffer = Codes(CL_INVALID_OPERATION)
                                  .or_warn({CL_INVALID_IMAGE_DESCRIPTOR, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR},
                                           "no pitch suits such a device either");
    refuses(api, images_from_buffers, "clCreateImage", from_buffer, [](Builder& b) {
        b.need("images");
        return Arguments{b.context(), CL_MEM_READ_ONLY, image_format(b),
                         image_description(b, b.buffer(4096))};
    });
    refuses(api, images_from_buffers, "clCreateImageWithProperties", from_buffer, [](Builder& b) {
        b.need("images");
        return Arguments{b.context(), nullptr, CL_MEM_READ_ONLY, image_format(b),
                         image_description(b, b.buffer(4096))};
    });
}

Value count_formats(Builder& b, cl_mem_flags flags, cl_mem_object_type type) {
    Value count = b.variable("cl_uint", 0x5a5a);
    b.call("clGetSupportedImageFormats", {b.context(), flags, type, 0, nullptr, address_of(count)});
    return count;
}

void add_formats(Api& api) {
    const char* const function = "clGetSupportedImageFormats";
    add(api, read_write_images, function, "formats", "no format can be read and written in one kernel",
        [](Builder& b) {
            b.need("images");
            for (cl_mem_object_type type = CL_MEM_OBJECT_IMAGE2D; type <= CL_MEM_OBJECT_IMAGE1D_BUFFER;
                 ++type)
                b.expect(count_formats(b, CL_MEM_KERNEL_READ_AND_WRITE, type) == 0,
                         "the number of formats of " + constant_name("cl_mem_object_type", type));
        });
    add(api, writes_in_3d, function, "formats", "no format of a 3D image can be written", [](Builder& b) {
        b.need("images");
        for (const int flags : {CL_MEM_WRITE_ONLY, CL_MEM_READ_WRITE, CL_MEM_KERNEL_READ_AND_WRITE})
            b.expect(count_formats(b, flags, CL_MEM_OBJECT_IMAGE3D) == 0,
                     "the number of formats for " + constant_name("cl_mem_flags", flags));
    });
    add(api, depth_images, function, "formats", "no format has the order CL_DEPTH", [=](Builder& b) {
        b.need("images");
        const Value count = count_formats(b, CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D);
        b.require(count >= 1 && count <= 4096, "the number of formats");
        const Value formats = b.memory(count * sizeof(cl_image_format));
        b.call(function, {b.context(), CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D, count, formats});
        b.repeat(count, [&](const Value& index) {
            b.expect(load("cl_channel_order", formats, index * 2) != CL_DEPTH, "the order of a format");
        });
    });
}

void add_svm(Api& api) {
    add(api, svm, "clSVMAlloc", "allocation", "clSVMAlloc gives NULL", [](Builder& b) {
        b.expect(b.call("clSVMAlloc", {b.context(), CL_MEM_READ_WRITE, 64, 0}) == nullptr, "the address");
    });
    add(api, svm, "clSVMFree", "allocation", "clSVMFree does nothing", [](Builder& b) {
        const Value memory = b.noise(64);
        b.call("clSVMFree", {b.context(), memory});
        b.expect_bytes(memory, 64, b.content_of(memory), "the memory");
    });
    add(api, svm, "clGetMemObjectInfo", "CL_MEM_USES_SVM_POINTER", "no buffer uses an SVM pointer",
        [](Builder& b) {
            b.expect(b.info("cl_bool", "clGetMemObjectInfo",
                            {b.buffer(64, CL_MEM_USE_HOST_PTR), CL_MEM_USES_SVM_POINTER}) == CL_FALSE,
                     "the answer");
        });
    const Codes code = CL_INVALID_OPERATION;
    refuses(api, svm, "clEnqueueSVMFree", code, [](Builder& b) {
        return Arguments{b.queue(), 1, list({b.memory(64)}), Callback::function(), b.callback().data};
    });
    refuses(api, svm, "clEnqueueSVMMemcpy", code, [](Builder& b) {
        return Arguments{b.queue(), CL_TRUE, b.memory(64), b.memory(64), 64};
    });
    refuses(api, svm, "clEnqueueSVMMemFill", code, [](Builder& b) {
        return Arguments{b.queue(), b.memory(64), b.memory(1), 1, 64};
    });
    refuses(api, svm, "clEnqueueSVMMap", code, [](Builder& b) {
        return Arguments{b.queue(), CL_TRUE, CL_MAP_READ, b.memory(64), 64};
    });
    refuses(api, svm, "clEnqueueSVMUnmap", code, [](Builder& b) {
        return Arguments{b.queue(), b.memory(64)};
    });
    refuses(api, svm, "clEnqueueSVMMigrateMem", code, [](Builder& b) {
        return Arguments{b.queue(), 1, list({b.memory(64)})};
    });
    refuses(api, svm, "clSetKernelArgSVMPointer", code, [](Builder& b) {
        return Arguments{b.kernel(advance_source, "advance"), 0, nullptr};
    });
    refuses(api, svm, "clSetKernelExecInfo", code, [](Builder& b) {
        return Arguments{b.kernel(advance_source, "advance"), CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof(void*),
                         list("void*", {b.memory(64)})};
    });
}

}  // namespace

void add_absent_features(Api& api) {
    add_images(api);
    add_formats(api);
    add_svm(api);
    refuses(api, pipes, "clCreatePipe",
            Codes(CL_INVALID_OPERATION)
                .or_warn({CL_INVALID_PIPE_SIZE}, "every packet is too large for such a device too"),
            [](Builder& b) {
                return Arguments{b.context(), CL_MEM_READ_WRITE, 4, 4};
            });
    refuses(api, pipes, "clGetPipeInfo", CL_INVALID_MEM_OBJECT, [](Builder& b) {
        return Arguments{b.buffer(64), CL_PIPE_PACKET_SIZE, sizeof(cl_uint), b.memory(sizeof(cl_uint))};
    });
    refuses(api, device_queues, "clGetCommandQueueInfo", CL_INVALID_COMMAND_QUEUE, [](Builder& b) {
        return Arguments{b.queue(), CL_QUEUE_SIZE, sizeof(cl_uint), b.memory(sizeof(cl_uint))};
    });
    refuses(api, device_queues, "clSetDefaultDeviceCommandQueue",
            Codes(CL_INVALID_OPERATION)
                .or_warn({CL_INVALID_COMMAND_QUEUE}, "the queue is not on the device either"),
            [](Builder& b) {
                return Arguments{b.context(), b.device(), b.queue()};
            });
    add(api, device_queues, "clGetCommandQueueInfo", "CL_QUEUE_DEVICE_DEFAULT", "there is no default queue",
        [](Builder& b) {
            b.expect(b.info("cl_command_queue", "clGetCommandQueueInfo",
                            {b.queue(), CL_QUEUE_DEVICE_DEFAULT}) == nullptr,
                     "the default queue");
        });
    add(api, global_variables, "clGetProgramBuildInfo", "CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE",
        "a program's variables take no room", [](Builder& b) {
            b.expect(b.info("size_t", "clGetProgramBuildInfo",
                            {b.program(advance_source), b.device(),
                             CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE}) == 0,
                     "the size");
        });
}

}  // namespace clcheck::host::platform
