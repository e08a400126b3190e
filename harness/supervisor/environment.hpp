#pragma once

#include <map>
#include <optional>

#include "harness/base/lock.hpp"
#include "harness/worker/loading.hpp"

namespace clcheck {

// They switch every driver's kernel cache on, in that folder.
Variables cache_variables(const Path& folder);

// Those of the variables that steer drivers and loaders which are set. Never the whole environment.
std::map<std::string, std::string> steering_variables();

// Those of them that also make sense on another machine, and the sanitizers' options.
Variables travelling_variables();

// Sets up this process's environment, which workers inherit, before any thread starts, and puts it back.
class DriverEnvironment {
  public:
    // Unless it is kept, a driver's kernel cache is switched off or empty: a stale one can pass a broken
    // build.
    // With an `icd`, the loader sees that library and no other.
    DriverEnvironment(bool keep_cache, const std::string& icd);
    ~DriverEnvironment();

    // For a driver that runs in this process. The first throws UserError if it is too late to load it.
    void load_here();
    void switch_cache_on();

    // What only workers are to get.
    const Variables& for_workers() const { return for_workers_; }

    // As the loader gets it: an absolute path, or a name for the dynamic linker to find.
    const std::string& icd() const { return icd_; }

  private:
    void point_loader_at(const Path& library);
    // Null unsets it.
    void set(const char* name, const char* value);

    TemporaryFolder folder_;
    std::unique_ptr<FolderLock> lock_;
    std::map<std::string, std::optional<std::string>> replaced_;
    std::string icd_;
    Variables for_workers_;
};

}  // namespace clcheck
