#pragma once

#include <map>

#include "test_conformance/programs/tree.hpp"

namespace clcheck::programs {

// The one result that the row allows, if there is just one.
std::optional<Scalar> only_result(const Row& row, const Query& query);

// Runs a tree's statements one by one, each for all work-items, with the rows' references for its calls.
class Machine {
  public:
    Machine(const Tree& tree, const Capabilities& device);

    // False where a call has no single defined result. The machine is then of no further use.
    bool run(const Block& block);

    // By the number of the statement: each work-item's lanes, unless it never came there.
    std::map<uint32_t, std::vector<std::optional<Scalar>>> observed;

  private:
    using Lanes = std::array<Scalar, 16>;
    // Of a work-item, where it does not run the next statement.
    enum class Flow : uint8_t { Running, Waiting, Continued, Broken };
    using Flows = std::vector<Flow>;

    Lanes value_of(const Expression& expression, size_t item);
    Lanes call(const Expression& expression, size_t item);
    Scalar* place_of(size_t variable, const Expression* index, size_t item);
    void run(const Block& block, Flows& flows);
    void run_simple(const Statement& statement, size_t item, Flow& flow);
    void run_if(const Statement& statement, Flows& flows);
    void run_loop(const Statement& statement, const Flows& flows);
    void run_exchange(const Statement& statement, const Flows& flows);

    const Tree* tree_;
    const Capabilities* device_;
    std::vector<std::vector<Scalar>> values_;
    bool is_defined_ = true;
};

}  // namespace clcheck::programs
