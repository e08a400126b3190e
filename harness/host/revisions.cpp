#include "harness/host/revisions.hpp"

#include <algorithm>
#include <cstring>

#include "harness/base/text.hpp"

namespace clcheck::host {
namespace {

cl_version first_revision_of_newest_forms(std::string_view extension) {
    if (extension == "cl_khr_command_buffer") return CL_MAKE_VERSION(0, 9, 5);
    if (extension == "cl_khr_command_buffer_mutable_dispatch") return CL_MAKE_VERSION(0, 9, 2);
    throw std::logic_error(text("it is not known when the functions of {} changed", extension));
}

}  // namespace

cl_version revision_of(const Builder& b, std::string_view extension) {
    b.need(extension);
    if (!b.capabilities().has("cl_khr_extended_versioning")) b.need_version(300);
    const Bytes listed = b.fact(CL_DEVICE_EXTENSIONS_WITH_VERSION);
    for (size_t at = 0; at + sizeof(cl_name_version) <= listed.size(); at += sizeof(cl_name_version)) {
        cl_name_version entry;
        std::memcpy(&entry, &listed[at], sizeof entry);
        if (extension == std::string_view(entry.name, strnlen(entry.name, sizeof entry.name)))
            return entry.version;
    }
    throw Lacks{text("needs the revision of {}", extension)};
}

void fit_to_revision(const Builder& b, Call& call) {
    const Function& newest = *call.function;
    if (newest.index + 1 == functions().size()) return;
    const Function& older = functions()[newest.index + 1];
    if (older.name != newest.name ||
        revision_of(b, newest.extension) >= first_revision_of_newest_forms(newest.extension))
        return;
    Values arguments;
    for (const Parameter& each : older.parameters)
        arguments.push_back(call.arguments[newest.place_of(each.name)]);
    call.function = &older;
    call.arguments = std::move(arguments);
}

}  // namespace clcheck::host
