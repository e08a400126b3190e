#pragma once

#include "harness/base/text.hpp"
#include "harness/host/api.hpp"

// The steps that the suites of the host API share.
namespace clcheck::objects {

using namespace host;

// No version or known extension gives this bit a meaning in any set of flags.
constexpr cl_bitfield unknown_flag = 1 << 15;
// An execution status with which the cases end a user event.
constexpr cl_int failure = -5;

// Has an argument for each parameter: those left out at the end are 0.
Named named_call(std::string_view function, Arguments arguments);

// Sub-buffers may start at its multiples. It is large, so that a reproducer holds on most other devices too.
size_t origin_step(const Builder& b);
Value sub_buffer(Builder& b, const Value& parent, const Value& origin, const Value& size,
                 cl_mem_flags flags = 0);

bool can_partition(const Builder& b, cl_device_partition_property scheme);
// Of one compute unit each, with a compiler. They are released at the end of the scope. Throws Lacks.
Values two_sub_devices(Builder& b);

// Commands that do not block. Each gives its event.
Value read_later(Builder& b, const Value& queue, const Value& buffer, const Value& to, size_t size,
                 const Values& waits = {});
Value fill_later(Builder& b, const Value& queue, const Value& buffer, uint8_t byte, size_t size,
                 const Values& waits = {});
// Enqueues work for some milliseconds, which holds back what follows where a user event may not. Gives the
// event of its end.
Value keep_busy(Builder& b, const Value& queue, const Values& waits = {});

void complete(Builder& b, const Value& user_event);
void wait_for(Builder& b, const Values& events);
Value failed_event(Builder& b);
// Ends the case unless a command that is enqueued behind a failed event comes to an end, as a blocking call
// would hang otherwise.
void require_that_failures_spread(Builder& b);

// Gives a memory object a destructor callback.
Callback watch(Builder& b, const Value& object);

// Runs `turn` so many times in each of a few rounds. Pools and caches fill up, but a leak makes the process
// grow in every round.
void expect_no_leak(Builder& b, int64_t turns, int64_t tolerated_bytes_a_turn,
                    const std::function<void()>& turn);

// The cases of clRetain<noun> and clRelease<noun> that hold for every kind of object.
void add_reference_counting(Api& api, const std::string& noun, cl_uint count_query,
                            const std::function<Value(Builder&)>& make);

}  // namespace clcheck::objects
