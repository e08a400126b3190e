#pragma once

#include "harness/base/files.hpp"

namespace clcheck {

// Compiles the file with $CC or cc, and runs it on the driver that workers get. Each of the two may take so
// many seconds. The answer is for Result::reproducer_run.
std::string check_reproducer(const Path& file, const std::string& prefix, bool with_cache, double seconds);

}  // namespace clcheck
