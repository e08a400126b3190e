#include "harness/base/text.hpp"
#include "harness/catalogue/procedure.hpp"
#include "harness/values/random.hpp"
#include "test_conformance/reductions/references.hpp"
#include "test_conformance/reductions/sizes.hpp"
#include "test_conformance/suites.hpp"

namespace clcheck {
namespace {

struct Routine {
    std::string_view name;
    std::string_view signature;
    Type real;
    int parts;
};

constexpr std::array<Routine, 4> routines = {{{"isamax", "float", Type::Float, 1},
                                              {"idamax", "double", Type::Double, 1},
                                              {"icamax", "cfloat", Type::Float, 2},
                                              {"izamax", "cdouble", Type::Double, 2}}};

struct Search {
    size_t n;
    // The elements that share the largest magnitude.
    std::vector<size_t> peaks{};
    int stride = 1;
    int offset = 0;
    size_t result_offset = 0;
    unsigned second_queue = 0;
    bool all_zero = false;
};

class Searcher {
  public:
    Searcher(Session& session, const Routine& routine, const std::string& id, size_t wanted_group)
        : random(session.context.seed, id),
          group(session.group_size(std::min<size_t>(wanted_group, session.context.device.local_bytes / 16),
                                   {"search", "finish"})),
          session_(session),
          routine_(routine) {}

    std::vector<size_t> all_lengths(size_t stride = 1) const {
        return lengths(session_.context, group, stride * routine_.parts * size_of(routine_.real));
    }

    void run(const Search& search) {
        const BlasVector vector{static_cast<int>(search.n), search.offset, search.stride, routine_.parts};
        const Column x = elements_for(search);
        std::vector<Allowed> result(search.result_offset + 1, Allowed::bits({Type::UInt, iamax(x, vector)}));
        auto expectation = std::make_shared<Expectation>(*expect(result));
        keep_untouched(*expectation, search.result_offset);

        const size_t groups = groups_for(search.n, group);
        const LocalBytes magnitudes{group * size_of(routine_.real)};
        const LocalBytes indexes{group * sizeof(uint32_t)};
        Trial trial;
        const BufferHandle input = trial.input(x.bytes());
        const BufferHandle group_magnitudes = trial.scratch(groups * size_of(routine_.real));
        const BufferHandle group_indexes = trial.scratch(groups * sizeof(uint32_t));
        const BufferHandle output = trial.output(
            expectation, text("n = {}, stride {}, input offset {}, output offset {}, {} groups of {}",
                              search.n, search.stride, search.offset, search.result_offset, groups, group));
        const auto integer = [](int value) { return by_value(Scalar::from_integer(Type::Int, value)); };
        trial.launches = {{"search",
                           {input, integer(vector.n), integer(vector.offset), integer(vector.stride),
                            group_magnitudes, group_indexes, magnitudes, indexes},
                           {groups * group},
                           {group}},
                          {"finish",
                           {group_magnitudes, group_indexes, by_value(groups), output,
                            by_value(search.result_offset), magnitudes, indexes},
                           {group},
                           {group},
                           {},
                           search.second_queue}};
        session_.run(std::move(trial));
    }

    Random random;
    const size_t group;

  private:
    // The places before the result must keep their poison.
    static void keep_untouched(Expectation& expectation, size_t count) {
        const Allowed untouched = Allowed::bits(expectation.poison[0]);
        for (size_t index = 0; index < count; ++index) {
            expectation.likely.set(index, untouched.likely());
            expectation.counts[index] = 0;
        }
        expectation.allowed = [=, result = expectation.allowed](size_t index) {
            return index < count ? untouched : result(index);
        };
    }

