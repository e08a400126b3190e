#include "harness/rows/bulk_inputs.hpp"
#include "harness/rows/row_bulk.hpp"
#include "tests/oracle/rows.hpp"

namespace clcheck {
namespace {

// Bulk inputs, and after them the row's special and hard ones.
std::vector<Column> inputs_for(const Row& row, const Overload& overload, const Capabilities& device,
                               size_t& tuples) {
    const Context context{device, Level::Quick, 11};
    const Sieve::Source source = bulk_source(row, overload, context);
    const Tuples hard = varied_tuples(row, overload, context, "sieve", tuples / 2 / overload.gentype.width);
    std::vector<Column> columns;
    size_t slot = 0;
    for (const VectorType type : overload.parameters) {
        const unsigned lanes = overload.scalars_in_tuple(type);
        Column column(type.element);
        // From many blocks, as each has values of one size.
        for (size_t place = 0; place < tuples; ++place) {
            column.resize(column.size() + lanes);
            source(columns.size(), place * 53 * lanes, lanes,
                   column.data() + place * lanes * size_of(type.element));
        }
        for (size_t each = 0; each < hard.distinct; ++each) {
            for (const Scalar value : hard[each].subspan(slot, lanes)) column.push(value.bits);
        }
        slot += lanes;
        columns.push_back(std::move(column));
    }
    tuples += hard.distinct;
    return columns;
}

Scalar of_rank(Type type, uint64_t rank) {
    rank &= mask_of(type);
    if (!is_floating(type)) return {type, rank};
    return {type, (rank & top_bit_of(type)) != 0 ? rank ^ top_bit_of(type) : ~rank & mask_of(type)};
}

// Gives the share of results that the sieve has no interval for.
double check_sieve(const Row& row, const Overload& overload, const Capabilities& device, size_t tuples) {
    const std::vector<Column> columns = inputs_for(row, overload, device, tuples);
    Sieve sieve(row, overload, device, [&](size_t argument, uint64_t first, size_t count, uint8_t* to) {
        std::ranges::copy(columns[argument].bytes(first, count), to);
    });
    sieve.move_to(0, tuples);
    size_t unsure = 0;
    size_t all = 0;
    for (size_t result = 0; result < overload.results.size(); ++result) {
        const unsigned lanes = overload.scalars_in_tuple(overload.results[result]);
        for (size_t index = 0; index < tuples * lanes; ++index, ++all) {
            const auto [first, size] = sieve.interval(result, index);
            unsure += size == 0 ? 1 : 0;
            if (size == 0) continue;
            const std::span<const Scalar> tuple = sieve.tuple(index / lanes);
            const Allowed allowed = row.oracle({overload, device, tuple, result, unsigned(index % lanes)});
            for (const uint64_t step : {uint64_t{0}, size / 3, size / 2, size - 1}) {
                const Scalar cleared = of_rank(allowed.type(), first + step);
                if (allowed.verdict(cleared.bits) == Verdict::Right) continue;
                std::string inputs;
                for (const Scalar value : tuple) inputs += " " + describe(value);
                ADD_FAILURE() << row.function(overload) << "." << overload.signature() << " on" << inputs
                              << " clears " << describe(cleared) << ", and allows " << describe(allowed);
                return 0;
            }
        }
    }
    return double(unsure) / double(all);
}

class Sieves : public testing::TestWithParam<const char*> {};

TEST_P(Sieves, ClearNothingThatTheOracleRejects) {
    Capabilities lesser = capable_device();
    lesser.embedded = true;
    lesser.single.subnormals = lesser.single.round_to_nearest = false;
    Capabilities rounding = capable_device();
    rounding.options.rounds_divide_and_sqrt = true;
    const char* scale = std::getenv("CLCHECK_SIEVE_SCALE");
    for (const Row* row : rows_of(GetParam())) {
        std::set<std::string> seen;
        const size_t tuples = (row->shortcut ? 400 : 32) * (scale == nullptr ? 1 : std::stoul(scale));
        for (const Overload& overload : row->overloads) {
            if (row->is_unbounded || !seen.insert(sharing_key(*row, overload)).second) continue;
            EXPECT_LT(check_sieve(*row, overload, capable_device(), tuples), 0.05) << row->name;
            if (is_floating(overload.results.front().element) && !row->moves_bits)
                check_sieve(*row, overload, lesser, tuples / 2);
            if (row->has_rounded_variant) check_sieve(*row, overload, rounding, tuples);
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Suites, Sieves,
                         testing::Values("math", "common", "geometric", "conversions", "operators", "integer",
                                         "relational", "vectors"),
                         [](const auto& each) { return each.param; });

TEST(Sieve, SiftsOutEachResultBeyondItsInterval) {
    for (const char* id :
         {"math.exp.float4", "math.sqrt.double2", "integer.clz.uchar", "integer.abs.short3"}) {
        const auto [row, overload] = row_case(catalogue(), selected(text("{}.buffer", id)).at(0));
        const Capabilities device = capable_device();
        Sieve sieve(*row, *overload, device, bulk_source(*row, *overload, {device, Level::Quick, 1}));
        constexpr size_t tuples = 1200;
        sieve.move_to(4800, tuples);
        Column results(overload->results.front().element);
        std::vector<size_t> outside;
        Random random(1, id);
        for (size_t index = 0; index < tuples; ++index) {
            const auto [first, size] = sieve.interval(0, index);
            const bool is_outside = size == 0 || random.one_in(300);
            if (is_outside) outside.push_back(index);
            const uint64_t edge = random.one_in(2) ? first - is_outside : first + size - !is_outside;
            results.push(of_rank(results.type(), edge).bits);
        }
        EXPECT_FALSE(outside.empty());
        EXPECT_EQ(sieve.sift(0, results.bytes().data()), outside) << id;
    }
}

TEST(BulkInputs, GiveEachLaneEveryPatternOfTheLowBitsHoweverTheyAreCut) {
    const BulkInputs inputs(Type::Float, {}, 5, "test");
    Column whole(Type::Float, values_in_quick);
    inputs.write(0, whole.size(), whole.data());
    std::vector<bool> seen(values_in_quick);
    for (size_t index = 0; index < whole.size(); ++index)
        seen[(whole[index].bits & 0xffff) * 16 + index % 16] = true;
    EXPECT_EQ(std::ranges::count(seen, false), 0);
    Column part(Type::Float, 101);
    inputs.write(77, part.size(), part.data());
    EXPECT_TRUE(std::ranges::equal(part.bytes(), whole.bytes(77, part.size())));
}

}  // namespace
}  // namespace clcheck
