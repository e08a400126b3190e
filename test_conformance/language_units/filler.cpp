#include "test_conformance/language_units/filler.hpp"

#include <algorithm>
#include <numeric>

#include "harness/catalogue/trial.hpp"

namespace clcheck::language_units {
namespace {

using Kind = Layout::Kind;

// Longer arrays are given and probed only here and there.
constexpr unsigned most_dense_elements = 8;

std::string reading_of(Type type) { return is_floating(type) ? "(uint)(@ * 4)" : "(uint)@"; }

std::string lane_step(unsigned lane) { return text(".s{:x}", lane); }

// Whether `{0}` is a valid initialiser.
bool starts_with_scalar(const Layout& layout) {
    return layout.is_aggregate() ? starts_with_scalar(layout.parts.front()) : layout.kind != Kind::Vector;
}

}  // namespace

size_t Layout::most_alignment() const {
    size_t most = kind == Kind::Vector ? VectorType{element, count}.size() : 8;
    for (const Layout& each : parts) most = std::max(most, each.most_alignment());
    return most;
}

size_t Layout::most_bytes() const {
    if (kind == Kind::Array) return count * parts.front().most_bytes();
    if (kind == Kind::Text) return count;
    if (kind == Kind::Number) return size_of(element);
    const size_t alignment = most_alignment();
    size_t bytes = parts.empty() ? alignment : 0;
    for (const Layout& each : parts) bytes += aligned(each.most_bytes(), alignment);
    return bytes;
}

Kind Filler::draw_kind(bool is_aggregate) {
    for (;;) {
        const Kind kind = random_.pick(kinds_);
        if ((kind >= Kind::Array) == is_aggregate) return kind;
    }
}

Layout Filler::draw(Kind kind, unsigned scalars) {
    Layout layout{kind, random_.pick(form_.number_types())};
    if (kind == Kind::Vector) layout.count = random_.pick(vector_widths);
    if (kind == Kind::Text) layout.count = random_.between(1, 11);
    if (!layout.is_aggregate()) return layout;
    layout.count = random_.between(2, 5);
    const unsigned share = kind == Kind::Union ? scalars / 2 : scalars / layout.count;
    for (unsigned part = 0; part < (kind == Kind::Array ? 1 : layout.count); ++part) {
        const bool is_nested = share >= 2 && !random_.one_in(kind == Kind::Array ? 8 : 3);
        layout.parts.push_back(draw(draw_kind(is_nested), share));
    }
    if (kind == Kind::Array) {
        if (layout.parts.front().kind == Kind::Number && random_.one_in(3))
            layout.count = random_.between(most_dense_elements + 1, Form::inputs - 1);
        return layout;
    }
    std::string members;
    for (unsigned part = 0; part < layout.count; ++part)
        members += text("{}; ", declaration(layout.parts[part], text("m{}", part)));
    const bool is_packed = kind == Kind::Struct && random_.one_in(5) &&
                           std::ranges::all_of(layout.parts, [](const Layout& each) {
                               return each.kind == Kind::Number || each.kind == Kind::Text;
                           });
    layout.name = text("$t{}", std::ranges::count(form_.units[0], '\n'));
    form_.units[0] += text("typedef {}{} {{ {}}} {};\n", kind == Kind::Union ? "union" : "struct",
                           is_packed ? " __attribute__((packed))" : "", members, layout.name);
    return layout;
}

std::string Filler::declaration(const Layout& layout, const std::string& name,
                                const std::string& space) const {
    switch (layout.kind) {
        case Kind::Array:
            return declaration(layout.parts.front(), text("{}[{}]", name, layout.count), space);
        case Kind::Text:
            return text("{}char {}[{}]", space, name, layout.count);
        case Kind::Pointer:
            return text("{}uint* {}{}", pointee_space, space, name);
        case Kind::Truth:
            return text("{}bool {}", space, name);
        case Kind::Number:
        case Kind::Vector:
            return text("{}{} {}", space, VectorType{layout.element, layout.count}.name(), name);
        default:
            return text("{}{} {}", space, layout.name, name);
    }
}

std::string Filler::number(Type type, const std::string& path, bool is_lane) {
    const auto give = [&](uint64_t value, const std::string& written) {
        leaves_.push_back({is_lane ? "a given lane" : "a given number", path, reading_of(type),
                           static_cast<uint32_t>(value)});
        // The operands of a vector literal must have the type of its lanes.
        return is_lane ? text("({})({})", name_of(type), written) : written;
    };
    const int small = random_.between(1, 60);
    const int scale = is_floating(type) ? 4 : 1;
    if (is_computed && random_.one_in(3)) return give(scale * (small + 7), Form::unknown(small) + " + 7");
    switch (random_.below(10)) {
        case 0:
            return give(scale * (small + 4), text("sizeof(int) + {}", small));
        case 1:
            return give(scale * ('a' + small % 26), text("'{}'", static_cast<char>('a' + small % 26)));
        case 2:
            return give(scale * small, text("{} > 3 ? {} : 1", small + 3, small));
        case 3:
            return give(is_floating(type) ? 4 * small + 3 : small, text("{}.75f", small));
        default:
            break;
    }
    if (is_floating(type)) return give(4 * small + 1, text("{}.25{}", small, type == Type::Float ? "f" : ""));
    const uint64_t magnitude = random_.bits() & static_cast<uint64_t>(max_of(type));
    const bool is_negative = is_signed(type) && random_.one_in(2);
    const uint64_t value = is_negative ? -magnitude : magnitude;
    if (size_of(type) == 8)
        leaves_.push_back(
            {"a given number", path, "(uint)((ulong)@ >> 32)", static_cast<uint32_t>(value >> 32)});
    return give(value,
                is_signed(type) ? text("{}{}", is_negative ? "-" : "", magnitude) : text("{:#x}u", value));
}

std::string Filler::truth(const std::string& path) {
    // The first three are false. Some of the others have no bit in their lowest byte.
    Names values = {"false", "0", "0.0f", "true", "1", "2", "256", "-1", "0.5f"};
    if (is_computed) values.push_back(Form::unknown(2) + " << 8");
    const size_t choice = random_.below(values.size());
    leaves_.push_back({"a given bool", path, "(uint)@", choice >= 3});
    return values[choice];
}

std::string Filler::lanes(const Layout& layout, const std::string& path) {
    const std::string type = VectorType{layout.element, layout.count}.name();
    if (random_.one_in(4)) {
        const auto lane = static_cast<unsigned>(random_.below(layout.count));
        return text("({})({})", type, number(layout.element, path + lane_step(lane), true));
    }
    Names operands;
    for (unsigned lane = 0; lane < layout.count; ++lane) {
        const size_t before = leaves_.size();
        operands.push_back(number(layout.element, path + lane_step(lane), true));
        if (lane + 1 < layout.count && random_.below(layout.count) >= 2) leaves_.resize(before);
    }
    if (layout.count > 2 && random_.one_in(3)) {
        const auto pair = operands.begin() + static_cast<int>(random_.below(layout.count - 1));
        *pair = text("({}2)({}, {})", name_of(layout.element), pair[0], pair[1]);
        operands.erase(pair + 1);
    }
    return text("({})({})", type, join(operands, ", "));
}

std::string Filler::letters(const Layout& layout, const std::string& path) {
    static const std::vector<std::pair<const char*, uint8_t>> special = {
        {"\\n", '\n'},  {"\\\\", '\\'}, {"\\\"", '"'},       {"\\000", 0}, {"\\377", 255},
        {"\\101", 'A'}, {"\\t", '\t'},  {"\\x80\" \"", 128}, {"%", '%'},   {"/\" \"", '/'}};
    // A string that fills the array has no terminator.
    const unsigned length = random_.one_in(3) ? layout.count : random_.below(layout.count);
    std::string written;
    for (unsigned place = 0; place < layout.count; ++place) {
        uint8_t code = 0;
        if (place < length && random_.one_in(3)) {
            const auto [escape, value] = random_.pick(special);
            written += escape;
            code = value;
        } else if (place < length) {
            code = random_.between('a', 'z');
            written += static_cast<char>(code);
        }
        if (place + 1 == layout.count || random_.one_in(2))
            leaves_.push_back({"a letter", text("{}[{}]", path, place), "(uint)(uchar)@", code});
    }
    return random_.one_in(5) ? text("{{\"{}\"}}", written) : text("\"{}\"", written);
}

void Filler::add_pointer_leaf(const char* kind, const std::string& path, const std::string& reading,
                              uint32_t value) {
    leaves_.push_back({kind, path, reading, value, true});
}

std::string Filler::pointer(const std::string& path) {
    if (random_.one_in(8)) {
        add_pointer_leaf("a null pointer", path, "@ == 0", 1);
        return "0";
    }
    const Pointee pointee = random_.pick(pointees);
    add_pointer_leaf("a given pointer", path, "*@", pointee.value);
    if (random_.one_in(2)) add_pointer_leaf("a given pointer", path, "@ == " + pointee.address, 1);
    return pointee.address;
}

void Filler::omit(const Layout& layout, const std::string& path) {
    if (layout.kind == Kind::Pointer) return add_pointer_leaf("an omitted pointer", path, "@ == 0", 1);
    if (layout.is_aggregate()) {
        // Of a union, the first member is zero.
        for (size_t part = 0; part < (layout.kind == Kind::Union ? 1 : layout.count); ++part) {
            if (part + 1 == layout.count || random_.below(layout.count) < 3)
                omit(layout.part(part), path + layout.step(part));
        }
        return;
    }
    const auto last = layout.count - 1;
    const std::string step = layout.kind == Kind::Vector ? lane_step(last)
                             : layout.kind == Kind::Text ? text("[{}]", last)
                                                         : "";
    leaves_.push_back({"an omitted value", path + step, "@ != 0", 0});
}

// The parts that get a value, in the order in which they are written. The others are omitted.
std::vector<size_t> Filler::choose_parts(const Layout& layout, const std::string& path, bool reaches_end) {
    std::vector<size_t> given(layout.count);
    std::iota(given.begin(), given.end(), 0);
    if (layout.kind == Kind::Union) return {random_.pick(given)};
    if (random_.one_in(2)) random_.shuffle(given);
    if (layout.count > most_dense_elements || random_.one_in(2))
        given.resize(1 + random_.below(std::min(layout.count, 4U)));
    if (reaches_end && std::ranges::count(given, layout.count - 1) == 0) given.push_back(layout.count - 1);
    for (size_t part = 0; part < layout.count; ++part) {
        const bool is_probed = layout.count <= most_dense_elements || part + 1 == layout.count ||
                               random_.below(layout.count) < 4;
        if (is_probed && std::ranges::count(given, part) == 0)
            omit(layout.part(part), path + layout.step(part));
    }
    return given;
}

// With a `designator` the entries belong to the braces of an outer object, and each names its whole way.
void Filler::add_entries(const Layout& layout, const std::string& path, const std::string& designator,
                         bool reaches_end, Names& entries) {
    constexpr size_t nowhere = SIZE_MAX;
    const std::vector<size_t> given = choose_parts(layout, path, reaches_end);
    // The part that an entry without a designator would be for.
    size_t next = designator.empty() ? 0 : nowhere;
    if (const size_t twice = random_.pick(given);
        layout.part(twice).kind == Kind::Number && random_.one_in(8)) {
        entries.push_back(text("{}{} = 99", designator, layout.step(twice)));
        next = nowhere;
    }
    for (const size_t index : given) {
        const Layout& part = layout.part(index);
        const std::string step = layout.step(index);
        if (part.is_aggregate() && random_.one_in(4)) {
            add_entries(part, path + step, designator + step, false, entries);
            next = nowhere;
            continue;
        }
        const std::string lead = index == next && !random_.one_in(4) ? "" : text("{}{} = ", designator, step);
        const bool may_lack_braces = part.kind == Kind::Array && part.count <= most_dense_elements &&
                                     part.part(0).kind == Kind::Number;
        Names values;
        if (may_lack_braces && random_.one_in(3)) {
            for (size_t each = 0; each < part.count; ++each)
                values.push_back(initialiser(part.part(each), path + step + part.step(each)));
        } else {
            values.push_back(initialiser(part, path + step));
        }
        entries.push_back(lead + join(values, ", "));
        next = index + 1;
    }
}

std::string Filler::initialiser(const Layout& layout, const std::string& path, bool reaches_end) {
    if (layout.kind == Kind::Number) return number(layout.element, path, false);
    if (layout.kind == Kind::Truth) return truth(path);
    if (layout.kind == Kind::Vector) return lanes(layout, path);
    if (layout.kind == Kind::Text) return letters(layout, path);
    if (layout.kind == Kind::Pointer) return pointer(path);
    if (!path.empty() && starts_with_scalar(layout) && random_.one_in(12)) {
        omit(layout, path);
        return "{0}";
    }
    Names entries;
    add_entries(layout, path, "", reaches_end, entries);
    return text("{{{}{}}}", join(entries, ", "), random_.one_in(6) ? "," : "");
}

void Filler::probe(const std::string& object) {
    for (const Leaf& leaf : leaves_) {
        // With an unknown index the object must exist in memory; without one a compiler folds the read.
        std::string place = object + leaf.path;
        if (!random_.one_in(4)) {
            const std::string indexed = replace_all(replace_all(leaf.path, "]", "]]"), "[", "[in[");
            place = indexed != leaf.path ? object + indexed : text("(&{})[in[0]]{}", object, leaf.path);
        }
        form_.probe(leaf.kind, replace_all(leaf.reading, "@", place), leaf.value);
    }
}

void Filler::spoil(const std::string& object) {
    for (const Leaf& leaf : leaves_) {
        if (!leaf.is_pointer) form_.body += text("{0}{1} = !{0}{1};\n", object, leaf.path);
    }
}

}  // namespace clcheck::language_units
