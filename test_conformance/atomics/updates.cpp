#include "harness/base/text.hpp"
#include "harness/values/inputs.hpp"
#include "test_conformance/atomics/access.hpp"

// The functions that read, modify and write.
namespace clcheck {
namespace {

struct Update {
    std::string_view legacy_name;
    std::string_view c11_name;
    // What it leaves, in OpenCL C and on the host.
    const char* code;
    uint64_t (*leaves)(Scalar old, Scalar x, Scalar guess);
    // An operand that is likely to change a place again and again; `time` grows from update to update.
    uint64_t (*operand)(Type, uint64_t time, Random&);

    bool exchanges() const { return legacy_name.ends_with("xchg"); }
};

uint64_t any_bits(Type /*type*/, uint64_t /*time*/, Random& random) { return random.bits(); }
uint64_t one_bit(Type type, uint64_t /*time*/, Random& random) {
    return uint64_t{1} << random.below(bits_of(type));
}
// A normal number, where the type is floating.
uint64_t numbered(Type type, uint64_t time, Random& /*random*/) {
    return top_bit_of(type) / 2 + time * (size_of(type) == 8 ? 0x100000001 : 1);
}

constexpr std::array<Update, 11> updates = {{
    {"add", "fetch_add", "old + operand", [](Scalar old, Scalar x, Scalar) { return old.bits + x.bits; },
     any_bits},
    {"sub", "fetch_sub", "old - operand", [](Scalar old, Scalar x, Scalar) { return old.bits - x.bits; },
     any_bits},
    {"inc", "", "old + 1", [](Scalar old, Scalar, Scalar) { return old.bits + 1; }, any_bits},
    {"dec", "", "old - 1", [](Scalar old, Scalar, Scalar) { return old.bits - 1; }, any_bits},
    {"xchg", "exchange", "operand", [](Scalar, Scalar x, Scalar) { return x.bits; }, numbered},
    {"cmpxchg", "", "old == guess ? operand : old",
     [](Scalar old, Scalar x, Scalar guess) { return old == guess ? x.bits : old.bits; }, numbered},
    {"min", "fetch_min", "x < $value(old) ? operand : old",
     [](Scalar old, Scalar x, Scalar) { return (x.integer() < old.integer() ? x : old).bits; },
     [](Type type, uint64_t time, Random& random) {
         return static_cast<uint64_t>(max_of(type)) - 4 * time - random.below(9);
     }},
    {"max", "fetch_max", "x > $value(old) ? operand : old",
     [](Scalar old, Scalar x, Scalar) { return (x.integer() > old.integer() ? x : old).bits; },
     [](Type type, uint64_t time, Random& random) {
         return static_cast<uint64_t>(min_of(type)) + 4 * time + random.below(9);
     }},
    {"and", "fetch_and", "old & operand", [](Scalar old, Scalar x, Scalar) { return old.bits & x.bits; },
     [](Type type, uint64_t time, Random& random) { return ~one_bit(type, time, random); }},
    {"or", "fetch_or", "old | operand", [](Scalar old, Scalar x, Scalar) { return old.bits | x.bits; },
     one_bit},
    {"xor", "fetch_xor", "old ^ operand", [](Scalar old, Scalar x, Scalar) { return old.bits ^ x.bits; },
     any_bits},
}};

constexpr const Update& compare_exchange = updates[5];
// The legacy functions from here on are extended ones.
constexpr const Update* first_extended = &updates[6];

// First each work-item has an object to itself, so that the host knows every result.
constexpr const char* apart = R"(
$A* const p = $own;
global const $B* const given = (global const $B*)$in0 + 3 * $home;
$prepare
const $B operand = given[1], guess = given[2];
$update
((global $B*)$out1)[2 * $home] = old;
((global $B*)$out1)[2 * $home + 1] = now;
$keep
)";

constexpr const char* together = R"(
global $B* const chain = (global $B*)$out2 + ($home - $seat) * (1 + 2 * $times);
$A* const p = $shared;
$B guess = *(global const $B*)$in2;
for (uint time = 0; time < $times; ++time) {
    const $B operand = ((global const $B*)$in1)[$home * $times + time];
$update_in_loop    chain[1 + 2 * ($seat * $times + time)] = old;
    chain[2 + 2 * ($seat * $times + time)] = guess = now;
}
)";

