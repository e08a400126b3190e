#include "harness/host/api.hpp"
#include "test_conformance/suites.hpp"

namespace clcheck {

void add_platform(Catalogue& catalogue) {
    using namespace host;
    Api api("platform");
    api.function("clGetDeviceInfo")
        .valid([](Builder& b) {
            return Arguments{b.device(), CL_DEVICE_TYPE};
        })
        .query(CL_DEVICE_PROFILE, "char[]", "names one of the two profiles",
               [](Builder& b, const Reply& reply) {
                   b.expect(matches(reply.data, "^(FULL|EMBEDDED)_PROFILE$"), "the profile");
               })
        .query(CL_DEVICE_PLATFORM, "cl_platform_id", "is the device's platform",
               [](Builder& b, const Reply& reply) { b.expect(reply.value == b.platform(), "the platform"); });
    api.add_to(catalogue);
}

}  // namespace clcheck
