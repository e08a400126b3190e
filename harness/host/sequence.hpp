#pragma once

#include <variant>

#include "harness/host/constants.hpp"
#include "harness/host/functions.hpp"
#include "harness/host/value.hpp"

// API calls as data. The worker's interpreter runs a sequence, and the reproducer's writer prints it as C.
namespace clcheck::host {

// An endless row of bytes that is short to describe: a cycle over and over, or else the noise of a seed.
struct Content {
    uint32_t seed = 0;
    std::shared_ptr<const Bytes> cycle{};
    // How far into the row it starts.
    uint64_t start = 0;

    static Content repeating(Bytes bytes) { return {0, std::make_shared<const Bytes>(std::move(bytes))}; }
    Content from(uint64_t offset) const { return {seed, cycle, start + offset}; }
};

// What a call may return.
struct Codes {
    Codes(cl_int code = CL_SUCCESS) : allowed{code} {}
    Codes(std::initializer_list<cl_int> codes) : allowed(codes) {}

    // These end the case with a warning.
    Codes or_warn(std::vector<cl_int> codes, std::string why) const;
    bool allows(cl_int code) const;
    bool is_success() const { return allowed.size() == 1 && allows(CL_SUCCESS); }

    std::vector<cl_int> allowed;
    std::vector<cl_int> doubted;
    std::string doubt;
};

struct Call {
    const Function* function;
    // One for each parameter. That for `errcode_ret` is not used.
    Values arguments;
    Codes codes;
    // Variables that the call declares, or null: for an object or address that it returns, and for its code.
    Value result{};
    Value code{};
    // Null is passed for `errcode_ret`, so there is no code to judge.
    bool omits_code = false;
};

// To a new variable, or else to a variable or a `load`.
struct Assign {
    Value target;
    Value value;
    bool declares = false;
};

// Declares a variable with the address of zeroed host memory. That stays valid after the sequence has ended.
struct Allocate {
    enum class Placement : uint8_t { Anywhere, AtPageStart, BeforeGuardPage };

    Value variable;
    Value size;
    Placement placement = Placement::Anywhere;
};

struct Store {
    Value address;
    Value size;
    Content content;
};

struct Expect {
    // If the condition is false, the case goes on, or ends, or is skipped.
    enum class Otherwise : uint8_t { GoOn, Stop, Skip };
    // A condition may have to come true within a time limit, or to stay true while it is watched for a
    // moment.
    enum class When : uint8_t { Now, Eventually, Throughout };

    Value condition;
    std::string about;
    Otherwise otherwise = Otherwise::GoOn;
    When when = When::Now;
    // If not empty, a false condition only warns.
    std::string doubt{};
};

struct ExpectBytes {
    Value address;
    Value size;
    Content content;
    std::string about;
    std::string doubt{};
};

class Examiner;

// For results that an oracle judges.
struct ExpectResults {
    Value address;
    std::shared_ptr<const Examiner> examiner;
};

// What follows belongs to that step of the case's Focus.
struct Scenario {
    size_t index;
};

// A line of a generated sequence's outline. It does nothing.
struct Remark {
    std::string words;
};

struct Repeat;
struct Threads;
using Step = std::variant<Call, Assign, Allocate, Store, Expect, ExpectBytes, ExpectResults, Scenario, Repeat,
                          Remark, Threads>;
using Sequence = std::vector<Step>;

// For the entries of a driver's answer, and for leaks. A condition counts as 0 or 1.
struct Repeat {
    Value index;
    Value count;
    Sequence body;
};

// The bodies run at once, each on a host thread of its own, and the step ends with the last of them. A body
// gets a copy of the variables.
struct Threads {
    std::vector<Sequence> bodies;
};

}  // namespace clcheck::host
