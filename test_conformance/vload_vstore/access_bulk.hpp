#pragma once

#include "harness/rows/bulk_inputs.hpp"
#include "test_conformance/vload_vstore/access.hpp"

namespace clcheck {

// Random values of one type, and a right result for each. The accesses of one function have them in common.
class MovedValues {
  public:
    // `likely` gives the bits of a result that `transfer` allows, at less cost. It is empty for a copy.
    MovedValues(Type from, Type to, uint64_t seed, Transfer transfer, std::function<uint64_t(Scalar)> likely);

    // It costs nothing if the run is the current one.
    void move_to(uint64_t first, size_t count);

    const Transfer transfer;
    Column values;
    const Column& results() const { return likely_ ? results_ : values; }

  private:
    BulkInputs inputs_;
    std::function<uint64_t(Scalar)> likely_;
    Column results_;
    std::pair<uint64_t, size_t> run_;
};

// For the step that `access_step` makes. What a store must leave alone is not checked here.
std::shared_ptr<Bulk> access_bulk(const VectorAccess& access, uint64_t values,
                                  std::shared_ptr<MovedValues> moved);

}  // namespace clcheck
