#include "harness/rows/table.hpp"

namespace clcheck {

Table tabulate(const Row& row, const Overload& overload, const Tuples& tuples, const Context& context) {
    Table table;
    table.tuples = tuples.order.size();
    for (size_t argument = 0; argument < overload.parameters.size(); ++argument) {
        auto column = std::make_shared<Column>(overload.parameters[argument].element, table.tuples);
        for (size_t index = 0; index < table.tuples; ++index) {
            column->set(index, tuples[tuples.order[index]][argument].bits);
        }
        table.arguments.push_back(std::move(column));
    }

    for (size_t result = 0; result < overload.results.size(); ++result) {
        const Type type = overload.results[result].element;
        Expectation distinct(type, tuples.distinct);
        for (size_t index = 0; index < tuples.distinct; ++index) {
            distinct.set(index, row.oracle({overload, context.device, tuples[index], result}));
        }
        auto expectation = std::make_shared<Expectation>(type, table.tuples);
        for (size_t index = 0; index < table.tuples; ++index) {
            const uint32_t source = tuples.order[index];
            expectation->likely.set(index, distinct.likely[source].bits);
            expectation->poison.set(index, distinct.poison[source].bits);
            expectation->counts[index] = distinct.counts[source];
        }
        expectation->allowed = [&row, &overload, &device = context.device, columns = table.arguments,
                                result](size_t index) {
            std::vector<Scalar> arguments;
            arguments.reserve(columns.size());
            for (const auto& column : columns) arguments.push_back((*column)[index]);
            return row.oracle({overload, device, arguments, result});
        };
        table.results.push_back(std::move(expectation));
    }
    return table;
}

}  // namespace clcheck
