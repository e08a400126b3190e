#pragma once

#include "harness/host/builder.hpp"

namespace clcheck::host {

// What a program is built from, and how.
struct Recipe {
    std::string route;
    // OpenCL C, or a SPIR-V module.
    std::string code;
    std::string options;
};

// A worker's context and queue, which all its programs share: take the opening steps, and after `end` the
// closing ones.
Builder open_device(const Capabilities& device);

// Turns a program and its trials into calls. Each member gives the steps of one phase.
class Lowering {
  public:
    explicit Lowering(const Builder& opened) : b_(opened.borrowing()) {}

    Sequence build(const Recipe& recipe);
    // `limit` gets the variable with the answer.
    Sequence ask_group_limit(const std::string& kernel, Value& limit);

    // In this order. The steps refer to the trial's buffers, so it must outlive them.
    Sequence transfer(const Trial& trial);
    Sequence launch(const Trial& trial);
    // `results` gets the host memory of each buffer, or null for one that is not written. The buffers are
    // released.
    Sequence read_back(const Trial& trial, Values& results);

    // Releases the kernels and the program.
    Sequence end();

    const Value& program() const { return program_; }
    Value kernel(const std::string& name);
    Builder& builder() { return b_; }

  private:
    Value queue(unsigned index);

    Builder b_;
    Value program_;
    std::map<std::string, Value> kernels_;
    Values queues_;
    Values buffers_;
};

}  // namespace clcheck::host
