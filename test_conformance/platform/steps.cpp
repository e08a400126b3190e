// Steps that many cases of the suite take.
#include <cstddef>

#include "test_conformance/platform/platform.hpp"

namespace clcheck::host::platform {

Array versioned_names(const Answer& answer) { return {answer.data, answer.size / sizeof(cl_name_version)}; }

Value name_at(const Array& names, const Value& index) {
    return names.data + index * sizeof(cl_name_version) + offsetof(cl_name_version, name);
}

Value version_at(const Array& names, const Value& index) {
    return load("cl_uint", names.data + index * sizeof(cl_name_version));
}

void require_terminated(Builder& b, const Array& names) {
    b.repeat(names.count, [&](const Value& index) {
        b.require(length_of(name_at(names, index)) < CL_NAME_VERSION_MAX_NAME_SIZE, "the length of a name");
    });
}

void expect_same_names(Builder& b, const Array& names, const Value& words) {
    require_terminated(b, names);
    b.repeat(names.count, [&](const Value& index) {
        b.expect(has_word(words, name_at(names, index)), "the list without versions");
        b.repeat(index, [&](const Value& earlier) {
            b.expect(!same_text(name_at(names, index), name_at(names, earlier)), "a name that came before");
        });
    });
    // The text may name one twice, so its words are taken one by one and not counted.
    const Value word = b.memory(length_of(words) + 1);
    const Value length = b.variable("int64_t");
    b.repeat(length_of(words) + 1, [&](const Value& at) {
        const Value letter = load("cl_uchar", words, at);
        const Value is_end = letter == 0 || letter == int{' '} || letter == int{';'};
        b.assign(load("cl_uchar", word, length), letter * !is_end);
        b.when(is_end && length > 0, [&] {
            const Value found = count_where(
                b, names.count, [&](const Value& index) { return same_text(name_at(names, index), word); });
            b.expect(found > 0 || same_text(word, ""), "a name that the list with versions lacks");
        });
        b.assign(length, (length + 1) * !is_end);
    });
}

void expect_same_version(Builder& b, const Value& version, const Value& words) {
    b.require(matches(words, "^OpenCL [0-9]\\.[0-9]"), "the version as a text");
    b.expect((version >> 22) == load("cl_uchar", words, 7) - '0', "the major version");
    b.expect(((version >> 12) & 0x3ff) == load("cl_uchar", words, 9) - '0', "the minor version");
}

Value count_where(Builder& b, const Value& count, const std::function<Value(const Value&)>& condition) {
    Value found = b.variable("int64_t");
    b.repeat(count, [&](const Value& index) { b.assign(found, found + condition(index)); });
    return found;
}

Value device_text(Builder& b, cl_device_info query) {
    return b.answer("clGetDeviceInfo", {b.device(), query}).data;
}

Array root_devices(Builder& b, cl_device_type type) {
    const Value count = b.variable("cl_uint");
    b.call("clGetDeviceIDs", {b.platform(), type, 0, nullptr, address_of(count)});
    b.require(count >= 1 && count <= 4096, "the number of devices");
    const Value devices = b.memory(count * sizeof(cl_device_id));
    b.call("clGetDeviceIDs", {b.platform(), type, count, devices});
    return {devices, count};
}

Value device_at(const Array& devices, const Value& index) {
    return load("cl_device_id", devices.data, index);
}

Value times_listed(Builder& b, const Array& devices, const Value& device) {
    return count_where(b, devices.count,
                       [&](const Value& index) { return device_at(devices, index) == device; });
}

cl_device_type absent_type(Builder& b) {
    for (const cl_device_type type :
         {CL_DEVICE_TYPE_ACCELERATOR, CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_CUSTOM}) {
        if ((b.number(CL_DEVICE_TYPE) & type) != 0) continue;
        const Array all = root_devices(b);
        b.repeat(all.count, [&](const Value& index) {
            const Value own =
                b.info("cl_device_type", "clGetDeviceInfo", {device_at(all, index), CL_DEVICE_TYPE});
            b.assume((own & type) == 0,
                     "a platform without " + constant_name("cl_device_type", static_cast<int64_t>(type)));
        });
        return type;
    }
    throw Lacks{"needs a type that the device does not have"};
}

Codes codes_of_invalid_type() {
    return Codes(CL_INVALID_DEVICE_TYPE).or_warn({CL_DEVICE_NOT_FOUND}, "no device has that type either");
}

Values sub_devices(Builder& b, const Value& parent, const Values& properties, size_t count) {
    const Array made{b.memory((count + 1) * sizeof(cl_device_id)), b.variable("cl_uint")};
    b.call("clCreateSubDevices", {parent, list(properties), count, made.data, address_of(made.count)});
    b.require(made.count == count, "the number of sub-devices");
    b.expect(device_at(made, count) == nullptr, "the entry past the sub-devices");
    Values devices;
    for (size_t index = 0; index < count; ++index) {
        devices.push_back(b.variable("cl_device_id", device_at(made, index)));
        b.require(devices.back() != nullptr && devices.back() != parent, "a new sub-device");
        b.own(devices.back());
    }
    return devices;
}

size_t count_of_halves(const Builder& b) {
    const uint64_t units = b.number(CL_DEVICE_MAX_COMPUTE_UNITS);
    const uint64_t most = b.number(CL_DEVICE_PARTITION_MAX_SUB_DEVICES);
    b.need("sub-devices");
    Builder::need(units >= 2 && most >= 2, "two compute units");
    if (can_partition(b, CL_DEVICE_PARTITION_BY_COUNTS)) return 2;
    Builder::need(can_partition(b, CL_DEVICE_PARTITION_EQUALLY) && units / (units / 2) <= most,
                  "a partition by compute units");
    return units / (units / 2);
}

Values properties_of_halves(const Builder& b) {
    count_of_halves(b);
    const uint64_t half = b.number(CL_DEVICE_MAX_COMPUTE_UNITS) / 2;
    if (can_partition(b, CL_DEVICE_PARTITION_BY_COUNTS))
        return {CL_DEVICE_PARTITION_BY_COUNTS, half, half, 0, 0};
    return {CL_DEVICE_PARTITION_EQUALLY, half, 0};
}

Values halves(Builder& b) { return sub_devices(b, b.device(), properties_of_halves(b), count_of_halves(b)); }

Value context_of(Builder& b, const Values& devices) {
    return b.call("clCreateContext", {nullptr, devices.size(), list(devices)});
}

const char* const advance_source =
    "kernel void advance(global uchar* bytes, uchar term) {\n"
    "    bytes[get_global_id(0)] = 3 * bytes[get_global_id(0)] + term;\n"
    "}\n";

void expect_working(Builder& b, const Value& queue, const Value& buffer, size_t size) {
    const Value written = b.noise(size);
    const Value read = b.noise(size);
    b.call("clEnqueueWriteBuffer", {queue, buffer, CL_TRUE, 0, size, written});
    b.call("clEnqueueReadBuffer", {queue, buffer, CL_TRUE, 0, size, read});
    b.expect_bytes(read, size, b.content_of(written), "what was written and read back");
}

void expect_advancing(Builder& b, const Value& kernel) {
    constexpr size_t size = 64;
    Bytes bytes = b.random_bytes(size);
    const Value buffer = b.call("clCreateBuffer", {b.context(), CL_MEM_COPY_HOST_PTR, size, data(bytes)});
    b.set_argument(kernel, 0, "cl_mem", buffer);
    b.set_argument(kernel, 1, "cl_uchar", 7);
    b.call("clEnqueueNDRangeKernel", {b.queue(), kernel, 1, nullptr, list({size}), list({1})});
    for (uint8_t& each : bytes) each = static_cast<uint8_t>(3 * each + 7);
    b.expect_in_buffer(buffer, 0, size, Content::repeating(bytes), "what the kernel wrote");
}

Value image_format(Builder& b) {
    Value format = b.memory(sizeof(cl_image_format));
    b.assign(load("cl_channel_order", format), CL_RGBA);
    b.assign(load("cl_channel_type", format, 1), CL_UNORM_INT8);
    return format;
}

Value image_description(Builder& b, const Value& from_buffer) {
    Value description = b.memory(sizeof(cl_image_desc));
    b.assign(load("cl_mem_object_type", description), CL_MEM_OBJECT_IMAGE2D);
    b.assign(load("size_t", description + offsetof(cl_image_desc, image_width)), 4);
    b.assign(load("size_t", description + offsetof(cl_image_desc, image_height)), 4);
    b.assign(load("cl_mem", description + offsetof(cl_image_desc, buffer)), from_buffer);
    return description;
}

}  // namespace clcheck::host::platform
