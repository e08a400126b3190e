// Contexts of several devices, and data that moves between them.
#include <algorithm>

#include "test_conformance/platform/platform.hpp"

namespace clcheck::host::platform {
namespace {

Values two_roots(Builder& b) {
    const Array all = root_devices(b);
    b.assume(all.count >= 2, "a platform with two devices");
    const Value other = b.variable("cl_device_id", device_at(all, device_at(all, 0) == b.device()));
    for (const cl_device_info query : {CL_DEVICE_AVAILABLE, CL_DEVICE_COMPILER_AVAILABLE})
        b.assume(b.info("cl_bool", "clGetDeviceInfo", {other, query}),
                 "a second device that is available and has a compiler");
    return {b.device(), other};
}

struct Team {
    const char* name;
    Values (*make)(Builder&);
    // Of the cases that build a program.
    Level level;
};

constexpr Team teams[] = {
    {"two_sub_devices",
     [](Builder& b) {
         const Values parts = halves(b);
         return Values{parts[0], parts[1]};
     },
     Level::Quick},
    {"sub_device_and_its_root",
     [](Builder& b) {
         return Values{halves(b).back(), b.device()};
     },
     Level::Full},
    {"one_sub_device", [](Builder& b) { return Values{halves(b).back()}; }, Level::Full},
    {"two_root_devices", two_roots, Level::Quick},
};

// Commands on one buffer, each on a queue that is drawn anew and behind the command before it.
class Relay {
  public:
    Relay(Builder& b, const Values& queues, cl_mem_flags flags, const Value& kernel)
        : b_(b),
          queues_(queues),
          kernel_(kernel),
          model_(b.random_bytes(64 * static_cast<size_t>(b.random.between(1, 40)))) {
        const Value source = b.memory(model_.size(), Allocate::Placement::AtPageStart);
        b.store(source, model_.size(), Content::repeating(model_));
        buffer_ = b.call("clCreateBuffer", {b.context(), flags, model_.size(), source});
        spare_ = b.call("clCreateBuffer", {b.context(), CL_MEM_READ_WRITE, model_.size()});
    }

    void step() {
        if (!b_.random.one_in(4)) turn_ = (turn_ + 1) % queues_.size();
        const size_t offset = b_.random.below(model_.size());
        const size_t size = 1 + b_.random.below(model_.size() - offset);
        if (!kernel_.is_null() && b_.random.one_in(2)) return advance();
        switch (b_.random.below(6)) {
            case 0:
                return write(offset, size);
            case 1:
                return fill(offset, size);
            case 2:
                return copy(offset, size);
            case 3:
                return write_mapped(offset, size);
            case 4:
                return enqueue("clEnqueueMigrateMemObjects",
                               {1, list({buffer_}), b_.random.one_in(3) ? CL_MIGRATE_MEM_OBJECT_HOST : 0});
            default:
                return read();
        }
    }

    void finish() {
        for (turn_ = 0; turn_ < queues_.size(); ++turn_) read();
        wait();
        for (const auto& [address, due] : reads_)
            b_.expect_bytes(address, due.size(), Content::repeating(due),
                            "the buffer, as one of the devices reads it");
    }

  private:
    void enqueue(const char* function, Values arguments, Value* mapped = nullptr) {
        arguments.insert(arguments.begin(), queues_[turn_]);
        last_ = {b_.enqueue(function, arguments, last_, mapped)};
        b_.call("clFlush", {queues_[turn_]});
    }

    void wait() { wait_for(b_, last_); }

    Content overwrite(size_t offset, const Bytes& bytes) {
        std::ranges::copy(bytes, &model_[offset]);
        return Content::repeating(bytes);
    }

    void write(size_t offset, size_t size) {
        const Value source = b_.memory(size);
        b_.store(source, size, overwrite(offset, b_.random_bytes(size)));
        enqueue("clEnqueueWriteBuffer", {buffer_, CL_FALSE, offset, size, source});
    }

    void fill(size_t offset, size_t size) {
        const Bytes pattern = b_.random_bytes(1);
        overwrite(offset, Bytes(size, pattern[0]));
        enqueue("clEnqueueFillBuffer", {buffer_, data(pattern), 1, offset, size});
    }

