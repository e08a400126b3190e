// clCreateSubBuffer.
#include "test_conformance/buffers/parts.hpp"

namespace clcheck::objects {
namespace {

bool widens_kernel_access(cl_mem_flags parent, cl_mem_flags child) {
    return (parent & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY)) != 0 && (child & kernel_bits & ~parent) != 0;
}

bool widens_host_access(cl_mem_flags parent, cl_mem_flags child) {
    return (parent & host_bits) != 0 &&
           (child & (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY) & ~parent) != 0;
}

using FlagsVisitor = std::function<void(const Value& buffer, cl_mem_flags parent, cl_mem_flags child)>;

void for_all_pairs_of_flags(Builder& b, const FlagsVisitor& visit) {
    for (const cl_mem_flags parent : valid_memory_flags()) {
        b.scenario([&] {
            const Value buffer =
                b.call("clCreateBuffer", {b.context(), parent, 64, host_memory_for(b, parent, 64)});
            for (const cl_mem_flags kernel : kernel_accesses) {
                for (const cl_mem_flags host : host_accesses) visit(buffer, parent, kernel | host);
            }
        });
    }
}

void expect_refused(Builder& b, const Value& buffer, cl_mem_flags flags, const Value& origin,
                    const Value& size, cl_int code) {
    const Call made =
        b.attempt("clCreateSubBuffer",
                  {buffer, flags, CL_BUFFER_CREATE_TYPE_REGION, list("size_t", {origin, size})}, code);
    b.expect(made.result == nullptr, "what the refused call returns");
}

void add_flags(Api& api) {
    const auto add_widening = [&](const char* situation, bool (*widens)(cl_mem_flags, cl_mem_flags),
                                  bool (*other)(cl_mem_flags, cl_mem_flags)) {
        api.add("clCreateSubBuffer", "CL_INVALID_VALUE", situation,
                "a sub-buffer may not allow an access that its parent forbids", [=](Builder& b) {
                    for_all_pairs_of_flags(b,
                                           [&](const Value& buffer, cl_mem_flags parent, cl_mem_flags child) {
                                               if (widens(parent, child) && !other(parent, child))
                                                   expect_refused(b, buffer, child, 0, 16, CL_INVALID_VALUE);
                                           });
                });
    };
    add_widening("wider_kernel_access", widens_kernel_access, widens_host_access);
    add_widening("wider_host_access", widens_host_access, widens_kernel_access);

    const auto add_inheriting = [&](const char* situation, cl_mem_flags group) {
        api.add("clCreateSubBuffer", "any_flags", situation,
                "a sub-buffer has its own flags of a group, or else those of its parent", [=](Builder& b) {
                    for_all_pairs_of_flags(
                        b, [&](const Value& buffer, cl_mem_flags parent, cl_mem_flags child) {
                            if (widens_kernel_access(parent, child) || widens_host_access(parent, child))
                                return;
                            const Value flags = b.info("cl_mem_flags", "clGetMemObjectInfo",
                                                       {sub_buffer(b, buffer, 0, 16, child), CL_MEM_FLAGS});
                            const cl_mem_flags due = ((child & group) != 0 ? child : parent) & group;
                            // The default may be spelled out.
                            const cl_mem_flags judged = due == 0 ? group & ~CL_MEM_READ_WRITE : group;
                            b.expect((flags & judged) == due, "CL_MEM_FLAGS of the sub-buffer");
                        });
                });
    };
    add_inheriting("inherits_kernel_access", kernel_bits);
    add_inheriting("inherits_host_access", host_bits);
    add_inheriting("inherits_storage", storage_bits);
}

Change region(int64_t steps, int64_t size_in_steps, int64_t more_bytes) {
    return {"buffer_create_info", [=](Builder& b) {
                const auto step = static_cast<int64_t>(origin_step(b));
                return list("size_t", {steps * step, size_in_steps * step + more_bytes});
            }};
}

void add_errors(Api& api) {
    api.function("clCreateSubBuffer")
        .valid([](Builder& b) {
            return Arguments{b.buffer(4 * origin_step(b)), 0, CL_BUFFER_CREATE_TYPE_REGION,
                             list("size_t", {0, 16})};
        })
        .fails(
            CL_INVALID_MEM_OBJECT, "of_sub_buffer",
            {"buffer", [](Builder& b, const Named& valid) { return sub_buffer(b, valid["buffer"], 0, 64); }})
        .fails(CL_INVALID_MEM_OBJECT, "image_for_buffer", {"buffer", small_image})
        .fails(CL_INVALID_VALUE, "use_host_ptr", {"flags", CL_MEM_USE_HOST_PTR})
        .fails(CL_INVALID_VALUE, "alloc_host_ptr", {"flags", CL_MEM_ALLOC_HOST_PTR})
        .fails(CL_INVALID_VALUE, "copy_host_ptr", {"flags", CL_MEM_COPY_HOST_PTR})
        .fails(CL_INVALID_VALUE, "conflicting_kernel_access", {"flags", CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY})
        .only_warns("no error is listed for flags that exclude each other")
        .fails(CL_INVALID_VALUE, "conflicting_host_access",
               {"flags", CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS})
        .only_warns("no error is listed for flags that exclude each other")
        .fails(CL_INVALID_VALUE, "unknown_create_type", {"buffer_create_type", 0x123})
        .fails(CL_INVALID_VALUE, "null_region", {"buffer_create_info", nullptr})
        .fails({CL_INVALID_BUFFER_SIZE, CL_INVALID_VALUE}, "zero_size", region(1, 0, 0))
        .but_accepts(region(1, 0, 1))
        .fails(CL_INVALID_VALUE, "larger_than_parent", region(0, 4, 1))
        .but_accepts(region(0, 4, 0))
        .fails(CL_INVALID_VALUE, "ends_past_parent", region(3, 1, 1))
        .but_accepts(region(3, 1, 0))
        .fails(CL_INVALID_VALUE, "starts_at_end_of_parent", region(4, 0, 1))
        .fails(CL_INVALID_VALUE, "origin_overflows", region(-1, 1, 16))
        .fails({CL_INVALID_VALUE, CL_INVALID_BUFFER_SIZE}, "size_overflows", region(1, -1, 16));

    api.add("clCreateSubBuffer", "CL_MISALIGNED_SUB_BUFFER_OFFSET", "misaligned_origin",
            "the origin is a multiple of CL_DEVICE_MEM_BASE_ADDR_ALIGN, which is in bits", [](Builder& b) {
                const Value bytes = b.device_info("cl_uint", CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
                b.assume(bytes > 1, "an alignment above one byte");
                const Value buffer = b.call("clCreateBuffer", {b.context(), CL_MEM_READ_WRITE, bytes * 10});
                for (const int multiple : {0, 1, 2, 3, 8}) {
                    sub_buffer(b, buffer, bytes * multiple, 1);
                    for (const Value& excess : {Value(1), bytes / 2, bytes - 1})
                        expect_refused(b, buffer, 0, bytes * multiple + excess, 1,
                                       CL_MISALIGNED_SUB_BUFFER_OFFSET);
                }
            });
}

// Sub-buffers come and go while the parent is written, through itself and through them.
void write_changing_views(Builder& b) {
    struct View {
        Value object;
        size_t origin;
        size_t size;
    };
    const size_t step = origin_step(b);
    const size_t size = 4 * step + b.random.below(step);
    const Value parent = buffer_in_any_storage(b, size);
    // The stretches of the parent, each from its key to the next.
    std::map<size_t, Content> stretches = {{0, b.content_of(parent)}, {size, {}}};
    const auto split_at = [&](size_t offset) {
        const auto before = std::prev(stretches.upper_bound(offset));
        return stretches.emplace(offset, before->second.from(offset - before->first)).first;
    };
    const auto check = [&](const View& view) {
        const Value copy = b.noise(view.size);
        b.call("clEnqueueReadBuffer", {b.queue(), view.object, CL_TRUE, 0, view.size, copy});
        const auto end = split_at(view.origin + view.size);
        for (auto each = split_at(view.origin); each != end; ++each) {
            b.expect_bytes(copy + (each->first - view.origin), std::next(each)->first - each->first,
                           each->second, view.object.is_same(parent) ? "the parent" : "a sub-buffer");
        }
    };
    std::vector<View> views = {{parent, 0, size}};
    for (int turn = 0; turn < 8; ++turn) {
        const size_t origin = step * b.random.below(4);
        const size_t length = 1 + b.random.below(size - origin);
        views.push_back({sub_buffer(b, parent, origin, length), origin, length});
        const View written = b.random.pick(views);
        const Value source = b.noise(written.size);
        b.call("clEnqueueWriteBuffer", {b.queue(), written.object, CL_FALSE, 0, written.size, source});
        const auto end = split_at(written.origin + written.size);
        stretches.erase(split_at(written.origin), end);
        stretches[written.origin] = b.content_of(source);
        if (b.random.one_in(3)) {
            b.release(views.back().object);
            views.pop_back();
        }
        if (b.random.one_in(2)) check(b.random.pick(views));
    }
    for (const View& view : views) check(view);
}

}  // namespace

void add_sub_buffers(Api& api) {
    add_flags(api);
    add_errors(api);
    api.add("clCreateSubBuffer", "changing_views", "share_the_storage",
            "a sub-buffer is a region of its parent's storage, and making or releasing one changes no byte",
            [](Builder& b) {
                b.queue();
                for (int each = 0; each < by_level(b.level, 4, 12, 100); ++each)
                    b.scenario([&] { write_changing_views(b); });
            });
}

}  // namespace clcheck::objects
