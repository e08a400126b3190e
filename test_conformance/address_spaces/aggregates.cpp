#include "test_conformance/address_spaces/aggregates.hpp"

#include "harness/base/text.hpp"

namespace clcheck {
namespace {

// A type that every device has, with where each of its integers lies.
struct Layout {
    struct Field {
        // From the object: ".m1[2].s0".
        std::string path;
        Type type;
        size_t offset;
        // Writing a lane of three may leave the fourth undefined, which a simulator reports at the next copy.
        bool is_beside_padding;
    };

    std::string declaration;
    size_t size = 0;
    size_t alignment = 1;
    std::vector<Field> fields{};
};

Layout random_vector(Random& random, bool is_scalar) {
    const Type element = integer_types[random.below(6)];
    const VectorType type{element,
                          is_scalar || random.one_in(2) ? 1 : random.pick(std::array{2U, 3U, 3U, 4U, 8U})};
    Layout layout{type.name(), type.size(), type.size()};
    for (unsigned lane = 0; lane < type.width; ++lane)
        layout.fields.push_back({type.width == 1 ? "" : text(".s{}", lane), element,
                                 size_t{lane} * size_of(element), type.width == 3});
    return layout;
}

// The members of a union all start at 0. Only its largest is used, so that the copy must take all of it.
// A packed record has no vector and only arrays of bytes: an element would be reached through a misaligned
// pointer.
Layout random_record(Random& random, bool is_union, bool is_packed, int depth) {
    Layout record{
        text("{}{} {{", is_union ? "union" : "struct", is_packed ? " __attribute__((packed))" : "")};
    const int members = random.between(2, 4);
    for (int index = 0; index < members; ++index) {
        const bool is_nested = depth > 0 && random.one_in(3);
        const Layout member = is_nested ? random_record(random, random.one_in(3), is_packed, depth - 1)
                                        : random_vector(random, is_packed);
        const size_t count =
            member.size <= (is_packed ? 1 : 8) && random.one_in(3) ? random.pick(std::array{3, 5}) : 1;
        const size_t alignment = is_packed ? 1 : member.alignment;
        const size_t offset = is_union ? 0 : aligned(record.size, alignment);
        record.declaration +=
            text(" {} m{}{};", member.declaration, index, count == 1 ? "" : text("[{}]", count));
        record.alignment = std::max(record.alignment, alignment);
        if (offset + count * member.size <= record.size) continue;
        if (is_union) record.fields.clear();
        record.size = offset + count * member.size;
        for (size_t element = 0; element < count; ++element) {
            for (const auto& [path, type, within, is_beside_padding] : member.fields)
                record.fields.push_back(
                    {text(".m{}{}{}", index, count == 1 ? "" : text("[{}]", element), path), type,
                     offset + element * member.size + within, is_beside_padding});
        }
    }
    record.declaration += " }";
    record.size = aligned(record.size, record.alignment);
    return record;
}

constexpr size_t group_size = 4;

// Each work-item has one record. A few of its integers are inverted on the way, and all are compared as
// bytes.
Script record_script(const std::string& kind, unsigned number, std::string_view space,
                     const Context& context) {
    Random random(number, kind);
    Layout layout;
    do {
        layout = random_record(random, kind == "union", kind == "packed_struct", 1);
    } while (layout.size > 128);
    const size_t most = std::min<size_t>(group_size, context.device.max_group_size);
    std::vector<Layout::Field> changed = layout.fields;
    std::erase_if(changed, [](const Layout::Field& field) { return field.is_beside_padding; });
    random.shuffle(changed);
    changed.resize(std::min<size_t>(changed.size(), 4));
    std::string changes;
    for (const Layout::Field& field : changed) changes += text("    record{0} = ~record{0};\n", field.path);

    Script script;
    script.declarations =
        text("typedef {} $record;\n$record $changed($record record) {{\n{}    return record;\n}}",
             layout.declaration, changes);
    const std::string loaded = "((global const $record*)$in0)[gid]";
    const std::string stored = "((global uint*)$out1)[gid] = sizeof($record);\n((global $record*)$out0)";
    if (space == "local") {
        script.locals = text("local $record $tile[{}];", most);
        script.local_bytes = most * layout.size;
        script.phases = {text("$tile[lid] = $changed({});", loaded),
                         stored + "[gid + size - 1 - 2 * lid] = $tile[size - 1 - lid];"};
    } else {
        script.phases = {
            text("$record pair[2];\npair[$in1[gid]] = {};\npair[1 - $in1[gid]] = "
                 "$changed(pair[$in1[gid]]);\n{}[gid] = pair[1 - $in1[gid]];",
                 loaded, stored)};
    }
    script.fill = [layout, changed](Stage& stage) {
        const size_t items = stage.shape.items();
        Column bytes(Type::UChar);
        Column picks(Type::UChar);
        while (bytes.size() < items * layout.size) bytes.push(stage.random.bits());
        Results results(bytes.size(), Allowed::anything(Type::UChar));
        const auto set = [&](const std::vector<Layout::Field>& fields, size_t start, uint64_t flipped) {
            for (const auto& [path, type, offset, is_beside_padding] : fields) {
                for (size_t at = start + offset; at < start + offset + size_of(type); ++at)
                    results[at] = Allowed::bits({Type::UChar, bytes[at].bits ^ flipped});
            }
        };
        for (size_t item = 0; item < items; ++item) {
            picks.push(stage.random.below(2));
            set(layout.fields, item * layout.size, 0);
            set(changed, item * layout.size, 0xff);
        }
        stage.input(bytes);
        stage.input(picks);
        stage.output(Type::UChar, std::move(results), [size = layout.size](size_t at) {
            return text("byte {} of record {}", at % size, at / size);
        });
        stage.output(Type::UInt, Results(items, Allowed::bits({Type::UInt, layout.size})),
                     [](size_t) { return "sizeof"; });
    };
    return script;
}

// A vector lies beside two arrays of an odd size, and must keep its alignment.
constexpr const char* arrays = R"(
global const uint* const given = (global const uint*)$in0 + 4 * gid;
$declare
for (uint k = 0; k < $length; ++k) {
    first[k] = given[0] + k * given[1];
    second[$length - 1 - k] = given[0] ^ k;
}
wide[given[2] % 2] = vload4(0, given);
$between
uint sum = 0;
for (uint k = 0; k < $length; ++k) sum = 3 * sum + first[(k + given[2]) % $length] + second[k];
((global uint4*)$out0)[gid] = wide[given[2] % 2] + sum;
)";

Script array_script(Type type, size_t length, std::string_view space, bool has_barrier,
                    const Context& context) {
    const bool is_local = space == "local";
    const size_t bytes = 2 * length * size_of(type) + 32;
    const size_t most = is_local ? std::clamp<size_t>(local_budget(context.device) / bytes, 1, 5) : 5;
    const auto resolve = [&](const std::string& code) {
        return filled(
            code, {{"$declare", is_local ? "local $T* const first = $firsts[lid];\nlocal $T* const second = "
                                           "$seconds[lid];\nlocal uint4* const wide = $wides[lid];"
                                         : "$T first[$length];\nuint4 wide[2];\n$T second[$length];"},
                   {"$between\n", has_barrier ? "barrier(CLK_LOCAL_MEM_FENCE);\n" : ""},
                   {"$T", name_of(type)},
                   {"$length", std::to_string(length)},
                   {"$most", std::to_string(most)}});
    };
    const auto fill = [type, length](Stage& stage) {
        Column given(Type::UInt);
        Results results;
        for (size_t item = 0; item < stage.shape.items(); ++item) {
            std::array<uint64_t, 4> own{};
            for (uint64_t& value : own) given.push(value = stage.random.bits() >> 33);
            uint64_t sum = 0;
            for (size_t k = 0; k < length; ++k)
                sum = 3 * sum + ((own[0] + (k + own[2]) % length * own[1]) & mask_of(type)) +
                      ((own[0] ^ (length - 1 - k)) & mask_of(type));
            for (const uint64_t value : own) results.push_back(exactly_whole(Type::UInt, value + sum));
        }
        stage.input(given);
        stage.output(Type::UInt, std::move(results));
    };
    return {{resolve(arrays)},
            fill,
            "",
            is_local ? resolve("local $T $firsts[$most][$length];\nlocal uint4 $wides[$most][2];\nlocal $T "
                               "$seconds[$most][$length];")
                     : "",
            most * bytes,
            [most](const Limits& limits) { return std::vector{limits.grid({3}, {most})}; }};
}

void add_records(Team& team) {
    for (const std::string kind : {"struct", "packed_struct", "union"}) {
        const auto about = topic({kind + "_copy"}, "alignment-of-types",
                                 "members lie at their natural alignment, and a copy keeps them all");
        for (unsigned number = 0; number < 40; ++number) {
            for (const char* space : {"private", "local"}) {
                team.pieces.push_back({case_id("address_spaces", kind + "_copy",
                                               text("layout{:02}_{}", number, space), "buffer"),
                                       number == 0  ? Level::Smoke
                                       : number < 8 ? Level::Quick
                                                    : Level::Full,
                                       3, about, Type::UChar, [=](const Context& context) {
                                           return record_script(kind, number, space, context);
                                       }});
            }
        }
    }
}

}  // namespace

void add_aggregates(Team& team) {
    add_records(team);
    const auto about = topic({"odd_array"}, "address-space-qualifiers",
                             "each element of an array keeps its value, whatever the array's size");
    size_t turn = 0;
    for (const size_t length : {1, 3, 7, 17, 63, 255, 257}) {
        for (const Type type : {Type::UChar, Type::UShort, Type::UInt}) {
            for (const auto& [space, variant] :
                 {std::pair("private", "buffer"), {"private", "across_barrier"}, {"local", "buffer"}}) {
                const bool has_barrier = variant == std::string_view("across_barrier");
                const bool is_sampled = turn++ % 4 == 0 || (type == Type::UChar && length == 255);
                team.pieces.push_back({case_id("address_spaces", "odd_array",
                                               text("{}_x{}_{}", name_of(type), length, space), variant),
                                       !is_sampled   ? Level::Full
                                       : length == 3 ? Level::Smoke
                                                     : Level::Quick,
                                       8, about, type, [=, space = space](const Context& context) {
                                           return array_script(type, length, space, has_barrier, context);
                                       }});
            }
        }
    }
}

}  // namespace clcheck
