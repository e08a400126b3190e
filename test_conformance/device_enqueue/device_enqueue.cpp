// How a kernel that enqueues others is built, launched and judged.
#include "test_conformance/device_enqueue/device_enqueue.hpp"

#include <algorithm>

#include "harness/catalogue/procedure.hpp"
#include "test_conformance/suites.hpp"

namespace clcheck::device_enqueue {

Value roomy_queue(Builder& b, cl_command_queue_properties more) {
    b.need("queues on the device");
    const uint64_t size = std::min<uint64_t>(b.number(CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE), 256 << 10);
    const cl_command_queue_properties bits =
        CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | more;
    Value queue =
        b.call("clCreateCommandQueueWithProperties",
               {b.context(), b.device(), list({CL_QUEUE_PROPERTIES, bits, CL_QUEUE_SIZE, size, 0})});
    b.is_on_device(queue);
    return queue;
}

Value parent_kernel(Builder& b, std::string_view source, const std::string& name) {
    b.need("queues on the device");
    return newest_kernel(b, text("{}\n{}", kernel_file("enqueue_common.cl"), source), name);
}

Value parent_with_queue(Builder& b, std::string_view topic, const std::string& name) {
    roomy_queue(b);
    return parent_kernel(b, kernel_file(text("enqueue_{}.cl", topic)), name);
}

void Family::run(Builder& b, const Value& out, const Value& input) const {
    const Value status = buffer_of(b, 12, content_of({0}));
    Values arguments = {status, out, input};
    arguments.insert(arguments.end(), queues.begin(), queues.end());
    launch_groups(b, kernel, arguments, groups, group_size);
    const Value copy = read_back(b, status, 12);
    b.require(load("cl_uint", copy) == 0, "the number of commands and events that the device refused",
              is_large ? "a device may run out of room for so many" : "");
    b.assume(load("cl_uint", copy, 1) == 0, "larger work-groups for this block");
}

Value Family::run(Builder& b, size_t words) const {
    const Value out = buffer_of(b, 4 * words, content_of({0}));
    run(b, out, buffer_of(b, 4 * in.size(), content_of(in)));
    return read_back(b, out, 4 * words);
}

void Family::expect(Builder& b, Words due, const std::string& about) const {
    due.resize(due.size() + 20);
    b.expect_bytes(run(b, due.size()), 4 * due.size(), content_of(due), about);
}

Words random_words(Builder& b, size_t count) {
    Words words(count);
    for (uint32_t& word : words) word = static_cast<uint32_t>(1 + b.random.below(UINT32_MAX));
    return words;
}

}  // namespace clcheck::device_enqueue

namespace clcheck {

void add_device_enqueue(Catalogue& catalogue) {
    device_enqueue::add_ranges(catalogue);
    device_enqueue::add_blocks(catalogue);
    device_enqueue::add_device_events(catalogue);
    device_enqueue::add_queue_arguments(catalogue);
}

}  // namespace clcheck
