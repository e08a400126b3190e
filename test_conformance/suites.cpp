#include "test_conformance/suites.hpp"

namespace clcheck {

Catalogue standard_catalogue() {
    Catalogue catalogue;
    for (const auto add : {add_integer, add_vload_vstore, add_iamax, add_statistics}) add(catalogue);
    return catalogue;
}

}  // namespace clcheck
