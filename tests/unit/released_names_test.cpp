#include "harness/base/text.hpp"
#include "harness/select/selection.hpp"
#include "tests/unit/support.hpp"

namespace clcheck {
namespace {

// The newer cases that a selector of one released name would start to pick. A released suite may grow.
std::vector<std::string> usurpers(const Catalogue& from, unsigned edition = 1) {
    std::set<std::string> released;
    std::set<std::string_view> released_suites;
    std::vector<std::string> found;
    for (const bool is_newer : {false, true}) {
        for (const auto& group : from.groups()) {
            for (const Case& member : group->cases) {
                if ((member.edition > edition) != is_newer) continue;
                const IdParts id = parts_of(member.id);
                std::vector<std::string> names = group->families_of(member);
                if (!is_newer) released_suites.insert(id[0]);
                if (!is_newer || !released_suites.contains(id[0])) names.emplace_back(id[0]);
                names.insert(names.end(), id.begin() + 1, is_newer ? id.end() : id.begin() + 2);
                for (const std::string& name : names) {
                    if (!is_newer) released.insert(lower_case(name));
                    if (is_newer && released.contains(lower_case(name)))
                        found.push_back(member.id + ": " + name);
                }
            }
        }
    }
    return found;
}

TEST(ReleasedNames, AreNoPartOfANewerCase) {
    for (unsigned edition = 1; edition < latest_edition(catalogue()); ++edition)
        EXPECT_EQ(usurpers(catalogue(), edition), std::vector<std::string>{});
}

TEST(ReleasedNames, AreFoundInAnyPartAndLetterCase) {
    auto older = std::make_unique<ListedGroup>();
    older->families = {"limits"};
    older->cases = {{.id = "common.clamp.int.buffer"}};
    auto newer = std::make_unique<ListedGroup>();
    for (const char* id :
         {"a.b.int.buffer", "a.b.c.CLAMP", "a.b.Common.d", "a.limits.c.d", "common.b.c.d", "clamp.b.c.d"})
        newer->cases.push_back({.id = id, .edition = 2});
    Catalogue both;
    both.add(std::move(older));
    both.add(std::move(newer));
    EXPECT_EQ(usurpers(both), (std::vector<std::string>{"a.b.c.CLAMP: CLAMP", "a.b.Common.d: Common",
                                                        "a.limits.c.d: limits", "clamp.b.c.d: clamp"}));
}

}  // namespace
}  // namespace clcheck
