#include "harness/base/text.hpp"
#include "test_conformance/atomics/access.hpp"

// Loads, stores, fences and flags: what one work-item makes known to another. None waits for another.
namespace clcheck {
namespace {

// How a work-item announces its payload, and how the next looks for it. `p` is the object and `q` the
// payload.
struct Signal {
    std::string send;
    std::string receive;
    // Having seen the signal, the receiver must see the payload.
    bool orders;
    std::string before_sending{};
    std::string after_receiving{};
    std::string write_payload = "*q = payload";
    std::string read_payload = "*q";
};

constexpr const char* passing = R"(
global const $B* const given = (global const $B*)$in0;
const uint from = ($seat + $seats - $distance % $seats) % $seats - $seat;
$A* p = $cell;
volatile $space $B* q = $payload;
const $B payload = ~given[$home];
$write;
$before$send;
p += (int)from;
q += (int)from;
const $C r = $receive;
$after((global $B*)$out1)[$home] = $bits(r);
((global $B*)$out2)[$home] = $ordered && $bits(r) != 0 ? $read : ~given[$home + from];
)";

size_t distance_of(const Access& access) {
    return access.reach() == Scope::Device ? atomics_group_size + 1 : 1;
}

void fill_signal(const Access& access, Stage& stage) {
    const Type type = access.value.on(stage.context.device);
    const Type bits = unsigned_of(type);
    const Column values = plain_values(type, stage.shape.items(), stage.random);
    Column given(bits);
    // Zero stands for no signal yet, and a torn value shows only if both halves differ from it.
    for (size_t item = 0; item < values.size(); ++item)
        given.push(values[item].bits | top_bit_of(type) >> 8 | 1);
    Results seen;
    Results payloads;
    for (const auto& [home, count] : access.sharers(stage)) {
        for (size_t seat = 0; seat < count; ++seat) {
            const size_t sender = (seat + count - distance_of(access) % count) % count;
            Allowed signal = Allowed::bits(given[home + sender]);
            seen.push_back(sender == seat ? signal : signal.add_bits(0, 0));
            payloads.push_back(Allowed::bits(whole(bits, ~given[home + sender].bits)));
        }
    }
    const auto about = [](const char* what) {
        return [what](size_t item) { return text("{} of work-item {}", what, item); };
    };
    stage.input(given);
    stage.scratch(Column(bits, 2 * given.size()));
    stage.output(bits, std::move(seen), about("the signal that was seen by the load"));
    stage.output(bits, std::move(payloads), about("the payload behind the signal that was seen by the load"));
    stage.output(bits, results_of(given), about("after a barrier, the object"));
}

Script signal_script(const Access& access, const Signal& signal, const Capabilities& device) {
    const bool is_local = access.is_local();
    const std::string cell = is_local ? "&$cells[$mine]" : "($A*)((global $B*)$out0 + $home)";
    const std::string clearing =
        text("{};\n$payloads[$mine] = 0;",
             access.is_legacy ? "$cells[$mine] = 0" : "atomic_init(&$cells[$mine], ($C)0)");
    const auto line = [](const std::string& statement) { return statement.empty() ? "" : statement + ";\n"; };
    Script script = access.script(
        {is_local ? clearing : "",
         filled(passing, {{"$cell", cell},
                          {"$payload",
                           is_local ? "&$payloads[$mine]" : "(global $B*)$out0 + get_global_size(0) + $home"},
                          {"$distance", std::to_string(distance_of(access))},
                          {"$write", signal.write_payload},
                          {"$before", line(signal.before_sending)},
                          {"$send", signal.send},
                          {"$receive", signal.receive},
                          {"$after", line(signal.after_receiving)},
                          {"$ordered", signal.orders ? "1" : "0"},
                          {"$read", signal.read_payload}}),
         text("$A* const p = {};\nconst $C r = {};\n((global $B*)$out3)[$home] = $bits(r);", cell,
              signal.receive)},
        "local $object $cells[$most];\nlocal $B $payloads[$most];", device);
    script.fill = [access](Stage& stage) { fill_signal(access, stage); };
    return script;
}

Signal by_store_and_load(const Access& store, const Access& load) {
    return {store.call("atomic_store", "p, $value(given[$home])"), load.call("atomic_load", "p"),
            store.releases() && load.acquires()};
}

std::string fence_flag(const Access& access) {
    return access.is_local() ? "CLK_LOCAL_MEM_FENCE" : "CLK_GLOBAL_MEM_FENCE";
}

Script fence_script(const Access& access, const Capabilities& device) {
    const Access relaxed = access.with(Order::Relaxed);
    const auto fence = [&](bool is_own, Order other) {
        return text("atomic_work_item_fence({}, memory_order_{}, memory_scope_{})", fence_flag(access),
                    name_of(is_own ? *access.order : *access.with(other).order), name_of(*access.scope));
    };
    Signal signal = by_store_and_load(relaxed, relaxed);
    signal.orders = access.order != Order::Relaxed;
    signal.before_sending = fence(access.releases(), Order::Release);
    signal.after_receiving = fence(access.acquires(), Order::Acquire);
    return signal_script(access, signal, device);
}

void add_fences(AtomicTeams& teams, Space space) {
    const Value value{"uint", Type::UInt};
    const std::string gives = "orders the stores before a signal and the loads after it";
    const auto about = topic({"atomic_work_item_fence"}, "fences", "a fence " + gives);
    for (const Order order : all_orders) {
        for (const Scope scope : all_scopes) {
            const Access access{value, space, false, order, scope};
            // Every device has fences that acquire and release.
            const Access least = order == Order::SeqCst ? access : access.with(Order::Relaxed);
            teams.add({access.id("atomic_work_item_fence"),
                       order == Order::AcqRel && scope == Scope::WorkGroup ? Level::Smoke : Level::Quick, 2,
                       about, Type::UInt,
                       [access](const Context& context) { return fence_script(access, context.device); },
                       [least](const Capabilities& device) { return least.lacks(device); }},
                      access);
        }
    }
    // The payload is atomic too, as these fences make no promise for plain memory.
    const Access access{value, space, true};
    for (const std::string name : {"mem_fence", "read_mem_fence", "write_mem_fence"}) {
        const auto fence = [&](const char* not_this) {
            return text("{}({})", name == not_this ? "mem_fence" : name, fence_flag(access));
        };
        const Signal signal{"atomic_xchg(p, given[$home])",
                            "atomic_or(p, 0)",
                            true,
                            fence("read_mem_fence"),
                            fence("write_mem_fence"),
                            "atomic_xchg(q, payload)",
                            "atomic_or(q, 0)"};
        teams.add({access.id(name), Level::Smoke, 2,
                   topic({name}, "legacy-mem-fence-functions", text("{} {}", name, gives)), Type::UInt,
                   [access, signal](const Context& context) {
                       return signal_script(access, signal, context.device);
                   }},
                  access);
    }
}

Script init_script(const Access& access, const Capabilities& device) {
    const std::string cell =
        access.is_local() ? "&$cells[$index]" : "($A*)((global $B*)$out0 + group * size + $index)";
    Script script = access.script(
        {text("global const $B* const given = (global const $B*)$in0;\n"
              "$A* const p = {};\natomic_init(p, $value(given[gid]));",
              replace_all(cell, "$index", "lid")),
         text("const $C r = {};\n((global $B*)$out1)[group * size + size - 1 - lid] = $bits(r);",
              access.call("atomic_load", replace_all(cell, "$index", "size - 1 - lid")))},
        "local $object $cells[$most];", device);
    script.fill = [type = access.value.on(device)](Stage& stage) {
        const Column values = plain_values(type, stage.shape.items(), stage.random);
        stage.input(values);
        stage.scratch(Column(type, values.size()));
        stage.output(type, results_of(values));
    };
    return script;
}

void add_init(AtomicTeams& teams) {
    const auto about =
        topic({"atomic_init"}, "the-atomic_init-function", "atomic_init gives the object its value");
    for (const Value& value : atomic_values(true)) {
        for (const Space space : {Space::Global, Space::Local, Space::Generic}) {
            const Access access{value, space, false, Order::Relaxed, Scope::WorkGroup};
            teams.add({Access{value, space}.id("atomic_init"),
                       space == Space::Global && !value.has_pointer_size ? Level::Smoke : Level::Quick, 1,
                       about, value.has_pointer_size ? Type::UInt : value.type,
                       [access](const Context& context) { return init_script(access, context.device); },
                       [access](const Capabilities& device) { return access.lacks(device); }},
                      access);
        }
    }
}

constexpr const char* flag_apart = R"(
$A* const p = $own;
$clear;
uint r = $set;
r += 2 * $set;
$clear;
r += 4 * $set;
((global uint*)$out1)[$home] = r;
)";

