#include "harness/reproducer/trial_writer.hpp"

#include <utility>

#include "harness/base/text.hpp"
#include "harness/reproducer/c_writer.hpp"

namespace clcheck {
namespace {

constexpr size_t max_statement_bytes = size_t{24} << 20;

}  // namespace

TrialWriter::TrialWriter(const host::Builder& opened, const host::Recipe& recipe, size_t member,
                         std::function<Runner&()> built)
    : lowering_(opened), member_(member), built_(std::move(built)) {
    // Another driver may not know this one's language or route, which is no fault.
    const std::string lacks =
        "assume(code != CL_INVALID_BUILD_OPTIONS && code != CL_INVALID_COMPILER_OPTIONS, \"needs its build "
        "options\");\n";
    statements_ =
        replace_all(c_statements(lowering_.build(recipe)), "\ncheck_build(", "\n" + lacks + "check_build(");
    statements_ = replace_all(
        statements_, "\ncheck(code, \"clCreateProgramWithIL",
        "\nassume(code != CL_INVALID_OPERATION, \"needs SPIR-V\");\ncheck(code, \"clCreateProgramWithIL");
}

size_t TrialWriter::group_limit(const std::string& kernel) {
    host::Value limit;
    statements_ += c_statements(lowering_.ask_group_limit(kernel, limit));
    return built_().group_limit(kernel);
}

host::Values TrialWriter::write_calls(const Trial& trial) {
    statements_ += "\n" + c_statements(lowering_.transfer(trial));
    if (trial.printout) statements_ += "capture_stdout();\n";
    statements_ += c_statements(lowering_.launch(trial));
    if (trial.printout) statements_ += "end_capture();\n";
    host::Values results;
    statements_ += c_statements(lowering_.read_back(trial, results));
    return results;
}

void TrialWriter::run(const Trial& trial) {
    const bool is_anothers = trial.printout && trial.printout->member != member_;
    if (statements_.size() > max_statement_bytes || is_anothers) return;
    const std::string before = std::exchange(statements_, {});
    write_expectations(trial, write_calls(trial));
    statements_ = before + (trial.premise ? text("if (has_sub_group_size({}, {})) {{\n{}}}\n",
                                                 observed_.at(trial.premise->buffer)->name,
                                                 trial.premise->value, indent(trim(statements_), "    "))
                                          : statements_);
}

std::vector<Bytes> TrialWriter::observe(const Trial& trial) {
    if (statements_.size() <= max_statement_bytes) observed_ = write_calls(trial);
    statements_ += "++unjudged_launches;\n";
    return built_().observe(trial);
}

void TrialWriter::create_kernels() {
    statements_ += text("create_kernels({});\n", lowering_.program()->name);
}

void TrialWriter::write_check(const Check& check, const std::string& results) {
    const unsigned size = size_of(check.expectation->likely.type());
    for (size_t lane = 0; check.origin && lane == first_lanes_.size() && lane < check.count; ++lane) {
        Origin origin = check.origin(check.first + lane);
        if (origin.lane == lane) first_lanes_.push_back(std::move(origin.inputs));
    }
    std::string ranges;
    size_t count = 0;
    for (size_t index = 0; index < check.count; ++index) {
        const Allowed allowed = check.expectation->allowed(check.first + index);
        for (const Allowed::Range& range : allowed.ranges()) {
            ranges += text("{}{{{}, {:#x}u, {:#x}u}},", count++ % 3 == 0 ? "\n        " : " ",
                           check.offset + index * size, range.low, range.high);
        }
    }
    statements_ += text("{{\n    static const struct range allowed[] = {{{}\n    }};\n", ranges);
    statements_ += text("    expect_ranges({}, {}, allowed, {});\n}}\n", results, size, count);
}

void TrialWriter::write_expectations(const Trial& trial, const host::Values& results) {
    const auto name = [&](size_t buffer) { return results.at(buffer)->name; };
    if (trial.printout) {
        for (const auto& [pattern, likely, call] : trial.printout->parts)
            statements_ +=
                text("expect_printed({}, {});\n", c_string("^(" + pattern + ")"), c_string(likely));
        statements_ += "expect_printed(\"^$\", \"no more\");\n";
    }
    for (const Chain& chain : trial.chains) {
        if (chain.member != member_ || chain.doubt != nullptr) continue;
        const unsigned size = size_of(chain.first.type);
        statements_ += text("expect_chain({}, {}, {}, {:#x}u, {});\n", name(chain.buffer), chain.offset, size,
                            chain.first.bits, chain.links);
        if (chain.last)
            statements_ += text("expect_ranges({0}, {1}, &(struct range){{{2}, {3:#x}u, {3:#x}u}}, 1);\n",
                                name(chain.buffer), size, chain.offset, *chain.last);
    }
    for (const Check& check : trial.checks) {
        if (check.member == member_) write_check(check, name(check.buffer));
    }
    for (const Fence& fence : trial.fences) {
        if (fence.member != member_) continue;
        const auto kept = std::span(trial.buffers[fence.buffer].content).subspan(fence.offset, fence.size);
        const host::Step step = host::ExpectBytes{results.at(fence.buffer) + fence.offset, fence.size,
                                                  host::Content::repeating({kept.begin(), kept.end()}),
                                                  "the guard bytes beside the results"};
        statements_ += c_statements({&step, 1});
    }
}

std::string TrialWriter::inputs() const {
    if (first_lanes_.size() == 1) return first_lanes_.front();
    std::vector<std::string> lanes;
    for (const std::string& each : first_lanes_) lanes.push_back(text("lane {}: {}", lanes.size(), each));
    return join(lanes, "; ");
}

std::string TrialWriter::finish() {
    if (!observed_.empty())
        statements_ += "assume(unjudged_launches == 0, \"has no results for sub-groups of this size\");\n";
    return statements_.size() > max_statement_bytes ? "" : statements_ + "\n" + c_statements(lowering_.end());
}

}  // namespace clcheck
