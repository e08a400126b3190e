#pragma once

#include <string>

namespace clcheck {

// The line in which the driver says what went wrong. Empty if there is none.
std::string complaint_line(const std::string& build_log, const std::string& driver_output);
// The same, without the names and numbers that depend on the program.
std::string complaint_in(const std::string& build_log, const std::string& driver_output);

}  // namespace clcheck
