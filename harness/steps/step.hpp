#pragma once

#include <optional>

#include "harness/catalogue/group.hpp"
#include "harness/steps/bulk.hpp"

namespace clcheck {

enum class Space : uint8_t { Global, Local, Constant, Private, Generic };

std::string_view name_of(Space space);

// A parameter that a kernel takes by value.
struct KernelParameter {
    std::string type;
    size_t size = 0;
};

struct StepInput {
    std::shared_ptr<const Column> column;
    // Scalars for each item.
    size_t stride = 1;
    // Global or Constant; or Private, for a kernel argument whose value is a launch's first item.
    Space space = Space::Global;
    KernelParameter parameter{};
};

struct StepOutput {
    std::shared_ptr<const Expectation> expectation;
    size_t stride = 1;
};

// Local memory that each work-item has to itself.
struct LocalScratch {
    Type type;
    size_t elements;
};

// A few statements that run once for each item of their inputs, beside other steps in one kernel.
// In the body `i` is the item; `$in0` and `$out0` are byte pointers to item 0 of each input and
// output, or the kernel argument itself; `$local` points to the scratch; `$items` is how many this launch
// has. Any run of items can be launched without the others.
struct Step {
    std::string body;
    size_t first_item = 0;
    size_t items = 0;
    std::vector<StepInput> inputs;
    std::vector<StepOutput> outputs;
    std::optional<LocalScratch> local;
    // If not 0, a launch has just so many items.
    size_t items_in_launch = 0;
    // Its lanes, times the compile cost of one against an integer call.
    float lane_cost = 0;
    // It gets a kernel of its own.
    bool is_alone = false;
    // No other case of the kernel runs on its work-items. A compiler that takes one constant for undefined
    // behaviour drops all that these work-items do.
    bool is_apart = false;
    // At program scope. Steps share the ones that are alike.
    std::vector<std::string> declarations;
    std::function<Origin(size_t output, size_t index)> origin;
    // Given the case's largest errors, a step with the same body and at most so many other items to try.
    std::function<Step(std::vector<Peak>, size_t pass, size_t most_items)> search;
    // The step's own items must then make whole blocks, and its inputs lie in global memory.
    std::shared_ptr<Bulk> bulk{};

    // Set when the steps of a pack are gathered.
    size_t member = 0;
    size_t ordinal = 0;
};

// Its compile time grows much faster than a kernel. docs/performance.md has the measurements.
bool needs_small_kernels(const Capabilities& device);

// Item `i` of an array with `stride` scalars an item, which is the width for a vector.
std::string load_item(VectorType type, std::string_view bytes, size_t stride);
std::string store_item(VectorType type, std::string_view bytes, std::string_view variable);

// A group whose cases are made of steps.
class StepGroup : public Group {
  public:
    Program program(std::span<const Case* const> members, const Context& context) const override;

  protected:
    // For each case, its steps.
    virtual std::vector<std::vector<Step>> steps(std::span<const Case* const> members,
                                                 const Context& context) const = 0;
};

// The program that runs these cases' steps.
Program assemble(const std::vector<std::string>& ids, std::vector<std::vector<Step>> steps,
                 const Context& context);

// Loads and stores a type as a step does, with no call between.
Program canary(VectorType type, const Context& context);

}  // namespace clcheck
