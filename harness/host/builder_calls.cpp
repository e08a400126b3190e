// The Builder's calls, and how it follows and tidies up what they make.
#include <algorithm>
#include <utility>

#include "harness/base/text.hpp"
#include "harness/host/builder.hpp"
#include "harness/host/revisions.hpp"

namespace clcheck::host {
namespace {

using Kind = Node::Kind;

bool is_in(const Value& value, const Values& values) {
    return std::ranges::any_of(values, [&](const Value& each) { return each.is_same(value); });
}

// What is owned is an object, or else memory from clSVMAlloc in the scope's context.
bool is_shared_memory(const Value& owned) { return owned->type == "void*"; }

}  // namespace

Codes Codes::or_warn(std::vector<cl_int> codes, std::string why) const {
    Codes more = *this;
    more.doubted = std::move(codes);
    more.doubt = std::move(why);
    return more;
}

bool Codes::allows(cl_int code) const { return std::ranges::count(allowed, code) > 0; }

Value Builder::in_memory(const Value& argument, std::string_view type, std::vector<Store>& overwritings) {
    if (argument->kind != Kind::List && argument->kind != Kind::Text && argument->kind != Kind::Data)
        return argument;
    const std::string element(argument->type.empty() ? pointee_of(type) : argument->type);
    const char* letters = argument->name.c_str();
    const Bytes bytes =
        argument->kind == Kind::Data ? *argument->data : Bytes(letters, letters + argument->name.size() + 1);
    const size_t size =
        argument->kind == Kind::List ? argument->operands.size() * bytes_of_type(element) : bytes.size();
    Value address = memory(size);
    if (argument->kind != Kind::List) store(address, size, Content::repeating(bytes));
    for (size_t index = 0; index < argument->operands.size(); ++index)
        assign(load(element, address, index), in_memory(argument->operands[index], element, overwritings));
    overwritings.push_back({address, size, new_noise()});
    return address;
}

Value Builder::kept(const Value& argument, std::string_view type) {
    std::vector<Store> never_made;
    return in_memory(argument, type, never_made);
}

Call Builder::emit(Call call) {
    if (call.arguments.size() > call.function->parameters.size())
        throw std::logic_error(text("too many arguments for {}", call.function->name));
    call.arguments.resize(call.function->parameters.size());
    fit_to_revision(*this, call);
    const Function& function = *call.function;
    // Older devices are refused before any case runs.
    if (function.since > 120) need_version(function.since);
    if (!function.extension.empty()) need(function.extension);
    std::vector<Store> overwritings;
    for (size_t place = 0; place < call.arguments.size() && overwrites_arguments; ++place)
        call.arguments[place] =
            in_memory(call.arguments[place], function.parameters[place].type, overwritings);
    if (function.result != "cl_int" && function.result != "void") call.result = new_variable(function.result);
    steps().emplace_back(call);
    std::ranges::move(overwritings, std::back_inserter(steps()));
    follow(call);
    return call;
}

void Builder::follow(const Call& call) {
    const Function& function = *call.function;
    const std::string_view name = function.name;
    // A link that fails may still give a program, for its log.
    if (!call.codes.allows(CL_SUCCESS) && name != "clLinkProgram") return;
    Scope& scope = is_sharing_ ? scopes_.front() : scopes_.back();
    const bool may_fail = !call.codes.is_success();
    if (handle_of(function.result) != nullptr) scope.owned.push_back({call.result, may_fail});
    if (function.enqueues()) {
        const std::optional<size_t> event = function.find("event");
        if (event && call.arguments[*event]->kind == Kind::AddressOf)
            scope.owned.push_back({call.arguments[*event]->operands[0], may_fail});
    }
    if (name == "clCreateUserEvent" && !may_fail) scope.open_events.push_back(call.result);
    if (name.starts_with("clEnqueueMap"))
        scope.mappings.push_back({call.arguments[0], call.arguments[1], call.result});
    if (name == "clEnqueueSVMMap") scope.mappings.push_back({call.arguments[0], {}, call.arguments[3]});
    // A root device counts no references, but releasing it is allowed.
    if (name.starts_with("clRetain")) scope.owned.push_back({call.arguments[0]});

    for (auto each = scopes_.rbegin(); each != scopes_.rend(); ++each) {
        if (name == "clSetUserEventStatus")
            std::erase_if(each->open_events,
                          [&](const Value& open) { return open.is_same(call.arguments[0]); });
        if (name == "clEnqueueUnmapMemObject" || name == "clEnqueueSVMUnmap")
            std::erase_if(each->mappings, [&](const Mapping& mapping) {
                return mapping.address.is_same(call.arguments[name == "clEnqueueSVMUnmap" ? 1 : 2]);
            });
        if (!name.starts_with("clRelease") && name != "clSVMFree") continue;
        const auto owned = std::find_if(each->owned.rbegin(), each->owned.rend(), [&](const Owned& one) {
            return one.object.is_same(call.arguments.back());
        });
        if (owned == each->owned.rend()) continue;
        each->owned.erase(std::next(owned).base());
        return;
    }
}

void Builder::tidy_up() {
    const bool overwrote = std::exchange(overwrites_arguments, false);
    const Scope left = scopes_.back();
    Values live;
    for (const Scope& scope : scopes_) {
        for (const Owned& each : scope.owned) live.push_back(each.object);
    }
    // Nothing else may be released while a command waits for one of them.
    for (const Value& event : left.open_events) {
        if (is_in(event, live)) call("clSetUserEventStatus", {event, CL_COMPLETE});
    }
    const auto unless_null = [this](const Owned& owned, const std::function<void()>& body) {
        if (!owned.may_be_null) return body();
        Sequence inside = steps_of(body);
        steps().emplace_back(Repeat{{}, owned.object != 0, std::move(inside)});
    };
    const auto finish_queues = [&] {
        Values finished;
        for (size_t depth = 0; depth < scopes_.size(); ++depth) {
            const Scope scope = scopes_[depth];
            // A user event of an outer scope may hold that scope's queues up, and shared ones are their
            // user's to finish.
            if (depth + 1 < scopes_.size() && (depth == 0 || !scope.open_events.empty())) continue;
            for (const Owned& each : scope.owned) {
                if (each.object->type != "cl_command_queue" || is_in(each.object, finished) ||
                    is_in(each.object, device_queues_))
                    continue;
                finished.push_back(each.object);
                unless_null(each, [&] { call("clFinish", {each.object}); });
            }
        }
    };
    finish_queues();
    for (const Mapping& each : left.mappings) {
        if (each.object.is_null()) {
            call("clEnqueueSVMUnmap", {each.queue, each.address});
        } else {
            unless_null({.object = each.address, .may_be_null = true}, [&] {
                call("clEnqueueUnmapMemObject", {each.queue, each.object, each.address});
            });
        }
    }
    if (!left.mappings.empty()) finish_queues();
    for (auto each = left.owned.rbegin(); each != left.owned.rend(); ++each)
        unless_null(*each, [&] { release(each->object); });
    overwrites_arguments = overwrote;
}

Value Builder::call(std::string_view function, Values arguments) {
    return emit({&function_named(function), std::move(arguments), CL_SUCCESS}).result;
}

Call Builder::attempt(std::string_view function, Values arguments, const Codes& codes) {
    return emit({&function_named(function), std::move(arguments), codes, {}, new_variable("cl_int", "code")});
}

Value Builder::call_without_code(std::string_view function, Values arguments) {
    return emit({&function_named(function), std::move(arguments), CL_SUCCESS, {}, {}, true}).result;
}

Value Builder::enqueue(std::string_view function, Values arguments, const Values& waits, Value* mapped) {
    Value event = variable("cl_event");
    arguments.resize(function_named(function).place_of("num_events_in_wait_list"));
    arguments.insert(arguments.end(),
                     {waits.size(), waits.empty() ? Value() : list(waits), address_of(event)});
    const Value result = call(function, std::move(arguments));
    if (mapped != nullptr) *mapped = result;
    return event;
}

Value Builder::info(std::string_view type, std::string_view function, Values arguments) {
    // Not 0, which is often the right answer.
    Value answer = variable(type, is_pointer_type(type) ? 1 : 0x5a5a5a5a);
    arguments.resize(function_named(function).place_of("param_value_size"));
    arguments.insert(arguments.end(), {bytes_of_type(type), address_of(answer)});
    call(function, std::move(arguments));
    return answer;
}

Answer Builder::answer(std::string_view function, Values arguments) {
    const size_t place = function_named(function).place_of("param_value_size");
    const Value size = variable("size_t", Answer::most_bytes + 1, "size");
    arguments.resize(place + 3);
    arguments[place + 2] = address_of(size);
    call(function, arguments);
    require(size <= Answer::most_bytes && size >= 0, text("the size that {} answers", function));
    const Value address = memory(size + 1);
    arguments[place] = size;
    arguments[place + 1] = address;
    arguments[place + 2] = nullptr;
    call(function, std::move(arguments));
    return {address, size};
}

void Builder::release(const Value& object) {
    if (is_shared_memory(object)) return static_cast<void>(call("clSVMFree", {context(), object}));
    call(text("clRelease{}", handle_of(object->type)->noun), {object});
}

void Builder::own(const Value& object) { scopes_.back().owned.push_back({object}); }

}  // namespace clcheck::host
