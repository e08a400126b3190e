// Launches whose results are too many for trials. The device works on one while the host judges the one
// before.
#include "harness/base/stopwatch.hpp"
#include "harness/steps/step.hpp"
#include "harness/worker/executor.hpp"
#include "harness/worker/native.hpp"

namespace clcheck {
namespace {

using namespace host;

void wait_and_release(Builder& b, const Value& event) {
    b.call("clWaitForEvents", {1, list({event})});
    b.release(event);
}

// A launch's output on the device, and pinned memory to read it into: that is several times faster than any
// other.
struct Stage {
    Stage(Builder& b, size_t bytes)
        : output(b.call("clCreateBuffer", {b.context(), CL_MEM_READ_WRITE, bytes})) {
        const Value pinned =
            b.call("clCreateBuffer", {b.context(), CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes});
        memory =
            b.call("clEnqueueMapBuffer", {b.queue(), pinned, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes});
    }

    void start(Builder& b, const Value& kernel, const Stream& stream, size_t launch) {
        b.call("clEnqueueFillBuffer",
               {b.queue(), output, list("cl_uint", {0xdadadada}), sizeof(cl_uint), 0, stream.bytes});
        b.set_argument(kernel, 0, "cl_mem", output);
        b.set_argument(kernel, 1, "cl_uint", stream.argument(launch));
        b.call("clEnqueueNDRangeKernel", {b.queue(), kernel, 1, nullptr, list({stream.items})});
        read = b.enqueue("clEnqueueReadBuffer", {b.queue(), output, CL_FALSE, 0, stream.bytes, memory});
        b.call("clFlush", {b.queue()});
    }

    Value output;
    Value memory;
    Value read;
};

// A launch of a flood. Its buffers are mapped while the host uses them: a CPU then copies nothing, and a GPU
// copies from pinned memory.
struct Wave {
    Wave(Builder& b, const Flood& flood, uint64_t most_lines)
        : input_buffer(pinned(b, CL_MEM_READ_ONLY, most_lines * flood.input_bytes)),
          output_buffer(pinned(b, CL_MEM_READ_WRITE, most_lines * flood.output_bytes)) {}

    static Value pinned(Builder& b, cl_mem_flags access, size_t bytes) {
        return b.call("clCreateBuffer", {b.context(), access | CL_MEM_ALLOC_HOST_PTR, bytes});
    }

    void map_inputs(Builder& b, size_t bytes) {
        inputs = b.call("clEnqueueMapBuffer",
                        {b.queue(), input_buffer, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 0, bytes});
    }

    void start(Builder& b, const Value& kernel, const Flood& flood) {
        const size_t bytes = lines * flood.output_bytes;
        b.call("clEnqueueUnmapMemObject", {b.queue(), input_buffer, inputs});
        if (!outputs.is_null()) b.call("clEnqueueUnmapMemObject", {b.queue(), output_buffer, outputs});
        b.call("clEnqueueFillBuffer",
               {b.queue(), output_buffer, list("cl_uint", {Flood::poison * 0x01010101U}), sizeof(cl_uint), 0,
                bytes});
        b.set_argument(kernel, 0, "cl_mem", input_buffer);
        b.set_argument(kernel, 1, "cl_mem", output_buffer);
        b.call("clEnqueueNDRangeKernel",
               {b.queue(), kernel, 2, nullptr, list({flood.items, lines}), list({flood.group_size, 1})});
        mapped = b.enqueue("clEnqueueMapBuffer", {b.queue(), output_buffer, CL_FALSE, CL_MAP_READ, 0, bytes},
                           {}, &outputs);
        b.call("clFlush", {b.queue()});
    }

    Value input_buffer;
    Value output_buffer;
    Value inputs;
    Value outputs;
    Value mapped;
    uint64_t first_line = 0;
    uint64_t lines = 0;
};

class Tallying : public Sink {
  public:
    explicit Tallying(std::span<Tally> tallies) : tallies_(tallies) {}

    void count(size_t member, uint64_t cleared) override { tallies_[member].values += cleared; }
    void judge(const Check& check, const Bytes& actual) override {
        judge_check(check, actual, tallies_[check.member]);
    }
    uint64_t wrong(size_t member) const override { return tallies_[member].wrong; }

