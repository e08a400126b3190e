#include <bit>
#include <limits>

#include "harness/base/text.hpp"
#include "harness/catalogue/procedure.hpp"
#include "harness/values/inputs.hpp"
#include "test_conformance/reductions/references.hpp"
#include "test_conformance/reductions/sizes.hpp"
#include "test_conformance/suites.hpp"

namespace clcheck {
namespace {

constexpr std::array buffer_types = {Type::Float, Type::Half, Type::Char};

Type sum_type(const Capabilities& device) { return device.has(Type::Double) ? Type::Double : Type::Float; }

uint64_t bits_for(Type type, double value) {
    return is_floating(type) ? Scalar::from_real(type, value).bits
                             : Scalar::from_integer(type, static_cast<int>(value)).bits;
}

// The types of a case's buffers, its inputs, and the launches that its statistics are made of.
class Bench {
  public:
    Bench(Session& session, const std::string& id, Type work, Type ref)
        : session(session),
          random(session.context.seed, id),
          work(work),
          ref(ref),
          group(session.group_size(64, {text("count_{}", name_of(work)), text("count_{}", name_of(ref)),
                                        text("max_{}", name_of(work)), text("max_{}", name_of(ref)),
                                        "max_float", squares_kernel(), "rmsd"})) {}

    std::string squares_kernel() const { return text("squares_{}_{}", name_of(work), name_of(ref)); }
    std::vector<size_t> all_lengths() const { return lengths(session.context, group, sizeof(float)); }
    std::string shape(size_t n) const {
        return text("n = {}, {} groups of {}", n, groups_for(n, group), group);
    }

    // Magnitudes from 2^-6 to below 64.
    Column ordinary(Type type, size_t n) {
        Column values(type, n);
        for (size_t index = 0; index < n; ++index) {
            values.set(index, is_floating(type) ? random_in_binade(type, random.between(-6, 5), random).bits
                                                : bits_for(type, random.between(-63, 63)));
        }
        return values;
    }

    void count(Trial& trial, BufferHandle input, const Column& values, BufferHandle counts) const {
        trial.launches.push_back({"clear", {counts}, {1}, {1}});
        trial.launches.push_back({text("count_{}", name_of(values.type())),
                                  {input, by_value(values.size()), counts},
                                  {groups_for(values.size(), group) * group},
                                  {group}});
    }

    void max_abs(Trial& trial, BufferHandle input, const Column& values, BufferHandle largest) const {
        const size_t groups = groups_for(values.size(), group);
        const BufferHandle partial = trial.scratch(groups * sizeof(float));
        const LocalBytes slots{group * sizeof(float)};
        trial.launches.push_back({text("max_{}", name_of(values.type())),
                                  {input, by_value(values.size()), partial, slots},
                                  {groups * group},
                                  {group}});
        trial.launches.push_back(
            {"max_float", {partial, by_value(groups), largest, slots}, {group}, {group}});
    }

    // Appends the buffer's counts and its max_abs to the arguments of the last stage.
    void summarise(Trial& trial, const Column& values, std::vector<Argument>& arguments) const {
        const BufferHandle input = trial.input(values.bytes());
        const BufferHandle counts = trial.scratch(2 * sizeof(uint32_t));
        const BufferHandle largest = trial.scratch(sizeof(float));
        count(trial, input, values, counts);
        max_abs(trial, input, values, largest);
        arguments.insert(arguments.end(), {counts, largest});
    }

