#include "test_conformance/events/parts.hpp"
#include "test_conformance/suites.hpp"

namespace clcheck {

void add_events(Catalogue& catalogue) {
    using namespace objects;
    Api api("events");
    add_queues(api);
    add_device_queues(api);
    add_waiting(api);
    add_event_objects(api);
    add_callbacks(api);
    add_profiling(api);
    add_markers(api);
    add_graphs(api);
    add_event_lifetimes(api);
    api.add_to(catalogue);
}

}  // namespace clcheck