    // To the buffer's start, by way of another device.
    void copy(size_t offset, size_t size) {
        enqueue("clEnqueueCopyBuffer", {buffer_, spare_, offset, 0, size});
        turn_ = (turn_ + 1) % queues_.size();
        enqueue("clEnqueueCopyBuffer", {spare_, buffer_, 0, 0, size});
        overwrite(0, Bytes(&model_[offset], &model_[offset] + size));
    }

    void write_mapped(size_t offset, size_t size) {
        Value mapped;
        enqueue("clEnqueueMapBuffer", {buffer_, CL_FALSE, CL_MAP_READ | CL_MAP_WRITE, offset, size}, &mapped);
        wait();
        b_.expect_bytes(mapped, size, Content::repeating(model_).from(offset), "the mapped region");
        b_.store(mapped, size, overwrite(offset, b_.random_bytes(size)));
        enqueue("clEnqueueUnmapMemObject", {buffer_, mapped});
    }

    void advance() {
        const uint8_t term = b_.random_bytes(1)[0];
        b_.set_argument(kernel_, 0, "cl_mem", buffer_);
        b_.set_argument(kernel_, 1, "cl_uchar", term);
        enqueue("clEnqueueNDRangeKernel", {kernel_, 1, nullptr, list({model_.size()}), list({1})});
        for (uint8_t& each : model_) each = static_cast<uint8_t>(3 * each + term);
    }

    void read() {
        reads_.emplace_back(b_.noise(model_.size()), model_);
        enqueue("clEnqueueReadBuffer", {buffer_, CL_FALSE, 0, model_.size(), reads_.back().first});
    }