    Session& session;
    Random random;
    const Type work;
    const Type ref;
    const size_t group;
};

void count_nonfinite(Bench& bench) {
    const Type type = bench.work;
    for (const size_t n : bench.all_lengths()) {
        for (const uint64_t rarity : {uint64_t{0}, uint64_t{1}, uint64_t{5}}) {
            if (n > 65536 && rarity != 5) continue;
            Column values = bench.ordinary(type, n);
            for (size_t index = 0; index < n && rarity != 0; ++index) {
                if (bench.random.one_in(rarity))
                    values.set(index, bench.random.pick(special_values(type)).bits);
            }
            if (rarity != 0 && is_floating(type)) values.set(n - 1, format_of(type).nan());
            const Statistics right = statistics_of(values);
            Trial trial;
            const BufferHandle input = trial.input(values.bytes());
            const auto counts = expect(
                {Allowed::bits({Type::UInt, right.nans}), Allowed::bits({Type::UInt, right.infinities})});
            bench.count(trial, input, values,
                        trial.output(counts, bench.shape(n) + "; NaNs, then infinities"));
            bench.session.run(std::move(trial));
        }
    }
}

void max_abs(Bench& bench) {
    const Type type = bench.work;
    const std::array peaks = {-128.0, 127.0, -100.0, is_floating(type) ? -65504.0 : -127.0};
    size_t turn = 0;
    for (const size_t n : bench.all_lengths()) {
        for (const size_t place : places_in(n, bench.group, bench.random.below(n))) {
            Column values = bench.ordinary(type, n);
            values.set(place, bits_for(type, peaks[turn++ % peaks.size()]));
            Trial trial;
            const BufferHandle input = trial.input(values.bytes());
            const auto largest =
                expect({Allowed::value(Scalar::from_real(Type::Float, statistics_of(values).max_abs))});
            const std::string inputs =
                text("{}, {} at index {}", bench.shape(n), describe(values[place]), place);
            bench.max_abs(trial, input, values, trial.output(largest, inputs));
            bench.session.run(std::move(trial));
        }
    }
}

void run_rmsd(Bench& bench, const Column& work, const Column& ref, std::string_view what) {
    const Capabilities& device = bench.session.context.device;
    const Type sum = sum_type(device);
    const size_t n = work.size();
    const size_t group = bench.group;
    const size_t groups = groups_for(n, group);
    const size_t additions = n / (groups * group) + groups / group + 2 + 2 * std::bit_width(group);
    const std::optional<double> exact = rmsd(work, ref);
    const std::string inputs = text("{}, {}", bench.shape(n), what);

    Trial trial;
    const BufferHandle work_input = trial.input(work.bytes());
    const BufferHandle ref_input = trial.input(ref.bytes());
    const BufferHandle work_max = trial.scratch(sizeof(float));
    const BufferHandle ref_max = trial.scratch(sizeof(float));
    const BufferHandle partial = trial.scratch(groups * size_of(sum));
    const BufferHandle result = trial.output(
        expect({exact ? rmsd_tolerance(*exact, sum, additions, device) : Allowed::anything(sum)}), inputs);
    const BufferHandle is_defined = trial.output(expect({Allowed::bits({Type::Int, exact ? 1U : 0U})}),
                                                 inputs + "; whether it is defined");
    const LocalBytes slots{group * size_of(sum)};
    bench.max_abs(trial, work_input, work, work_max);
    bench.max_abs(trial, ref_input, ref, ref_max);
    trial.launches.push_back({bench.squares_kernel(),
                              {work_input, ref_input, by_value(n), partial, slots},
                              {groups * group},
                              {group}});
    trial.launches.push_back(
        {"rmsd",
         {partial, by_value(groups), by_value(n), work_max, ref_max, result, is_defined, slots},
         {group},
         {group}});
    bench.session.run(std::move(trial));
}

void vary_rmsd(Bench& bench) {
    for (const size_t n : bench.all_lengths()) {
        const Column ref = bench.ordinary(bench.ref, n);
        run_rmsd(bench, bench.ordinary(bench.work, n), ref, "unrelated buffers");
        if (n > 65536) continue;
        run_rmsd(bench, Column(bench.work, n), ref, "work all zero");
        run_rmsd(bench, Column(bench.work, n), Column(bench.ref, n), "both all zero");
        Column same_work(bench.work, n);
        Column same_ref(bench.ref, n);
        for (size_t index = 0; index < n; ++index) {
            const int value = bench.random.between(-128, 127);
            same_work.set(index, bits_for(bench.work, value));
            same_ref.set(index, bits_for(bench.ref, value));
        }
        run_rmsd(bench, same_work, same_ref, "equal buffers");
        same_work.set(n - 1, bits_for(bench.work, 77));
        run_rmsd(bench, same_work, same_ref, "equal but for the last element");
    }
}

using Samples = std::vector<std::pair<std::string, Column>>;

// A buffer of each kind that check_buffer tells apart, and on both sides of its threshold.
Samples samples_of(Bench& bench, Type type, size_t n) {
    Samples samples = {{"ordinary values", bench.ordinary(type, n)}, {"zeros", Column(type, n)}};
    const auto add = [&](size_t base, uint64_t bits) {
        Column values = samples[base].second;
        const size_t place = bench.random.below(n);
        values.set(place, bits);
        std::string what =
            text("{} but for {} at index {}", samples[base].first, describe(values[place]), place);
        samples.emplace_back(std::move(what), std::move(values));
    };
    add(1, top_bit_of(type));
    if (!is_floating(type)) return samples;
    add(0, format_of(type).nan());
    add(1, format_of(type).nan());
    add(0, format_of(type).infinity() | top_bit_of(type));
    // As a half the threshold is subnormal, which the embedded profile may flush.
    const uint64_t threshold = bits_for(type, -std::numeric_limits<float>::epsilon());
    if (type == Type::Float || !bench.session.context.device.embedded) add(1, threshold);
    add(1, threshold - 1);
    return samples;
}

void run_last_stage(Bench& bench, const std::string& kernel, const std::vector<const Column*>& buffers,
                    int right, const std::string& inputs) {
    Trial trial;
    std::vector<Argument> arguments;
    for (const Column* values : buffers) bench.summarise(trial, *values, arguments);
    arguments.emplace_back(
        trial.output(expect({Allowed::bits(Scalar::from_integer(Type::Int, right))}), inputs));
    trial.launches.push_back({kernel, arguments, {1}, {1}});
    bench.session.run(std::move(trial));
}

void vary_check(Bench& bench) {
    for (const size_t n : bench.all_lengths()) {
        if (n > 65536) continue;
        for (const auto& [what, values] : samples_of(bench, bench.work, n)) {
            run_last_stage(bench, "check", {&values}, check_buffer(statistics_of(values)),
                           text("{}, {}", bench.shape(n), what));
        }
    }
}

void vary_compare(Bench& bench) {
    const size_t n = by_level<size_t>(bench.session.context.level, 1, 5, 100) * bench.group + 3;
    const Samples refs = samples_of(bench, bench.ref, n);
    for (const auto& [work_is, work] : samples_of(bench, bench.work, n)) {
        for (const auto& [ref_is, ref] : refs) {
            run_last_stage(bench, "compare", {&work, &ref},
                           compare_buffers(statistics_of(work), statistics_of(ref)),
                           text("{}, work: {}; ref: {}", bench.shape(n), work_is, ref_is));
        }
    }
}

void add_statistic(Catalogue& catalogue, const std::string& name, bool has_two_buffers, void (*run)(Bench&),
                   const Rule& rule) {
    const auto source = [](const Context& context) {
        return text("typedef {} $sum;\n{}", name_of(sum_type(context.device)), kernel_file("statistics.cl"));
    };
    std::vector<Procedure> procedures;
    for (const Type work : buffer_types) {
        for (const Type ref : buffer_types) {
            if (work != ref && !has_two_buffers) continue;
            const std::string signature =
                work == ref ? std::string(name_of(work)) : text("{}_{}", name_of(work), name_of(ref));
            const std::string id = case_id("reductions", name, signature, "buffer");
            const auto run_case = [=](Session& session) {
                Bench bench(session, id, work, ref);
                run(bench);
            };
            procedures.push_back(
                {id, work == ref ? Level::Smoke : Level::Quick, 5, {Type::Float}, {}, source, run_case});
        }
    }
    add_procedures(catalogue, name, rule, std::move(procedures));
}

}  // namespace

void add_statistics(Catalogue& catalogue) {
    const std::string barriers = "synchronization-functions";
    add_statistic(
        catalogue, "count_nonfinite", false, count_nonfinite,
        {"atomic-legacy", "local and then global atomic additions count every NaN and every infinity"});
    add_statistic(catalogue, "max_abs", false, max_abs,
                  {barriers, "a race-free two-stage tree gives the largest magnitude"});
    add_statistic(
        catalogue, "rmsd", true, vary_rmsd,
        {"relative-error-as-ulps",
         "sqrt(sum((work - ref)^2)) / (n * max_abs) is within the rounding errors of its operations"});
    add_statistic(catalogue, "check_buffer", false, vary_check,
                  {barriers, "the kernels give -1 for a NaN or an infinity, 1 for all zeros, else 0"});
    add_statistic(
        catalogue, "compare_buffers", true, vary_compare,
        {barriers,
         "the kernels give -1 or -2 for a NaN or an infinity in ref or work, 1 if both are all zeros, -3 if "
         "only ref is, else 0"});
}

}  // namespace clcheck
