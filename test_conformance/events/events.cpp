#include "harness/host/api.hpp"
#include "test_conformance/suites.hpp"

namespace clcheck {

void add_events(Catalogue& catalogue) {
    using namespace host;
    Api api("events");
    api.add("clSetEventCallback", "user_event", "terminated",
            "a callback for CL_COMPLETE is called with a negative status if its event ends in an error",
            [](Builder& b) {
                b.use_own_context();
                const Value event = b.user_event();
                const Callback callback = b.callback();
                b.call("clSetEventCallback", {event, CL_COMPLETE, Callback::function(), callback.data});
                b.call("clSetUserEventStatus", {event, -5});
                b.await(callback.calls() == 1, "the number of calls of the callback");
                b.expect(callback.status() < 0, "the status that the callback gets");
            });
    api.add_to(catalogue);
}

}  // namespace clcheck
