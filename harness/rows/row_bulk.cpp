#include "harness/rows/row_bulk.hpp"

#include "harness/base/profile.hpp"
#include "harness/rows/bulk_inputs.hpp"
#include "harness/rows/call.hpp"

namespace clcheck {
namespace {

// The lanes of its widest argument or result.
unsigned lanes_of(const Overload& overload) {
    return std::ranges::max(overload.types(), {}, &VectorType::width).width;
}

class RowBulk : public Bulk {
  public:
    RowBulk(const Row& row, const Overload& overload, const Context& context, uint64_t values,
            std::shared_ptr<Sieve> sieve)
        : Bulk(values / lanes_of(overload), lanes_of(overload)),
          row_(row),
          overload_(overload),
          device_(context.device),
          sieve_(std::move(sieve)) {}

    void write(size_t input, uint64_t first, size_t count, uint8_t* to) const override {
        const unsigned scalars = overload_.scalars_in_call(overload_.parameters[input]);
        sieve_->source()(input, first * scalars, count * scalars, to);
    }

    size_t judge(const Run& run, size_t most_wrong, Sink& sink) override {
        const unsigned tuples = overload_.tuples_in_call();
        timed_as(Activity::References, [&] { sieve_->move_to(run.first * tuples, run.count * tuples); });
        const std::map<size_t, Verdict> flawed = flawed_calls(run);
        std::vector<size_t> shown;
        size_t wrong = 0;
        size_t end = run.count;
        for (const auto& [call, verdict] : flawed) {
            // To describe a value costs far more than to judge it, and a few doubtful ones make the point.
            if (verdict == Verdict::Wrong || doubtful_++ < most_doubtful) shown.push_back(call);
            if (verdict == Verdict::Wrong && ++wrong == most_wrong) {
                end = call + 1;
                break;
            }
        }
        uint64_t cleared = 0;
        for (size_t result = 0; result < overload_.results.size(); ++result)
            cleared += sieve_->judged(result);
        for (size_t call = end; call < run.count; ++call) cleared -= judged_in(call);
        for (const size_t call : shown) cleared -= judged_in(call);
        sink.count(run.member, cleared);
        if (!shown.empty()) show(run, shown, sink);
        return wrong;
    }

  private:
    static constexpr size_t most_doubtful = 16;

    Scalar actual(const Run& run, size_t result, size_t index) const {
        const Type type = overload_.results[result].element;
        return {type, load_bits(run.outputs[result] + index * size_of(type), size_of(type))};
    }

    std::map<size_t, Verdict> flawed_calls(const Run& run) {
        std::map<size_t, Verdict> flawed;
        for (size_t result = 0; result < overload_.results.size(); ++result) {
            for (const size_t index : sieve_->sift(result, run.outputs[result])) {
                const Verdict verdict = sieve_->ask_oracle(result, index, actual(run, result, index));
                if (verdict == Verdict::Right) continue;
                Verdict& worst = flawed[index / overload_.results[result].width];
                worst = std::max(worst, verdict);
            }
        }
        return flawed;
    }

    uint64_t judged_in(size_t call) const {
        uint64_t judged = 0;
        for (size_t result = 0; result < overload_.results.size(); ++result) {
            const unsigned width = overload_.results[result].width;
            for (size_t index = call * width; index < (call + 1) * width; ++index)
                judged += sieve_->is_judged(result, index) ? 1 : 0;
        }
        return judged;
    }

    // The judge gets whole calls, as one lane may spoil another.
    void show(const Run& run, const std::vector<size_t>& calls, Sink& sink) {
        Tuples tuples;
        for (const size_t call : calls) {
            for (unsigned each = 0; each < overload_.tuples_in_call(); ++each) {
                const std::span<const Scalar> tuple = sieve_->tuple(call * overload_.tuples_in_call() + each);
                tuples.arity = tuple.size();
                tuples.order.push_back(tuples.add(tuple));
            }
        }
        const Step step =
            call_step(row_, overload_, tabulate(row_, overload_, tuples, {device_, Level::Quick, 0}));
        for (size_t result = 0; result < overload_.results.size(); ++result) {
            const auto [type, width] = overload_.results[result];
            Bytes results;
            const size_t size = size_t{width} * size_of(type);
            for (const size_t call : calls)
                std::copy_n(run.outputs[result] + call * size, size, std::back_inserter(results));
            sink.judge({.member = run.member,
                        .step = run.step,
                        .expectation = step.outputs[result].expectation,
                        .count = calls.size() * width,
                        .origin = std::bind_front(step.origin, result),
                        .is_improvised = true},
                       results);
        }
    }

