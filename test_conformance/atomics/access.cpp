#include "test_conformance/atomics/access.hpp"

#include "harness/base/text.hpp"
#include "test_conformance/suites.hpp"

namespace clcheck {
namespace {

std::vector<Shape> shapes(const Limits& limits) {
    const Level level = limits.context.level;
    std::vector<Shape> all = {limits.grid({by_level<size_t>(level, 3, 32, 128)}, {atomics_group_size})};
    if (level >= Level::Full) all.insert(all.end(), {limits.grid({200}, {5}), limits.grid({900}, {1})});
    return all;
}

// `$name(operand)` becomes before + operand + after. No operand has a parenthesis of its own.
std::string wrapped(std::string code, std::string_view name, const std::string& before,
                    std::string_view after) {
    for (size_t at = code.find(name); at != std::string::npos; at = code.find(name, at)) {
        code.replace(code.find(')', at), 1, after);
        code.replace(at, name.size(), before);
    }
    return code;
}

}  // namespace

std::string_view name_of(Order order) {
    return std::array{"relaxed", "acquire", "release", "acq_rel", "seq_cst"}.at(static_cast<size_t>(order));
}

std::string_view name_of(Scope scope) {
    return std::array{"sub_group", "work_group", "device", "all_svm_devices", "all_devices"}.at(
        static_cast<size_t>(scope));
}

std::vector<Value> atomic_values(bool with_floating) {
    std::vector<Value> values = {{"int", Type::Int},
                                 {"uint", Type::UInt},
                                 {"long", Type::Long},
                                 {"ulong", Type::ULong},
                                 {"intptr_t", Type::Long, true},
                                 {"uintptr_t", Type::ULong, true},
                                 {"ptrdiff_t", Type::Long, true},
                                 {"size_t", Type::ULong, true}};
    if (with_floating) values.insert(values.end(), {{"float", Type::Float}, {"double", Type::Double}});
    return values;
}

Scope Access::reach() const {
    return std::min(scope.value_or(is_legacy ? Scope::WorkGroup : Scope::Device),
                    is_local() ? Scope::WorkGroup : Scope::Device);
}

std::string Access::id(std::string_view function) const {
    std::string variant = "buffer";
    if (order)
        variant = scope ? text("{}_{}", name_of(*order), name_of(*scope)) : text("order_{}", name_of(*order));
    if (is_legacy && scope) variant = "across_groups";
    return case_id("atomics", function, text("{}_{}", value.name, name_of(space)), variant);
}

std::string Access::call(std::string_view function, std::string_view arguments,
                         std::string_view more_orders) const {
    if (!order) return text("{}({})", function, arguments);
    return text("{}_explicit({}, memory_order_{}{}{})", function, arguments, name_of(*order), more_orders,
                scope ? text(", memory_scope_{}", name_of(*scope)) : "");
}

Access Access::with(Order other) const {
    Access partner = *this;
    const Order own = effective_order();
    partner.order = own == Order::SeqCst && other != Order::Relaxed ? own
                    : own == Order::Relaxed                         ? own
                                                                    : other;
    return partner;
}

std::string Access::lacks(const Capabilities& device) const {
    std::vector<Requirement> all = {{.core_since = 200}};
    const auto claim = [&](const char* name) { all.push_back({{name}}); };
    if (size_of(value.on(device)) == 8) {
        claim("cl_khr_int64_base_atomics");
        claim("cl_khr_int64_extended_atomics");
    }
    if (space == Space::Generic) all.push_back(generic_address_space);
    if (effective_order() == Order::SeqCst) claim("__opencl_c_atomic_order_seq_cst");
    if (effective_order() != Order::SeqCst && effective_order() != Order::Relaxed)
        claim("__opencl_c_atomic_order_acq_rel");
    if (scope.value_or(Scope::Device) == Scope::Device) claim("__opencl_c_atomic_scope_device");
    if (scope > Scope::Device) claim("__opencl_c_atomic_scope_all_devices");
    if (scope == Scope::AllDevices) all.push_back({.core_since = 300});
    return all_of_them({all_unmet(all, device), missing_type(value.on(device), device)});
}

Script Access::script(std::vector<std::string> phases, const std::string& locals,
                      const Capabilities& device) const {
    const Type type = value.on(device);
    const std::string_view bits = name_of(unsigned_of(type));
    const std::string object = is_legacy ? std::string(value.name) : text("atomic_{}", value.name);
    const auto index = static_cast<size_t>(reach());
    const auto resolve = [&](std::string code) {
        code = wrapped(std::move(code), "$value(", text("($C)as_{}(", name_of(type)), ")");
        code = wrapped(std::move(code), "$bits(", text("as_{}(({})", bits, name_of(type)), ")");
        return filled(
            std::move(code),
            {{"$A", space == Space::Generic ? "volatile $object" : "volatile $space $object"},
             {"$object", object},
             {"$C", value.name},
             {"$B", bits},
             {"$space", is_local() ? "local" : "global"},
             {"$home", index == 0 ? "place" : "gid"},
             {"$mine", index == 0 ? "slot" : "lid"},
             {"$seats", std::array{"get_sub_group_size()", "size", "(uint)get_global_size(0)"}[index]},
             {"$seat", std::array{"lane", "lid", "gid"}[index]},
             {"$most", std::to_string(atomics_group_size)}});
    };
    Script script;
    for (std::string& phase : phases) script.phases.push_back(resolve(std::move(phase)));
    if (is_local()) {
        script.locals = resolve(locals);
        script.local_bytes =
            static_cast<size_t>(std::ranges::count(locals, '[')) * atomics_group_size * size_of(type);
    }
    for (const char* extension : {"cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics"}) {
        if (size_of(type) == 8 && device.has(extension))
            script.declarations += text("#pragma OPENCL EXTENSION {} : enable\n", extension);
    }
    return script;
}

std::vector<std::pair<size_t, size_t>> Access::sharers(const Stage& stage) const {
    if (reach() == Scope::Device) return {{0, stage.shape.items()}};
    const size_t size = stage.shape.group_size();
    std::vector<std::pair<size_t, size_t>> sets;
    for (size_t first = 0; first < stage.shape.items(); first += sets.back().second)
        sets.emplace_back(first,
                          std::min(reach() == Scope::SubGroup ? stage.sub_group : size, size - first % size));
    return sets;
}

AtomicTeams::AtomicTeams() : teams_{{{shapes}, {shapes, true}}} {}

void AtomicTeams::add(Piece piece, const Access& access) {
    teams_[access.scope == Scope::SubGroup ? 1 : 0].pieces.push_back(std::move(piece));
}

// `quick` has every type with the least that a device must have and with no order named, and every order
// and scope with one of the first types.
void AtomicTeams::add_c11(const std::string& function, const std::string& gives,
                          const std::vector<Value>& values, const std::vector<Order>& orders,
                          const Write& given) {
    const auto write = std::make_shared<const Write>(given);
    const std::array topics = {topic({function}, "atomic-functions", text("{} {}", function, gives)),
                               topic({function + "_explicit", function}, "atomic-functions",
                                     text("{}_explicit {}", function, gives))};
    const auto add_case = [&](const Access& access, Level level) {
        const auto& about = topics[access.order ? 1 : 0];
        add({access.id(about->families.front()), level, 2, about,
             access.value.has_pointer_size ? Type::UInt : access.value.type,
             [access, write](const Context& context) { return (*write)(access, context.device); },
             [access](const Capabilities& device) { return access.lacks(device); }},
            access);
    };
    for (size_t index = 0; index < values.size(); ++index) {
        const Value& value = values[index];
        size_t turn = function.size();
        for (const Space space : {Space::Global, Space::Local, Space::Generic}) {
            const Level plain = value.has_pointer_size                ? Level::Full
                                : space == Space::Global && index < 2 ? Level::Smoke
                                                                      : Level::Quick;
            add_case({value, space}, space == Space::Global ? std::min(plain, Level::Quick) : plain);
            for (const Order order : orders) {
                const auto level = [&] {
                    return turn++ % std::min<size_t>(values.size(), 2) == index && space != Space::Generic
                               ? Level::Quick
                               : Level::Full;
                };
                if (!value.has_pointer_size) add_case({value, space, false, order}, level());
                for (const Scope scope : all_scopes) {
                    const bool is_least = order == Order::Relaxed && scope == Scope::WorkGroup;
                    const Level sampled = level();
                    if (is_least || !value.has_pointer_size)
                        add_case({value, space, false, order, scope}, is_least ? plain : sampled);
                }
            }
        }
    }
}

void AtomicTeams::add_to(Catalogue& catalogue) {
    for (Team& team : teams_) add_team(catalogue, std::move(team));
}

void add_atomics(Catalogue& catalogue) {
    AtomicTeams teams;
    add_updates(teams);
    add_signals(teams);
    teams.add_to(catalogue);
}

}  // namespace clcheck