// Long enough for groups on different cores to meet.
size_t times_of(const Access& access) { return access.reach() == Scope::Device ? 16 : 2; }

Scalar kept_value(Type type, Random& random) {
    const Scalar value = random_value(type, random);
    return value.is_nan() ? Scalar{type, format_of(type).nan()} : value;
}

// The bits that a comparison of bits leads to. Those of a comparison of numbers differ for zeros and NaNs.
Allowed by_bits_or_numbers(Type bits, uint64_t by_bits, uint64_t by_numbers) {
    Allowed allowed = Allowed::bits({bits, by_bits & mask_of(bits)});
    if (by_numbers == by_bits) return allowed;
    return allowed.add_doubtful(Allowed::bits({bits, by_numbers}),
                                "zeros or NaNs were compared as numbers; only a note says that bits are");
}

void fill_apart(const Update& update, const Access& access, Stage& stage) {
    const Type type = access.value.on(stage.context.device);
    const Type bits = unsigned_of(type);
    std::vector<Scalar> specials = special_values(type);
    std::erase_if(specials, [](Scalar value) { return value.is_nan(); });
    Column given(bits);
    Column before(bits);
    Results after;
    Results reported;
    for (size_t item = 0; item < stage.shape.items(); ++item) {
        const bool is_special = stage.round == 0 && item % 8 != 7;
        const size_t pair = item - item / 8;
        const Scalar old = is_special ? specials[pair % specials.size()] : kept_value(type, stage.random);
        const Scalar x = is_special ? specials[(pair + pair / specials.size()) % specials.size()]
                                    : kept_value(type, stage.random);
        // A guess that is wrong in the sign alone is an equal zero, and one that is wrong in the high half
        // equal in the low.
        const Scalar guess{
            type, old.bits ^ stage.random.pick(
                                 std::array{uint64_t{0}, uint64_t{0}, top_bit_of(type), old.bits ^ x.bits})};
        for (const Scalar each : {old, x, guess}) given.push(each.bits);
        before.push(old.bits);
        const uint64_t left = update.leaves(old, x, guess);
        const bool compares_floats = &update == &compare_exchange && is_floating(type);
        const bool is_equal_number = compares_floats && old.real() == guess.real();
        const uint64_t left_by_numbers = !compares_floats ? left : (is_equal_number ? x : old).bits;
        after.emplace_back(by_bits_or_numbers(bits, left, left_by_numbers));
        reported.emplace_back(by_bits_or_numbers(bits, old.bits, (is_equal_number ? guess : old).bits));
        reported.push_back(after.back());
    }
    const auto inputs = [given, type](size_t item) {
        return text("old {}, operand {}, compared with {}", describe({type, given[3 * item].bits}),
                    describe({type, given[3 * item + 1].bits}), describe({type, given[3 * item + 2].bits}));
    };
    stage.input(given);
    const auto left = [inputs](size_t item) { return inputs(item) + "; the value left"; };
    if (access.is_local()) {
        stage.output(bits, std::move(after), left);
    } else {
        stage.update(before, std::move(after), left);
    }
    stage.output(bits, std::move(reported),
                 [inputs](size_t index) { return inputs(index / 2) + "; what it returns"; });
}

void fill_together(const Update& update, const Access& access, Stage& stage) {
    const Type type = access.value.on(stage.context.device);
    const size_t times = times_of(access);
    const size_t items = stage.shape.items();
    const Scalar first = Scalar::from_integer(type, update.operand(type, 0, stage.random));
    Column operands(type, items * times);
    for (size_t index = 0; index < operands.size(); ++index)
        operands.set(index, update.operand(type, 1 + index % times * items + index / times, stage.random));
    std::vector<Chain> chains;
    for (const auto& [home, count] : access.sharers(stage)) {
        Chain& chain = chains.emplace_back(Chain{first, count * times});
        chain.about = text("work-items {} to {}", home, home + count - 1);
        chain.offset = home * (1 + 2 * times);
        if (access.is_legacy && access.scope)
            chain.doubt =
                "a legacy function was not atomic across work-groups; it need not be, but the CTS expects it";
        if (update.exchanges()) continue;
        Scalar last = first;
        for (size_t link = 0; link < chain.links; ++link)
            last = Scalar::from_integer(type, update.leaves(last, operands[home * times + link], last));
        chain.last = last.bits;
    }
    stage.input(operands);
    stage.input(column_of(type, {first.bits}));
    stage.chains(std::move(chains), items * (1 + 2 * times));
}

