// How a kernel runs the bulk of its steps. The range gets a second dimension, in which each *line* of
// work-items has inputs and outputs of its own, laid out as those of the bulk steps are in a round.
#include "harness/base/text.hpp"
#include "harness/steps/kernel.hpp"

namespace clcheck {
namespace {

// A case that is wrong so often gets no more of the bulk, as each further call would be described.
constexpr size_t most_wrong_items = 256;

bool has_bulk(const Step& step) { return step.bulk != nullptr; }

}  // namespace

uint64_t bulk_values(Type type, uint64_t in_full, const Context& context) {
    if (context.focus.items != Window()) return 0;
    if (context.values) return aligned(*context.values, values_in_block);
    // The columns of a narrower type hold all its values, or a good part.
    if (size_of(type) < 4) return 0;
    return aligned(by_level<uint64_t>(context.level, 0, values_in_quick, in_full), values_in_block);
}

std::span<const Step> Kernel::bulk_steps() const {
    return {steps_.begin(), std::ranges::partition_point(steps_, has_bulk)};
}

// All bulk steps get as many values in a round, so that they need as many lines.
void Kernel::even_out_bulk() {
    const std::span bulk(steps_.begin(), std::stable_partition(steps_.begin(), steps_.end(), has_bulk));
    if (bulk.empty()) return;
    const auto values_of = [](const Step& step) { return step.items * step.bulk->lanes; };
    const size_t least = values_of(*std::ranges::min_element(bulk, {}, values_of));
    const size_t most = values_of(*std::ranges::max_element(bulk, {}, values_of));
    size_t values = std::min(least, aligned((most + rounds_ - 1) / rounds_, values_in_block));
    for (;; values = aligned(values / 2, values_in_block)) {
        for (Step& step : bulk) step.items_in_launch = values / step.bulk->lanes;
        rounds_ = std::max(rounds_, (most + values - 1) / values);
        if (values == values_in_block || bytes_fit_in_a_round()) return;
    }
}

// It needs the first round, and gives the statements that find a line.
std::string Kernel::lay_out_lines() {
    for (size_t index = 0; index < bulk_steps().size(); ++index) {
        const Step& step = steps_[index];
        const auto& inputs = line_.input_offsets.emplace_back(first_round_->input_offsets[index]);
        const auto& outputs = line_.output_offsets.emplace_back(first_round_->output_offsets[index]);
        const auto extend = [&](size_t& bytes, size_t offset, size_t stride, Type type) {
            bytes = std::max(bytes, aligned(offset + step.items_in_launch * stride * size_of(type)));
        };
        for (size_t each = 0; each < inputs.size(); ++each)
            extend(line_.input_bytes, inputs[each], step.inputs[each].stride,
                   step.inputs[each].column->type());
        for (size_t each = 0; each < outputs.size(); ++each) {
            const StepOutput& output = step.outputs[each];
            extend(line_.output_bytes, outputs[each], output.stride, output.expectation->likely.type());
        }
    }
    if (bulk_steps().empty()) return "";
    return text("    in += {} * get_global_id(1);\n    out += {} * get_global_id(1);\n", line_.input_bytes,
                line_.output_bytes);
}

void Kernel::write_line(uint64_t line, uint8_t* inputs) const {
    // The widths of a type share theirs.
    std::set<size_t> written;
    for (size_t index = 0; index < bulk_steps().size(); ++index) {
        const Step& step = steps_[index];
        for (size_t input = 0; input < step.inputs.size(); ++input) {
            const size_t offset = line_.input_offsets[index][input];
            if (written.insert(offset).second)
                step.bulk->write(input, line * step.items_in_launch, step.items_in_launch, inputs + offset);
        }
    }
}

// `wrong` counts each step's wrong items. False once no step has items left.
bool Kernel::judge_line(uint64_t line, const uint8_t* outputs, std::vector<size_t>& wrong, Sink& sink) const {
    bool goes_on = false;
    for (size_t index = 0; index < wrong.size(); ++index) {
        const Step& step = steps_[index];
        const uint64_t first = line * step.items_in_launch;
        if (first >= step.bulk->items || wrong[index] == most_wrong_items) continue;
        Bulk::Run run{first,
                      std::min<size_t>(step.items_in_launch, step.bulk->items - first),
                      {},
                      step.member,
                      step.ordinal};
        for (const size_t offset : line_.output_offsets[index]) run.outputs.push_back(outputs + offset);
        wrong[index] += step.bulk->judge(run, most_wrong_items - wrong[index], sink);
        goes_on = true;
    }
    return goes_on;
}

void Kernel::run_bulk(Runner& runner) const {
    Flood flood{.kernel = name_, .input_bytes = line_.input_bytes, .output_bytes = line_.output_bytes};
    for (const Step& step : bulk_steps()) {
        flood.lines =
            std::max(flood.lines, aligned(step.bulk->items, step.items_in_launch) / step.items_in_launch);
        flood.items = std::max(flood.items, step.items_in_launch);
    }
    if (flood.lines == 0) return;
    flood.constant_bytes = constant_inputs_ > 0 ? Trial::alignment : 0;
    flood.group_size = std::min(group_size_, runner.group_limit(name_));
    flood.items = aligned(flood.items, flood.group_size);
    // A CPU's caches are to hold a launch, unless its driver compiles the kernel again for each.
    const uint64_t megabytes = needs_small_kernels(*device_) ? 128 : device_->type == "CPU" ? 4 : 32;
    flood.most_bytes = std::min(megabytes << 20, device_->allocation_bytes);
    std::vector<size_t> wrong(bulk_steps().size());
    flood.write = std::bind_front(&Kernel::write_line, this);
    flood.judge = [&](uint64_t line, const uint8_t* outputs, Sink& sink) {
        return judge_line(line, outputs, wrong, sink);
    };
    runner.flood(flood);
}

}  // namespace clcheck
