#pragma once

#include "harness/base/text.hpp"
#include "harness/rows/row_group.hpp"
#include "harness/rows/tuples.hpp"
#include "tests/unit/support.hpp"

namespace clcheck {

// Has every type, and flushes none.
inline Capabilities capable_device() {
    Capabilities device = plain_device();
    device.half = device.single;
    return device;
}

inline std::vector<const Row*> rows_of(std::string_view suite) {
    std::vector<const Row*> rows;
    for (const CaseRef place : selected(text("{}.*.*.buffer", suite))) {
        const Row* row = row_case(catalogue(), place).row;
        if (row != nullptr && (rows.empty() || rows.back() != row)) rows.push_back(row);
    }
    return rows;
}

// Shows each query on so many special, random and hard tuples of each overload that has its own. It stops at
// the first failure.
inline void for_each_query(const Row& row, size_t tuples, const std::function<void(const Query&)>& visit,
                           const Capabilities& device = capable_device()) {
    std::set<std::string> seen;
    for (const Overload& overload : row.overloads) {
        if (!seen.insert(sharing_key(row, overload)).second) continue;
        const Tuples drawn = varied_tuples(row, overload, {device, Level::Quick, 7}, "test",
                                           1 + tuples / overload.gentype.width);
        for (size_t index = 0; index < drawn.distinct; ++index) {
            for (size_t result = 0; result < overload.results.size(); ++result) {
                for (unsigned lane = 0; lane < overload.scalars_in_tuple(overload.results[result]); ++lane)
                    visit({overload, device, drawn[index], result, lane});
            }
            if (!testing::Test::HasFailure()) continue;
            std::string inputs;
            for (const Scalar value : drawn[index]) inputs += " " + describe(value);
            FAIL() << row.function(overload) << "." << overload.signature() << " on" << inputs;
        }
    }
}

// What the oracle allows for a case's overload.
inline Allowed ask(const std::string& id, const std::vector<uint64_t>& bits,
                   const Capabilities& device = capable_device(), size_t result = 0, unsigned lane = 0) {
    static const CaseIndex index(catalogue());
    const CaseRef place = index.find(std::string_view(id + ".buffer")).value();
    const RowCase found = row_case(catalogue(), place);
    const Overload& overload = *found.overload;
    std::vector<Scalar> arguments;
    for (const VectorType type : overload.parameters) {
        for (unsigned each = 0; each < overload.scalars_in_tuple(type); ++each)
            arguments.push_back({type.element, bits.at(arguments.size()) & mask_of(type.element)});
    }
    return found.row->oracle({overload, device, arguments, result, lane});
}

}  // namespace clcheck
