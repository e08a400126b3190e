#include "test_conformance/builds/builds.hpp"

#include "test_conformance/suites.hpp"

namespace clcheck {

void add_builds(Catalogue& catalogue) {
    using namespace builds;
    const auto add_together = [&](std::initializer_list<void (*)(Api&)> parts, bool with_cache = false) {
        Api api("builds");
        api.needs_driver_cache = with_cache;
        for (const auto add : parts) add(api);
        api.add_to(catalogue);
    };
    // Parts stand together where they share programs and launches.
    add_together({add_sources, add_options, add_building, add_linking, add_modules, add_sub_devices});
    add_together({add_program_queries, add_binaries, add_built_in_kernels});
    add_together({add_kernel_objects, add_kernel_queries, add_sub_group_queries});
    add_together({add_argument_queries, add_native_kernels});
    add_together({add_arguments, add_argument_histories, add_lifetimes});
    add_together({add_geometry});
    // A launch that is wrongly accepted costs a new worker, which then finds the kernels in the cache.
    add_together({add_launch_errors, add_suggested_sizes}, true);
    add_together({add_caches}, true);
}

}  // namespace clcheck
