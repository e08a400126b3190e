#include "harness/rows/row.hpp"
#include "test_conformance/suites.hpp"

namespace clcheck {

void add_integer(Catalogue& catalogue) {
    Suite suite("integer");
    suite.section("integer-functions");
    suite.builtin("abs_diff", "ugentype(gentype, gentype)")
        .over(integer_types)
        .gives("|x - y| without modulo overflow")
        .exactly([](Wide x, Wide y) { return x > y ? x - y : y - x; });
    suite.builtin("popcount", "gentype(gentype)")
        .over(integer_types)
        .gives("the number of bits that are set")
        .exactly([](Scalar x) { return std::popcount(x.bits); });
    suite.add_to(catalogue);
}

}  // namespace clcheck
