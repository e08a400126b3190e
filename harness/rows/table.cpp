#include "harness/rows/table.hpp"

namespace clcheck {
namespace {

// Of each tuple, once for each lane of its result.
std::shared_ptr<const Column> first_scalars(const Tuples& tuples, unsigned lanes) {
    auto column = std::make_shared<Column>(tuples.scalars.front().type, tuples.order.size() * lanes);
    for (size_t index = 0; index < column->size(); ++index)
        column->set(index, tuples[tuples.order[index / lanes]].front().bits);
    return column;
}

std::shared_ptr<const Expectation> expectation_of(const Row& row, const Overload& overload,
                                                  const Tuples& tuples, const Table& table,
                                                  const Capabilities& device, size_t result) {
    const Type type = overload.results[result].element;
    const unsigned lanes = overload.scalars_in_tuple(overload.results[result]);
    auto expectation = std::make_shared<Expectation>(type, table.tuples * lanes);

    constexpr uint32_t nowhere = UINT32_MAX;
    std::vector<uint32_t> first_place(tuples.distinct, nowhere);
    for (uint32_t place = 0; place < table.tuples; ++place) {
        const uint32_t tuple = tuples.order[place];
        for (unsigned lane = 0; lane < lanes; ++lane) {
            const size_t index = size_t{place} * lanes + lane;
            if (first_place[tuple] == nowhere) {
                expectation->set(index, row.oracle({overload, device, tuples[tuple], result, lane, true}));
            } else {
                expectation->repeat(size_t{first_place[tuple]} * lanes + lane, index);
            }
        }
        first_place[tuple] = place;
    }
    if (!expectation->accuracy.empty())
        expectation->against = overload.mixes_lanes ? first_scalars(tuples, lanes) : table.arguments.front();
    // The device is copied, as a variant may have changed it for its build options.
    expectation->allowed = [&row, &overload, device, columns = table.arguments, result, lanes](size_t index) {
        std::vector<Scalar> arguments;
        for (size_t argument = 0; argument < columns.size(); ++argument) {
            const unsigned count = overload.scalars_in_tuple(overload.parameters[argument]);
            for (unsigned lane = 0; lane < count; ++lane)
                arguments.push_back((*columns[argument])[index / lanes * count + lane]);
        }
        return row.oracle({overload, device, arguments, result, static_cast<unsigned>(index % lanes)});
    };
    return expectation;
}

}  // namespace

Table tabulate(const Row& row, const Overload& overload, const Tuples& tuples, const Context& context) {
    Table table;
    table.tuples = tuples.order.size();
    table.holds_constants_in_variables = context.device.route == "spir-v";
    size_t first_slot = 0;
    for (const VectorType parameter : overload.parameters) {
        const unsigned count = overload.scalars_in_tuple(parameter);
        auto column = std::make_shared<Column>(parameter.element, table.tuples * count);
        size_t index = 0;
        for (const uint32_t tuple : tuples.order) {
            for (const Scalar value : tuples[tuple].subspan(first_slot, count))
                column->set(index++, value.bits);
        }
        table.arguments.push_back(std::move(column));
        first_slot += count;
    }
    for (size_t result = 0; result < overload.results.size(); ++result)
        table.results.push_back(expectation_of(row, overload, tuples, table, context.device, result));
    return table;
}

}  // namespace clcheck
