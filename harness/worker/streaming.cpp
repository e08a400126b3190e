#include "harness/worker/executor.hpp"
#include "harness/worker/native.hpp"

namespace clcheck {
namespace {

using namespace host;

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

    void wait(Builder& b) const {
        b.call("clWaitForEvents", {1, list({read})});
        b.release(read);
    }

    Value output;
    Value memory;
    Value read;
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

// The device works on one launch while the host judges the one before.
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
        done.wait(b);
        perform(b.take());
        observer_.enter(Phase::Judge);
        const auto* output = native::pointer<const uint8_t*>(interpreter_.evaluate(done.memory));
        goes_on = stream.judge(stream.argument(next - 1), {output, stream.bytes}, sink);
    }
    observer_.enter(Phase::Transfer);
    b.close_scope();
    perform(b.take());
}

}  // namespace clcheck
