#include "test_conformance/language/writer.hpp"

#include <algorithm>
#include <utility>

#include "harness/base/text.hpp"

namespace clcheck::forms {
namespace {

Step label_step(uint32_t label) { return {Step::Kind::Label, label}; }
Step jump_step(uint32_t label, const Value& condition = 1) { return {Step::Kind::Jump, label, condition}; }
Step jump_unless(uint32_t label, const Value& condition) { return jump_step(label, choice(condition, 0, 1)); }

Step sized_step(Step::Kind kind, const Place& place, const Value& from = 0) {
    return {kind, static_cast<uint32_t>(place.type->size), from, place.address};
}

std::string code_for(const Data& type, const Value& value) {
    return type->is_aggregate() ? bare(value) : stored_code(type->scalar, value);
}

std::string parameter_list(const Function& function) {
    std::vector<std::string> all;
    for (const Place& each : function.parameters) all.push_back(declarator(each.type, each.code));
    return all.empty() ? "void" : join(all, ", ");
}

std::string result_name(const Signature& signature) {
    return signature.result ? signature.result->name : "void";
}

}  // namespace

Step assignment(const Place& to, const Value& value) {
    if (to.type->is_aggregate()) return sized_step(Step::Kind::Copy, to, value);
    return {Step::Kind::Store, static_cast<uint32_t>(to.type->scalar), value, to.address};
}

Step copying(const Place& to, const Place& from) { return sized_step(Step::Kind::Copy, to, from.address); }

std::string Writer::new_name(std::string_view stem) { return text("{}{}", stem, names_++); }

Place Writer::object(const Data& type, Object details) {
    if (details.size == 0 && details.size_per_item == 0) details.size = type->size;
    Place place{details.name, type, form.objects.size() << offset_bits, details.space};
    form.objects.push_back(std::move(details));
    return place;
}

Data Writer::record(DataType::Kind kind, std::vector<DataType::Member> members, bool is_packed) {
    std::string code = text("typedef {}{} {{", kind == DataType::Kind::Union ? "union" : "struct",
                            is_packed ? " __attribute__((packed))" : "");
    for (size_t index = 0; index < members.size(); ++index)
        code += text(" {};", declarator(members[index].type, text("m{}", index)));
    const std::string name = new_name("$T");
    form.definitions.push_back({name, {{text("{} }} {};", code, name)}}});
    return record_type(kind, name, std::move(members), is_packed);
}

void Writer::add(std::string code, std::vector<Step> steps) {
    frames_.back().lines.push_back({std::move(code), std::move(steps), part_});
}

void Writer::in_part(bool can_unwrap, const Body& body) {
    const uint32_t outer = std::exchange(part_, static_cast<uint32_t>(form.parts.size()));
    form.parts.push_back({outer, can_unwrap});
    body();
    part_ = outer;
}

void Writer::declare(const std::string& name, const std::string& code, std::vector<Step> steps) {
    frames_.back().declarations.push_back({code, std::move(steps), frames_.back().part, name});
}

Place Writer::variable(const Data& type, std::string_view qualifier) {
    Place place = object(type, {new_name(type->kind == DataType::Kind::Pointer ? "p" : "x")});
    declare(place.code, text("{}{};", qualifier, declarator(type, place.code)),
            {sized_step(Step::Kind::Forget, place)});
    return place;
}

Place Writer::variable_with(const Value& initial, std::string name) {
    Place place = object(scalar_type(), {name.empty() ? new_name("v") : std::move(name)});
    declare(place.code, text("uint {} = {};", place.code, bare(initial)), {assignment(place, initial)});
    return place;
}

void Writer::statement(const std::string& code, std::vector<Step> steps) {
    in_part(false, [&] { add(code, std::move(steps)); });
}

void Writer::assign(const Place& to, const Value& value) {
    statement(text("{} = {};", to.code, code_for(to.type, value)), {assignment(to, value)});
}

void Writer::copy(const Place& to, const Place& from) {
    statement(text("{} = {};", to.code, from.code), {copying(to, from)});
}

void Writer::assign_lanes(const Place& vector, const std::vector<Value>& lanes) {
    std::vector<std::string> codes;
    std::vector<Step> steps;
    for (const Value& value : lanes) {
        steps.push_back(assignment(lane(vector, codes.size()), value));
        codes.push_back(stored_code(vector.type->scalar, value));
    }
    statement(text("{} = ({})({});", vector.code, vector.type->name, join(codes, ", ")), std::move(steps));
}

void Writer::barrier_with(uint32_t fences, std::string_view function) {
    constexpr std::array<const char*, 4> flags = {"0", "CLK_LOCAL_MEM_FENCE", "CLK_GLOBAL_MEM_FENCE",
                                                  "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE"};
    Value turns;
    for (const Place& counter : frames_.back().counters) {
        turns = turns * 256 + load(counter);
        turns.operands[1].kind = Value::Kind::Peek;
    }
    statement(text("{}({});", function, flags.at(fences)), {{Step::Kind::Barrier, fences, turns}});
}

void Writer::branch(const Value& condition, const Body& chosen, const Body& otherwise) {
    const uint32_t other = ++labels_;
    const uint32_t end = ++labels_;
    in_part(true, [&] {
        add(text("if ({}) {{", bare(condition)), {jump_unless(other, condition)});
        chosen();
        add(otherwise ? "} else {" : "", {jump_step(end), label_step(other)});
        if (otherwise) otherwise();
        add("}", {label_step(end)});
    });
}

void Writer::loop(Loop::Style style, const Value& turns, const std::function<void(const Loop&)>& body) {
    const Place counter = object(scalar_type(), {new_name("k")});
    const std::string& name = counter.code;
    declare(name, text("uint {};", name), {sized_step(Step::Kind::Forget, counter)});
    const uint32_t top = ++labels_;
    const Exit next{"continue;", ++labels_};
    const Exit out{"break;", ++labels_};
    const Value goes_on = binary(load(counter), "<", turns);
    std::vector<Step> opening = {assignment(counter, 0), label_step(top)};
    std::string head = text("{} = 0; do {{", name);
    std::string tail = text("}} while (++{});", bare(goes_on));
    if (style == Loop::Style::For) {
        opening.push_back(jump_unless(out.label, goes_on));
        head = text("for ({0} = 0; {1}; ++{0}) {{", name, bare(goes_on));
        tail = "}";
    } else if (style == Loop::Style::Goto) {
        head = text("{} = 0; again{}: {{", name, top);
        tail = text("}} if (++{}) goto again{};", bare(goes_on), top);
    }
    in_part(true, [&] {
        add(head, opening);
        frames_.back().counters.push_back(counter);
        body({load(counter), style == Loop::Style::Goto ? std::vector<Exit>() : std::vector{out, next}});
        frames_.back().counters.pop_back();
        add(tail, {label_step(next.label), assignment(counter, load(counter) + 1), jump_step(top, goes_on),
                   label_step(out.label)});
    });
}

void Writer::select(const Value& selector, const std::vector<Arm>& arms,
                    const std::function<void(size_t, const Exit&)>& body) {
    const Exit out{"break;", ++labels_};
    const uint32_t first = labels_ + 1;
    uint32_t otherwise = out.label;
    std::vector<Step> dispatch;
    for (const Arm& arm : arms) {
        ++labels_;
        if (arm.labels.empty()) otherwise = labels_;
        for (const uint32_t label : arm.labels)
            dispatch.push_back(jump_step(labels_, binary(selector, "==", label)));
    }
    dispatch.push_back(jump_step(otherwise));
    in_part(true, [&] {
        add(text("switch ({}) {{", bare(selector)), dispatch);
        for (uint32_t index = 0; index < arms.size(); ++index) {
            std::vector<std::string> labels;
            for (const uint32_t label : arms[index].labels) labels.push_back(text("case {}:", label));
            add(labels.empty() ? "default:" : join(labels, " "), {label_step(first + index)});
            body(index, out);
            if (!arms[index].falls_through || index + 1 == arms.size()) add(out.code, {jump_step(out.label)});
        }
        add("}", {label_step(out.label)});
    });
}

Exit Writer::new_goto() {
    ++labels_;
    return {text("goto ahead{};", labels_), labels_};
}

void Writer::land(const Exit& jump) { statement(text("ahead{}:;", jump.label), {label_step(jump.label)}); }

void Writer::take(const Exit& exit) { statement(exit.code, {jump_step(exit.label)}); }

void Writer::together(const Body& body) { in_part(false, body); }

void Writer::scope(const Data& type, const std::function<void(const Place&)>& body) {
    const Place place = object(type, {new_name("x")});
    in_part(false, [&] {
        add("{");
        add(declarator(type, place.code) + ";", {sized_step(Step::Kind::Forget, place)});
        body(place);
        add("}");
    });
}

Function Writer::new_function(const std::string& name, const Signature& signature) {
    Function function{name, ++labels_, {}, {}};
    for (const Data& type : signature.parameters)
        function.parameters.push_back(object(type, {new_name("a")}));
    if (signature.result) function.result = object(signature.result, {"the result of " + name});
    return function;
}

std::vector<Line> Writer::close_frame(std::string head, uint32_t label, std::string tail) {
    const Frame frame = std::move(frames_.back());
    frames_.pop_back();
    std::vector<Line> lines = {{std::move(head), {label_step(label)}, frame.part}};
    for (Line line : prologue) {
        line.part = frame.part;
        lines.push_back(std::move(line));
    }
    lines.insert(lines.end(), frame.declarations.begin(), frame.declarations.end());
    lines.insert(lines.end(), frame.lines.begin(), frame.lines.end());
    lines.push_back({std::move(tail), {{Step::Kind::Return}}, frame.part});
    return lines;
}

Function Writer::function(const std::string& qualifiers, const Signature& signature,
                          const FunctionBody& body) {
    Function made = new_function(new_name("$f"), signature);
    const uint32_t outer = std::exchange(part_, 0);
    frames_.emplace_back();
    body(made);
    const std::string head =
        text("{}{} {}({}) {{", qualifiers, result_name(signature), made.name, parameter_list(made));
    form.definitions.push_back({made.name, close_frame(head, made.label, "}")});
    part_ = outer;
    return made;
}

void Writer::block(const Signature& signature, const std::vector<Place>& captured,
                   const std::function<void(const Function&, const std::vector<Place>&)>& body,
                   const FunctionBody& uses) {
    const Function made = new_function(new_name("b"), signature);
    const uint32_t end = ++labels_;
    std::vector<Place> copies;
    std::vector<Step> capturing;
    for (const Place& each : captured) {
        copies.push_back(object(each.type, {each.code}));
        capturing.push_back(copying(copies.back(), each));
    }
    capturing.push_back(jump_step(end));
    in_part(false, [&] {
        add("{", capturing);
        frames_.push_back({.part = part_});
        body(made, copies);
        const std::string head =
            text("{0} (^{1})({2}) = ^{0}({2}) {{", result_name(signature), made.name, parameter_list(made));
        for (Line& line : close_frame(head, made.label, "};"))
            frames_.back().lines.push_back(std::move(line));
        add("", {label_step(end)});
        uses(made);
        add("}");
    });
}

void Writer::give(const Function& from, const Value& result) {
    add(text("return {};", code_for(from.result->type, result)),
        {assignment(*from.result, result), {Step::Kind::Return}});
}

void Writer::call(const Function& callee, const std::vector<Value>& arguments,
                  const std::optional<Place>& to) {
    std::vector<std::string> codes;
    std::vector<Step> steps;
    for (const Value& argument : arguments) {
        const Place& parameter = callee.parameters.at(codes.size());
        codes.push_back(code_for(parameter.type, argument));
        steps.push_back(assignment(parameter, argument));
    }
    steps.push_back({Step::Kind::Call, callee.label});
    if (to) steps.push_back(copying(*to, *callee.result));
    statement(text("{}{}({});", to ? to->code + " = " : "", callee.name, join(codes, ", ")),
              std::move(steps));
}

Form Writer::finish() {
    std::vector<std::string> all;
    for (const Parameter& each : form.parameters) all.push_back(each.declaration);
    form.definitions.push_back(
        {"$check", close_frame(text("kernel void $check({}) {{", join(all, ", ")), 0, "}")});
    return std::move(form);
}

}  // namespace clcheck::forms
