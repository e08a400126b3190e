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

// The compiler works, and refuses this source.
class Untranslatable : public OfflineFailure {
  public:
    using OfflineFailure::OfflineFailure;
};

// Compiles OpenCL C to SPIR-V with another program, and keeps the modules in a folder.
class OfflineCompiler {
  public:
    // Throws UserError if the compiler does not run.
    OfflineCompiler(const RouteOptions& options, const Capabilities& device);

    // Throws Untranslatable, or OfflineFailure if the compiler or the machine is at fault.
    std::string compile(const std::string& source, const std::string& options) const;
    const std::string& name() const { return name_; }

  private:
    std::string translate(const std::string& source, const std::string& options) const;

    std::string name_;
    // A shell command, to which the arguments are added.
    std::string command_;
    // With the command, all that a module depends on but for its source and options.
    std::string version_;
    Path cache_;
};

}  // namespace clcheck
