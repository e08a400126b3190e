#pragma once

#include <map>

#include "harness/judge/judge.hpp"
#include "harness/worker/build.hpp"

namespace clcheck {

// Builds a program, and runs and judges its trials. A driver's error is thrown as ApiFailure.
class Executor : public Runner {
  public:
    Executor(OpenDevice& device, Observer& observer, const Program& program);
    Executor(const Executor&) = delete;
    Executor& operator=(const Executor&) = delete;

    // Releases the program, which is the driver's work too.
    void close();

    size_t group_limit(const std::string& kernel) override;
    void run(const Trial& trial) override;
    std::vector<Bytes> observe(const Trial& trial) override;
    std::vector<Peak> peaks(size_t member) override;
    void stream(const Stream& stream) override;
    void flood(const Flood& flood) override;

    std::vector<Tally> tallies;

  private:
    void perform(const host::Sequence& steps) { run_or_throw(interpreter_, steps); }
    std::vector<Bytes> run_on_device(const Trial& trial);

    OpenDevice& device_;
    Observer& observer_;
    host::Lowering lowering_;
    Interpreter interpreter_;
    std::string printed_;
    // Some drivers compile again for each kernel and local size.
    std::set<std::pair<std::string, std::vector<size_t>>> launched_;
};

}  // namespace clcheck
