// The error codes of the SVM functions.
#include "test_conformance/buffers/parts.hpp"
#include "test_conformance/svm/svm.hpp"

namespace clcheck::svm {
namespace {

using objects::held_back;
using objects::unknown_flag;

constexpr size_t allocation_bytes = 512;

Value allocation(Builder& b) { return allocate_shared(b, CL_MEM_READ_WRITE, allocation_bytes); }

// Each call is given the start of one allocation, must be refused, and must leave its bytes alone.
void add_refusals(Api& api, const char* function, const Codes& codes, std::string_view situation,
                  const std::string& rule,
                  const std::function<std::vector<Values>(Builder&, const Value&)>& calls) {
    api.add(function, code_name(codes.allowed.front()), situation, rule, [=](Builder& b) {
        Scene scene(b);
        const Object memory = scene.shared("the allocation", kind_named("coarse_grained"), 2048);
        for (Values arguments : calls(b, memory.handle)) {
            arguments.insert(arguments.begin(), b.queue());
            b.attempt(function, arguments, codes);
        }
        scene.check();
    });
}

void add_copy(Api& api) {
    const char* function = "clEnqueueSVMMemcpy";
    const MakeCall make = [](Builder& b) {
        return Arguments{b.queue(), CL_FALSE, b.noise(64), allocation(b), 16};
    };
    api.function(function)
        .valid(make)
        .valid(held_back(function, make))
        .fails(CL_INVALID_VALUE, "null_destination", {"dst_ptr", nullptr})
        .fails(CL_INVALID_VALUE, "null_source", {"src_ptr", nullptr});
    objects::add_blocking_behind_failure(api, function, make).at(Level::Quick);
    // The destination lies so many bytes behind the source. Ranges that just touch are in `within_itself`.
    const auto add = [&](std::string_view situation, int64_t (*distance)(int64_t size)) {
        add_refusals(api, function, CL_MEM_COPY_OVERLAP, situation, "the two ranges of a copy share no byte",
                     [=](Builder& b, const Value& start) {
                         std::vector<Values> calls;
                         for (const int64_t size : {2, 16, b.random.between(3, 600)})
                             calls.push_back({CL_FALSE, start + (700 + distance(size)), start + 700, size});
                         return calls;
                     });
    };
    add("same_range", [](int64_t) { return int64_t{0}; });
    add("onto_last_byte_of_source", [](int64_t size) { return size - 1; });
    add("onto_first_byte_of_source", [](int64_t size) { return 1 - size; });
}

void add_fill(Api& api) {
    const char* function = "clEnqueueSVMMemFill";
    const MakeCall make = [](Builder& b) { return Arguments{b.queue(), allocation(b), b.noise(8), 4, 16}; };
    api.function(function)
        .valid(make)
        .valid(held_back(function, make))
        .fails(CL_INVALID_VALUE, "null_pointer", {"svm_ptr", nullptr})
        .fails(CL_INVALID_VALUE, "null_pattern", {"pattern", nullptr})
        .fails(CL_INVALID_VALUE, "empty_pattern", {"pattern_size", 0});
    // The offset and the size are off by so many halves of a pattern.
    const auto add = [&](std::string_view situation, const char* rule, const std::vector<size_t>& patterns,
                         size_t offset_halves, size_t size_halves) {
        add_refusals(api, function, CL_INVALID_VALUE, situation, rule, [=](Builder& b, const Value& start) {
            std::vector<Values> calls;
            const Value pattern = b.noise(512);
            for (const size_t bytes : patterns) {
                const Value aligned_start = start + (bytes - start % bytes);
                calls.push_back({aligned_start + offset_halves * bytes / 2, pattern, bytes,
                                 (4 + size_halves) * bytes / 2});
            }
            return calls;
        });
    };
    const std::vector<size_t> legal = {2, 4, 8, 16, 32, 64, 128};
    add("pattern_no_power_of_two", "the size of a pattern is a power of two", {3, 6, 12, 24, 96, 127}, 0, 0);
    add("pattern_too_large", "a pattern has at most 128 bytes", {256, 512}, 0, 0);
    add("address_splits_pattern", "the address is aligned to the pattern's size", legal, 1, 0);
    add("size_splits_pattern", "the size is a multiple of the pattern's size", legal, 0, 1);
}

void add_maps(Api& api) {
    const char* function = "clEnqueueSVMMap";
    const MakeCall make = [](Builder& b) {
        return Arguments{b.queue(), CL_FALSE, CL_MAP_READ, allocation(b), 16};
    };
    api.function(function)
        .valid(make)
        .fails(CL_INVALID_VALUE, "null_pointer", {"svm_ptr", nullptr})
        .fails(CL_INVALID_VALUE, "empty", {"size", 0})
        .but_accepts({"size", 1})
        .fails(CL_INVALID_VALUE, "unknown_flag", {"flags", CL_MAP_READ | unknown_flag})
        .but_accepts({"flags", CL_MAP_READ | CL_MAP_WRITE})
        .fails(CL_INVALID_VALUE, "invalidating_and_reading",
               {"flags", CL_MAP_WRITE_INVALIDATE_REGION | CL_MAP_READ})
        .fails(CL_INVALID_VALUE, "invalidating_and_writing",
               {"flags", CL_MAP_WRITE_INVALIDATE_REGION | CL_MAP_WRITE});
    objects::add_blocking_behind_failure(api, function, make).at(Level::Full);
    api.function("clEnqueueSVMUnmap")
        .valid([](Builder& b) {
            const Value address = allocation(b);
            b.call("clEnqueueSVMMap", {b.queue(), CL_TRUE, CL_MAP_READ, address, 16});
            return Arguments{b.queue(), address};
        })
        .fails(CL_INVALID_VALUE, "null_pointer", {"svm_ptr", nullptr});
}

void add_migration(Api& api) {
    const auto second_size = [](int64_t size) { return Change("sizes", list({16, size})); };
    api.function("clEnqueueSVMMigrateMem")
        .valid([](Builder& b) {
            const Values addresses = {allocation(b), allocation(b) + (allocation_bytes - 32)};
            return Arguments{b.queue(), 2, list("const void*", addresses), list({16, 16}), 0};
        })
        .fails(CL_INVALID_VALUE, "no_pointers", {"num_svm_pointers", 0})
        .but_accepts({"num_svm_pointers", 1})
        .fails(CL_INVALID_VALUE, "null_list", {"svm_pointers", nullptr})
        .fails(CL_INVALID_VALUE, "unknown_flag", {"flags", CL_MIGRATE_MEM_OBJECT_HOST | unknown_flag})
        .but_accepts({"flags", CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED})
        .fails(CL_INVALID_VALUE, "past_end", second_size(33))
        .but_accepts(second_size(32))
        .fails(CL_INVALID_VALUE, "size_overflows", second_size(-16))
        .fails(CL_INVALID_VALUE, "not_allocated",
               {"svm_pointers", [](Builder& b) {
                    return list("const void*", {allocation(b), b.memory(64)});
                }});
}

// The callback frees nothing, so the scope does, whether the call is refused or not. An event of another
// context has no error code here.
void add_free(Api& api) {
    const auto with_marker = [](const Values& more) {
        return Change("event_wait_list", [more](Builder& b) {
            Values events = more;
            events.insert(events.begin(), b.enqueue("clEnqueueMarkerWithWaitList", {b.queue()}));
            return list(events);
        });
    };
    const char* count = "num_events_in_wait_list";
    api.function("clEnqueueSVMFree")
        .without("event_wait_list")
        .valid([](Builder& b) {
            return Arguments{b.queue(), 1, list("void*", {allocation(b)}), Callback::function(),
                             b.callback().data};
        })
        .fails(CL_INVALID_VALUE, "list_without_count", {"num_svm_pointers", 0})
        .fails(CL_INVALID_VALUE, "count_without_list", {"svm_pointers", nullptr})
        .fails(CL_INVALID_EVENT_WAIT_LIST, "count_without_wait_list", {count, 1})
        .fails(CL_INVALID_EVENT_WAIT_LIST, "wait_list_without_count", with_marker({}))
        .fails(CL_INVALID_EVENT_WAIT_LIST, "null_in_wait_list", {{count, 2}, with_marker({nullptr})});
}

void add_empty(Api& api, const char* function, const std::function<Values(Builder&, const Value&)>& make) {
    api.add(function, "empty_region", "changes_nothing", "a command with nothing to do succeeds",
            [=](Builder& b) {
                Scene scene(b);
                const Object memory = scene.shared("the allocation", kind_named("coarse_grained"), 64);
                objects::wait_for(b, {b.enqueue(function, make(b, memory.handle))});
                scene.check();
            })
        .only_warns("the specification lists no error for it, but does not say that it is valid");
}

}  // namespace

void add_errors(Api& api) {
    add_copy(api);
    add_fill(api);
    add_maps(api);
    add_migration(api);
    add_free(api);
    add_empty(api, "clEnqueueSVMMemcpy", [](Builder& b, const Value& start) {
        return Values{b.queue(), CL_FALSE, start, b.noise(8), 0};
    });
    add_empty(api, "clEnqueueSVMMemFill", [](Builder& b, const Value& start) {
        return Values{b.queue(), start, b.noise(4), 4, 0};
    });
    add_empty(api, "clEnqueueSVMFree", [](Builder& b, const Value&) { return Values{b.queue(), 0}; });
    api.function("clCreateBuffer")
        .without("context")
        .valid([](Builder& b) {
            return Arguments{b.context(), CL_MEM_USE_HOST_PTR, allocation_bytes, allocation(b)};
        })
        .fails(CL_INVALID_BUFFER_SIZE, "larger_than_shared_memory", {"size", allocation_bytes + 1});
}

void add_kernel_errors(Api& api) {
    api.function("clSetKernelArgSVMPointer")
        .valid([](Builder& b) {
            return Arguments{kernel_named(b, "move"), 2, allocation(b)};
        })
        .fails(CL_INVALID_ARG_INDEX, "past_last_argument", {"arg_index", 3})
        .fails(CL_INVALID_ARG_INDEX, "largest_index", {"arg_index", UINT32_MAX})
        .fails({CL_INVALID_ARG_VALUE, CL_INVALID_ARG_INDEX}, "argument_is_no_pointer", {"arg_index", 0})
        .only_warns("the specification does not say which values are invalid")
        .at(Level::Full);
    api.function("clSetKernelExecInfo")
        .without("kernel")
        .valid([](Builder& b) {
            return Arguments{kernel_named(b, "move"), CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof(void*),
                             list("void*", {allocation(b), allocation(b)})};
        })
        .fails(CL_INVALID_VALUE, "size_without_pointers", {"param_value", nullptr})
        .fails(CL_INVALID_VALUE, "size_splits_pointer", {"param_value_size", sizeof(void*) + 1})
        .but_accepts({"param_value_size", 2 * sizeof(void*)});
}

}  // namespace clcheck::svm
