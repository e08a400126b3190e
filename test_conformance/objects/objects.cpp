#include "test_conformance/objects/objects.hpp"

#include <algorithm>
#include <cstring>

namespace clcheck::objects {

Named named_call(std::string_view function, Arguments arguments) {
    Named call{&function_named(function), std::move(arguments)};
    call.arguments.resize(call.function->parameters.size());
    return call;
}

size_t origin_step(const Builder& b) {
    return std::max<size_t>(b.number(CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8, 512);
}

Value sub_buffer(Builder& b, const Value& parent, const Value& origin, const Value& size,
                 cl_mem_flags flags) {
    return b.call("clCreateSubBuffer",
                  {parent, flags, CL_BUFFER_CREATE_TYPE_REGION, list("size_t", {origin, size})});
}

bool can_partition(const Builder& b, cl_device_partition_property scheme) {
    const Bytes bytes = b.fact(CL_DEVICE_PARTITION_PROPERTIES);
    for (size_t at = 0; at + sizeof scheme <= bytes.size(); at += sizeof scheme) {
        if (std::memcmp(&bytes[at], &scheme, sizeof scheme) == 0) return true;
    }
    return false;
}

Values two_sub_devices(Builder& b) {
    Builder::need(can_partition(b, CL_DEVICE_PARTITION_BY_COUNTS) &&
                      b.number(CL_DEVICE_PARTITION_MAX_SUB_DEVICES) >= 2 &&
                      b.number(CL_DEVICE_MAX_COMPUTE_UNITS) >= 2,
                  "two sub-devices");
    Builder::need(b.capabilities().has_compiler, "a compiler");
    const Value room = b.memory(2 * sizeof(cl_device_id));
    b.call("clCreateSubDevices", {b.device(), list({CL_DEVICE_PARTITION_BY_COUNTS, 1, 1, 0, 0}), 2, room});
    Values devices;
    for (const int index : {0, 1}) {
        devices.push_back(b.variable("cl_device_id", load("cl_device_id", room, index)));
        b.own(devices.back());
    }
    return devices;
}

Value read_later(Builder& b, const Value& queue, const Value& buffer, const Value& to, size_t size,
                 const Values& waits) {
    return b.enqueue("clEnqueueReadBuffer", {queue, buffer, CL_FALSE, 0, size, to}, waits);
}

Value fill_later(Builder& b, const Value& queue, const Value& buffer, uint8_t byte, size_t size,
                 const Values& waits) {
    return b.enqueue("clEnqueueFillBuffer", {queue, buffer, list("cl_uchar", {byte}), 1, 0, size}, waits);
}

Value keep_busy(Builder& b, const Value& queue, const Values& waits) {
    const size_t size = by_level<size_t>(b.level, 64 << 10, 1 << 20, 1 << 20);
    const Value ballast = b.call("clCreateBuffer", {b.context(), CL_MEM_READ_WRITE, 2 * size});
    Value last = b.enqueue("clEnqueueFillBuffer", {queue, ballast, list("cl_ulong", {1}), 8, 0, size}, waits);
    for (int copies = 0; copies < 3; ++copies)
        last = b.enqueue("clEnqueueCopyBuffer", {queue, ballast, ballast, 0, size, size}, {last});
    return last;
}

void complete(Builder& b, const Value& user_event) {
    b.call("clSetUserEventStatus", {user_event, CL_COMPLETE});
}

void wait_for(Builder& b, const Values& events) { b.call("clWaitForEvents", {events.size(), list(events)}); }

Value failed_event(Builder& b) {
    Value event = b.user_event();
    b.call("clSetUserEventStatus", {event, failure});
    return event;
}

void require_that_failures_spread(Builder& b) {
    b.scope([&] {
        b.use_own_context();
        const Value event = b.variable("cl_event");
        const Call read = b.attempt("clEnqueueReadBuffer",
                                    {b.queue(), b.buffer(16), CL_FALSE, 0, 16, b.memory(16), 1,
                                     list({failed_event(b)}), address_of(event)},
                                    {CL_SUCCESS, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST});
        // The release flushes. What a clFinish would return is the driver's choice by now.
        b.release(b.queue());
        b.when(read.code == CL_SUCCESS, [&] {
            b.await(status_of_event(event) <= CL_COMPLETE,
                    "the status of a read that is enqueued behind a failed event");
        });
    });
}

Callback watch(Builder& b, const Value& object) {
    Callback destructor = b.callback();
    b.call("clSetMemObjectDestructorCallback", {object, Callback::function(), destructor.data});
    return destructor;
}

void expect_no_leak(Builder& b, int64_t turns, int64_t tolerated_bytes_a_turn,
                    const std::function<void()>& turn) {
    constexpr int rounds = 4;
    const Value growth = b.variable("int64_t", tolerated_bytes_a_turn + 1, "growth");
    b.repeat(rounds, [&](const Value&) {
        b.when(growth > tolerated_bytes_a_turn, [&] {
            const Value before = b.variable("int64_t", resident_bytes(), "before");
            b.repeat(turns, [&](const Value&) { turn(); });
            const Value after = b.variable("int64_t", resident_bytes(), "after");
            b.assign(growth, 0);
            b.when(after > before, [&] { b.assign(growth, (after - before) / turns); });
        });
    });
    b.expect(growth <= tolerated_bytes_a_turn, "the growth of the process in bytes a turn");
}

void add_reference_counting(Api& api, const std::string& noun, cl_uint count_query,
                            const std::function<Value(Builder&)>& make) {
    const std::string retain = "clRetain" + noun;
    for (const std::string& function : {retain, "clRelease" + noun})
        api.function(function).valid([make](Builder& b) { return Arguments{make(b)}; });
    api.add(retain, "references", "counted", "each retain adds a reference, and each release takes one away",
            [=](Builder& b) {
                constexpr int retains = 300;
                const Value object = make(b);
                const auto count = [&] {
                    return b.info("cl_uint", text("clGet{}Info", noun), {object, count_query});
                };
                const std::string doubt = "a reference count is only an aid to debugging";
                const Value first = count();
                for (int each = 0; each < retains; ++each) b.call(retain, {object});
                b.expect(count() - first == retains, "the rise of the reference count", doubt);
                for (int each = 0; each < retains; ++each) b.release(object);
                const Value last = count();
                b.expect(last >= 1, "the reference count of a live object");
                b.expect(last == first, "the reference count after as many releases as retains", doubt);
            });
}

}  // namespace clcheck::objects
