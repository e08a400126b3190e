#include "test_conformance/language_units/forms.hpp"
#include "test_conformance/suites.hpp"

namespace clcheck {
namespace {

using language_units::Family;

void add_families(Catalogue& catalogue, const char* function, const std::string& anchor,
                  const std::vector<Family>& families) {
    std::vector<host::HostCase> cases;
    for (const Family& family : families) {
        for (size_t number = 0; number < family.cases; ++number) {
            const auto write = [family, number](host::Builder& b) {
                const std::vector<language_units::Form> forms = draw_forms(b, family, number);
                family.judge ? family.judge(b, forms) : run_forms(b, family, forms);
            };
            cases.push_back({.id = case_id("language", function, family.name, text("n{:04}", number)),
                             .rule = {anchor, family.rule},
                             .write = write,
                             .level = number == 0 ? family.level : Level::Full,
                             .cost = builds::a_build * (family.is_linked || family.judge ? 3 : 2),
                             .edition = 3});
            if (!family.doubt.empty()) cases.back().only_warns(family.doubt);
        }
    }
    catalogue.add(std::make_unique<host::HostGroup>(std::move(cases)));
}

}  // namespace

void add_language_units(Catalogue& catalogue) {
    using namespace language_units;
    add_families(catalogue, "initialisers", "address-space-qualifiers", initialiser_families());
    add_families(catalogue, "linking", "storage-class-specifiers", linking_families());
    add_families(catalogue, "preprocessor", "preprocessor-directives-and-macros", macro_families());
    add_families(catalogue, "preprocessor", host::api_link("compiler-options"), option_families());
    add_families(catalogue, "names", "keywords", name_families());
    add_families(catalogue, "diagnostics", "restrictions", diagnostic_families());
}

}  // namespace clcheck