    Builder& b_;
    Values queues_;
    Value kernel_;
    Bytes model_;
    Value buffer_;
    Value spare_;
    size_t turn_ = 0;
    Values last_;
    std::vector<std::pair<Value, Bytes>> reads_;
};

Values queues_on(Builder& b, const Values& devices) {
    const Value context = b.use_own_context(context_of(b, devices));
    Values queues;
    for (const Value& device : devices) queues.push_back(b.call("clCreateCommandQueue", {context, device}));
    return queues;
}

void judge_relays(Builder& b, const Team& team, bool has_kernel) {
    const Values queues = queues_on(b, team.make(b));
    const Value kernel = has_kernel ? b.kernel(advance_source, "advance") : Value();
    constexpr cl_mem_flags flags[] = {CL_MEM_COPY_HOST_PTR, CL_MEM_USE_HOST_PTR,
                                      CL_MEM_COPY_HOST_PTR | CL_MEM_ALLOC_HOST_PTR};
    for (int turn = 0; turn < by_level(b.level, 3, 6, 48); ++turn) {
        b.scenario([&] {
            Relay relay(b, queues, flags[turn % 3], kernel);
            for (int step = 0; step < 12; ++step) relay.step();
            relay.finish();
        });
    }
}

void judge_waiting(Builder& b, const Team& team) {
    const Values queues = queues_on(b, team.make(b));
    const Value buffer = b.buffer(256);
    const Value written = b.noise(256);
    const Value read = b.noise(256);
    const Value gate = b.user_event();
    const Value first =
        b.enqueue("clEnqueueWriteBuffer", {queues.front(), buffer, CL_FALSE, 0, 256, written}, {gate});
    b.call("clFlush", {queues.front()});
    const Value second =
        b.enqueue("clEnqueueReadBuffer", {queues.back(), buffer, CL_FALSE, 0, 256, read}, {first});
    b.call("clFlush", {queues.back()});
    b.expect_to_stay(status_of_event(second) >= CL_SUBMITTED, "the status of the command that waits");
    complete(b, gate);
    wait_for(b, {second});
    b.expect_bytes(read, 256, b.content_of(written), "what the other device wrote");
}

// All is enqueued before the first map's end can run, so a driver that looks at the buffer too early shows.
void judge_mapping_again(Builder& b, const Values& queues) {
    const Value buffer = b.buffer(256);
    const Value source = b.buffer(256);
    const Value mapped =
        b.call("clEnqueueMapBuffer", {queues.front(), buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 64, 128});
    b.store(mapped, 128, b.new_noise());
    const Value gate = b.user_event();
    const Value unmap = b.enqueue("clEnqueueUnmapMemObject", {queues.front(), buffer, mapped}, {gate});
    b.call("clFlush", {queues.front()});
    const Value copy = b.enqueue("clEnqueueCopyBuffer", {queues.back(), source, buffer, 0, 0, 256}, {unmap});
    Value again;
    const Value map =
        b.enqueue("clEnqueueMapBuffer", {queues.back(), buffer, CL_FALSE, CL_MAP_READ | CL_MAP_WRITE, 0, 128},
                  {copy}, &again);
    b.call("clFlush", {queues.back()});
    b.expect_to_stay(status_of_event(map) >= CL_SUBMITTED, "the status of the map that waits");
    complete(b, gate);
    wait_for(b, {map});
    b.expect_bytes(again, 128, b.content_of(source), "the region that is mapped again");
}

void add_team(Api& api, const Team& team) {
    api.add("clGetContextInfo", "CL_CONTEXT_NUM_DEVICES", team.name,
            "it is the number of devices and sub-devices in the context", [&team](Builder& b) {
                const Values devices = team.make(b);
                b.expect(b.info("cl_uint", "clGetContextInfo",
                                {context_of(b, devices), CL_CONTEXT_NUM_DEVICES}) == devices.size(),
                         "the number of devices");
            });
    api.add(
        "clGetContextInfo", "CL_CONTEXT_DEVICES", team.name,
        "it lists the devices and sub-devices in the context", [&team](Builder& b) {
            const Values devices = team.make(b);
            b.overwrites_arguments = true;
            const Answer answer = b.answer("clGetContextInfo", {context_of(b, devices), CL_CONTEXT_DEVICES});
            const Array listed{answer.data, answer.size / sizeof(cl_device_id)};
            b.require(listed.count == devices.size(), "the number of devices");
            for (const Value& device : devices)
                b.expect(times_listed(b, listed, device) == 1, "how often a device is listed");
        });
    api.add("clGetCommandQueueInfo", "CL_QUEUE_DEVICE", team.name,
            "a queue has the device that it was created for", [&team](Builder& b) {
                const Values devices = team.make(b);
                const Values queues = queues_on(b, devices);
                for (size_t index = 0; index < devices.size(); ++index)
                    b.expect(b.info("cl_device_id", "clGetCommandQueueInfo",
                                    {queues[index], CL_QUEUE_DEVICE}) == devices[index],
                             "the queue's device");
            });
    const char* const sharing = "each device of a context sees what earlier commands on any of them wrote";
    api.add("clCreateContext", team.name, "commands_share_a_buffer", sharing,
            [&team](Builder& b) { judge_relays(b, team, false); })
        .costs(4);
    api.add("clCreateContext", team.name, "kernels_share_a_buffer", sharing,
            [&team](Builder& b) { judge_relays(b, team, true); })
        .at(team.level)
        .costs(16);
    api.add("clCreateContext", team.name, "map_behind_a_pending_unmap", sharing, [&team](Builder& b) {
        const Values queues = queues_on(b, team.make(b));
        // What is left to chance is whether the map or the copy goes first.
        b.repeat(16, [&](const Value&) { judge_mapping_again(b, queues); });
    });
    api.add("clCreateContext", team.name, "commands_wait_for_each_other",
            "a command waits for an event of any device of its context",
            [&team](Builder& b) { judge_waiting(b, team); });
}

}  // namespace

void add_several_devices(Api& api) {
    for (const Team& team : teams) add_team(api, team);
    for (const bool is_sibling : {true, false}) {
        api.add("clCreateCommandQueue", "CL_INVALID_DEVICE",
                is_sibling ? "sibling_of_its_sub_device" : "other_root_device",
                "a queue's device must be one of its context", [is_sibling](Builder& b) {
                    const Values devices = is_sibling ? halves(b) : two_roots(b);
                    b.attempt("clCreateCommandQueue", {context_of(b, {devices[0]}), devices[1]},
                              CL_INVALID_DEVICE);
                });
    }
}

}  // namespace clcheck::host::platform
