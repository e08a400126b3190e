#pragma once

#include <chrono>
#include <functional>
#include <span>

#include "harness/host/examiner.hpp"
#include "harness/worker/host_memory.hpp"
#include "harness/worker/references.hpp"

namespace clcheck {

// Something that a sequence did not allow.
struct Flaw {
    Mismatch mismatch;
    // Not empty if it only warns.
    std::string doubt{};
    // The code of a call, or the value that a condition is about.
    int64_t actual = 0;
    // Null for a condition.
    const host::Call* call = nullptr;
    std::string build_log{};
    // The driver took a command that it had to refuse, or never ended one.
    bool leaves_driver_unsound = false;
};

// Runs sequences on the driver. A copy has the same variables, and its own from there on.
class Interpreter {
  public:
    // `run` throws this for a flaw that the sequence cannot go on after, and host::Lacks for an unmet
    // assumption.
    struct Stop {
        Flaw flaw;
    };

    Interpreter(cl_platform_id platform, cl_device_id device, HostMemory& memory);

    void run(std::span<const host::Step> steps);
    // `type` is that of the parameter, where the value is an argument.
    int64_t evaluate(const host::Value& value, std::string_view type = "");

    // Those that the sequences went on after.
    std::vector<Flaw> flaws;
    // Whoever runs a sequence with ExpectResults sets its `object`.
    host::Examination examination;
    // Codes, conditions and bytes.
    uint64_t judged = 0;
    // Of the last `run`, how many steps were begun; and how many when it met its first flaw.
    size_t steps_begun = 0;
    size_t steps_to_first_flaw = 0;
    size_t scenario = 0;
    References references;
    // These may be empty. A wait whose failure is known is cut short.
    std::function<void(std::string_view function)> announce;
    std::function<bool(const Mismatch&)> is_known;
    bool announces_each_call = false;

  private:
    // A driver may write more than a variable holds.
    using Slot = std::array<int64_t, 8>;

    void perform(const host::Call& step);
    void perform(const host::Assign& step);
    void perform(const host::Allocate& step);
    void perform(const host::Store& step);
    void perform(const host::Expect& step);
    void perform(const host::ExpectBytes& step);
    void perform(const host::ExpectResults& step);
    void perform(const host::Scenario& step) { scenario = step.index; }
    void perform(const host::Repeat& step);
    void perform(const host::Remark& /*step*/) {}
    void perform(const host::Threads& step);

    Slot& slot_of(const host::Value& variable);
    void* place_of(const host::Value& target);
    int64_t operate(const host::Value& operation);
    int64_t make_list(const host::Value& list, std::string_view type);
    Flaw flaw_of(const host::Expect& step);
    void note(Flaw flaw, bool stops);

    cl_platform_id platform_;
    cl_device_id device_;
    HostMemory* memory_;
    std::deque<Slot> slots_;
    // Of the `run` at hand.
    std::deque<Bytes> lists_;
    bool is_repeating_ = false;
    std::chrono::steady_clock::time_point last_announcement_;
};

}  // namespace clcheck