    // Magnitudes are whole numbers that the type holds, so |re| + |im| is exact in any rounding mode.
    // The runners-up are one short of the peak, and are larger than it as complex moduli.
    Column elements_for(const Search& search) {
        const uint64_t peak = format_of(routine_.real).min_normal();
        const size_t stride = std::max(search.stride, 1);
        const size_t count = search.offset + std::max<size_t>(search.n, 1) * stride;
        Column x(routine_.real, count * routine_.parts);
        const auto put = [&](size_t element, uint64_t magnitude, uint64_t imaginary) {
            if (routine_.parts == 1) imaginary = 0;
            for (int part = 0; part < routine_.parts; ++part) {
                const Exact value{random.one_in(2), part == 0 ? magnitude - imaginary : imaginary, -10};
                x.set(element * routine_.parts + part,
                      round_to_floating(value, routine_.real, Rounding::Zero));
            }
        };
        // What the offset and the stride pass over would win.
        if (count > search.n) {
            for (size_t element = 0; element < count; ++element) put(element, 2 * peak, peak);
        }
        for (size_t k = 0; k < search.n; ++k) {
            const bool is_runner_up = random.one_in(16);
            const uint64_t magnitude = is_runner_up ? peak - 1 : random.below(peak);
            const uint64_t imaginary = is_runner_up ? 0 : random.below(magnitude + 1);
            put(search.offset + k * stride, search.all_zero ? 0 : magnitude, search.all_zero ? 0 : imaginary);
        }
        for (const size_t k : search.peaks)
            put(search.offset + k * stride, peak, peak / 4 + random.below(peak / 2));
        return x;
    }

    Session& session_;
    const Routine& routine_;
};

void vary_length_and_place(Searcher& searcher) {
    searcher.run({.n = 0});
    for (const size_t n : searcher.all_lengths()) {
        for (const size_t place : places_in(n, searcher.group, searcher.random.below(n)))
            searcher.run({n, {place}});
    }
}

// Long vectors are left to the plain variant.
std::vector<size_t> short_lengths(const Searcher& searcher) {
    std::vector<size_t> sizes = searcher.all_lengths(16);
    std::erase_if(sizes, [](size_t n) { return n > 65536; });
    return sizes;
}

void vary_stride(Searcher& searcher) {
    for (const int stride : {2, 3, 13, 0, -1}) {
        for (const size_t n : short_lengths(searcher)) searcher.run({n, {searcher.random.below(n)}, stride});
    }
}

void vary_offsets(Searcher& searcher) {
    for (const size_t n : short_lengths(searcher)) {
        for (const int offset : {0, 1, 7, 64}) {
            searcher.run({n,
                          {searcher.random.below(n)},
                          searcher.random.between(1, 2),
                          offset,
                          1 + searcher.random.below(9)});
        }
    }
}

void vary_ties(Searcher& searcher) {
    const size_t group = searcher.group;
    for (const size_t n : short_lengths(searcher)) {
        searcher.run({.n = n, .all_zero = true});
        // In one group, in two, in one work-item, and the later element in an earlier group.
        for (const size_t distance :
             {size_t{1}, group / 2, group, max_groups * group, max_groups * group - 1}) {
            if (distance == 0 || distance >= n) continue;
            const size_t first = searcher.random.below(n - distance);
            searcher.run({n, {first, first + distance}});
        }
        searcher.run(
            {n, {searcher.random.below(n), searcher.random.below(n), searcher.random.below(n), n - 1}});
    }
}

void chain_queues(Searcher& searcher) {
    for (const size_t n : searcher.all_lengths()) {
        searcher.run({.n = n, .peaks = {searcher.random.below(n)}, .second_queue = 1});
    }
}

struct Scenario {
    std::string_view variant;
    size_t group_size;
    void (*run)(Searcher&);
    Level level = Level::Quick;
};

constexpr std::array<Scenario, 5> scenarios = {{{"buffer", 256, vary_length_and_place, Level::Smoke},
                                                {"strided", 48, vary_stride},
                                                {"offset", 48, vary_offsets},
                                                {"ties", 48, vary_ties},
                                                {"queues", 256, chain_queues}}};

}  // namespace

void add_iamax(Catalogue& catalogue) {
    std::vector<Procedure> procedures;
    for (const Routine& routine : routines) {
        const auto source = [&routine](const Context&) {
            return text("typedef {} $real;\n#define $parts {}\n{}", name_of(routine.real), routine.parts,
                        kernel_file("iamax.cl"));
        };
        for (const Scenario& scenario : scenarios) {
            const std::string id = case_id("reductions", routine.name, routine.signature, scenario.variant);
            const auto run = [&routine, &scenario, id](Session& session) {
                Searcher searcher(session, routine, id, scenario.group_size);
                scenario.run(searcher);
            };
            procedures.push_back({id, scenario.level, 9, {routine.real}, {}, source, run});
        }
    }
    add_procedures(catalogue, "iamax",
                   {"synchronization-functions",
                    "a race-free two-stage reduction gives the 1-based index of the first largest magnitude"},
                   std::move(procedures));
}

}  // namespace clcheck
