#include "harness/worker/executor.hpp"

namespace clcheck {
namespace {

// A launch's output on the device, and pinned memory to read it into: that is several times faster than any
// other.
class Stage {
  public:
    Stage(const cl::Context& context, cl::CommandQueue& queue, size_t bytes)
        : queue_(queue),
          bytes_(bytes),
          output_(context, CL_MEM_READ_WRITE, bytes),
          pinned_(context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes),
          host_(queue.enqueueMapBuffer(pinned_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes)) {}
    Stage(const Stage&) = delete;
    Stage& operator=(const Stage&) = delete;
    ~Stage() {
        clEnqueueUnmapMemObject(queue_(), pinned_(), host_, 0, nullptr, nullptr);
        clFinish(queue_());
    }

    void start(cl::Kernel& kernel, uint32_t argument, size_t items) {
        queue_.enqueueFillBuffer(output_, cl_uint{0xdadadada}, 0, bytes_);
        kernel.setArg(0, output_);
        kernel.setArg(1, argument);
        queue_.enqueueNDRangeKernel(kernel, cl::NullRange, items);
        queue_.enqueueReadBuffer(output_, CL_FALSE, 0, bytes_, host_, nullptr, &read_);
        queue_.flush();
    }

    std::span<const uint8_t> wait() const {
        read_.wait();
        return {static_cast<const uint8_t*>(host_), bytes_};
    }

  private:
    cl::CommandQueue& queue_;
    size_t bytes_;
    cl::Buffer output_;
    cl::Buffer pinned_;
    void* host_;
    cl::Event read_;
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
    std::array<Stage, 2> stages = {Stage(device_.context, queue(0), stream.bytes),
                                   Stage(device_.context, queue(0), stream.bytes)};
    Tallying sink(tallies);
    bool goes_on = true;
    for (size_t next = 0; next <= stream.launches && goes_on; ++next) {
        observer_.enter(Phase::Launch);
        if (next < stream.launches)
            stages[next % 2].start(kernel(stream.kernel), stream.argument(next), stream.items);
        if (next == 0) continue;
        const std::span<const uint8_t> output = stages[(next - 1) % 2].wait();
        observer_.enter(Phase::Judge);
        goes_on = stream.judge(stream.argument(next - 1), output, sink);
    }
    observer_.enter(Phase::Transfer);
}

}  // namespace clcheck
