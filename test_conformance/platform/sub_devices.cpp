// Partitioning a device, and the queries and lifetimes of its parts.
#include <algorithm>

#include "test_conformance/platform/platform.hpp"

namespace clcheck::host::platform {
namespace {

constexpr const char* create = "clCreateSubDevices";
constexpr cl_device_partition_property equally = CL_DEVICE_PARTITION_EQUALLY;
constexpr cl_device_partition_property by_counts = CL_DEVICE_PARTITION_BY_COUNTS;
constexpr cl_device_partition_property by_affinity = CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN;

int units_of(const Builder& b) { return static_cast<int>(b.number(CL_DEVICE_MAX_COMPUTE_UNITS)); }
int most_parts(const Builder& b) { return static_cast<int>(b.number(CL_DEVICE_PARTITION_MAX_SUB_DEVICES)); }

void need_scheme(const Builder& b, cl_device_partition_property scheme) {
    Builder::need(can_partition(b, scheme), constant_name("cl_device_partition_property", scheme));
    Builder::need(units_of(b) >= 2 && most_parts(b) >= 2, "two compute units");
}

Value ask(Builder& b, const char* type, const Value& device, cl_device_info query) {
    return b.info(type, "clGetDeviceInfo", {device, query});
}

void expect_part(Builder& b, const Value& part, const Value& parent, const Value& units) {
    b.expect(ask(b, "cl_device_id", part, CL_DEVICE_PARENT_DEVICE) == parent, "the parent");
    b.expect(ask(b, "cl_platform_id", part, CL_DEVICE_PLATFORM) == b.platform(), "the platform");
    b.expect(ask(b, "cl_uint", part, CL_DEVICE_MAX_COMPUTE_UNITS) == units, "the compute units");
    b.expect(ask(b, "cl_uint", part, CL_DEVICE_PARTITION_MAX_SUB_DEVICES) <= units,
             "the most sub-devices of a sub-device");
    b.expect(ask(b, "cl_uint", part, CL_DEVICE_REFERENCE_COUNT) >= 1, "the count of references");
}

void judge_partition(Builder& b, const Values& properties, const std::vector<int>& units) {
    const Value count = b.variable("cl_uint");
    b.call(create, {b.device(), list(properties), 0, nullptr, address_of(count)});
    b.require(count == units.size(), "the number of sub-devices that there would be");
    const Values parts = sub_devices(b, b.device(), properties, units.size());
    for (size_t index = 0; index < parts.size(); ++index) {
        if (index > 0) b.require(parts[index] != parts[index - 1], "a sub-device, beside the one before it");
        expect_part(b, parts[index], b.device(), units[index]);
    }
    b.expect(b.device_info("cl_uint", CL_DEVICE_MAX_COMPUTE_UNITS) == units_of(b),
             "the parent's compute units");
}

void judge_equally(Builder& b) {
    need_scheme(b, equally);
    const int units = units_of(b);
    for (int each = 1; each <= units / 2; each += 1 + each / 4) {
        if (units / each <= most_parts(b))
            b.scenario([&] { judge_partition(b, {equally, each, 0}, std::vector<int>(units / each, each)); });
    }
}

void judge_counts(Builder& b) {
    need_scheme(b, by_counts);
    for (int turn = 0; turn < by_level(b.level, 4, 8, 32); ++turn) {
        b.scenario([&] {
            std::vector<int> units;
            // Every other turn uses all compute units.
            for (int left = units_of(b); left > 0 && std::ssize(units) < most_parts(b);
                 left -= units.back()) {
                if (turn % 2 == 1 && !units.empty() && b.random.one_in(2)) break;
                units.push_back(b.random.between(1, units.empty() ? left - 1 : left));
            }
            Values properties = {by_counts};
            properties.insert(properties.end(), units.begin(), units.end());
            properties.resize(properties.size() + 2);
            judge_partition(b, properties, units);
        });
    }
}

void judge_affinity(Builder& b) {
    need_scheme(b, by_affinity);
    const uint64_t domains = b.number(CL_DEVICE_PARTITION_AFFINITY_DOMAIN);
    b.expect(b.device_info("cl_device_affinity_domain", CL_DEVICE_PARTITION_AFFINITY_DOMAIN) != 0,
             "the domains of a device that has the scheme");
    for (uint64_t domain = 1; domain <= CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE; domain *= 2) {
        if ((domains & domain) == 0) continue;
        b.scenario([&] {
            const Array parts{b.memory(units_of(b) * sizeof(cl_device_id)), b.variable("cl_uint")};
            const Call call = b.attempt(create,
                                        {b.device(), list({by_affinity, domain, 0}), units_of(b), parts.data,
                                         address_of(parts.count)},
                                        {CL_SUCCESS, CL_DEVICE_PARTITION_FAILED});
            b.when(call.code == CL_SUCCESS, [&] {
                b.require(parts.count >= 1 && parts.count <= units_of(b), "the number of sub-devices");
                const Value sum = b.variable("int64_t");
                b.repeat(parts.count, [&](const Value& index) {
                    const Value part = b.variable("cl_device_id", device_at(parts, index));
                    b.own(part);
                    const Value units = ask(b, "cl_uint", part, CL_DEVICE_MAX_COMPUTE_UNITS);
                    b.assign(sum, sum + units);
                    expect_part(b, part, b.device(), units);
                    const Answer type = b.answer("clGetDeviceInfo", {part, CL_DEVICE_PARTITION_TYPE});
                    b.require(type.size >= 2 * sizeof by_affinity, "the size of the partition's type");
                    const Value used = load("cl_device_partition_property", type.data, 1);
                    b.expect(domain == CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE
                                 ? used >= 1 && used < domain
                                 : used == domain,
                             "the domain that was used");
                });
                b.expect(sum <= units_of(b), "the compute units of all sub-devices");
            });
        });
    }
}

void judge_nested(Builder& b) {
    need_scheme(b, by_counts);
    const int units = std::max(2, units_of(b) / 2);
    const Value part = sub_devices(b, b.device(), {by_counts, units, 0, 0}, 1).front();
    const Answer schemes = b.answer("clGetDeviceInfo", {part, CL_DEVICE_PARTITION_PROPERTIES});
    const Value has_scheme = count_where(b, schemes.size / sizeof by_counts, [&](const Value& index) {
        return load("cl_device_partition_property", schemes.data, index) == by_counts;
    });
    b.assume(has_scheme > 0 && ask(b, "cl_uint", part, CL_DEVICE_PARTITION_MAX_SUB_DEVICES) >= 2,
             "sub-devices that can be partitioned");
    const Values inner = sub_devices(b, part, {by_counts, 1, units - 1, 0, 0}, 2);
    expect_part(b, inner[0], part, 1);
    expect_part(b, inner[1], part, units - 1);
    const Value context = context_of(b, {inner[1]});
    const Value queue = b.call("clCreateCommandQueue", {context, inner[1]});
    expect_working(b, queue, b.buffer(64, CL_MEM_READ_WRITE, context), 64);
}

void add_errors(Api& api) {
    const auto counts = [](const std::function<Values(Builder&)>& make) {
        return Change("properties", [make](Builder& b) {
            need_scheme(b, by_counts);
            Values properties = make(b);
            properties.insert(properties.begin(), by_counts);
            properties.resize(properties.size() + 2);
            return list(properties);
        });
    };
    const auto parts_of = [](const std::function<Value(Builder&)>& make) {
        return Change("properties", [make](Builder& b) {
            need_scheme(b, equally);
            return list({equally, make(b), 0});
        });
    };
    const auto units = [](Builder& b) { return b.device_info("cl_uint", CL_DEVICE_MAX_COMPUTE_UNITS); };
    const Codes bad_count =
        Codes(CL_INVALID_DEVICE_PARTITION_COUNT)
            .or_warn({CL_INVALID_VALUE, CL_DEVICE_PARTITION_FAILED}, "the words for that code fit too");
    // It only counts, so that the valid call makes nothing.
    api.function(create)
        .valid([](Builder& b) {
            return Arguments{b.device(), list(properties_of_halves(b)), 0, nullptr,
                             address_of(b.variable("cl_uint"))};
        })
        .fails(CL_INVALID_VALUE, "null_properties", {"properties", nullptr})
        .fails(CL_INVALID_VALUE, "empty_properties", {"properties", list({0})})
        .fails(CL_INVALID_VALUE, "unknown_scheme", {"properties", list({0x123, 1, 0})})
        .fails(CL_INVALID_VALUE, "too_little_room",
               {{"num_devices", [](Builder& b) { return count_of_halves(b) - 1; }},
                {"out_devices", [](Builder& b) { return b.memory(64); }}})
        .fails({CL_INVALID_VALUE, CL_INVALID_DEVICE_PARTITION_COUNT, CL_DEVICE_PARTITION_FAILED},
               "parts_of_no_units", parts_of([](Builder&) { return 0; }))
        .fails({CL_DEVICE_PARTITION_FAILED, CL_INVALID_VALUE, CL_INVALID_DEVICE_PARTITION_COUNT},
               "parts_larger_than_the_device", parts_of([=](Builder& b) { return units(b) + 1; }))
        .fails(bad_count, "one_count_too_large", counts([=](Builder& b) { return Values{units(b) + 1}; }))
        .fails(bad_count, "sum_too_large", counts([=](Builder& b) {
                   return Values{units(b), 1};
               }))
        .but_accepts(counts([=](Builder& b) {
            return Values{units(b) - 1, 1};
        }))
        .fails(bad_count, "too_many_counts", counts([](Builder& b) { return Values(most_parts(b) + 1, 1); }))
        .fails(bad_count, "negative_count", counts([](Builder&) { return Values{-1}; }))
        .fails(bad_count, "negative_count_in_a_small_sum", counts([](Builder&) {
                   return Values{2, -1};
               }))
        .fails(CL_INVALID_VALUE, "unknown_domain", {"properties", list({by_affinity, 1 << 20, 0})});

    api.add(create, "CL_INVALID_VALUE", "unsupported_scheme",
            "a scheme that the device does not list is refused", [](Builder& b) {
                Builder::need(!can_partition(b, equally) || !can_partition(b, by_counts) ||
                                  !can_partition(b, by_affinity),
                              "a device that lacks a scheme");
                for (const cl_device_partition_property scheme : {equally, by_counts, by_affinity}) {
                    if (can_partition(b, scheme)) continue;
                    // The second code is for a scheme that the driver has for other devices.
                    b.attempt(
                        create,
                        {b.device(), list({scheme, 1, 0, 0}), 0, nullptr, address_of(b.variable("cl_uint"))},
                        {CL_INVALID_VALUE, CL_DEVICE_PARTITION_FAILED});
                }
            });
    api.add(create, "CL_INVALID_DEVICE_PARTITION_COUNT", "more_than_the_sub_device_has",
            "a sub-device can give only its own compute units", [](Builder& b) {
                need_scheme(b, by_counts);
                const Value part = sub_devices(b, b.device(), {by_counts, 1, 0, 0}, 1).front();
                b.attempt(
                    create,
                    {part, list({by_counts, 1, 1, 0, 0}), 0, nullptr, address_of(b.variable("cl_uint"))},
                    {CL_INVALID_DEVICE_PARTITION_COUNT, CL_DEVICE_PARTITION_FAILED, CL_INVALID_VALUE});
            });
}

void add_queries(Api& api) {
    for (const cl_device_partition_property scheme : {equally, by_counts}) {
        api.add("clGetDeviceInfo", "CL_DEVICE_PARTITION_TYPE",
                scheme == equally ? "of_equal_parts" : "of_counted_parts",
                "a sub-device keeps a copy of the properties that made it", [scheme](Builder& b) {
                    need_scheme(b, scheme);
                    const int each = units_of(b) / 2;
                    const int count = scheme == equally ? units_of(b) / each : 2;
                    Builder::need(count <= most_parts(b), "more sub-devices");
                    const Values given =
                        scheme == equally ? Values{equally, each, 0} : Values{by_counts, each, 1, 0, 0};
                    b.overwrites_arguments = true;
                    for (const Value& part : sub_devices(b, b.device(), given, count)) {
                        const Answer type = b.answer("clGetDeviceInfo", {part, CL_DEVICE_PARTITION_TYPE});
                        // A list of counts may share its end with the properties.
                        const size_t to_first_end = scheme == equally ? 3 : 4;
                        b.require(type.size >= to_first_end * sizeof scheme &&
                                      type.size <= given.size() * sizeof scheme,
                                  "the size of the properties");
                        for (size_t index = 0; index < to_first_end; ++index)
                            b.expect(load("cl_device_partition_property", type.data, index) == given[index],
                                     text("entry {} of the properties", index));
                    }
                });
    }
    api.add("clGetDeviceInfo", "sub_device", "answers_as_its_root",
            "a sub-device answers every query, and as its root does unless the query is about the partition",
            [](Builder& b) {
                const Value part = halves(b).back();
                constexpr cl_device_info own[] = {CL_DEVICE_GLOBAL_MEM_CACHE_SIZE,
                                                  CL_DEVICE_BUILT_IN_KERNELS,
                                                  CL_DEVICE_PARENT_DEVICE,
                                                  CL_DEVICE_PARTITION_TYPE,
                                                  CL_DEVICE_REFERENCE_COUNT,
                                                  CL_DEVICE_MAX_COMPUTE_UNITS,
                                                  CL_DEVICE_PARTITION_MAX_SUB_DEVICES,
                                                  CL_DEVICE_PARTITION_PROPERTIES,
                                                  CL_DEVICE_PARTITION_AFFINITY_DOMAIN,
                                                  CL_DEVICE_UUID};
                for (const cl_device_info query : steady_queries(b)) {
                    // A query that the root refuses fails in its own case.
                    if (b.fact(query).empty()) continue;
                    const Answer answer = b.answer("clGetDeviceInfo", {part, query});
                    if (std::ranges::count(own, query) > 0) continue;
                    const Answer root = b.answer("clGetDeviceInfo", {b.device(), query});
                    b.expect(answer.size == root.size && same_bytes(answer.data, root.data, root.size),
                             constant_name("cl_device_info", query),
                             "the specification says only that they should be the same");
                }
            });
}

void judge_references(Builder& b) {
    const Values parts = halves(b);
    const auto count = [&](const Value& part) { return ask(b, "cl_uint", part, CL_DEVICE_REFERENCE_COUNT); };
    const Value first = count(parts[0]);
    const Value siblings = count(parts[1]);
    int held = 1;
    for (const int step : {1, 1, -1, 1, -1, -1}) {
        b.call(step > 0 ? "clRetainDevice" : "clReleaseDevice", {parts[0]});
        held += step;
        const Value now = count(parts[0]);
        b.require(now >= held, "the count, beside the references that the program holds");
        b.expect(now - first == held - 1, "the change of the count",
                 "a driver may hold references of its own");
        b.expect(count(parts[1]) == siblings, "the sibling's count",
                 "a driver may hold references of its own");
        b.expect(count(b.device()) == 1, "the root's count");
    }
}

void add_lifetimes(Api& api) {
    api.function("clRetainDevice").valid([](Builder& b) { return Arguments{b.device()}; });
    api.function("clReleaseDevice").valid([](Builder& b) {
        b.call("clRetainDevice", {b.device()});
        return Arguments{b.device()};
    });
    api.add("clRetainDevice", "root_device", "counts_no_references",
            "retaining and releasing a root device changes nothing", [](Builder& b) {
                for (const char* function :
                     {"clRetainDevice", "clRetainDevice", "clReleaseDevice", "clReleaseDevice"}) {
                    b.call(function, {b.device()});
                    b.expect(b.device_info("cl_uint", CL_DEVICE_REFERENCE_COUNT) == 1, "the count");
                }
                const Value queue = b.queue();
                expect_working(b, queue, b.buffer(64), 64);
            });
    api.add("clRetainDevice", "sub_device", "counts_references",
            "each retain adds a reference, and each release takes one", judge_references);
    api.add("clReleaseDevice", "sub_device", "still_serves_its_queue",
            "a sub-device is deleted only after the objects that are attached to it", [](Builder& b) {
                const Values parts = halves(b);
                const Value context = context_of(b, {parts[0]});
                const Value queue = b.call("clCreateCommandQueue", {context, parts[0]});
                const Value buffer = b.buffer(64, CL_MEM_READ_WRITE, context);
                for (const Value& part : parts) b.release(part);
                // These would take the place of one that was freed.
                for (int turn = 0; turn < 4; ++turn) {
                    for (const Value& other : halves(b))
                        b.require(other != parts[0], "a new sub-device, beside the one that the queue has");
                }
                expect_working(b, queue, buffer, 64);
            });
    api.add("clReleaseDevice", "sub_device", "outlives_its_users",
            "contexts and queues give up the references to a sub-device that they took, and no others",
            [](Builder& b) {
                const Values parts = halves(b);
                const Value before = ask(b, "cl_uint", parts[0], CL_DEVICE_REFERENCE_COUNT);
                b.repeat(3, [&](const Value&) {
                    b.call("clCreateCommandQueue", {context_of(b, {parts[0]}), parts[0]});
                });
                b.release(parts[1]);
                expect_part(b, parts[0], b.device(), units_of(b) / 2);
                b.expect(ask(b, "cl_uint", parts[0], CL_DEVICE_REFERENCE_COUNT) == before,
                         "the count afterwards", "a driver may release late");
            });
    api.add("clReleaseDevice", "sub_device", "no_leak",
            "a released sub-device is deleted, so the process does not keep growing",
            [](Builder& b) {
                const Values properties = properties_of_halves(b);
                const size_t count = count_of_halves(b);
                const Array parts{b.memory(count * sizeof(cl_device_id)), count};
                objects::expect_no_leak(b, by_level(b.level, 1000, 1000, 4000), 512, [&] {
                    b.call(create, {b.device(), list(properties), count, parts.data});
                    for (size_t index = 0; index < count; ++index) b.release(device_at(parts, index));
                });
            })
        .at(Level::Quick)
        .costs(16);
}

}  // namespace

void add_sub_devices(Api& api) {
    add_errors(api);
    api.add(create, "sub_device", "equally",
            "there are as many sub-devices of that many compute units as fit", judge_equally);
    api.add(create, "sub_device", "by_counts",
            "there is a sub-device for each count, with that many compute units", judge_counts);
    api.add(create, "sub_device", "by_affinity",
            "the sub-devices share no compute unit, and tell which domain made them", judge_affinity);
    api.add(create, "sub_device", "nested", "a sub-device can be partitioned again, and its parts work",
            judge_nested);
    api.add(create, "sub_device", "spare_room", "the list may be longer than the partition needs",
            [](Builder& b) {
                const size_t count = count_of_halves(b);
                const Array parts{b.memory((count + 3) * sizeof(cl_device_id)), b.variable("cl_uint")};
                b.call(create, {b.device(), list(properties_of_halves(b)), count + 2, parts.data,
                                address_of(parts.count)});
                b.require(parts.count == count, "the number of sub-devices");
                for (size_t index = 0; index < count; ++index)
                    b.own(b.variable("cl_device_id", device_at(parts, index)));
                b.expect(device_at(parts, count + 2) == nullptr, "the entry past the room");
            });
    add_queries(api);
    add_lifetimes(api);
}

}  // namespace clcheck::host::platform
