// Creating contexts, and their queries.
#include "test_conformance/platform/platform.hpp"

namespace clcheck::host::platform {
namespace {

Value of_platform(Builder& b) { return list({CL_CONTEXT_PLATFORM, b.platform(), 0}); }

cl_device_type own_type(const Builder& b) {
    return b.number(CL_DEVICE_TYPE) & ~cl_device_type{CL_DEVICE_TYPE_DEFAULT};
}

void add_shared_errors(Described& described) {
    const auto with = [](const Values& more) {
        return Change("properties", [more](Builder& b) {
            Values all = {CL_CONTEXT_PLATFORM, b.platform()};
            all.insert(all.end(), more.begin(), more.end());
            all.emplace_back(0);
            return list(all);
        });
    };
    described
        .fails(CL_INVALID_VALUE, "user_data_without_callback",
               {"user_data", [](Builder& b) { return b.callback().data; }})
        .but_accepts({{"pfn_notify", Callback::function()},
                      {"user_data", [](Builder& b) { return b.callback().data; }}})
        .fails(CL_INVALID_PROPERTY, "unknown_property", with({0x123, 1}))
        .fails(CL_INVALID_PROPERTY, "platform_twice",
               {"properties",
                [](Builder& b) {
                    return list({CL_CONTEXT_PLATFORM, b.platform(), CL_CONTEXT_PLATFORM, b.platform(), 0});
                }})
        .fails(CL_INVALID_PROPERTY, "user_sync_twice",
               with({CL_CONTEXT_INTEROP_USER_SYNC, CL_TRUE, CL_CONTEXT_INTEROP_USER_SYNC, CL_TRUE}))
        .fails(Codes(CL_INVALID_PROPERTY).or_warn({CL_SUCCESS}, "any number but 0 may count as true"),
               "user_sync_of_no_truth_value", with({CL_CONTEXT_INTEROP_USER_SYNC, 2}))
        .at(Level::Full)
        .fails({CL_INVALID_PLATFORM, CL_INVALID_PROPERTY}, "null_platform",
               {"properties", list({CL_CONTEXT_PLATFORM, 0, 0})})
        .only_warns("a null platform is implementation-defined elsewhere, and the loader answers for it");
}

void add_errors(Api& api) {
    Described listed = api.function("clCreateContext");
    listed.valid([](Builder& b) {
              return Arguments{of_platform(b), 1, list({b.device()})};
          })
        .fails(CL_INVALID_VALUE, "null_devices", {"devices", nullptr})
        .fails(CL_INVALID_VALUE, "no_devices", {"num_devices", 0})
        .fails(CL_INVALID_DEVICE, "null_first_device", {"devices", list({nullptr})})
        .fails(CL_INVALID_DEVICE, "null_second_device",
               {{"num_devices", 2}, {"devices", [](Builder& b) {
                                         return list({b.device(), nullptr});
                                     }}});
    add_shared_errors(listed);

    const Codes bad_type = codes_of_invalid_type();
    Described typed = api.function("clCreateContextFromType");
    typed.valid([](Builder& b) {
             return Arguments{of_platform(b), own_type(b)};
         })
        .fails(bad_type, "no_type", {"device_type", 0})
        .fails(bad_type, "unknown_type", {"device_type", uint64_t{1} << 40})
        .fails({CL_DEVICE_NOT_FOUND, CL_DEVICE_NOT_AVAILABLE}, "absent_type", {"device_type", absent_type});
    add_shared_errors(typed);
}

void expect_properties(Builder& b, const Answer& answer, const Values& given) {
    b.require(answer.size == given.size() * sizeof(cl_context_properties), "the size of the properties");
    for (size_t index = 0; index < given.size(); ++index)
        b.expect(load("cl_context_properties", answer.data, index) == given[index],
                 text("entry {} of the properties", index));
}

void add_queries(Api& api) {
    api.function("clGetContextInfo")
        .valid([](Builder& b) {
            return Arguments{b.context(), CL_CONTEXT_NUM_DEVICES, 0, nullptr,
                             address_of(b.variable("size_t"))};
        })
        .query(CL_CONTEXT_REFERENCE_COUNT, "cl_uint", "is at least 1",
               [](Builder& b, const Reply& reply) { b.expect(reply.value >= 1, "the count"); })
        .query(CL_CONTEXT_NUM_DEVICES, "cl_uint", "is the number of its devices",
               [](Builder& b, const Reply& reply) { b.expect(reply.value == 1, "the number of devices"); })
        .query(CL_CONTEXT_DEVICES, "cl_device_id[]", "lists its devices",
               [](Builder& b, const Reply& reply) {
                   b.require(reply.count == 1, "the number of devices");
                   b.expect(load("cl_device_id", reply.data) == b.device(), "the device");
               })
        .valid([](Builder& b) {
            return Arguments{b.call("clCreateContext", {of_platform(b), 1, list({b.device()})})};
        })
        .query(CL_CONTEXT_PROPERTIES, "cl_context_properties[]", "is the list that it was created with",
               [](Builder& b, const Reply& reply) {
                   expect_properties(b, reply, {CL_CONTEXT_PLATFORM, b.platform(), 0});
               });
    api.add("clGetContextInfo", "CL_CONTEXT_PROPERTIES", "none_given",
            "a context that was created with NULL has no properties", [](Builder& b) {
                const Answer answer = b.answer("clGetContextInfo", {b.context(), CL_CONTEXT_PROPERTIES});
                if (b.version() >= 300) return expect_properties(b, answer, {});
                // Earlier versions also allowed a list that is only its end.
                b.expect(answer.size == 0 || load("cl_context_properties", answer.data) == 0,
                         "the first property");
            });
}

void add_properties(Api& api) {
    using Make = Values (*)(Builder&);
    const std::pair<const char*, Make> lists[] = {
        {"empty_list", [](Builder&) { return Values{0}; }},
        {"platform_alone",
         [](Builder& b) {
             return Values{CL_CONTEXT_PLATFORM, b.platform(), 0};
         }},
        {"user_sync_first",
         [](Builder& b) {
             return Values{CL_CONTEXT_INTEROP_USER_SYNC, CL_TRUE, CL_CONTEXT_PLATFORM, b.platform(), 0};
         }},
        {"user_sync_false", [](Builder& b) {
             return Values{CL_CONTEXT_PLATFORM, b.platform(), CL_CONTEXT_INTEROP_USER_SYNC, CL_FALSE, 0};
         }}};
    for (const auto& [situation, make] : lists) {
        for (const bool is_typed : {false, true}) {
            // The loader would choose the platform.
            if (is_typed && situation == lists[0].first) continue;
            const char* const function = is_typed ? "clCreateContextFromType" : "clCreateContext";
            api.add(function, "properties", situation,
                    "the context keeps a copy of its properties, in their order",
                    [=, make = make](Builder& b) {
                        const Values given = make(b);
                        b.overwrites_arguments = true;
                        const Value context =
                            b.call(function, is_typed ? Values{list(given), own_type(b)}
                                                      : Values{list(given), 1, list({b.device()})});
                        const Answer answer = b.answer("clGetContextInfo", {context, CL_CONTEXT_PROPERTIES});
                        expect_properties(b, answer, given);
                    });
        }
    }
}

void judge_typed(Builder& b, cl_device_type type) {
    const Array matching = root_devices(b, type);
    const Value context = b.call("clCreateContextFromType", {of_platform(b), type});
    const Answer answer = b.answer("clGetContextInfo", {context, CL_CONTEXT_DEVICES});
    const Array own{answer.data, answer.size / sizeof(cl_device_id)};
    // It may take only some of them.
    b.require(own.count >= 1 && own.count <= matching.count, "the number of its devices");
    b.expect(b.info("cl_uint", "clGetContextInfo", {context, CL_CONTEXT_NUM_DEVICES}) == own.count,
             "CL_CONTEXT_NUM_DEVICES");
    b.repeat(own.count, [&](const Value& index) {
        b.require(times_listed(b, matching, device_at(own, index)) == 1,
                  "how often clGetDeviceIDs lists one of its devices");
        b.expect(times_listed(b, own, device_at(own, index)) == 1, "how often it lists a device");
    });
    const Value queue = b.call("clCreateCommandQueue", {context, device_at(own, own.count - 1)});
    expect_working(b, queue, b.buffer(64, CL_MEM_READ_WRITE, context), 64);
}

}  // namespace

void add_contexts(Api& api) {
    add_errors(api);
    add_queries(api);
    add_properties(api);
    const char* const typed = "clCreateContextFromType";
    const char* const rule =
        "the context has devices that clGetDeviceIDs lists for the type, and no sub-devices";
    api.add(typed, "context", "of_default_type", rule,
            [](Builder& b) { judge_typed(b, CL_DEVICE_TYPE_DEFAULT); });
    api.add(typed, "context", "of_all_types", rule, [](Builder& b) { judge_typed(b, CL_DEVICE_TYPE_ALL); });
    api.add(typed, "context", "of_own_type", rule, [](Builder& b) { judge_typed(b, own_type(b)); });
    api.add(typed, "context", "beside_sub_devices", rule, [](Builder& b) {
        halves(b);
        judge_typed(b, CL_DEVICE_TYPE_ALL);
    });
    api.add(typed, "context", "without_errcode", "errcode_ret may be null", [=](Builder& b) {
        b.require(b.call_without_code(typed, {of_platform(b), own_type(b)}) != nullptr, "the context");
    });
    api.add("clCreateContext", "context", "without_errcode", "errcode_ret may be null", [](Builder& b) {
        b.require(b.call_without_code("clCreateContext", {nullptr, 1, list({b.device()})}) != nullptr,
                  "the context");
    });
    api.add("clCreateContext", "context", "same_device_twice", "a device that is listed again is ignored",
            [](Builder& b) {
                const Value context = b.use_own_context(context_of(b, {b.device(), b.device(), b.device()}));
                b.expect(b.info("cl_uint", "clGetContextInfo", {context, CL_CONTEXT_NUM_DEVICES}) == 1,
                         "the number of devices");
                const Value queue = b.queue();
                expect_working(b, queue, b.buffer(64), 64);
            });
}

}  // namespace clcheck::host::platform
