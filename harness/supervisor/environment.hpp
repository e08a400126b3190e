#pragma once

#include <map>

#include "harness/base/files.hpp"

namespace clcheck {

// Those of the variables that steer drivers and loaders which are set. Never the whole environment.
std::map<std::string, std::string> steering_variables();

// Sets up this process's environment, which workers inherit, before any thread starts.
class DriverEnvironment {
  public:
    // Unless it is kept, a driver's kernel cache is switched off or empty: a stale one can pass a broken
    // build.
    explicit DriverEnvironment(bool keep_cache);

  private:
    TemporaryFolder folder_;
};

}  // namespace clcheck
