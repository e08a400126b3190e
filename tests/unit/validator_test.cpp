// Each rule of the validator rejects a small sequence, and accepts its twin that lacks the one mistake.
#include "tests/unit/validator/validator.hpp"

#include "harness/host/builder.hpp"
#include "harness/images/format.hpp"
#include "tests/unit/support.hpp"

namespace clcheck::validator {
namespace {

using namespace host;

constexpr size_t bytes = 1024;
constexpr const char* source =
    "kernel void move(global const uchar* source, global uchar* target, uint from, uint to, uint size) {}";

// Two queues in order, one out of order, a buffer and host memory.
struct Stage {
    Stage(Builder& builder, bool is_wrong) : b(builder), wrong(is_wrong) {}

    Value fill(const Value& queue, const Value& target, const Values& waits = {}) const {
        return b.enqueue("clEnqueueFillBuffer", {queue, target, data(Bytes{1}), 1, 0, 16}, waits);
    }
    Value read(const Value& queue, bool blocks = false, const Values& waits = {}) const {
        return b.enqueue("clEnqueueReadBuffer", {queue, buffer, blocks, 0, 16, memory}, waits);
    }
    Value map(bool blocks, cl_map_flags flags, size_t offset = 0) const {
        return b.call("clEnqueueMapBuffer", {first, buffer, blocks, flags, offset, 16});
    }
    void unmap(const Value& address) const { b.call("clEnqueueUnmapMemObject", {first, buffer, address}); }
    Value part(size_t origin, size_t size) const {
        return b.call("clCreateSubBuffer",
                      {buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, list("size_t", {origin, size})});
    }
    // Of 16 texels.
    Value image_over(const Value& below) const {
        const Value format = list("cl_uint", {CL_RGBA, CL_UNSIGNED_INT8});
        const Value fields = list("size_t", {CL_MEM_OBJECT_IMAGE1D_BUFFER, 16, 0, 0, 0, 0, 0, 0, below});
        return b.call("clCreateImage", {b.context(), 0, format, fields});
    }
    void paint(const Value& queue, const Value& image, size_t texels) const {
        b.call("clEnqueueFillImage", {queue, image, data(Bytes(16)), list({0, 0, 0}), list({texels, 1, 1})});
    }
    Value shared(cl_mem_flags flags = 0) const { return b.call("clSVMAlloc", {b.context(), flags, bytes}); }
    void fill_shared(const Value& address) const {
        b.call("clEnqueueSVMMemFill", {first, address, data(Bytes{1}), 1, 16});
    }
    Value kernel(const Value& from, const Value& to, size_t size = 16) const {
        Value made = b.kernel(source, "move");
        const Values values = {from, to, 0, 0, size};
        for (unsigned index = 0; index < values.size(); ++index)
            b.set_argument(made, index, index < 2 ? "cl_mem" : "cl_uint", values[index]);
        return made;
    }
    void launch(const Value& made) const { b.call("clEnqueueTask", {first, made}); }
    Callback on(const Value& event, const Value& completes = {}, cl_int status = CL_COMPLETE) const {
        Callback callback = b.callback();
        b.assign(callback.completes(), completes);
        b.call("clSetEventCallback", {event, status, Callback::function(), callback.data});
        return callback;
    }
    // It fills the buffer twice.
    Value recording(const Value& queue, bool is_chained = true) const {
        Value made = b.call("clCreateCommandBufferKHR", {1, list({queue})});
        const Value point = b.variable("cl_uint");
        for (const int waits : {0, is_chained ? 1 : 0})
            b.call("clCommandFillBufferKHR", {made, 0, 0, buffer, data(Bytes{1}), 1, 0, 16, waits,
                                              waits == 0 ? Value() : list({point}), address_of(point)});
        b.call("clFinalizeCommandBufferKHR", {made});
        return made;
    }
    void look(const Value& address) const { b.expect_bytes(address, 16, {}, "bytes"); }
    void flush() const { b.call("clFlush", {first}); }
    void finish() const { b.call("clFinish", {first}); }
    void finish_unless_wrong() const {
        if (!wrong) finish();
    }
    Values unless_wrong(const Value& event) const { return wrong ? Values() : Values{event}; }
    // Gives the builder's steps back, with the bodies as threads after them.
    void in_threads(const std::vector<std::function<void()>>& bodies) {
        before = b.take();
        Threads threads;
        for (const auto& body : bodies) {
            body();
            threads.bodies.push_back(b.take());
        }
        before.emplace_back(threads);
    }