// Whoever finds the flag clear counts up. Where the orders make a lock of it, the flag is cleared again.
constexpr const char* flag_together = R"(
global uint* const chain = (global uint*)$out2 + 3 * ($home - $seat);
$A* const p = $shared;
volatile $space uint* const count = $count;
uint old = 0, now = 0;
if (!$set) {
    old = *count;
    *count = now = old + 1;
    $unlock
}
chain[1 + 2 * $seat] = old;
chain[2 + 2 * $seat] = now;
)";

Script flag_script(const Access& set, const Access& clear, const Capabilities& device) {
    const bool is_local = set.is_local();
    const bool locks = set.acquires() && clear.releases();
    std::vector<std::string> phases = {flag_apart, flag_together};
    if (is_local) {
        phases[0] += clear.call("atomic_flag_clear", "&$locks[$mine]") + ";\n$counts[$mine] = 0;";
        phases.emplace_back("if ($seat == 0) ((global uint*)$out2)[3 * $home] = $counts[$mine];");
    }
    for (std::string& phase : phases) {
        phase =
            filled(phase, {{"$own", is_local ? "&$cells[$mine]" : "($A*)((global uint*)$out0 + 2 * $home)"},
                           {"$shared", is_local ? "&$locks[$mine - $seat]"
                                                : "($A*)((global uint*)$out0 + 2 * ($home - $seat) + 1)"},
                           {"= $count;", is_local ? "= &$counts[$mine - $seat];" : "= chain;"},
                           {"$unlock", locks ? "$clear;" : ""},
                           {"$clear", clear.call("atomic_flag_clear", "p")},
                           {"$set", set.call("atomic_flag_test_and_set", "p")}});
    }
    Script script = set.script(
        std::move(phases), "local $object $cells[$most], $locks[$most];\nlocal uint $counts[$most];", device);
    script.fill = [set, locks](Stage& stage) {
        const size_t items = stage.shape.items();
        stage.scratch(Column(Type::UInt, 2 * items));
        stage.output(Type::UInt, Results(items, Allowed::bits({Type::UInt, 2})), [](size_t) {
            return "clear, set, set, clear, set: a bit for each set that finds it set";
        });
        std::vector<Chain> chains;
        for (const auto& [home, count] : set.sharers(stage)) {
            chains.push_back({{Type::UInt, 0},
                              count,
                              locks ? std::nullopt : std::optional(1),
                              "a count that the flag guards"});
            chains.back().offset = 3 * home;
        }
        stage.chains(std::move(chains), 3 * items);
    };
    return script;
}

}  // namespace

