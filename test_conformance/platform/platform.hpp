#pragma once

#include "test_conformance/objects/objects.hpp"

// What the files of the suite share.
namespace clcheck::host::platform {

using objects::can_partition;
using objects::complete;
using objects::wait_for;

// A case that only asks, beside one that makes objects.
inline constexpr float query_cost = 0.25F;
// CL_DEVICE_HALF_FP_CONFIG, which only the header of the extensions has.
inline constexpr cl_device_info half_config = 0x1033;

void add_platforms(Api& api);
void add_device_selection(Api& api);
void add_device_queries(Api& api);
void add_minima(Api& api);
void add_claims(Api& api);
void add_macros(Api& api);
void add_absent_features(Api& api);
void add_timers(Api& api);
void add_sub_devices(Api& api);
void add_contexts(Api& api);
void add_context_lifetimes(Api& api);
void add_several_devices(Api& api);

// Answers

// An array in host memory.
struct Array {
    Value data;
    Value count;
};

// Of cl_name_version.
Array versioned_names(const Answer& answer);
Value name_at(const Array& names, const Value& index);
Value version_at(const Array& names, const Value& index);
// Each name ends within its field.
void require_terminated(Builder& b, const Array& names);
// They are the words of the text, each once.
void expect_same_names(Builder& b, const Array& names, const Value& words);
// A text that starts "OpenCL 3.0" has the major and minor number of the cl_version.
void expect_same_version(Builder& b, const Value& version, const Value& words);
inline constexpr const char* version_format = "^OpenCL (1\\.[0-2]|2\\.[0-2]|3\\.[0-9]) ";

// How many of the indices below `count` meet the condition.
Value count_where(Builder& b, const Value& count, const std::function<Value(const Value& index)>& condition);
Value device_text(Builder& b, cl_device_info query);
// The queries that the device must answer, and with the same bytes each time.
std::vector<cl_device_info> steady_queries(const Builder& b);

// Devices

Array root_devices(Builder& b, cl_device_type type = CL_DEVICE_TYPE_ALL);
Value device_at(const Array& devices, const Value& index);
Value times_listed(Builder& b, const Array& devices, const Value& device);
// The case is a Skip unless the platform lacks some type of device.
cl_device_type absent_type(Builder& b);
Codes codes_of_invalid_type();

// The scope owns them.
Values sub_devices(Builder& b, const Value& parent, const Values& properties, size_t count);
// By whichever scheme the device has; these throw Lacks if there is none.
Values properties_of_halves(const Builder& b);
size_t count_of_halves(const Builder& b);
Values halves(Builder& b);
Value context_of(Builder& b, const Values& devices);

// Work

// Its kernel `advance` takes a buffer of bytes and a byte, and makes each x into 3 x plus that byte.
extern const char* const advance_source;
// Writes a buffer and reads it back.
void expect_working(Builder& b, const Value& queue, const Value& buffer, size_t size);
// Runs that kernel on a buffer of the current context.
void expect_advancing(Builder& b, const Value& kernel);
// Of 4 by 4 pixels, with four bytes each.
Value image_format(Builder& b);
Value image_description(Builder& b, const Value& from_buffer = {});

}  // namespace clcheck::host::platform