// `statements` make the call on `p`, with `x` and `guess`, and define `old` and `now`.
Script script_of(const Update& update, const Access& access, const std::string& call,
                 const Capabilities& device, const std::string& more_locals = "") {
    const std::string statements = "const $C x = $value(operand);\n" + call;
    const std::string tail = "memory_order_relaxed, memory_scope_work_group)";
    const std::string read =
        "const $C left = " + (access.is_legacy ? "*p" : "atomic_load_explicit(p, " + tail) + ";\n";
    const std::string first = "$value(first)";
    const bool is_local = access.is_local();
    const std::string keep =
        read + "((global $B*)$out0)[$home] = $bits(left);\nconst $B first = *(global const $B*)$in2;\n" +
        (access.is_legacy ? "*p = " + first : text("atomic_store_explicit(p, {}, {}", first, tail)) + ";";
    std::vector<std::string> phases = {
        filled(apart, {{"$own", is_local ? "&$cells[$mine]" : "($A*)((global $B*)$out0 + $home)"},
                       {"$prepare\n", !is_local          ? ""
                                      : access.is_legacy ? "*p = $value(given[0]);\n"
                                                         : "atomic_init(p, $value(given[0]));\n"},
                       {"$update", statements},
                       {"$keep", is_local ? keep : ""}}),
        filled(together, {{"$shared", is_local ? "&$cells[$mine - $seat]" : "($A*)chain"},
                          {"$update_in_loop", indent(statements, "    ")}})};
    if (is_local)
        phases.push_back(
            text("if ($seat == 0) {{\n    $A* const p = &$cells[$mine];\n    {}"
                 "    ((global $B*)$out2)[$home * (1 + 2 * $times)] = $bits(left);\n}}",
                 read));
    for (std::string& phase : phases) phase = replace_all(phase, "$times", std::to_string(times_of(access)));
    Script script = access.script(std::move(phases), "local $object $cells[$most];" + more_locals, device);
    script.fill = [&update, access](Stage& stage) {
        fill_apart(update, access, stage);
        fill_together(update, access, stage);
    };
    return script;
}

std::string returning_old(const Update& update, const std::string& call) {
    return text("const $C r = {};\nconst $B old = $bits(r), now = {};", call, update.code);
}

// A weak one may fail for no reason, so it is tried again while it finds what was guessed.
Script compare_exchange_script(const std::string& function, const Access& access, Space expected,
                               const Capabilities& device) {
    const Order order = access.effective_order();
    const Order failure = order == Order::SeqCst ? order
                          : access.acquires()    ? Order::Acquire
                                                 : Order::Relaxed;
    const std::string call =
        access.call(function, "p, expected, x", text(", memory_order_{}", name_of(failure)));
    const std::string attempt = function.ends_with("strong")
                                    ? text("const bool r = {};", call)
                                    : text(
                                          "bool r = false;\nfor (uint tries = 0; tries < 4096 && !r && "
                                          "$bits(*expected) == guess; ++tries) r = {};",
                                          call);
    const std::string place = expected == Space::Private ? "$C own;\nprivate $C* const expected = &own;"
                              : expected == Space::Local
                                  ? "local $C* const expected = &$guesses[$mine];"
                                  : "global $C* const expected = (global $C*)$out3 + $home;";
    Script script = script_of(
        compare_exchange, access,
        text("{}\n*expected = $value(guess);\n{}\nconst $B old = $bits(*expected), now = r ? operand : old;",
             place, attempt),
        device, expected == Space::Local ? " local $C $guesses[$most];" : "");
    script.fill = [fill = script.fill](Stage& stage) {
        fill(stage);
        stage.scratch(Column(Type::ULong, stage.shape.items()));
    };
    return script;
}