    const Row& row_;
    const Overload& overload_;
    Capabilities device_;
    std::shared_ptr<Sieve> sieve_;
    size_t doubtful_ = 0;
};

// A division by zero is slow on a CPU, and in SPIR-V it makes the whole launch undefined.
bool is_a_divisor(const Row& row, const Overload& overload, size_t argument, const Capabilities& device) {
    if (argument == 0 || overload.mixes_lanes || is_floating(overload.parameters[argument].element))
        return false;
    std::vector<Scalar> tuple;
    for (const VectorType type : overload.parameters) tuple.push_back({type.element, 1});
    tuple[argument].bits = 0;
    return row.oracle({overload, device, tuple}).is_anything();
}

void lower_each_minus_one(std::span<uint8_t> numbers, size_t size) {
    for (size_t at = 0; at < numbers.size(); at += size) {
        if (std::ranges::count(numbers.subspan(at, size), 0xff) == static_cast<ptrdiff_t>(size))
            --numbers[at];
    }
}

}  // namespace

Sieve::Source bulk_source(const Row& row, const Overload& overload, const Context& context) {
    std::vector<BulkInputs> inputs;
    // The sizes of the divisors that must not be -1: in SPIR-V, the lowest number divided by it is like a
    // division by zero.
    std::vector<size_t> guarded_sizes;
    for (const VectorType type : overload.parameters) {
        const bool is_divisor = is_a_divisor(row, overload, inputs.size(), context.device);
        const bool is_guarded = is_divisor && is_signed(type.element) && context.device.route == "spir-v";
        guarded_sizes.push_back(is_guarded ? size_of(type.element) : 0);
        const BulkInputs::Role role{inputs.size(), overload.is_shared(type), is_divisor};
        inputs.emplace_back(type.element, role, context.seed, sharing_key(row, overload));
    }
    return [inputs, guarded_sizes](size_t argument, uint64_t first, size_t count, uint8_t* to) {
        inputs[argument].write(first, count, to);
        if (guarded_sizes[argument] > 0)
            lower_each_minus_one({to, count * guarded_sizes[argument]}, guarded_sizes[argument]);
    };
}

Tuples bulk_tuples(const Row& row, const Overload& overload, const Context& context) {
    const Sieve::Source source = bulk_source(row, overload, context);
    const size_t tuples_in_block = values_in_block / lanes_of(overload) * overload.tuples_in_call();
    const auto [first, blocks] = context.focus.bulk;
    Tuples tuples;
    for (size_t place = first * tuples_in_block; place < (first + blocks) * tuples_in_block; ++place) {
        std::vector<Scalar> tuple;
        for (size_t argument = 0; argument < overload.parameters.size(); ++argument) {
            const VectorType type = overload.parameters[argument];
            Column lanes(type.element, overload.scalars_in_tuple(type));
            source(argument, place * lanes.size(), lanes.size(), lanes.data());
            for (size_t lane = 0; lane < lanes.size(); ++lane) tuple.push_back(lanes[lane]);
        }
        tuples.arity = tuple.size();
        tuples.order.push_back(tuples.add(tuple));
    }
    return tuples;
}

void add_bulk(Step& step, const Row& row, const Overload& overload, const Context& context, Table& table) {
    const uint64_t values = bulk_values(overload.gentype.element, row.values_in_full, context);
    // These two allow nearly anything.
    if (values == 0 || row.is_unbounded || context.device.options.relaxed_math) return;
    if (!table.sieve)
        table.sieve =
            std::make_shared<Sieve>(row, overload, context.device, bulk_source(row, overload, context));
    // A reproducer has no bulk, but keeps the kernel that failed.
    step.bulk =
        std::make_shared<RowBulk>(row, overload, context, context.focus.is_cut ? 0 : values, table.sieve);
}

}  // namespace clcheck
