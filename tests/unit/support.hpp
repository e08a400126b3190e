#pragma once

#include <gtest/gtest.h>

#include <cstdlib>

#include "harness/select/selection.hpp"
#include "test_conformance/suites.hpp"

namespace clcheck {

inline const Catalogue& catalogue() {
    static const Catalogue only = standard_catalogue();
    return only;
}

inline std::vector<CaseRef> selected(const std::string& selector, Level level = Level::Quick,
                                     const Catalogue& from = catalogue()) {
    return select_cases(CaseIndex(from), {{selector}}, {}, level);
}

// Of that case alone.
inline Program program_of(CaseRef place, const Context& context, const Catalogue& from = catalogue()) {
    return from.group(place.group).program(std::array{&from[place]}, context);
}

// Its cases have ids, and no code.
class ListedGroup : public Group {
  public:
    std::string lacks(const Case&, const Capabilities&) const override { return {}; }
    Program program(std::span<const Case* const>, const Context&) const override { return {}; }
    std::vector<VectorType> scaffolding(const Case&) const override { return {}; }
};

inline bool has_clang() { return std::system("clang-15 --version >/dev/null 2>&1") == 0; }

// OpenCL 1.2 with double precision, and no other option.
inline Capabilities plain_device() {
    Capabilities device;
    device.api_version = device.language = 120;
    device.languages = {120};
    device.claims = {"cl_khr_fp64"};
    device.single = device.doubles = {true, true, true, true, false};
    device.max_group_size = 256;
    device.max_item_sizes = {256, 256, 256};
    device.local_bytes = 32 << 10;
    device.constant_bytes = 64 << 10;
    device.parameter_bytes = 1024;
    device.allocation_bytes = 128 << 20;
    return device;
}

// One result that a case would judge.
struct Probe {
    // As bit patterns.
    std::vector<uint64_t> inputs;
    unsigned lane;
    uint64_t expected;
};

// Stands in for a device: it launches nothing, and shows each result that would be judged.
class ProbingRunner : public Runner {
  public:
    explicit ProbingRunner(std::function<void(const Probe&)> visit) : visit_(std::move(visit)) {}

    size_t group_limit(const std::string& /*kernel*/) override { return 256; }

    void run(const Trial& trial) override {
        for (const Check& check : trial.checks) {
            for (size_t index = check.first + check.repeated; index < check.first + check.count; ++index) {
                if (check.expectation->counts[index] == 0) continue;
                const Origin origin = check.origin(index);
                Probe probe{{}, origin.lane, check.expectation->likely[index].bits};
                for (const char* at = origin.inputs.c_str(); (at = std::strstr(at, "(0x")) != nullptr; ++at)
                    probe.inputs.push_back(std::strtoull(at + 1, nullptr, 16));
                visit_(probe);
            }
        }
    }

  private:
    std::function<void(const Probe&)> visit_;
};

// Probes each selected case that the plain device can run, in a program of its own. Gives their source.
inline std::string probe(const std::string& selector, const std::function<void(const Probe&)>& visit,
                         const Catalogue& from = catalogue()) {
    const Capabilities device = plain_device();
    std::string source;
    for (const CaseRef place : selected(selector, Level::Quick, from)) {
        const Group& group = from.group(place.group);
        if (group.is_host || !group.lacks(from[place], device).empty()) continue;
        const Program program = program_of(place, {device, Level::Quick, 1}, from);
        ProbingRunner runner(visit);
        program.run(runner);
        source += program.source;
    }
    return source;
}

}  // namespace clcheck
