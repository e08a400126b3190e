#include "test_conformance/platform/platform.hpp"

#include "test_conformance/suites.hpp"

namespace clcheck {

void add_platform(Catalogue& catalogue) {
    using namespace host::platform;
    host::Api api("platform");
    for (const auto add : {add_platforms, add_device_selection, add_device_queries, add_minima, add_claims,
                           add_timers, add_contexts, add_absent_features, add_macros, add_context_lifetimes,
                           add_sub_devices, add_several_devices})
        add(api);
    api.add_to(catalogue);
}

}  // namespace clcheck
