#include "harness/worker/executor.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include "harness/worker/capture.hpp"

namespace clcheck {
namespace {

cl::NDRange range_of(const std::vector<size_t>& sizes) {
    switch (sizes.size()) {
        case 0:
            return cl::NullRange;
        case 1:
            return {sizes[0]};
        case 2:
            return {sizes[0], sizes[1]};
        default:
            return {sizes[0], sizes[1], sizes[2]};
    }
}

// Host memory that ends before an inaccessible page.
class GuardedMemory {
  public:
    explicit GuardedMemory(const Bytes& content)
        : page_(static_cast<size_t>(sysconf(_SC_PAGESIZE))),
          size_(aligned(content.size(), page_)),
          start_(mmap(nullptr, size_ + page_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) {
        if (start_ == MAP_FAILED || mprotect(start_, size_, PROT_READ | PROT_WRITE) != 0)
            throw_file_error("map", "a buffer");
        data =
            std::memcpy(static_cast<char*>(start_) + size_ - content.size(), content.data(), content.size());
    }
    GuardedMemory(const GuardedMemory&) = delete;
    GuardedMemory& operator=(const GuardedMemory&) = delete;
    ~GuardedMemory() { munmap(start_, size_ + page_); }

    void* data;

  private:
    size_t page_;
    size_t size_;
    void* start_;
};

// The driver may use the memory until it has released the buffer, which it does when it likes.
cl::Buffer at_page_end(const cl::Context& context, const cl::CommandQueue& queue, cl_mem_flags access,
                       const Bytes& content) {
    auto memory = std::make_unique<GuardedMemory>(content);
    cl::Buffer buffer(context, CL_MEM_USE_HOST_PTR | access, content.size(), memory->data);
    buffer.setDestructorCallback([](cl_mem, void* owned) { delete static_cast<GuardedMemory*>(owned); },
                                 memory.release());
    // A simulator takes host memory for uninitialised.
    queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, content.size(), content.data());
    return buffer;
}

void set_argument(cl::Kernel& kernel, cl_uint index, const Argument& argument,
                  const std::vector<cl::Buffer>& buffers) {
    if (const auto* buffer = std::get_if<BufferHandle>(&argument)) {
        kernel.setArg(index, buffers.at(buffer->index));
    } else if (const auto* local = std::get_if<LocalBytes>(&argument)) {
        kernel.setArg(index, cl::Local(local->size));
    } else {
        kernel.setArg(index, std::get<Bytes>(argument).size(), std::get<Bytes>(argument).data());
    }
}

}  // namespace

Executor::Executor(OpenDevice& device, Observer& observer, const Program& program)
    : tallies(program.excerpts.size()),
      device_(device),
      observer_(observer),
      program_(build(device, observer, program)) {
    observer_.enter(Phase::Generate);
}

// Releasing the program is the driver's work too. After an error, the phase that had it stands.
Executor::~Executor() {
    if (std::uncaught_exceptions() == 0) observer_.enter(Phase::Build);
}

cl::Kernel& Executor::kernel(const std::string& name) {
    const auto found = kernels_.find(name);
    return found != kernels_.end() ? found->second
                                   : kernels_.emplace(name, cl::Kernel(program_, name.c_str())).first->second;
}

cl::CommandQueue& Executor::queue(unsigned index) {
    while (device_.queues.size() <= index) device_.queues.emplace_back(device_.context, device_.handle);
    return device_.queues[index];
}

size_t Executor::group_limit(const std::string& kernel_name) {
    observer_.enter(Phase::Build);
    const uint64_t limit = kernel(kernel_name).getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device_.handle);
    observer_.enter(Phase::Generate);
    return std::max<uint64_t>(1, std::min(limit, device_.capabilities.max_item_sizes.at(0)));
}

void Executor::launch_all(const Trial& trial, const std::vector<cl::Buffer>& buffers) {
    std::vector<cl::Event> previous;
    unsigned current = 0;
    for (const Launch& launch : trial.launches) {
        cl::Kernel& launched = kernel(launch.kernel);
        for (cl_uint index = 0; index < launch.arguments.size(); ++index) {
            set_argument(launched, index, launch.arguments[index], buffers);
        }
        const bool changes_queue = launch.queue != current && !previous.empty();
        // Another queue may wait only for what has been flushed.
        if (changes_queue) queue(current).flush();
        current = launch.queue;
        cl::Event done;
        queue(current).enqueueNDRangeKernel(launched, range_of(launch.offset), range_of(launch.global),
                                            range_of(launch.local), changes_queue ? &previous : nullptr,
                                            &done);
        previous = {done};
    }
    queue(current).finish();
    // A launch that was aborted may say so in its event alone.
    const cl_int status = previous.at(0).getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>();
    if (status < 0) throw cl::Error(status, "the kernel's event");
}

void Executor::run_on_device(const Trial& trial) {
    observer_.enter(Phase::Transfer);
    std::vector<cl::Buffer> buffers;
    for (const auto& [content, written] : trial.buffers) {
        const cl_mem_flags access = written ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY;
        // The content is only copied from, whatever the parameter's type says.
        buffers.push_back(trial.at_page_ends.contains(buffers.size())
                              ? at_page_end(device_.context, queue(0), access, content)
                              : cl::Buffer(device_.context, CL_MEM_COPY_HOST_PTR | access, content.size(),
                                           const_cast<uint8_t*>(content.data())));
    }
    observer_.enter(Phase::Launch);
    for (const Launch& launch : trial.launches) {
        if (launched_.emplace(launch.kernel, launch.local).second) switch_to(Activity::FirstLaunches);
    }
    std::optional<Capture> capture;
    if (trial.printout) capture.emplace();
    launch_all(trial, buffers);
    if (capture) printed_ = capture->content();
    capture.reset();
    observer_.enter(Phase::ReadBack);
    after_.resize(std::max(after_.size(), buffers.size()));
    for (size_t index = 0; index < buffers.size(); ++index) {
        if (!trial.buffers[index].written) continue;
        // Poison again: a read that does nothing must not leave an earlier trial's right answers.
        after_[index] = trial.buffers[index].content;
        queue(0).enqueueReadBuffer(buffers[index], CL_TRUE, 0, after_[index].size(), after_[index].data());
    }
}

void Executor::run(const Trial& trial) {
    run_on_device(trial);
    observer_.enter(Phase::Judge);
    judge(trial, after_, tallies);
    if (trial.printout) judge_printout(*trial.printout, printed_, tallies[trial.printout->member]);
    observer_.enter(Phase::Generate);
}

std::vector<Bytes> Executor::observe(const Trial& trial) {
    run_on_device(trial);
    observer_.enter(Phase::Generate);
    return after_;
}

std::vector<Peak> Executor::peaks(size_t member) {
    std::vector<Peak> all;
    for (const auto& [region, peak] : tallies[member].peaks) all.push_back(peak);
    return all;
}

}  // namespace clcheck
