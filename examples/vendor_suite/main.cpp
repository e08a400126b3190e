// clcheck with one more suite, for a made-up extension. Every command and option works as in clcheck.
#include "harness/cli/main.hpp"

#include "harness/rows/row.hpp"
#include "test_conformance/suites.hpp"

namespace {

using namespace clcheck;

Catalogue catalogue_with_extension() {
    Suite suite("example");
    suite.section("https://example.com/cl_example_gray_code.html");
    suite.builtin("example_gray_code", "gentype(gentype)")
        .over({Type::UInt, Type::ULong})
        .needs({{"cl_example_gray_code"}})
        .gives("x ^ (x >> 1)")
        .exactly([](Wide x) { return x ^ (x >> 1); });

    Catalogue catalogue = standard_catalogue();
    suite.add_to(catalogue);
    return catalogue;
}

}  // namespace

int main(int argc, char** argv) { return run_main(argc, argv, catalogue_with_extension); }
