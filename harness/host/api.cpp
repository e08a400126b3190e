#include "harness/host/api.hpp"

#include <algorithm>

#include "harness/base/text.hpp"

namespace clcheck::host {
namespace {

Named changed(Builder& b, const Function& function, const MakeCall& make,
              const std::vector<Change>& changes) {
    Named valid{&function, make(b)};
    valid.arguments.resize(function.parameters.size());
    Named call = valid;
    if (function.enqueues() && function.find("event") && call["event"].is_null())
        call["event"] = address_of(b.variable("cl_event"));
    for (const Change& change : changes) call[change.parameter] = change.make(b, valid);
    return call;
}

void expect_refusal(Builder& b, Named call, const Codes& codes) {
    const Function& function = *call.function;
    const Call made = b.attempt(function.name, call.arguments, codes);
    if (codes.allows(CL_SUCCESS)) return;
    if (!made.result.is_null() && function.name != "clLinkProgram")
        b.expect(made.result == nullptr, "what the refused call returns");
    if (!function.enqueues()) return;
    if (function.find("event") && call["event"]->kind == Node::Kind::AddressOf)
        b.expect(call["event"]->operands[0] == nullptr, "the event of the refused call");
    if (b.has_open_event()) return;
    if (const Value queue = function.find("command_queue") ? call["command_queue"] : Value();
        !queue.is_null()) {
        b.call("clEnqueueMarkerWithWaitList", {queue});
        b.call("clFinish", {queue});
    }
    b.expect_nothing_changed();
}

Value completed_event(Builder& b, const Value& context) {
    Value event = b.call("clCreateUserEvent", {context});
    b.call("clSetUserEventStatus", {event, CL_COMPLETE});
    return event;
}

}  // namespace

Change::Change(std::string_view parameter, const Value& value)
    : Change(parameter, Make([value](Builder&, const Named&) { return value; })) {}

Described& Described::without(std::string_view parameter) {
    exempt_.push_back(function_.parameters[function_.place_of(parameter)].name);
    return *this;
}

Described& Described::valid(MakeCall make) {
    const bool is_first = !valid_;
    valid_ = std::move(make);
    const size_t before = api_.cases_.size();
    if (is_first) add_cases_of_types();
    last_.clear();
    for (size_t each = before; each < api_.cases_.size(); ++each) last_.push_back(&api_.cases_[each]);
    return *this;
}

void Described::add_cases_of_wait_list() {
    const auto list_of_one = [](Builder& b) { return list({completed_event(b, b.context())}); };
    const char* count = "num_events_in_wait_list";
    const char* events = "event_wait_list";
    fails(CL_INVALID_EVENT_WAIT_LIST, "count_without_wait_list", {count, 1})
        .but_accepts({{count, 1}, {events, list_of_one}});
    fails(CL_INVALID_EVENT_WAIT_LIST, "wait_list_without_count", {events, list_of_one});
    fails(CL_INVALID_EVENT_WAIT_LIST, "null_in_wait_list",
          {{count, 2}, {events, [](Builder& b) {
                            return list({completed_event(b, b.context()), nullptr});
                        }}});
    fails(CL_INVALID_CONTEXT, "foreign_event_in_wait_list",
          {{count, 2},
           {events, [](Builder& b) {
                return list({completed_event(b, b.context()), completed_event(b, b.other_context())});
            }}});
}

void Described::add_cases_of_types() {
    for (const auto& [type, name] : function_.parameters) {
        if (std::ranges::count(exempt_, name) > 0) continue;
        if (const Handle* handle = handle_of(type))
            fails(handle->invalid, text("null_{}", name), {name, Value()});
        if (function_.enqueues() && type == "cl_mem") {
            fails(CL_INVALID_CONTEXT, text("foreign_{}", name),
                  {name, [name = name](Builder& b, const Named& valid) {
                       return b.buffer(std::max<size_t>(b.size_of(valid[name]), 4096), CL_MEM_READ_WRITE,
                                       b.other_context());
                   }});
        }
        if (function_.enqueues() && type == "cl_kernel")
            fails(CL_INVALID_CONTEXT, "foreign_queue",
                  {"command_queue", [](Builder& b) { return b.new_queue(0, b.other_context()); }});
        if (name == "event_wait_list") add_cases_of_wait_list();
        // Below the numbers that any query has.
        if (name == "param_name" && function_.name.starts_with("clGet"))
            fails(CL_INVALID_VALUE, "unknown_query", {"param_name", 0x123});
    }
}

Described& Described::fails(const Codes& codes, std::string_view situation, const Change& change) {
    return fails(codes, situation, std::initializer_list<Change>{change});
}

Described& Described::fails(const Codes& codes, std::string_view situation,
                            std::initializer_list<Change> changes) {
    last_accepted_ = std::make_shared<std::vector<Change>>();
    const auto write = [&function = function_, make = valid_, codes, spoilt = std::vector(changes),
                        accepted = last_accepted_](Builder& b) {
        b.scope([&] { b.call(function.name, changed(b, function, make, *accepted).arguments); });
        expect_refusal(b, changed(b, function, make, spoilt), codes);
    };
    const std::string code = code_name(codes.allowed.front());
    last_ = {&api_.add(function_.name, code, situation,
                       text("{} refuses a call with {}, and the call has no effect: {}", function_.name, code,
                            replace_all(situation, "_", " ")),
                       write)};
    return *this;
}

Described& Described::but_accepts(const Change& change) {
    return but_accepts(std::initializer_list<Change>{change});
}

Described& Described::but_accepts(std::initializer_list<Change> changes) {
    *last_accepted_ = changes;
    return *this;
}

Described& Described::start_with(const std::function<void(Builder&)>& start) {
    for (HostCase* each : last_) {
        each->write = [start, write = std::move(each->write)](Builder& b) {
            start(b);
            write(b);
        };
    }
    return *this;
}

Described& Described::since(int version) {
    return start_with([version](Builder& b) { b.need_version(version); });
}

Described& Described::needs(std::string claim) {
    return start_with([claim = std::move(claim)](Builder& b) { b.need(claim); });
}

Described& Described::only_warns(const std::string& why, int below_version) {
    for (HostCase* each : last_) each->only_warns(why, below_version);
    return *this;
}

Described& Described::at(Level level) {
    for (HostCase* each : last_) each->at(level);
    return *this;
}

Described& Described::costs(float cost) {
    for (HostCase* each : last_) each->costs(cost);
    return *this;
}

HostCase& Api::add(std::string_view function, std::string_view subject, std::string_view situation,
                   std::string rule, std::function<void(Builder&)> write) {
    const std::string link = api_link(function_named(function).name);
    cases_.push_back(
        {case_id(suite_, function, subject, situation), {link, std::move(rule)}, std::move(write)});
    return cases_.back();
}

void Api::add_to(Catalogue& catalogue) {
    auto group = std::make_unique<HostGroup>(
        std::vector(std::make_move_iterator(cases_.begin()), std::make_move_iterator(cases_.end())));
    group->needs_driver_cache = needs_driver_cache;
    cases_.clear();
    catalogue.add(std::move(group));
}

}  // namespace clcheck::host
