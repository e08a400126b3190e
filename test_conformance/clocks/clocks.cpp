// The built-ins of cl_khr_kernel_clock. A clock has no known rate and may wrap at any width, so only what
// most of its samples do is judged.
#include "test_conformance/objects/kernel_cases.hpp"
#include "test_conformance/suites.hpp"

namespace clcheck {
namespace {

using namespace objects;

// CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR, which older headers lack.
constexpr cl_device_info clock_capabilities = 0x1076;
constexpr size_t rounds = 32;

struct Scope {
    const char* name;
    // In the answer to that query.
    cl_bitfield bit;
};
constexpr std::array<Scope, 3> scopes = {{{"device", 1}, {"work_group", 2}, {"sub_group", 4}}};

// Each round has some work, and then three samples in a row. On a little-endian device, the two halves of a
// sample lie in memory as the whole does.
constexpr const char* sampler = R"(
kernel void take_samples(global $outer_type* out, volatile global uint* work, uint rounds) {
    for (uint turn = 0; turn < rounds; ++turn, out += 3) {
        for (uint i = 0; i < 2000; ++i) *work = *work * 3 + i;
        const $outer_type before = $outer();
        const $outer_type between = as_$outer_type($inner());
        const $outer_type after = $outer();
        out[0] = before;
        out[1] = between;
        out[2] = after;
    }
}
)";

std::string builtin_of(const Scope& scope, bool is_split) {
    return text("clock_read_{}{}", is_split ? "hilo_" : "", scope.name);
}

// Gives the address of the samples.
Value take_samples(Builder& b, const Scope& scope, bool is_outer_split, bool is_inner_split) {
    b.need("cl_khr_kernel_clock");
    Builder::need((b.number(clock_capabilities) & scope.bit) != 0,
                  text("a clock of the scope {}", scope.name));
    Builder::need(scope.bit != scopes.back().bit || has_sub_groups(b), "sub-groups");
    Builder::need((is_outer_split && is_inner_split) || b.capabilities().has(Type::ULong), "64-bit integers");
    std::string source = replace_all(sampler, "$outer_type", is_outer_split ? "uint2" : "ulong");
    source = replace_all(source, "$outer", builtin_of(scope, is_outer_split));
    source = replace_all(source, "$inner", builtin_of(scope, is_inner_split));
    const Value out = buffer_of(b, 24 * rounds, Content::repeating({0xa5}));
    launch_groups(b, newest_kernel(b, source, "take_samples"), {out, b.buffer(4), rounds});
    Value samples = read_back(b, out, 24 * rounds);
    b.require(load("cl_ulong", samples, 3 * rounds - 1) != 0xa5a5a5a5a5a5a5a5, "the last sample");
    return samples;
}

// In how many rounds the condition holds for the three samples.
Value count_rounds(Builder& b, const Value& samples,
                   const std::function<Value(const Value&, const Value&, const Value&)>& holds) {
    Value count = b.variable("cl_uint", 0, "rounds");
    b.repeat(rounds, [&](const Value& round) {
        const auto sample = [&](int place) { return load("cl_ulong", samples, 3 * round + place); };
        b.assign(count, count + holds(sample(0), sample(1), sample(2)));
    });
    return count;
}

Value goes_back(const Value& before, const Value& between, const Value& after) {
    return between - before < 0 || after - between < 0;
}

void check_progress(Builder& b, const Scope& scope, bool is_split) {
    const Value samples = take_samples(b, scope, is_split, is_split);
    b.expect(count_rounds(b, samples, goes_back) <= rounds / 4,
             "the number of rounds in which the clock went back");
    const Value first = load("cl_ulong", samples);
    const auto differs = [&](const Value&, const Value&, const Value& after) { return after != first; };
    b.expect(count_rounds(b, samples, differs) > 0,
             "the number of rounds that saw a later time than the first",
             "a clock may be too slow to tick during a short kernel");
}

void check_macros(Builder& b) {
    b.need("cl_khr_kernel_clock");
    Builder::need(b.capabilities().language >= 300, "OpenCL C 3.0");
    std::string source = "kernel void macros(global uint* out) {\n    *out = 0;\n";
    for (const Scope& scope : scopes)
        source +=
            text("#ifdef __opencl_c_kernel_clock_scope_{}\n    *out |= {};\n#endif\n", scope.name, scope.bit);
    const Value out = b.buffer(4);
    launch_groups(b, newest_kernel(b, source + "}\n", "macros"), {out});
    const Value defined = load("cl_uint", read_back(b, out, 4));
    const Value reported = b.device_info("cl_bitfield", clock_capabilities) & 7;
    b.require(has_bits(reported, defined), "the reported scopes, of those that have a feature macro");
    b.expect(defined == reported, "the scopes that have a feature macro",
             "the extension says only that a compiler may define them");
}

}  // namespace

void add_clocks(Catalogue& catalogue) {
    BuiltinCases cases("clocks", "kernel-clock-functions");
    for (const Scope& scope : scopes) {
        for (const bool is_split : {false, true}) {
            cases
                .add(builtin_of(scope, is_split), is_split ? "uint2" : "ulong", "runs_forwards",
                     "a clock's count rises, except where it wraps",
                     [&scope, is_split](Builder& b) { check_progress(b, scope, is_split); })
                .costs(16);
        }
        cases
            .add(builtin_of(scope, true), "uint2", "between_whole_samples",
                 "the two components are the low and the high half of the same clock's count",
                 [&scope](Builder& b) {
                     b.expect(count_rounds(b, take_samples(b, scope, false, true), goes_back) <= rounds / 4,
                              "the number of rounds in which the halves lie outside the samples around them");
                 })
            .costs(16);
    }
    cases
        .add("clGetDeviceInfo", "CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR", "agrees_with_macros",
             "the compiler has the feature macro of each scope that the device reports", check_macros)
        .costs(16);
    cases.add_to(catalogue);
}

}  // namespace clcheck
