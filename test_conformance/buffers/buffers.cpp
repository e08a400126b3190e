#include "test_conformance/buffers/parts.hpp"
#include "test_conformance/suites.hpp"

namespace clcheck {

void add_buffers(Catalogue& catalogue) {
    using namespace objects;
    Api api("buffers");
    add_buffer_creation(api);
    add_sub_buffers(api);
    add_buffer_queries(api);
    add_buffer_lifetimes(api);
    add_transfer_errors(api);
    add_rectangle_errors(api);
    add_overlaps(api);
    add_maps(api);
    api.add_to(catalogue);
}

}  // namespace clcheck