Piece legacy_piece(const Update& update, const std::string& function, const Access& access) {
    const Type type = access.value.type;
    const char* kind = &update >= first_extended ? "extended" : "base";
    std::vector<Requirement> requirements;
    if (function.starts_with("atom_"))
        requirements = {
            {{size_of(type) == 8 ? text("cl_khr_int64_{}_atomics", kind)
                                 : text("cl_khr_{}_int32_{}_atomics", name_of(access.space), kind)}}};
    const auto write = [&update, function, access, requirements](const Context& context) {
        const bool takes_operand = std::string_view(update.code).find("operand") != std::string_view::npos;
        const char* arguments = &update == &compare_exchange ? "p, $value(guess), x"
                                : takes_operand              ? "p, x"
                                                             : "p";
        Script script = script_of(update, access, returning_old(update, access.call(function, arguments)),
                                  context.device);
        if (!requirements.empty())
            script.declarations = text("#pragma OPENCL EXTENSION {} : enable", requirements[0].any_claim[0]);
        return script;
    };
    const Level level = access.scope                    ? is_signed(type) ? Level::Full : Level::Quick
                        : access.space == Space::Global ? Level::Smoke
                                                        : Level::Quick;
    return {access.id(function),
            level,
            2,
            topic({function}, size_of(type) == 8 ? "atomic-legacy-int64" : "atomic-legacy",
                  text("{} returns the old value and leaves its result, as one step", function)),
            type,
            write,
            needs(requirements)};
}

void add_legacy(AtomicTeams& teams, const Update& update) {
    for (const std::string prefix : {"atomic_", "atom_"}) {
        std::vector<Type> types = {Type::Int, Type::UInt};
        if (prefix == "atom_") types.insert(types.end(), {Type::Long, Type::ULong});
        if (prefix == "atomic_" && update.legacy_name == "xchg") types.push_back(Type::Float);
        for (const Type type : types) {
            const Value value{name_of(type), type};
            for (const Access& access : {Access{value, Space::Global, true},
                                         {value, Space::Local, true},
                                         {value, Space::Global, true, {}, Scope::Device}})
                teams.add(legacy_piece(update, prefix + std::string(update.legacy_name), access), access);
        }
    }
}

void add_compare_exchange(AtomicTeams& teams, const std::string& function) {
    const std::string gives = "compares bits, and either stores or reports what it found, as one step";
    teams.add_c11(function, gives, atomic_values(true), all_orders,
                  [function](const Access& access, const Capabilities& device) {
                      return compare_exchange_script(function, access, Space::Private, device);
                  });
    const std::string name = function + "_explicit";
    const auto about = topic({name, function}, "atomic-functions", text("{} {}", name, gives));
    for (const Space expected : {Space::Global, Space::Local}) {
        const Access access{{"uint", Type::UInt}, expected, false, Order::Relaxed, Scope::WorkGroup};
        teams.add({case_id("atomics", name, text("uint_{}", name_of(expected)), "expected_beside"),
                   Level::Quick, 2, about, Type::UInt,
                   [=](const Context& context) {
                       return compare_exchange_script(function, access, expected, context.device);
                   },
                   [access](const Capabilities& device) { return access.lacks(device); }},
                  access);
    }
}

}  // namespace

void add_updates(AtomicTeams& teams) {
    for (const Update& update : updates) add_legacy(teams, update);
    for (const Update& update : updates) {
        if (update.c11_name.empty()) continue;
        const std::string function = text("atomic_{}", update.c11_name);
        teams.add_c11(function, "returns the old value and leaves its result, as one step",
                      atomic_values(update.exchanges()), all_orders,
                      [&update, function](const Access& access, const Capabilities& device) {
                          return script_of(update, access,
                                           returning_old(update, access.call(function, "p, x")), device);
                      });
    }
    add_compare_exchange(teams, "atomic_compare_exchange_strong");
    add_compare_exchange(teams, "atomic_compare_exchange_weak");
}

}  // namespace clcheck
