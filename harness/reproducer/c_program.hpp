#pragma once

#include "harness/catalogue/capabilities.hpp"

namespace clcheck {

// What a reproducer knows of the run that it comes from.
struct Circumstances {
    const Capabilities& device;
    // The variables that lead to the driver, as a shell takes them.
    std::string command_prefix;
    unsigned deadline_seconds;
    std::string file_name = "THIS_FILE.c";
    // Otherwise a program that does not build shows no more than that it cannot run here.
    bool builds_may_fail = true;
};

std::string c_comment(const std::string& lines);

// A whole file but for the comment about its fault. It opens the device as a worker does, runs each block of
// statements, and closes the device.
std::string c_program(const Circumstances& circumstances, const std::vector<std::string>& blocks);

}  // namespace clcheck
