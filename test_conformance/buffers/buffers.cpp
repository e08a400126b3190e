#include "harness/host/api.hpp"
#include "test_conformance/suites.hpp"

namespace clcheck {

void add_buffers(Catalogue& catalogue) {
    using namespace host;
    Api api("buffers");
    api.function("clEnqueueCopyBuffer")
        .valid([](Builder& b) { return Arguments{b.queue(), b.buffer(64), b.buffer(64), 0, 32, 16}; })
        .fails(CL_INVALID_VALUE, "source_past_end", {"src_offset", 49})
        .but_accepts({"src_offset", 48})
        .fails(CL_MEM_COPY_OVERLAP, "one_buffer",
               {{"dst_buffer", [](Builder&, const Named& valid) { return valid["src_buffer"]; }},
                {"dst_offset", 15}});
    api.add_to(catalogue);
}

}  // namespace clcheck