  private:
    std::span<Tally> tallies_;
};

}  // namespace

void Executor::stream(const Stream& stream) {
    observer_.enter(Phase::Transfer);
    Builder& b = lowering_.builder();
    b.open_scope();
    // Its own, so that the scope finishes it.
    b.use_queue(b.new_queue());
    std::array<Stage, 2> stages = {Stage(b, stream.bytes), Stage(b, stream.bytes)};
    perform(b.take());
    Tallying sink(tallies);
    bool goes_on = true;
    for (size_t next = 0; next <= stream.launches && goes_on; ++next) {
        observer_.enter(Phase::Launch);
        if (next < stream.launches) stages[next % 2].start(b, lowering_.kernel(stream.kernel), stream, next);
        if (next == 0) continue;
        const Stage& done = stages[(next - 1) % 2];
        wait_and_release(b, done.read);
        perform(b.take());
        observer_.enter(Phase::Judge);
        const auto* output = native::pointer<const uint8_t*>(interpreter_.evaluate(done.memory));
        goes_on = stream.judge(stream.argument(next - 1), {output, stream.bytes}, sink);
    }
    observer_.enter(Phase::Transfer);
    b.close_scope();
    perform(b.take());
}

void Executor::flood(const Flood& flood) {
    // A launch takes more lines only while it stays this short, so a slow device meets no deadline.
    constexpr double seconds_of_a_short_launch = 0.05;
    const uint64_t most_lines =
        std::clamp<uint64_t>(flood.most_bytes / std::max(flood.input_bytes, flood.output_bytes), 1,
                             std::min<uint64_t>(flood.lines, 1 << 15));
    observer_.enter(Phase::Transfer);
    Builder& b = lowering_.builder();
    b.open_scope();
    b.use_queue(b.new_queue());
    const Value kernel = lowering_.kernel(flood.kernel);
    if (flood.constant_bytes > 0)
        b.set_argument(kernel, 2, "cl_mem", b.buffer(flood.constant_bytes, CL_MEM_READ_ONLY));
    // A CPU has no other core to spare, and one launch's data stays in its caches.
    std::vector<Wave> waves;
    while (waves.size() < (device_.capabilities.type == "CPU" ? 1 : 2))
        waves.emplace_back(b, flood, most_lines);
    const auto address = [this](const Value& mapped) {
        return native::pointer<uint8_t*>(interpreter_.evaluate(mapped));
    };
    Tallying sink(tallies);
    uint64_t next_line = 0;
    uint64_t judged_lines = 0;
    uint64_t lines = 1;
    for (size_t turn = 0; judged_lines < flood.lines; ++turn) {
        const Stopwatch watch;
        Wave& wave = waves[turn % waves.size()];
        wave.first_line = next_line;
        wave.lines = std::min(lines, flood.lines - next_line);
        next_line += wave.lines;
        observer_.enter(Phase::Launch);
        if (wave.lines > 0) {
            wave.map_inputs(b, wave.lines * flood.input_bytes);
            perform(b.take());
            timed_as(Activity::Generating, [&] {
                for (uint64_t line = 0; line < wave.lines; ++line)
                    flood.write(wave.first_line + line, address(wave.inputs) + line * flood.input_bytes);
            });
            wave.start(b, kernel, flood);
        }
        const Wave& done = waves[(turn + 1) % waves.size()];
        if (done.lines > 0) wait_and_release(b, done.mapped);
        perform(b.take());
        if (watch.seconds() < seconds_of_a_short_launch || needs_small_kernels(device_.capabilities))
            lines = std::min(4 * lines, most_lines);
        observer_.enter(Phase::Judge);
        for (uint64_t line = 0; line < done.lines && judged_lines < flood.lines; ++line, ++judged_lines) {
            if (!flood.judge(done.first_line + line, address(done.outputs) + line * flood.output_bytes, sink))
                judged_lines = flood.lines;
        }
    }
    observer_.enter(Phase::Transfer);
    b.close_scope();
    perform(b.take());
    observer_.enter(Phase::Generate);
}

}  // namespace clcheck
