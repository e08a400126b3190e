#pragma once

#include "test_conformance/objects/kernel_cases.hpp"

namespace clcheck::device_enqueue {

using namespace objects;

constexpr const char* suite = "device_enqueue";
constexpr const char* anchor = "enqueuing-kernels";

// Large enough for any case, if the device allows that.
Value roomy_queue(Builder& b, cl_command_queue_properties more = CL_QUEUE_ON_DEVICE_DEFAULT);
// `source` follows kernels/enqueue_common.cl.
Value parent_kernel(Builder& b, std::string_view source, const std::string& name);
// From kernels/enqueue_<topic>.cl, with a default queue for it.
Value parent_with_queue(Builder& b, std::string_view topic, const std::string& name);

// One launch of a kernel that enqueues others.
struct Family {
    Value kernel;
    Words in = {0};
    // For the parameters after the common ones.
    Values queues{};
    size_t groups = 1;
    size_t group_size = 1;
    // So many commands or events that a device may run out of room for them.
    bool is_large = false;

    // Ends the case if a command was refused. Gives the address of so many words of `out`, which start as 0.
    Value run(Builder& b, size_t words) const;
    void run(Builder& b, const Value& out, const Value& input) const;
    // The words after these must stay 0.
    void expect(Builder& b, Words due, const std::string& about) const;
};

// None is 0.
Words random_words(Builder& b, size_t count);

void add_ranges(Catalogue& catalogue);
void add_blocks(Catalogue& catalogue);
void add_device_events(Catalogue& catalogue);
void add_queue_arguments(Catalogue& catalogue);

}  // namespace clcheck::device_enqueue
