#pragma once

#include <map>

#include "harness/judge/judge.hpp"
#include "harness/worker/build.hpp"

namespace clcheck {

// Builds a program, and runs and judges its trials. A driver's error is thrown as cl::Error.
class Executor : public Runner {
  public:
    Executor(OpenDevice& device, Observer& observer, const Program& program);
    Executor(const Executor&) = delete;
    Executor& operator=(const Executor&) = delete;
    ~Executor() override;

    size_t group_limit(const std::string& kernel) override;
    void run(const Trial& trial) override;
    std::vector<Bytes> observe(const Trial& trial) override;
    std::vector<Peak> peaks(size_t member) override;
    void stream(const Stream& stream) override;

    std::vector<Tally> tallies;

  private:
    cl::Kernel& kernel(const std::string& name);
    cl::CommandQueue& queue(unsigned index);
    void launch_all(const Trial& trial, const std::vector<cl::Buffer>& buffers);
    void run_on_device(const Trial& trial);

    OpenDevice& device_;
    Observer& observer_;
    cl::Program program_;
    std::map<std::string, cl::Kernel> kernels_;
    std::vector<Bytes> after_;
    std::string printed_;
    // Some drivers compile again for each kernel and local size.
    std::set<std::pair<std::string, std::vector<size_t>>> launched_;
};

}  // namespace clcheck
