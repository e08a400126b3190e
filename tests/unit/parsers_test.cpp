#include "tests/unit/parsers.hpp"

#include <gtest/gtest.h>

#include "harness/base/error.hpp"
#include "harness/values/random.hpp"

namespace clcheck {
namespace {

std::string spoilt(std::string bytes, Random& random) {
    const std::vector<std::string> words = {"",      "",
                                            "*",     ".",
                                            ",",     "\"",
                                            "\n",    "\r",
                                            " ",     "#",
                                            "\\",    "(",
                                            "[]",    "{}",
                                            "null",  "-1",
                                            "1e308", "99999999999999999999",
                                            "\xff",  "\xef\xbb\xbf",
                                            {'\0'}};
    for (uint64_t changes = 1 + random.below(2); changes > 0 && !bytes.empty(); --changes) {
        size_t start = random.below(bytes.size());
        size_t length = random.below(4);
        // A whole value of JSON, so that the change gets past its syntax.
        if (const size_t colon = bytes.find(':', start); colon != std::string::npos && random.one_in(2)) {
            start = colon + 1;
            length = bytes.find_first_of(",}", start) - start;
        }
        bytes.replace(start, length, random.pick(words));
    }
    return bytes;
}

TEST(Parsers, ReadSpoiltInputOrRefuseItClearly) {
    for (const Parser& parser : parsers()) {
        ASSERT_NO_THROW(parser.read(parser.sample)) << parser.name;
        Random random(1, parser.name);
        constexpr size_t trials = 400;
        size_t refused = 0;
        for (size_t trial = 0; trial < trials; ++trial) {
            const std::string bytes = spoilt(parser.sample, random);
            try {
                parser.read(bytes);
            } catch (const UserError&) {
                ++refused;
            } catch (const std::exception& error) {
                FAIL() << parser.name << ": " << error.what() << "\n" << bytes;
            }
        }
        EXPECT_GT(refused, 0U) << parser.name;
        EXPECT_LT(refused, trials) << parser.name;
    }
}

}  // namespace
}  // namespace clcheck
