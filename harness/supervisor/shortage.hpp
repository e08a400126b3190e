#pragma once

#include <sys/resource.h>

#include "harness/outcome/attempt.hpp"
#include "harness/supervisor/usage.hpp"

// A driver that is denied disk space, memory or the like fails in any way it pleases, and is not to blame.
namespace clcheck {

// How the reason of such a Missing starts.
constexpr std::string_view shortage_error = "the machine ran short, which says nothing about the driver: ";

// What `ulimit` has set. Workers inherit it.
struct ProcessLimits {
    rlim_t address_bytes = RLIM_INFINITY;
    rlim_t data_bytes = RLIM_INFINITY;
    rlim_t stack_bytes = RLIM_INFINITY;
    rlim_t file_bytes = RLIM_INFINITY;
    rlim_t open_files = RLIM_INFINITY;
    rlim_t cpu_seconds = RLIM_INFINITY;
};

ProcessLimits own_limits();

// The limit that the troubled worker reached or came close to, in words. Empty if there is none.
std::string limit_behind(const Attempt& troubled, const Usage& usage, const ProcessLimits& limits);

// Makes the attempt's trouble a Shortage if a limit, a full disk or the lack of threads explains it. So too a
// Skip with a log, which is the offline compiler's refusal, and the Fail of a host case.
void excuse_if_short(Attempt& attempt, const Usage& usage);

// Lines to add to an error that ends the run, for what may have brought it about. Mostly empty.
std::string hints_of_shortage();

}  // namespace clcheck
