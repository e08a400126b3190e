#include "harness/host/api.hpp"
#include "test_conformance/suites.hpp"

namespace clcheck {

void add_builds(Catalogue& catalogue) {
    using namespace host;
    Api api("builds");
    api.add("clSetKernelArg", "kernel", "captures_its_value",
            "the value is copied, so its memory can be used again at once", [](Builder& b) {
                const Value kernel = b.kernel(
                    "kernel void put(global uchar* out, uchar value) {\n    out[0] = value;\n}\n", "put");
                const Value out = b.buffer(1);
                b.overwrites_arguments = true;
                b.set_argument(kernel, 0, "cl_mem", out);
                b.set_argument(kernel, 1, "cl_uchar", 7);
                b.enqueue("clEnqueueNDRangeKernel", {b.queue(), kernel, 1, nullptr, list({1})});
                b.expect_in_buffer(out, 0, 1, Content::repeating({7}), "what the kernel stores");
            });
    api.add_to(catalogue);
}

}  // namespace clcheck
