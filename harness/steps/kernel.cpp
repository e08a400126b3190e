#include "harness/steps/kernel.hpp"

#include <algorithm>
#include <utility>

#include "harness/base/text.hpp"

namespace clcheck {
namespace {

constexpr size_t preferred_group_size = 64;
// Larger buffers fall out of the host's caches and gain nothing.
constexpr uint64_t preferred_buffer_bytes = uint64_t{8} << 20;
// Each work-item's scratch starts where a vector of 16 may.
constexpr size_t scratch_alignment = 16;
// The calls of one case can be too many for a kernel, whose compile time would then pass for a hang.
constexpr float small_kernel_lane_cost = 192;

constexpr BufferHandle inputs{0};
constexpr BufferHandle outputs{1};
constexpr BufferHandle constants{2};

size_t constant_inputs_of(const Step& step) {
    return static_cast<size_t>(std::ranges::count(step.inputs, Space::Constant, &StepInput::space));
}

// With the most padding that any order needs.
size_t parameter_bytes(const KernelParameter& parameter) { return 2 * std::max<size_t>(parameter.size, 8); }

}  // namespace

Kernel::LocalArrays Kernel::with_scratch_of(const Step& step, LocalArrays arrays) {
    if (step.local) {
        size_t& elements = arrays[step.local->type];
        elements = std::max(elements, aligned(step.local->elements, scratch_alignment));
    }
    return arrays;
}

size_t Kernel::bytes_for_each_item(const LocalArrays& arrays) {
    size_t bytes = 0;
    for (const auto& [type, elements] : arrays) bytes += aligned(size_of(type) * elements);
    return bytes;
}

bool Kernel::has_room_for(const Step& step) const {
    if (needs_small_kernels(*device_) && lane_cost_ + step.lane_cost > small_kernel_lane_cost) return false;
    // What every full-profile device allows.
    constexpr uint64_t most_parameter_bytes = 1024;
    size_t bytes = 3 * sizeof(uint64_t);
    for (const KernelParameter& parameter : parameters_) bytes += parameter_bytes(parameter);
    for (const StepInput& input : step.inputs)
        bytes += input.space == Space::Private ? parameter_bytes(input.parameter) : 0;
    if (step.is_alone || steps_.front().is_alone ||
        bytes > std::min(most_parameter_bytes, device_->parameter_bytes))
        return false;
    // One item of any constant input takes no more than this.
    constexpr size_t largest_constant_item = 512;
    return bytes_for_each_item(with_scratch_of(step, local_arrays_)) <= local_budget(*device_) &&
           (constant_inputs_ + constant_inputs_of(step)) * largest_constant_item <= device_->constant_bytes;
}

void Kernel::add(Step step) {
    local_arrays_ = with_scratch_of(step, local_arrays_);
    constant_inputs_ += constant_inputs_of(step);
    lane_cost_ += step.lane_cost;
    for (const StepInput& input : step.inputs) {
        if (input.space == Space::Private) parameters_.push_back(input.parameter);
    }
    if (step.items_in_launch != 0)
        rounds_ = std::max(rounds_, aligned(step.items, step.items_in_launch) / step.items_in_launch);
    steps_.push_back(std::move(step));
}

size_t Kernel::items_in_round(const Step& step) const {
    return step.items_in_launch != 0 ? std::min(step.items_in_launch, step.items)
                                     : (step.items + rounds_ - 1) / rounds_;
}

bool Kernel::bytes_fit_in_a_round() const {
    std::array<size_t, 3> bytes{};
    for (const Step& step : steps_) {
        const size_t items = items_in_round(step);
        for (const StepInput& input : step.inputs) {
            const BufferHandle buffer = input.space == Space::Constant ? constants : inputs;
            bytes[buffer.index] += aligned(items * input.stride * size_of(input.column->type()));
        }
        for (const StepOutput& output : step.outputs) {
            const size_t size = items * output.stride * size_of(output.expectation->likely.type());
            bytes[outputs.index] += aligned(size) + 2 * Trial::alignment;
        }
    }
    const uint64_t limit = std::min(preferred_buffer_bytes, device_->allocation_bytes);
    return std::ranges::max(bytes) <= limit && bytes[constants.index] <= device_->constant_bytes;
}

bool Kernel::fits_in_a_round() const {
    const auto can_shrink = [this](const Step& step) {
        return items_in_round(step) > 1 && step.items_in_launch == 0;
    };
    return std::ranges::none_of(steps_, can_shrink) || bytes_fit_in_a_round();
}

Kernel::Layout Kernel::lay_out(size_t round) const {
    Layout layout;
    Trial& trial = layout.trial;
    trial.input();
    trial.output();
    if (constant_inputs_ > 0) trial.input();
    // The widths of a type read the same column.
    std::map<std::tuple<size_t, const uint8_t*, size_t>, size_t> placed;

    for (const Step& step : steps_) {
        // The source fixes the count, so a last slice overlaps the one before it.
        const size_t items = items_in_round(step);
        const size_t start = std::min(round * items, step.items - items);
        const size_t repeated = std::min(round * items - start, items);
        const size_t first = step.first_item + start;

        auto& input_offsets = layout.input_offsets.emplace_back();
        for (const StepInput& input : step.inputs) {
            const BufferHandle buffer = input.space == Space::Constant ? constants : inputs;
            const auto content = input.column->bytes(first * input.stride, items * input.stride);
            if (input.space == Space::Private) {
                Bytes value(content.begin(),
                            content.begin() + static_cast<ptrdiff_t>(content.size() / items));
                value.resize(input.parameter.size);
                input_offsets.push_back(layout.by_value.size());
                layout.by_value.emplace_back(std::move(value));
                continue;
            }
            // Slices that are the same in one round need not be so in the next, unless they were evened out.
            if ((rounds_ > 1 && !step.bulk) || step.search) placed.clear();
            const auto [entry, is_new] = placed.try_emplace({buffer.index, content.data(), content.size()});
            if (is_new) entry->second = trial.append_input(buffer, content);
            input_offsets.push_back(entry->second);
            if (step.search) placed.clear();
        }

        auto& output_offsets = layout.output_offsets.emplace_back();
        for (size_t index = 0; index < step.outputs.size(); ++index) {
            const size_t stride = step.outputs[index].stride;
            const auto origin = [&step, index, stride](size_t scalar) {
                Origin found = step.origin(index, scalar);
                found.item = scalar / stride - step.first_item;
                return found;
            };
            output_offsets.push_back(
                trial.append_output(outputs, {step.member, step.ordinal, step.outputs[index].expectation,
                                              first * stride, items * stride, repeated * stride, origin}));
        }
    }
    // No buffer may be empty.
    if (trial.buffers[inputs.index].content.empty()) trial.buffers[inputs.index].content.resize(1);
    return layout;
}

std::string Kernel::opening() const {
    std::string source = text("kernel void {}(global const uchar* in, global uchar* out{}", name_,
                              constant_inputs_ > 0 ? ", constant uchar* table" : "");
    for (size_t index = 0; index < parameters_.size(); ++index)
        source += text(", {} u{}", parameters_[index].type, index);
    source += ") {\n";
    for (const auto& [type, elements] : local_arrays_) {
        source += text("    local {0} scratch_{0}[{1}] __attribute__((aligned({2})));\n", name_of(type),
                       elements * group_size_, VectorType{type, scratch_alignment}.size());
    }
    return source + "    const size_t i = get_global_id(0);\n";
}

std::string Kernel::write(const std::vector<std::string>& ids, std::vector<std::string>& excerpts) {
    even_out_bulk();
    while (!fits_in_a_round()) rounds_ += 1 + rounds_ / 8;
    group_size_ = preferred_group_size;
    while (group_size_ > 1 && group_size_ * bytes_for_each_item(local_arrays_) > local_budget(*device_)) {
        group_size_ /= 2;
    }
    first_round_ = lay_out(0);

    std::string source = opening() + lay_out_lines();
    size_t first_work_item = 0;
    for (size_t index = 0; index < steps_.size(); ++index) {
        const Step& step = steps_[index];
        std::string body = step.body;
        // From the last, as `$in1` is also how `$in10` starts.
        for (size_t input = step.inputs.size(); input-- > 0;) {
            const Space space = step.inputs[input].space;
            const size_t offset = first_round_->input_offsets[index][input];
            body = replace_all(body, text("$in{}", input),
                               space == Space::Private
                                   ? text("u{}", offset)
                                   : text("({} + {})", space == Space::Constant ? "table" : "in", offset));
        }
        body = replace_all(body, "$items", std::to_string(items_in_round(step)));
        for (size_t output = step.outputs.size(); output-- > 0;) {
            body = replace_all(body, text("$out{}", output),
                               text("(out + {})", first_round_->output_offsets[index][output]));
        }
        if (step.local) {
            body = replace_all(body, "$local",
                               text("(scratch_{} + {} * get_local_id(0))", name_of(step.local->type),
                                    local_arrays_.at(step.local->type)));
        }
        if (step.is_apart && index > 0 && (isolates_ || steps_[index - 1].member != step.member))
            first_work_item = work_items_;
        work_items_ = std::max(work_items_, first_work_item + items_in_round(step));
        std::string guard = is_bare() ? "" : text("if (i < {}) ", items_in_round(step));
        if (first_work_item > 0) {
            guard = text("if (i - {} < {}) ", first_work_item, items_in_round(step));
            body.insert(0, text("const size_t i = get_global_id(0) - {};\n", first_work_item));
        }
        const std::string block = text("{}{{  // {}\n{}}}\n", guard, ids[step.member], indent(body, "    "));
        excerpts[step.member] += block;
        if (index > 0 && index == bulk_steps().size()) source += "    if (get_work_dim() > 1) return;\n";
        source += indent(block, "    ");
    }
    return source + "}\n";
}

void Kernel::launch(Layout layout, Runner& runner) const {
    const size_t group_size = std::min(group_size_, runner.group_limit(name_));
    Launch launch{name_, {inputs, outputs}, {work_items_}};
    if (!is_bare()) launch = {name_, {inputs, outputs}, {aligned(work_items_, group_size)}, {group_size}};
    if (constant_inputs_ > 0) launch.arguments.emplace_back(constants);
    std::ranges::move(layout.by_value, std::back_inserter(launch.arguments));
    layout.trial.launches = {launch};
    runner.run(layout.trial);
}

// The source fixes the layout, so the new items take the place of the first ones, and the rest go unjudged.
void Kernel::search(size_t pass, Runner& runner) const {
    std::optional<Layout> layout;
    for (size_t index = 0; index < steps_.size(); ++index) {
        const Step& step = steps_[index];
        std::vector<Peak> peaks = step.search ? runner.peaks(step.member) : std::vector<Peak>();
        if (peaks.empty()) continue;
        if (!layout) layout.emplace(lay_out(0)).trial.checks.clear();
        const auto place = [&](BufferHandle buffer, size_t offset, const Column& content) {
            std::ranges::copy(content.bytes(), &layout->trial.buffers[buffer.index].content[offset]);
        };
        const Step near = step.search(std::move(peaks), pass, items_in_round(step));
        for (size_t input = 0; input < step.inputs.size(); ++input)
            place(inputs, layout->input_offsets[index][input], *near.inputs[input].column);
        for (size_t output = 0; output < std::min(step.outputs.size(), near.outputs.size()); ++output) {
            const auto& expectation = near.outputs[output].expectation;
            place(outputs, layout->output_offsets[index][output], expectation->poison);
            layout->trial.checks.push_back({.member = step.member,
                                            .step = step.ordinal,
                                            .expectation = expectation,
                                            .count = expectation->likely.size(),
                                            .origin = std::bind_front(near.origin, output),
                                            .is_improvised = true,
                                            .buffer = outputs.index,
                                            .offset = layout->output_offsets[index][output]});
        }
    }
    if (layout) launch(std::move(*layout), runner);
}

void Kernel::run(Runner& runner) const {
    constexpr size_t search_passes = 3;
    for (size_t round = 0; round < rounds_; ++round)
        launch(first_round_ ? *std::exchange(first_round_, std::nullopt) : lay_out(round), runner);
    for (size_t pass = 0; pass < search_passes; ++pass) search(pass, runner);
    run_bulk(runner);
}

}  // namespace clcheck
