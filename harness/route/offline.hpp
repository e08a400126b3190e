#pragma once

#include <stdexcept>

#include "harness/base/files.hpp"
#include "harness/route/route.hpp"

namespace clcheck {

// Its text is the compiler's output. It is no fault of the driver.
class OfflineFailure : public std::runtime_error {
  public:
    using std::runtime_error::runtime_error;
};

// Compiles OpenCL C to SPIR-V with another program, and keeps the modules in a folder.
class OfflineCompiler {
  public:
    // Throws UserError if the compiler does not run.
    OfflineCompiler(const RouteOptions& options, const Capabilities& device);

    std::string compile(const std::string& source, const std::string& options) const;

  private:
    // A shell command, to which the arguments are added.
    std::string command_;
    // With the command, all that a module depends on but for its source and options.
    std::string version_;
    Path cache_;
};

}  // namespace clcheck
