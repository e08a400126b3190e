// Which devices clGetDeviceIDs lists.
#include "test_conformance/platform/platform.hpp"

namespace clcheck::host::platform {
namespace {

Value type_of(Builder& b, const Value& device) {
    return b.info("cl_device_type", "clGetDeviceInfo", {device, CL_DEVICE_TYPE});
}

void judge_type(Builder& b, cl_device_type type) {
    const Array all = root_devices(b);
    const Value due = count_where(
        b, all.count, [&](const Value& index) { return (type_of(b, device_at(all, index)) & type) != 0; });
    const Array listed{b.memory((all.count + 1) * sizeof(cl_device_id)), b.variable("cl_uint")};
    const Values arguments = {b.platform(), type, all.count, listed.data, address_of(listed.count)};
    b.when(due == 0, [&] { b.attempt("clGetDeviceIDs", arguments, CL_DEVICE_NOT_FOUND); });
    b.when(due > 0, [&] {
        b.call("clGetDeviceIDs", arguments);
        b.require(listed.count == due, "the number of devices of the type");
        b.repeat(due, [&](const Value& index) {
            b.require(times_listed(b, all, device_at(listed, index)) == 1,
                      "how often it is among all devices");
            b.expect(times_listed(b, listed, device_at(listed, index)) == 1, "how often a device is listed");
            b.expect((type_of(b, device_at(listed, index)) & type) != 0, "the type of a listed device");
        });
    });
}

void judge_rooms(Builder& b) {
    const Array all = root_devices(b);
    b.expect(times_listed(b, all, b.device()) == 1, "how often the device is listed");
    b.repeat(all.count + 1, [&](const Value& last) {
        const Array listed{b.memory((all.count + 2) * sizeof(cl_device_id)), b.variable("cl_uint")};
        b.call("clGetDeviceIDs",
               {b.platform(), CL_DEVICE_TYPE_ALL, last + 1, listed.data, address_of(listed.count)});
        b.expect(listed.count == all.count, "the number that comes with the list");
        b.expect(device_at(listed, last + 1) == nullptr, "the entry past the room");
        b.repeat(last + (last < all.count), [&](const Value& index) {
            b.expect(times_listed(b, all, device_at(listed, index)) == 1,
                     "how often it is among all devices");
        });
    });
}

void judge_default(Builder& b) {
    const Array all = root_devices(b);
    const Array chosen = root_devices(b, CL_DEVICE_TYPE_DEFAULT);
    b.expect(chosen.count == 1, "the number of default devices");
    b.require(times_listed(b, all, device_at(chosen, 0)) == 1, "how often it is among all devices");
    b.expect(implies(all.count > 1, type_of(b, device_at(chosen, 0)) != CL_DEVICE_TYPE_CUSTOM),
             "the type of the default device");
}

}  // namespace

void add_device_selection(Api& api) {
    const Codes bad_type = codes_of_invalid_type();
    api.function("clGetDeviceIDs")
        .valid([](Builder& b) {
            return Arguments{b.platform(), CL_DEVICE_TYPE_ALL, 1, b.memory(sizeof(cl_device_id)),
                             address_of(b.variable("cl_uint"))};
        })
        .fails(CL_INVALID_VALUE, "no_entries", {"num_entries", 0})
        .but_accepts({{"num_entries", 0}, {"devices", nullptr}})
        .fails(CL_INVALID_VALUE, "no_outputs", {{"devices", nullptr}, {"num_devices", nullptr}})
        .but_accepts({"num_devices", nullptr})
        .fails(bad_type, "no_type", {"device_type", 0})
        .fails(bad_type, "unknown_type", {"device_type", uint64_t{1} << 40})
        .fails(CL_DEVICE_NOT_FOUND, "absent_type", {"device_type", absent_type});

    const std::pair<const char*, cl_device_type> types[] = {
        {"cpu", CL_DEVICE_TYPE_CPU},
        {"gpu", CL_DEVICE_TYPE_GPU},
        {"accelerator", CL_DEVICE_TYPE_ACCELERATOR},
        {"cpu_or_gpu", CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU},
        {"gpu_or_accelerator", CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR}};
    for (const auto& [name, type] : types)
        api.add("clGetDeviceIDs", "devices", text("of_type_{}", name),
                "it lists the devices whose type is among the bits, and no others",
                [type = type](Builder& b) { judge_type(b, type); });
    api.add("clGetDeviceIDs", "devices", "each_room",
            "it lists as many devices as there are or as fit, and counts all", judge_rooms);
    api.add("clGetDeviceIDs", "devices", "of_default_type", "one of the platform's devices is the default",
            judge_default);
    api.add("clGetDeviceIDs", "devices", "beside_sub_devices",
            "it lists root devices, whatever sub-devices there are", [](Builder& b) {
                const Array before = root_devices(b);
                const auto expect_same = [&](const char* when) {
                    const Array now = root_devices(b);
                    b.require(now.count == before.count, text("the number of devices {}", when));
                    b.expect(times_listed(b, now, b.device()) == 1,
                             text("how often the device is listed {}", when));
                };
                b.scope([&] {
                    halves(b);
                    expect_same("while it has sub-devices");
                });
                expect_same("after its sub-devices are released");
            });
}

}  // namespace clcheck::host::platform
