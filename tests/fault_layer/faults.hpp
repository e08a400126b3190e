#pragma once

#include <map>
#include <set>

#include "tests/fault_layer/call.hpp"

// README.md in this folder describes the fault file.
namespace fault_layer {

struct Condition {
    Operand operand;
    std::string test;
    // The test is met if it is met with any of them.
    std::vector<Operand> values;
    std::string expression;
};

struct Change {
    Operand target;
    std::string operation;
    Operand value;
};

struct Fault {
    std::vector<std::string> match;
    std::vector<std::string> unless;
    std::string action;
    std::string phase;
    std::string message;
    std::string prelude;
    std::string find;
    std::string replace;
    cl_int code = CL_OUT_OF_RESOURCES;
    long first = 0;
    long nth = 0;
    std::string counter;
    bool counts_per_process = false;
    long delay_ms = 0;

    // Indices into functions(). A fault that has none belongs to the programs that it matches.
    std::set<size_t> calls{};
    std::vector<Condition> conditions{};
    std::vector<Change> changes{};
    Operand argument{};
    bool is_after = false;
    // Of `reorder`.
    std::string order{};
    unsigned seed = 0;

    bool matches(const std::string& source) const;
    // Counts this occasion, with those of every other process unless the fault says otherwise.
    bool is_due() const;
    void rewrite(std::string& source) const;
};

struct DeviceOverrides {
    std::map<cl_device_info, std::string> texts;
    std::map<cl_device_info, cl_ulong> limits;
    // Extensions and features.
    std::vector<std::string> dropped;
    // Extensions that the driver does not have, each with a space after it.
    std::string claimed;
    // Expressions for source that it would not build.
    std::vector<std::string> forbidden;
};

struct Plan {
    std::vector<Fault> faults;
    bool presents_device = false;
    DeviceOverrides device;
    // The file that gains a line for each thing that the device would not have accepted.
    std::string violations;
};

// From the file that CLCHECK_FAULTS names. A bad file ends the process, so that no test passes by a typo.
const Plan& plan();

}  // namespace fault_layer