void add_signals(AtomicTeams& teams) {
    const std::vector<Order> storing = {Order::Relaxed, Order::Release, Order::SeqCst};
    teams.add_c11("atomic_store", "stores the whole value, after what it releases", atomic_values(true),
                  storing, [](const Access& access, const Capabilities& device) {
                      return signal_script(access, by_store_and_load(access, access.with(Order::Acquire)),
                                           device);
                  });
    teams.add_c11("atomic_load", "gives a value that was stored, and acquires what came before it",
                  atomic_values(true), {Order::Relaxed, Order::Acquire, Order::SeqCst},
                  [](const Access& access, const Capabilities& device) {
                      return signal_script(access, by_store_and_load(access.with(Order::Release), access),
                                           device);
                  });
    const std::vector<Value> flag = {{"flag", Type::Int}};
    teams.add_c11("atomic_flag_test_and_set", "sets the flag and says whether it was set, as one step", flag,
                  all_orders, [](const Access& access, const Capabilities& device) {
                      return flag_script(access, access.with(Order::Release), device);
                  });
    teams.add_c11("atomic_flag_clear", "clears the flag", flag, storing,
                  [](const Access& access, const Capabilities& device) {
                      return flag_script(access.with(Order::Acquire), access, device);
                  });
    add_init(teams);
    add_fences(teams, Space::Global);
    add_fences(teams, Space::Local);
}

}  // namespace clcheck
