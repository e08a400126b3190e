#pragma once

#include "harness/catalogue/group.hpp"
#include "test_conformance/language/author.hpp"

namespace clcheck::forms {

// Forms that have something in common. Each draw is a case with one kernel. The first has the family's id,
// and the others add their number to it.
struct Family {
    std::string id;
    // The statements of the kernel, up to its report.
    std::function<void(Author&)> write;
    // So many draws are the same with every seed. A few more follow the seed in `full`.
    unsigned fixed = 1;
    // Empty, or the reason for the Skip.
    std::string (*lacks)(const Capabilities&) = nullptr;
};

// The fixed draws are in `quick`, except for those whose ids end like these.
struct Levels {
    std::string_view in_smoke;
    std::vector<std::string_view> only_in_full{};
};

void add_families(Catalogue& catalogue, const Rule& rule, std::vector<Family> families, const Levels& levels);

void add_control_flow(Catalogue& catalogue);
void add_kernel_arguments(Catalogue& catalogue);
void add_calls(Catalogue& catalogue);
void add_private_data(Catalogue& catalogue);
void add_aliasing(Catalogue& catalogue);
// Its cases belong to the suite `barriers`.
void add_value_sources(Catalogue& catalogue);

}  // namespace clcheck::forms
