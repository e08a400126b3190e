#include "harness/teams/stage.hpp"

#include <algorithm>
#include <numeric>

#include "harness/base/text.hpp"
#include "harness/values/inputs.hpp"

namespace clcheck {
namespace {

// For memory that no result dictates. Neighbours differ.
uint64_t filler_at(size_t index) { return 0x3b3b3b3b3b3b3b3b + index; }

size_t product(const std::vector<size_t>& sizes) {
    return std::accumulate(sizes.begin(), sizes.end(), size_t{1}, std::multiplies());
}

std::string crossed(const std::vector<size_t>& sizes) {
    std::string all;
    for (const size_t size : sizes) all += text("{}{}", all.empty() ? "" : "x", size);
    return all;
}

std::shared_ptr<const Expectation> expectation_of(Column before, Results results) {
    auto expectation = std::make_shared<Expectation>(before.type(), before.size());
    for (size_t index = 0; index < before.size(); ++index) {
        const std::optional<Allowed>& result = results.at(index);
        expectation->likely.set(index, result ? result->likely() : before[index].bits);
        expectation->counts[index] = result && !result->is_anything() ? 1 : 0;
    }
    expectation->poison = before;
    expectation->allowed = [before = std::move(before), results = std::move(results)](size_t index) {
        return results[index].value_or(Allowed::bits(before[index]));
    };
    return expectation;
}

}  // namespace

size_t Shape::items() const { return product(global); }
size_t Shape::group_size() const { return product(local); }

std::string Shape::name() const {
    return text("{} work-items in groups of {}{}", crossed(global),
                local.empty() ? "any size" : crossed(local),
                offset.empty() ? "" : " from " + crossed(offset));
}

Shape Limits::grid(const std::vector<size_t>& groups, std::vector<size_t> local) const {
    Shape shape;
    size_t room = group_size;
    for (size_t axis = 0; axis < local.size(); ++axis) {
        local[axis] = std::min({local[axis], room, size_t{context.device.max_item_sizes.at(axis)}});
        room /= local[axis];
        shape.global.push_back(groups.at(axis) * local[axis]);
    }
    shape.local = std::move(local);
    return shape;
}

Stage::Stage(const Setting& setting, const std::string& id, size_t member, Trial& trial)
    : context(setting.context),
      shape(setting.shape),
      round(setting.round),
      sub_group(setting.sub_group),
      random(context.seed + round * 0x9e3779b9, id),
      member_(member),
      trial_(trial) {}

void Stage::input(const Column& values) {
    input_offsets.push_back(trial_.append_input(inputs, values.bytes()));
}

void Stage::add_output(std::shared_ptr<const Expectation> expectation, Describe describe) {
    const size_t count = expectation->likely.size();
    const auto origin = [describe = std::move(describe), launch = shape.name(),
                         output = output_offsets.size()](size_t index) {
        return Origin{text(
            "{}; {}", describe ? describe(index) : text("element {} of output {}", index, output), launch)};
    };
    output_offsets.push_back(
        trial_.append_output(outputs, {member_, round, std::move(expectation), 0, count, 0, origin}));
}

void Stage::output(Type type, Results results, Describe describe) {
    Column poison(type, results.size());
    for (size_t index = 0; index < results.size(); ++index)
        poison.set(index, results[index] ? results[index]->poison() : filler_at(index));
    update(std::move(poison), std::move(results), std::move(describe));
}

void Stage::update(Column initial, Results results, Describe describe) {
    add_output(expectation_of(std::move(initial), std::move(results)), std::move(describe));
}

void Stage::scratch(const Column& initial) {
    output_offsets.push_back(trial_.append_scratch(outputs, initial.bytes(), member_, round));
}

void Stage::chains(std::vector<Chain> chains, size_t scalars) {
    const Type type = chains.at(0).first.type;
    Column memory(type, scalars);
    // No link that was left unwritten joins another.
    for (size_t index = 0; index < scalars; ++index) memory.set(index, filler_at(index));
    for (const Chain& chain : chains) memory.set(chain.offset, chain.first.bits);
    scratch(memory);
    for (Chain& each : chains) {
        Chain& chain = trial_.chains.emplace_back(std::move(each));
        chain.about += "; " + shape.name();
        chain.member = member_;
        chain.step = round;
        chain.buffer = outputs.index;
        chain.offset = output_offsets.back() + chain.offset * size_of(type);
    }
}

void Stage::prints(Printout printout) {
    printout.member = member_;
    printout.step = round;
    trial_.printout = std::move(printout);
}

Column column_of(Type type, const std::vector<uint64_t>& bits) {
    Column column(type, bits.size());
    for (size_t index = 0; index < bits.size(); ++index) column.set(index, bits[index]);
    return column;
}

Column plain_values(Type type, size_t count, Random& random) {
    Column column(type);
    while (column.size() < count) {
        const Scalar value = random_value(type, random);
        if (value.is_finite() && !value.is_subnormal()) column.push(value.bits);
    }
    return column;
}

Results results_of(const Column& values) {
    Results results;
    results.reserve(values.size());
    for (size_t index = 0; index < values.size(); ++index) results.emplace_back(Allowed::bits(values[index]));
    return results;
}

Scalar whole(Type type, Wide value) {
    return is_floating(type) ? Scalar::from_real(type, static_cast<double>(value))
                             : Scalar::from_integer(type, value);
}

Allowed exactly_whole(Type type, Wide value) {
    Allowed allowed = Allowed::bits(whole(type, value));
    return is_floating(type) && value == 0 ? allowed.add_zeros() : allowed;
}

}  // namespace clcheck
