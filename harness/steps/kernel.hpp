#pragma once

#include <map>

#include "harness/steps/step.hpp"

namespace clcheck {

// Steps laid out in one kernel, within the device's limits. Where their data is too large for one
// launch, the kernel runs in rounds, each on a slice of every step's items.
class Kernel {
  public:
    Kernel(std::string name, const Capabilities& device, bool isolates = false)
        : name_(std::move(name)), device_(&device), isolates_(isolates) {}

    bool has_room_for(const Step& step) const;
    void add(Step step);

    // The kernel's source. Each step's statements are also added to its case's excerpt.
    std::string write(const std::vector<std::string>& ids, std::vector<std::string>& excerpts);
    void run(Runner& runner) const;

  private:
    // Elements for each work-item.
    using LocalArrays = std::map<Type, size_t>;

    // A round's buffers, and where each step's data lies in them. That is the same in every round.
    struct Layout {
        Trial trial;
        std::vector<Argument> by_value;
        // For a kernel argument, its place among those.
        std::vector<std::vector<size_t>> input_offsets;
        std::vector<std::vector<size_t>> output_offsets;
    };

    // Where the data of the bulk steps lies in a line of a Flood.
    struct Line {
        std::vector<std::vector<size_t>> input_offsets;
        std::vector<std::vector<size_t>> output_offsets;
        size_t input_bytes = 0;
        size_t output_bytes = 0;
    };

    static LocalArrays with_scratch_of(const Step& step, LocalArrays arrays);
    static size_t bytes_for_each_item(const LocalArrays& arrays);
    size_t items_in_round(const Step& step) const;
    // Nothing but the step is in the kernel, and the driver chooses the work-groups.
    bool is_bare() const { return steps_.front().is_alone && local_arrays_.empty(); }
    bool bytes_fit_in_a_round() const;
    bool fits_in_a_round() const;
    Layout lay_out(size_t round) const;
    std::string opening() const;
    void launch(Layout layout, Runner& runner) const;
    void search(size_t pass, Runner& runner) const;

    // They come first.
    std::span<const Step> bulk_steps() const;
    void even_out_bulk();
    std::string lay_out_lines();
    void write_line(uint64_t line, uint8_t* inputs) const;
    bool judge_line(uint64_t line, const uint8_t* outputs, std::vector<size_t>& wrong, Sink& sink) const;
    void run_bulk(Runner& runner) const;

    std::string name_;
    const Capabilities* device_;
    // As in Focus.
    bool isolates_;
    std::vector<Step> steps_;
    LocalArrays local_arrays_;
    size_t constant_inputs_ = 0;
    float lane_cost_ = 0;
    std::vector<KernelParameter> parameters_;
    size_t rounds_ = 1;
    size_t group_size_ = 1;
    size_t work_items_ = 0;
    Line line_;
    // Laid out for the source, and kept to be run.
    mutable std::optional<Layout> first_round_;
};

}  // namespace clcheck
