#pragma once

#include "harness/base/files.hpp"

namespace clcheck {

// The cores that this process may run on, or fewer where a container's quota allows less time than they have.
unsigned usable_cores();

// In cores, and infinite without one. `membership` is the text of /proc/self/cgroup.
double cpu_quota(std::string_view membership, const Path& cgroups);

}  // namespace clcheck
