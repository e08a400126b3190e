// The clocks of the host and the device.
#include "test_conformance/platform/platform.hpp"

namespace clcheck::host::platform {
namespace {

struct Times {
    Value device;
    Value host;
};

Value host_time(Builder& b) {
    Value time = b.variable("cl_ulong");
    b.call("clGetHostTimer", {b.device(), address_of(time)});
    return time;
}

Times both_times(Builder& b) {
    Times times{b.variable("cl_ulong"), b.variable("cl_ulong")};
    b.call("clGetDeviceAndHostTimer", {b.device(), address_of(times.device), address_of(times.host)});
    return times;
}

Value host_tick(Builder& b) {
    return b.info("cl_ulong", "clGetPlatformInfo", {b.platform(), CL_PLATFORM_HOST_TIMER_RESOLUTION});
}
Value device_tick(Builder& b) { return b.device_info("size_t", CL_DEVICE_PROFILING_TIMER_RESOLUTION); }

// A condition is watched for more than twice this many nanoseconds, so a busy machine only adds to them.
constexpr int64_t moment = 250000;
void let_a_moment_pass(Builder& b, const Value& tick) { b.expect_to_stay(tick >= 0, "the resolution"); }

// Times of different timebases lie much further apart.
constexpr int64_t second = 1000000000;

}  // namespace

void add_timers(Api& api) {
    const auto time = [](Builder& b) { return address_of(b.variable("cl_ulong")); };
    const char* const timer = "a host timer";
    api.function("clGetHostTimer")
        .valid([=](Builder& b) {
            b.need(timer);
            return Arguments{b.device(), time(b)};
        })
        .fails(CL_INVALID_VALUE, "null_host_timestamp", {"host_timestamp", nullptr});
    api.function("clGetDeviceAndHostTimer")
        .valid([=](Builder& b) {
            b.need(timer);
            return Arguments{b.device(), time(b), time(b)};
        })
        .fails(CL_INVALID_VALUE, "null_host_timestamp", {"host_timestamp", nullptr})
        .fails(CL_INVALID_VALUE, "null_device_timestamp", {"device_timestamp", nullptr});
    for (const bool takes_both : {false, true}) {
        const char* const function = takes_both ? "clGetDeviceAndHostTimer" : "clGetHostTimer";
        api.add(function, "CL_INVALID_OPERATION", "without_host_timer",
                "a platform whose host timer has the resolution 0 refuses the call", [=](Builder& b) {
                    b.need_version(300);
                    Builder::need(!b.capabilities().abilities.contains(timer),
                                  "a platform without a host timer");
                    b.attempt(function,
                              takes_both ? Values{b.device(), time(b), time(b)} : Values{b.device(), time(b)},
                              CL_INVALID_OPERATION);
                });
    }

    api.add("clGetHostTimer", "timer", "advances", "the host's timer counts nanoseconds", [=](Builder& b) {
        b.need(timer);
        const Value tick = host_tick(b);
        const Value first = host_time(b);
        let_a_moment_pass(b, tick);
        b.expect(host_time(b) - first >= moment - tick * 2, "the time that a pause took");
    });
    api.add("clGetDeviceAndHostTimer", "timer", "advances", "both timers count nanoseconds", [=](Builder& b) {
        b.need(timer);
        const Times ticks{device_tick(b), host_tick(b)};
        const Times first = both_times(b);
        let_a_moment_pass(b, ticks.host);
        const Times last = both_times(b);
        b.expect(last.host - first.host >= moment - ticks.host * 2, "the time that a pause took on the host");
        b.expect(last.device - first.device >= moment - ticks.device * 2,
                 "the time that a pause took on the device");
    });
    api.add("clGetDeviceAndHostTimer", "timer", "timebase_of_the_host",
            "its host time has the timebase of clGetHostTimer", [=](Builder& b) {
                b.need(timer);
                const Value before = host_time(b);
                const Times times = both_times(b);
                const Value after = host_time(b);
                b.expect(times.host - before >= -second && after - times.host >= -second,
                         "the time since the earlier call, or until the later one");
                b.expect(times.host - before >= 0 && after - times.host >= 0, "the time between the calls",
                         "the pair is only reasonably synchronised");
            });
    api.add("clGetDeviceAndHostTimer", "timer", "timebase_of_profiling",
            "its device time has the timebase of a command's times", [=](Builder& b) {
                b.need(timer);
                const Value queue = b.new_queue(CL_QUEUE_PROFILING_ENABLE);
                const Values copy = {queue, b.buffer(64), b.buffer(64), 0, 0, 64};
                const Times before = both_times(b);
                const Value event = b.enqueue("clEnqueueCopyBuffer", copy);
                wait_for(b, {event});
                const Times after = both_times(b);
                const Value end =
                    b.info("cl_ulong", "clGetEventProfilingInfo", {event, CL_PROFILING_COMMAND_END});
                b.expect(
                    end - before.device >= -second && after.device - end >= -second,
                    "the time from the earlier call to the command's end, or from that to the later call");
            });
}

}  // namespace clcheck::host::platform