    Builder& b;
    bool wrong;
    Value first = b.new_queue();
    Value second = b.new_queue();
    Value loose = b.new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    Value buffer = b.buffer(bytes);
    Value memory = b.memory(bytes);
    Sequence before{};
};

struct Mistake {
    const char* rule;
    const char* what;
    void (*write)(Stage&);
};

void expect_only_when_wrong(std::initializer_list<Mistake> mistakes) {
    Capabilities device = plain_device();
    device.api_version = 300;
    device.claims.insert("cl_khr_command_buffer");
    device.abilities.insert("out-of-order queues");
    const Facts facts = [](cl_device_info) {
        const cl_name_version entry{CL_MAKE_VERSION(0, 9, 6), "cl_khr_command_buffer"};
        const auto* start = reinterpret_cast<const uint8_t*>(&entry);
        return Bytes(start, start + sizeof entry);
    };
    for (const auto& [rule, what, write] : mistakes) {
        for (const bool is_wrong : {false, true}) {
            Builder builder(device, facts);
            Stage stage(builder, is_wrong);
            write(stage);
            std::ranges::move(builder.take(), std::back_inserter(stage.before));
            const Driver driver{.completes_blocking_writes = false, .refuses_pending_command_buffers = true};
            std::set<std::string> broken;
            for (const Breach& each : validate(stage.before, driver).breaches) broken.insert(each.rule);
            EXPECT_EQ(broken, is_wrong ? std::set<std::string>{rule} : std::set<std::string>{}) << what;
        }
    }
}

TEST(Validator, FindsRaces) {
    expect_only_when_wrong({
        {"race", "two queues",
         [](Stage& s) {
             s.fill(s.first, s.buffer);
             s.read(s.wrong ? s.second : s.first);
         }},
        {"race", "no wait list",
         [](Stage& s) { s.read(s.loose, false, s.unless_wrong(s.fill(s.loose, s.buffer))); }},
        {"race", "a marker holds nothing back",
         [](Stage& s) {
             s.fill(s.loose, s.buffer);
             s.b.call(s.wrong ? "clEnqueueMarkerWithWaitList" : "clEnqueueBarrierWithWaitList", {s.loose});
             s.read(s.loose);
         }},
        {"race", "a marker with a list waits only for that",
         [](Stage& s) {
             s.fill(s.loose, s.buffer);
             const Values waits = {s.fill(s.loose, s.b.buffer(bytes))};
             s.read(s.loose, false,
                    {s.b.enqueue("clEnqueueMarkerWithWaitList", {s.loose}, s.wrong ? waits : Values())});
         }},
        {"race", "a blocking write of OpenCL 1.2",
         [](Stage& s) {
             s.b.call("clEnqueueWriteBuffer", {s.first, s.buffer, CL_TRUE, 0, 16, s.memory});
             s.finish_unless_wrong();
             s.fill(s.second, s.buffer);
         }},
        {"race", "a buffer and its sub-buffer",
         [](Stage& s) {
             s.fill(s.first, s.part(512, 512));
             s.finish_unless_wrong();
             s.read(s.second);
         }},
        {"race", "overlapping sub-buffers",
         [](Stage& s) {
             s.fill(s.first, s.part(0, s.wrong ? 513 : 512));
             s.fill(s.second, s.part(512, 512));
         }},
        {"race", "an image over a buffer",
         [](Stage& s) {
             s.paint(s.first, s.image_over(s.buffer), 16);
             s.finish_unless_wrong();
             s.read(s.second);
         }},
        {"race", "a buffer over shared memory",
         [](Stage& s) {
             const Value below = s.shared();
             const Value above =
                 s.b.call("clCreateBuffer", {s.b.context(), CL_MEM_USE_HOST_PTR, bytes, below});
             s.fill_shared(below);
             s.finish_unless_wrong();
             s.fill(s.second, above);
         }},
        {"race", "a user event that is completed too early",
         [](Stage& s) {
             const Value gate = s.b.user_event();
             s.read(s.second, false, {gate});
             const Value filled = s.fill(s.first, s.buffer);
             s.on(filled, gate, s.wrong ? CL_RUNNING : CL_COMPLETE);
         }},
        {"race", "within a command buffer",
         [](Stage& s) {
             s.b.call("clEnqueueCommandBufferKHR", {0, 0, s.recording(s.loose, !s.wrong)});
         }},
        {"race", "two threads on one queue",
         [](Stage& s) {
             const Value other = s.wrong ? s.buffer : s.b.buffer(bytes);
             s.in_threads({[&] { s.fill(s.first, other); }, [&] { s.read(s.first); }});
         }},
        {"threads", "the arguments of one kernel",
         [](Stage& s) {
             const Value one = s.b.kernel(source, "move");
             const Value two = s.wrong ? one : s.b.kernel(source, "move");
             s.in_threads({[&] { s.b.set_argument(one, 2, "cl_uint", 1); },
                           [&] { s.b.set_argument(two, 3, "cl_uint", 1); }});
         }},
    });
}

TEST(Validator, KeepsTheHostFromMemoryThatItDoesNotOwn) {
    expect_only_when_wrong({
        {"pending", "a read's target",
         [](Stage& s) {
             s.read(s.first, !s.wrong);
             s.look(s.memory);
         }},
        {"pending", "a write's source",
         [](Stage& s) {
             s.b.call("clEnqueueWriteBuffer", {s.first, s.buffer, !s.wrong, 0, 16, s.memory});
             s.b.store(s.memory + 15, 1, {});
         }},
        {"pending", "polling",
         [](Stage& s) {
             const Value event = s.read(s.first);
             s.flush();
             s.b.await(s.wrong ? status_of_event(event) == CL_COMPLETE : s.on(event).calls() > 0, "the end");
             s.look(s.memory);
         }},
        {"pending", "fine-grained memory",
         [](Stage& s) {
             const Value address = s.shared(CL_MEM_SVM_FINE_GRAIN_BUFFER);
             s.fill_shared(address);
             s.look(address + (s.wrong ? 15 : 16));
         }},
        {"unmapped", "an incomplete map", [](Stage& s) { s.look(s.map(!s.wrong, CL_MAP_READ)); }},
        {"unmapped", "an ended map",
         [](Stage& s) {
             const Value address = s.map(true, CL_MAP_READ);
             if (s.wrong) s.unmap(address);
             s.look(address);
         }},
        {"unmapped", "writing to a map for reading",
         [](Stage& s) { s.b.store(s.map(true, s.wrong ? CL_MAP_READ : CL_MAP_WRITE), 16, {}); }},
        {"unmapped", "coarse-grained memory",
         [](Stage& s) {
             const Value address = s.shared();
             s.b.call("clEnqueueSVMMap", {s.first, CL_TRUE, CL_MAP_READ, address, s.wrong ? 15 : 16});
             s.look(address);
         }},
        {"unmapped", "a host pointer",
         [](Stage& s) {
             s.b.call("clCreateBuffer",
                      {s.b.context(), s.wrong ? CL_MEM_USE_HOST_PTR : CL_MEM_COPY_HOST_PTR, 64, s.memory});
             s.look(s.memory);
         }},
        {"host pointer", "two buffers",
         [](Stage& s) {
             const Value below = s.shared();
             for (const int offset : {0, s.wrong ? 63 : 64})
                 s.b.call("clCreateBuffer", {s.b.context(), CL_MEM_USE_HOST_PTR, 64, below + offset});
         }},
        {"mapped", "a map covers the whole object",
         [](Stage& s) {
             s.map(true, s.wrong ? CL_MAP_WRITE : CL_MAP_READ, 512);
             s.read(s.first);
         }},
        {"mapped", "a sub-buffer of a mapped buffer",
         [](Stage& s) {
             const Value address = s.map(true, CL_MAP_READ);
             if (!s.wrong) s.unmap(address);
             s.fill(s.first, s.part(512, 512));
         }},
        {"mapped", "overlapping maps",
         [](Stage& s) {
             s.map(true, CL_MAP_WRITE);
             s.map(true, CL_MAP_WRITE, s.wrong ? 15 : 16);
         }},
    });
}

TEST(Validator, ChecksOperands) {
    expect_only_when_wrong({
        {"access flags", "a kernel",
         [](Stage& s) {
             s.launch(s.kernel(s.buffer, s.b.buffer(bytes, s.wrong ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY)));
         }},
        {"access flags", "the host, through a sub-buffer",
         [](Stage& s) {
             s.buffer = s.b.buffer(bytes, s.wrong ? CL_MEM_HOST_WRITE_ONLY : CL_MEM_HOST_READ_ONLY);
             s.buffer = s.part(0, 512);
             s.read(s.first);
         }},
        {"bounds", "a buffer", [](Stage& s) { s.fill(s.first, s.part(0, s.wrong ? 15 : 16)); }},
        {"bounds", "an image", [](Stage& s) { s.paint(s.first, s.image_over(s.buffer), s.wrong ? 17 : 16); }},
        {"bounds", "a kernel",
         [](Stage& s) { s.launch(s.kernel(s.buffer, s.b.buffer(64), s.wrong ? 65 : 64)); }},
        {"bounds", "a rectangle on the host",
         [](Stage& s) {
             s.b.call("clEnqueueReadBufferRect",
                      {s.first, s.buffer, CL_TRUE, list({0, 0, 0}), list({0, 1, 0}), list({8, 2, 1}), 0, 0,
                       s.wrong ? 509 : 508, 0, s.memory});
         }},
        {"overlap", "interleaved rectangles",
         [](Stage& s) {
             s.b.call("clEnqueueCopyBufferRect",
                      {s.first, s.buffer, s.buffer, list({0, 0, 0}), list({s.wrong ? 9 : 8, 0, 0}),
                       list({8, 4, 1}), 16, 0, 16, 0});
         }},
        {"overlap", "a buffer and its sub-buffer",
         [](Stage& s) {
             s.b.call("clEnqueueCopyBuffer",
                      {s.first, s.wrong ? s.buffer : s.part(0, 512), s.part(512, 512), 0, 0, 16});
         }},
        {"kernel", "an argument is not set",
         [](Stage& s) {
             const Value made = s.b.kernel(source, "move");
             const Values values = {s.buffer, s.b.buffer(bytes), 0, 0, 16};
             for (unsigned index = 0; index < values.size(); ++index) {
                 if (!s.wrong || index != 2)
                     s.b.set_argument(made, index, index < 2 ? "cl_mem" : "cl_uint", values[index]);
             }
             s.launch(made);
         }},
        {"unknown", "a command without a description",
         [](Stage& s) {
             s.b.call(s.wrong ? "clEnqueueBarrier" : "clEnqueueBarrierWithWaitList", {s.first});
         }},
    });
}

TEST(Validator, FindsWaitsThatNeedNotEnd) {
    expect_only_when_wrong({
        {"no flush", "another queue",
         [](Stage& s) {
             const Value event = s.fill(s.first, s.buffer);
             if (!s.wrong) s.flush();
             s.read(s.second, false, {event});
         }},
        {"no flush", "a callback",
         [](Stage& s) {
             if (s.wrong) s.flush();
             const Callback callback = s.on(s.read(s.first));
             if (!s.wrong) s.flush();
             s.b.await(callback.calls() > 0, "the call");
         }},
        {"open user event", "a blocking call",
         [](Stage& s) {
             const Value gate = s.b.user_event();
             s.read(s.first, s.wrong);
             s.b.call("clSetUserEventStatus", {gate, CL_COMPLETE});
         }},
        {"open user event", "a release",
         [](Stage& s) {
             const Value gate = s.b.user_event();
             const Value event = s.read(s.first, false, {gate});
             s.b.release(s.wrong ? s.buffer : event);
             s.b.call("clSetUserEventStatus", {gate, CL_COMPLETE});
         }},
        {"hang", "a queue that is out of order may run in order",
         [](Stage& s) {
             const Value gate = s.b.user_event();
             s.read(s.wrong ? s.loose : s.second, false, {gate});
             s.on(s.fill(s.loose, s.b.buffer(bytes)), gate);
             s.b.call("clFinish", {s.loose});
         }},
        {"hang", "a user event stays open",
         [](Stage& s) {
             const Value gate = s.b.user_event();
             if (!s.wrong) s.b.call("clSetUserEventStatus", {gate, CL_COMPLETE});
         }},
        {"user event", "completed twice",
         [](Stage& s) {
             const Value gate = s.b.user_event();
             s.on(s.read(s.first), gate);
             if (s.wrong) s.b.call("clSetUserEventStatus", {gate, CL_COMPLETE});
         }},
    });
}

TEST(Validator, FollowsLifetimes) {
    expect_only_when_wrong({
        {"released", "a buffer",
         [](Stage& s) {
             if (!s.wrong) s.b.call("clRetainMemObject", {s.buffer});
             s.b.release(s.buffer);
             s.read(s.first);
         }},
        {"released", "a kernel does not keep its arguments",
         [](Stage& s) {
             const Value made = s.kernel(s.buffer, s.b.buffer(bytes));
             if (s.wrong) s.b.release(s.buffer);
             s.launch(made);
         }},
        {"released", "an event that a callback completes",
         [](Stage& s) {
             const Value gate = s.b.user_event();
             const Callback callback = s.on(s.read(s.first), gate);
             s.flush();
             s.b.await(s.wrong ? callback.calls() > 0 : callback.completes() == 0, "the call");
             s.b.release(gate);
         }},
        {"freed", "a pending command",
         [](Stage& s) {
             const Value address = s.shared();
             s.fill_shared(address);
             s.finish_unless_wrong();
             s.b.release(address);
         }},
        {"command buffer", "it is pending",
         [](Stage& s) {
             const Value made = s.recording(s.first);
             s.b.call("clEnqueueCommandBufferKHR", {0, 0, made});
             s.finish_unless_wrong();
             s.b.call("clEnqueueCommandBufferKHR", {0, 0, made});
         }},
    });
}

}  // namespace
}  // namespace clcheck::validator
