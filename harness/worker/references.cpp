#include "harness/worker/references.hpp"

#include <algorithm>

#include "harness/base/text.hpp"
#include "harness/worker/native.hpp"

namespace clcheck {

void References::follow(const host::Function& function, std::span<const int64_t> arguments, int64_t result) {
    const std::string_view name = function.name;
    if (const host::Handle* kind = host::handle_of(function.result); kind != nullptr && result != 0)
        held_.push_back({result, kind, name == "clCreateUserEvent"});
    if (name.starts_with("clRetain"))
        held_.push_back({arguments[0], host::handle_of(function.parameters[0].type)});
    if (const auto event = function.enqueues() ? function.find("event") : std::nullopt;
        event && arguments[*event] != 0)
        held_.push_back({*native::pointer<const intptr_t*>(arguments[*event]), host::handle_of("cl_event")});
    has_failed_an_event_ |= name == "clSetUserEventStatus" && static_cast<cl_int>(arguments[1]) < 0;
    if (!name.starts_with("clRelease")) return;
    const auto last = std::find_if(held_.rbegin(), held_.rend(),
                                   [&](const Held& each) { return each.handle == arguments[0]; });
    if (last != held_.rend()) held_.erase(std::next(last).base());
}

void References::adopt(const References& other) {
    held_.insert(held_.end(), other.held_.begin(), other.held_.end());
}

void References::forget() { *this = {}; }

void References::release_all() {
    for (const Held& each : held_) {
        if (each.is_user_event) clSetUserEventStatus(native::pointer<cl_event>(each.handle), CL_COMPLETE);
    }
    for (const Held& each : held_) {
        if (each.kind->type == "cl_command_queue") clFinish(native::pointer<cl_command_queue>(each.handle));
    }
    for (auto each = held_.rbegin(); each != held_.rend(); ++each) {
        const host::Function& release = host::function_named(text("clRelease{}", each->kind->noun));
        native::call(release, native::address_of(release, nullptr), {&each->handle, 1});
    }
    forget();
}

}  // namespace clcheck
