#pragma once

#include "harness/catalogue/group.hpp"
#include "harness/values/random.hpp"

namespace clcheck {

// The sizes of a launch, with one entry for each dimension.
struct Shape {
    std::vector<size_t> global;
    // Empty leaves the choice to the driver.
    std::vector<size_t> local;
    std::vector<size_t> offset{};

    size_t items() const;
    size_t group_size() const;
    size_t groups() const { return items() / group_size(); }
    std::string name() const;
};

// What a kernel can be launched with.
struct Limits {
    const Context& context;
    size_t group_size;

    // So many groups of that size, which shrinks until it fits.
    Shape grid(const std::vector<size_t>& groups, std::vector<size_t> local) const;
};

// An empty result must stay unwritten.
using Results = std::vector<std::optional<Allowed>>;

// Says which inputs an output's scalar comes from.
using Describe = std::function<std::string(size_t index)>;

// The host's side of one case in one launch. Each call fills the next `$in` or the next `$out`.
class Stage {
  public:
    struct Setting {
        const Context& context;
        const Shape& shape;
        // Counts the case's launches.
        size_t round;
        // The size of each sub-group but the last, in a team that has them.
        size_t sub_group;
    };

    Stage(const Setting& setting, const std::string& id, size_t member, Trial& trial);

    void input(const Column& values);
    // Without `describe`, the index names each.
    void output(Type type, Results results, Describe describe = {});
    // The same, for memory that starts with these values.
    void update(Column initial, Results results, Describe describe = {});
    // Memory that is not judged.
    void scratch(const Column& initial);
    // Memory of so many scalars for chains, whose offsets count scalars. Each place holds its first value.
    void chains(std::vector<Chain> chains, size_t scalars);
    // The size of the kernel's local pointer.
    void local_argument(size_t bytes) { local_bytes = bytes; }
    void prints(Printout printout);

    const Context& context;
    const Shape& shape;
    const size_t round;
    const size_t sub_group;
    Random random;

    std::vector<size_t> input_offsets;
    std::vector<size_t> output_offsets;
    size_t local_bytes = 0;

    static constexpr BufferHandle inputs{0};
    static constexpr BufferHandle outputs{1};

  private:
    void add_output(std::shared_ptr<const Expectation> expectation, Describe describe);

    size_t member_;
    Trial& trial_;
};

Column column_of(Type type, const std::vector<uint64_t>& bits);
// Any values but infinities, NaNs and subnormals, which not every device keeps as they are.
Column plain_values(Type type, size_t count, Random& random);
Results results_of(const Column& values);

// A whole number as a value of any type, and as a result that may be either zero.
Scalar whole(Type type, Wide value);
Allowed exactly_whole(Type type, Wide value);

}  // namespace clcheck
