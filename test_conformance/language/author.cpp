#include "test_conformance/language/author.hpp"

#include <algorithm>
#include <utility>

#include "harness/base/text.hpp"
#include "harness/catalogue/trial.hpp"

namespace clcheck::forms {
namespace {

using Use = DataType::Use;

// The sum and three variables.
constexpr size_t results_per_item = 4;

// The specification does not say what an argument counts as, so this errs on the high side.
size_t parameter_cost(const Data& type) {
    return aligned(type->size, 8) + (type->alignment > 8 ? type->alignment : 0);
}

void randomise(const DataType& type, uint8_t* bytes, Random& random) {
    if (type.kind == DataType::Kind::Scalar)
        store_bits(bytes, size_of(type.scalar),
                   stored_bits(type.scalar, static_cast<uint32_t>(random.bits())));
    for (size_t index = 0; index < type.count; ++index)
        randomise(*type.element, bytes + index * type.element->size, random);
    for (const DataType::Member& each : type.members) randomise(*each.type, bytes + each.offset, random);
}

}  // namespace

Author::Author(const Capabilities& device, Random seeded, size_t most_items)
    : device(device), random(seeded) {
    form.seed = random.bits();
    form.groups = 12;
    choose_ids(most_items);
    form.definitions.push_back({"$NOINLINE",
                                {{"#ifdef __clang__\n#define $NOINLINE __attribute__((noinline))\n#else\n"
                                  "#define $NOINLINE\n#endif"}}});
    const auto named = [&](const char* name, Object::Role role, size_t each, size_t more) {
        const Place place = object(scalar_type(), {name, Space::Global, 4 * more, 4 * each, {}, role});
        form.parameters.push_back(
            {text("global {}uint* {}", role == Object::Role::Input ? "const " : "", name),
             form.objects.size() - 1});
        parameter_bytes_ += 8;
        return Pointer{spelt(name, place.address), pointer_to(scalar_type(), Space::Global)};
    };
    out_ = named("out", Object::Role::Result, results_per_item, 0);
    const Pointer in = named("in", Object::Role::Input, 1, 32);
    here.cells = {element(named("own", Object::Role::Result, 1, 0), gid)};
    here.uniforms = {load(element(in, group)), load(element(in, group + 13)), group};
    here.varyings = {load(element(in, gid)), load(element(in, gid + 29)), lid, gid};
    here.sum = variable_with(1, "sum");
    for (size_t index = 1; index < results_per_item; ++index)
        here.numbers.push_back(variable_with(load(element(in, gid + 3 * index))));
    here.tile = shared_array(scalar_type(), random.one_in(4) ? Space::Global : Space::Local);
}

void Author::choose_ids(size_t most_items) {
    const bool is_planar = random.one_in(5);
    // One group is narrower than any vector unit. The other fills several, and leaves some work-items over.
    const size_t narrow = random.pick(std::array<size_t, 5>{2, 3, 3, 4, 5});
    const size_t wide = random.pick(std::array<size_t, 4>{32, 35, 45, 64});
    most_items_ = std::min(wide, most_items);
    for (const size_t items : {std::min(is_planar ? 4 : narrow, most_items), most_items_})
        form.launches.push_back(is_planar && items > 1 ? std::vector<size_t>{items / 2, 2}
                                                       : std::vector{items});
    if (random.one_in(5)) std::swap(form.launches[0], form.launches[1]);
    const bool has_variables = is_planar || !random.one_in(3);
    const auto id = [&](Id which, const char* name, const char* linear, const char* planar) {
        prologue.push_back({text("const uint {} = {};", name, is_planar ? planar : linear), {}, 0, name});
        return Value(has_variables ? name : text("(uint){}", linear), Value::Kind::Id,
                     static_cast<uint32_t>(which));
    };
    lid = id(Id::Local, "lid", "get_local_id(0)", "get_local_id(1) * get_local_size(0) + get_local_id(0)");
    size = id(Id::Size, "size", "get_local_size(0)", "get_local_size(0) * get_local_size(1)");
    group = id(Id::Group, "group", "get_group_id(0)", "get_group_id(0)");
    gid = id(Id::Global, "gid", "get_global_id(0)", "group * size + lid");
}

void Author::use_largest_group() {
    // More than any device has today, and few enough for the host.
    form.launches = {{1 << 14}};
    form.groups = 2;
    here.tile = shared_array(scalar_type(), Space::Global);
}

Pointer Author::pointer_parameter(const Data& type, const Value& address) {
    const std::string name = new_name("q");
    form.parameters.push_back({declarator(type, name), address.number >> offset_bits});
    parameter_bytes_ += 8;
    return {spelt(name, address), type};
}

Pointer Author::buffer(const Data& type, Space space, Object::Role role, size_t each, size_t more) {
    const Place place = object(type, {"", space, more * type->size, each * type->size, {}, role});
    Pointer pointer = pointer_parameter(pointer_to(type, space), place.address);
    form.objects.back().name = pointer.value.code;
    return pointer;
}

Place Author::value_parameter(const Data& type) {
    Bytes content(type->size, 0xee);
    randomise(*type, content.data(), random);
    Place place = object(type, {new_name("a"), Space::Private, type->size, 0, std::move(content)});
    form.parameters.push_back({declarator(type, place.code), form.objects.size() - 1});
    parameter_bytes_ += parameter_cost(type);
    return place;
}

bool Author::has_room_for(const Data& type, size_t spare) const {
    return form.parameters.size() < (device.parameter_bytes > 1024 ? 255 : 128) &&
           parameter_bytes_ + parameter_cost(type) + spare <=
               std::min<uint64_t>(device.parameter_bytes, 4096);
}

Pointer Author::shared_array(const Data& type, Space space) {
    if (space == Space::Global) return advanced(buffer(type, space, Object::Role::Scratch, 1), group * size);
    const Data array = array_of(type, most_items_);
    const Place place = object(array, {new_name("l"), space});
    declare(place.code, text("local {};", declarator(array, place.code)));
    return {spelt(place.code, place.address), pointer_to(type, space)};
}

Place Author::own_object(const Data& type, Space space) {
    if (space == Space::Private) return variable(type);
    if (space == Space::Local) return element(shared_array(type, space), lid);
    return element(buffer(type, space, Object::Role::Scratch, 1), gid);
}

Place Author::filled(const Data& type, Space space) {
    Place place = own_object(type, space);
    fill(place);
    return place;
}

Place Author::variable_at(const Pointer& pointer) {
    Place place = variable(pointer.type);
    assign(place, pointer.value);
    return place;
}

Value Author::constant() { return 2 + random.below(random.one_in(4) ? 100000 : 60); }

Value Author::uniform() { return random.pick(here.uniforms); }

Value Author::varying() {
    return random.one_in(2) ? load(random.pick(here.numbers)) : random.pick(here.varyings);
}

Value Author::expression() {
    const Value left = varying();
    const std::string_view symbol = random.pick(std::array{"+", "-", "^", "*"});
    if (symbol == "*") return left * (2 * random.below(50) + 3);
    const uint64_t kind = random.below(3);
    const Value right = kind == 0 ? constant() : kind == 1 ? uniform() : varying();
    return binary(left, symbol, right.code == left.code ? Value(1) : right);
}

Value Author::condition(bool is_uniform) {
    const Value subject = is_uniform ? uniform() : varying();
    switch (random.below(is_uniform ? 5 : 7)) {
        case 0:
            return binary(subject % 3, "==", random.below(3));
        case 1:
            return binary(subject % 5, "<", 2 + random.below(2));
        case 2:
            return both(binary(subject % 4, "!=", 0), condition(is_uniform));
        case 5:
            return either(binary(lid, "==", 0), subject & 2);
        case 6:
            return binary(lid, "<", binary(size, "/", 2));
        default:
            return subject & (random.one_in(2) ? 1 : 2);
    }
}

Value Author::index_below(size_t count) { return (random.one_in(5) ? uniform() : varying()) % count; }

Value Author::neighbour() {
    if (random.one_in(3)) return binary(binary(size, "-", 1), "-", lid);
    return (lid + (1 + random.below(3))) % size;
}

void Author::note(const Value& value) { assign(here.sum, load(here.sum) * 31 + value); }

void Author::work() {
    const Place number = random.pick(here.numbers);
    const uint64_t kind = random.below(here.cells.empty() ? 3 : 6);
    if (kind == 0) return note(expression());
    if (kind < 3) return assign(number, load(number) * 5 + expression());
    if (kind == 3) return assign(number, load(number) ^ load(random.pick(here.cells)));
    leave_mark();
}

void Author::leave_mark() {
    const Place cell = here.cells.empty() ? here.sum : random.pick(here.cells);
    assign(cell, load(cell) * 3 + expression());
}

void Author::barrier(std::optional<Space> fenced) {
    uint32_t fences = 1 + static_cast<uint32_t>(random.below(3));
    if (fenced && fences != (local_fence | global_fence))
        fences = fenced == Space::Local ? local_fence : global_fence;
    const bool has_new_name = random.one_in(4) && device.language >= 200;
    barrier_with(fences, has_new_name ? "work_group_barrier" : "barrier");
}

void Author::exchange() {
    const Pointer tile = here.tile.value();
    together([&] {
        assign(element(tile, lid), expression());
        barrier(tile.type->space);
        note(load(element(tile, neighbour())));
        barrier(tile.type->space);
    });
}

void Author::synchronise() { random.one_in(3) && here.tile ? exchange() : barrier(); }

void Author::uniform_loop(const Body& body) {
    const Loop::Style style = random.one_in(3) ? Loop::Style::Do : Loop::Style::For;
    loop(style, random.one_in(4) ? Value(3) : uniform() % 3 + 1, [&](const Loop& each) {
        here.uniforms.push_back(here.uniforms.front() + each.turn);
        body();
        here.uniforms.pop_back();
    });
}

size_t Author::pick_member(const Data& record, Use use) {
    while (true) {
        const size_t index = random.below(record->members.size());
        if (record->members[index].use <= use) return index;
    }
}

Place Author::leaf(const Place& whole, Use use) {
    const Data& type = whole.type;
    if (!type->is_aggregate()) return whole;
    if (type->kind == DataType::Kind::Vector) return lane(whole, random.below(type->count));
    if (type->kind == DataType::Kind::Array) return leaf(element(whole, index_below(type->count)), use);
    // An array is the member that can be indexed, so it gets a second chance.
    size_t index = pick_member(type, use);
    if (type->members[index].type->kind != DataType::Kind::Array) index = pick_member(type, use);
    return leaf(member(whole, index), use);
}

// Each scalar and vector, and of a union those of one member. `salt` differs between an array's elements.
void Author::visit(const Place& whole, const Value& salt, Use use,
                   const std::function<void(const Place&, const Value&)>& action) {
    const Data& type = whole.type;
    if (type->kind == DataType::Kind::Array) {
        loop(Loop::Style::For, type->count, [&](const Loop& each) {
            visit(element(whole, each.turn), salt + each.turn * (2 * random.below(40) + 5), use, action);
        });
    } else if (type->kind == DataType::Kind::Union) {
        visit(member(whole, pick_member(type, use)), salt, use, action);
    } else if (type->kind == DataType::Kind::Struct) {
        for (size_t index = 0; index < type->members.size(); ++index)
            visit(member(whole, index), salt, use, action);
    } else {
        action(whole, salt);
    }
}

void Author::fill(const Place& whole) {
    const Value start = random.pick(here.varyings);
    together([&] {
        visit(whole, start, Use::OnlyWritten, [&](const Place& part, const Value& salt) {
            if (!part.type->is_aggregate()) return assign(part, salt ^ random.below(1000));
            std::vector<Value> lanes;
            while (lanes.size() < part.type->count)
                lanes.push_back(lanes.size() % 3 == 0 ? salt + (lanes.size() + 1) : constant());
            assign_lanes(part, lanes);
        });
    });
}

void Author::change(const Place& whole) {
    const Place to = leaf(whole, Use::OnlyWritten);
    const Place from = leaf(whole);
    assign(to, load(from) + expression());
}

void Author::digest(const Place& whole) {
    together([&] {
        visit(whole, 0, Use::Any, [&](const Place& part, const Value&) {
            Value all = load(part.type->is_aggregate() ? lane(part, 0) : part);
            for (size_t index = 1; index < part.type->count; ++index) all = all * 3 + load(lane(part, index));
            note(all);
        });
    });
}

void Author::inside(const Function& function, const Body& body) {
    const Place& first = function.parameters.at(0);
    const Scope outer =
        std::exchange(here, {variable_with(load(first)), {first}, {group, group + size}, {lid, gid}});
    body();
    here = outer;
}

Function Author::helper(const std::string& qualifiers, Signature signature, const FunctionBody& body) {
    signature.parameters.insert(signature.parameters.begin(), scalar_type());
    return function(qualifiers, signature, [&](const Function& made) { inside(made, [&] { body(made); }); });
}

void Author::give_sum(const Function& from) { give(from, load(here.sum)); }

void Author::note_call(const Function& callee, std::vector<Value> arguments) {
    arguments.insert(arguments.begin(), expression());
    const Place result = variable(scalar_type());
    together([&] {
        call(callee, arguments, result);
        note(load(result));
    });
}

std::string Author::noinline() { return random.one_in(2) ? "static $NOINLINE " : "$NOINLINE "; }

std::string Author::any_qualifiers() {
    return random.one_in(2) ? noinline() : random.pick(std::array{"", "static ", "static inline "});
}

void Author::report() {
    assign(element(out_, gid * results_per_item), load(here.sum));
    for (size_t index = 1; index < results_per_item; ++index)
        assign(element(out_, gid * results_per_item + index), load(here.numbers.at(index - 1)));
}

}  // namespace clcheck::forms
