#include "harness/host/lowering.hpp"

namespace clcheck::host {
namespace {

// Without a copy.
std::shared_ptr<const Bytes> borrowed(const Bytes& bytes) { return {std::shared_ptr<const Bytes>(), &bytes}; }

Value sizes_or_null(const std::vector<size_t>& sizes) {
    return sizes.empty() ? Value() : list({sizes.begin(), sizes.end()});
}

}  // namespace

Builder open_device(const Capabilities& device) {
    Builder b(device);
    b.queue();
    return b;
}

Sequence Lowering::build(const Recipe& recipe) {
    const Value devices = list({b_.device()});
    if (recipe.route == "spir-v") {
        program_ =
            b_.call(b_.version() >= 210 ? "clCreateProgramWithIL" : "clCreateProgramWithILKHR",
                    {b_.context(), data(Bytes(recipe.code.begin(), recipe.code.end())), recipe.code.size()});
    } else {
        program_ = b_.call("clCreateProgramWithSource", {b_.context(), 1, list({recipe.code})});
    }
    if (recipe.route == "link") {
        const Value part = program_;
        b_.call("clCompileProgram", {part, 1, devices, recipe.options});
        program_ = b_.call("clLinkProgram", {b_.context(), 1, devices, "", 1, list({part})});
        b_.release(part);
        return b_.take();
    }
    b_.call("clBuildProgram", {program_, 1, devices, recipe.options});
    if (recipe.route == "binary") {
        const Value size = b_.info("size_t", "clGetProgramInfo", {program_, CL_PROGRAM_BINARY_SIZES});
        const Value binary = b_.memory(size);
        b_.call("clGetProgramInfo", {program_, CL_PROGRAM_BINARIES, sizeof(void*), list("char*", {binary})});
        // Before the second is made, so that nothing of the first can serve.
        b_.release(program_);
        program_ =
            b_.call("clCreateProgramWithBinary", {b_.context(), 1, devices, list({size}), list({binary})});
        b_.call("clBuildProgram", {program_, 1, devices, recipe.options});
    }
    return b_.take();
}

Value Lowering::kernel(const std::string& name) {
    Value& made = kernels_[name];
    if (made.is_null()) made = b_.shared([&] { return b_.call("clCreateKernel", {program_, name}); });
    return made;
}

Value Lowering::queue(unsigned index) {
    if (queues_.empty()) queues_.push_back(b_.queue());
    while (queues_.size() <= index) queues_.push_back(b_.shared([this] { return b_.new_queue(); }));
    return queues_[index];
}

Sequence Lowering::ask_group_limit(const std::string& name, Value& limit) {
    limit =
        b_.info("size_t", "clGetKernelWorkGroupInfo", {kernel(name), b_.device(), CL_KERNEL_WORK_GROUP_SIZE});
    return b_.take();
}

Sequence Lowering::transfer(const Trial& trial) {
    b_.open_scope();
    buffers_.clear();
    for (const auto& [content, written] : trial.buffers) {
        const cl_mem_flags access = written ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY;
        const Value bytes = data(borrowed(content));
        if (!trial.at_page_ends.contains(buffers_.size())) {
            buffers_.push_back(b_.call("clCreateBuffer",
                                       {b_.context(), access | CL_MEM_COPY_HOST_PTR, content.size(), bytes}));
            continue;
        }
        const Value memory = b_.memory(content.size(), Allocate::Placement::BeforeGuardPage);
        b_.store(memory, content.size(), {0, borrowed(content)});
        buffers_.push_back(
            b_.call("clCreateBuffer", {b_.context(), access | CL_MEM_USE_HOST_PTR, content.size(), memory}));
        // A simulator takes host memory for uninitialised.
        b_.call("clEnqueueWriteBuffer", {queue(0), buffers_.back(), CL_TRUE, 0, content.size(), bytes});
    }
    return b_.take();
}

Sequence Lowering::launch(const Trial& trial) {
    Value previous;
    unsigned current = 0;
    for (const Launch& launch : trial.launches) {
        const Value launched = kernel(launch.kernel);
        for (unsigned index = 0; index < launch.arguments.size(); ++index) {
            const Argument& argument = launch.arguments[index];
            if (const auto* buffer = std::get_if<BufferHandle>(&argument)) {
                b_.set_argument(launched, index, "cl_mem", buffers_.at(buffer->index));
            } else if (const auto* local = std::get_if<LocalBytes>(&argument)) {
                b_.call("clSetKernelArg", {launched, index, local->size});
            } else {
                const auto& bytes = std::get<Bytes>(argument);
                b_.call("clSetKernelArg", {launched, index, bytes.size(), data(borrowed(bytes))});
            }
        }
        const bool changes_queue = launch.queue != current && !previous.is_null();
        // Another queue may wait only for what has been flushed.
        if (changes_queue) b_.call("clFlush", {queue(current)});
        current = launch.queue;
        previous = b_.enqueue("clEnqueueNDRangeKernel",
                              {queue(current), launched, launch.global.size(), sizes_or_null(launch.offset),
                               sizes_or_null(launch.global), sizes_or_null(launch.local)},
                              changes_queue ? Values{previous} : Values());
    }
    b_.call("clFinish", {queue(current)});
    // A launch that was aborted may say so in its event alone.
    b_.require(status_of_event(previous) >= 0, "the kernel's event");
    return b_.take();
}

Sequence Lowering::read_back(const Trial& trial, Values& results) {
    results.assign(buffers_.size(), {});
    for (size_t index = 0; index < buffers_.size(); ++index) {
        const auto& [content, written] = trial.buffers[index];
        if (!written) continue;
        results[index] = b_.memory(content.size());
        // Poison again: a read that does nothing must not leave right answers.
        b_.store(results[index], content.size(), {0, borrowed(content)});
        b_.call("clEnqueueReadBuffer",
                {queue(0), buffers_[index], CL_TRUE, 0, content.size(), results[index]});
    }
    b_.close_scope();
    return b_.take();
}

Sequence Lowering::end() {
    b_.end();
    return b_.take();
}

}  // namespace clcheck::host
