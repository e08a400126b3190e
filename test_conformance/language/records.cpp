#include "test_conformance/language/records.hpp"

namespace clcheck::forms {
namespace {

using Members = std::vector<DataType::Member>;

// A device that lacks the type gets a narrower one, after the same draws.
Type available(const Author& author, Type type) {
    if (author.device.has(type)) return type;
    return type == Type::Double ? Type::Float : Type::UInt;
}

Data short_array(Author& author, const Data& element) {
    return array_of(element, author.random.pick(std::array<size_t, 5>{2, 3, 3, 4, 5}));
}

Data scalar_array(Author& author) { return short_array(author, any_scalar(author)); }

// Of these members and some scalars, in any order.
Data struct_around(Author& author, Members members, int most_scalars, bool is_packed = false) {
    for (int count = author.random.between(most_scalars / 2, most_scalars); count > 0; --count)
        members.push_back({any_scalar(author)});
    author.random.shuffle(members);
    return author.record(DataType::Kind::Struct, std::move(members), is_packed);
}

Data struct_with_array(Author& author) {
    const Data row = scalar_array(author);
    return struct_around(author, {{author.random.one_in(4) ? array_of(row, 2) : row}}, 1);
}

Data nested_struct(Author& author) {
    Data inner = author.random.one_in(3) ? union_of_views(author) : small_struct(author);
    if (author.random.one_in(2)) inner = struct_around(author, {{inner}}, 1);
    return struct_around(author, {{author.random.one_in(3) ? inner : array_of(inner, 2)}}, 2);
}

// It has no vector and only arrays of bytes, since an element would be reached through a misaligned pointer.
Data packed_struct(Author& author) {
    Members members = {{short_array(author, scalar_type(Type::UChar))}, {scalar_type()}};
    if (author.random.one_in(3)) members.push_back({struct_around(author, {}, 2, true)});
    return struct_around(author, members, 2, true);
}

Data padded_tail(Author& author) {
    const Data wide =
        author.random.one_in(2) ? vector_type(Type::UInt, 4) : scalar_type(available(author, Type::ULong));
    const Data tail = array_of(scalar_type(Type::Char), author.random.one_in(2) ? 3 : 1);
    const Data padded = author.record(DataType::Kind::Struct, {{wide}, {tail}});
    if (author.random.one_in(2)) return padded;
    return author.record(DataType::Kind::Struct, {{array_of(padded, 2)}, {scalar_type(Type::UShort)}});
}

Data struct_with_vectors(Author& author) {
    const Data first = any_vector(author);
    Members members = {{first->size <= 16 ? array_of(first, 2) : first}};
    if (author.random.one_in(2)) members.push_back({any_vector(author)});
    return struct_around(author, members, 2);
}

// Integers that fill so many bytes.
Data view_of(Author& author, size_t size, bool may_nest) {
    Data element = any_scalar(author, false);
    if (size % element->size != 0) element = scalar_type(Type::UShort);
    const size_t count = size / element->size;
    const uint64_t kind = author.random.below(4);
    if (count == 1) return element;
    if (kind == 0 && std::has_single_bit(count) && count <= 8)
        return vector_type(element->scalar, static_cast<unsigned>(count));
    if (kind != 1 || !may_nest || size % 8 != 0) return array_of(element, count);
    return author.record(DataType::Kind::Struct,
                         {{view_of(author, size / 2, false)}, {view_of(author, size / 2, false)}});
}

}  // namespace

Data any_scalar(Author& author, bool may_be_floating) {
    using enum Type;
    constexpr std::array types = {Char, UChar, Short, UShort, Int, UInt, Long, ULong, Float, Float, Double};
    return scalar_type(available(author, types[author.random.below(may_be_floating ? types.size() : 8)]));
}

Data any_vector(Author& author) {
    const Type type = any_scalar(author)->scalar;
    const unsigned width = author.random.pick(std::array{2U, 2U, 3U, 3U, 4U, 4U, 8U, 16U});
    return vector_type(type, std::min(width, 64 / size_of(type)));
}

Data small_struct(Author& author) {
    while (true) {
        Members members;
        if (author.random.one_in(2)) members.push_back({scalar_array(author)});
        Data made = struct_around(author, members, members.empty() ? 3 : 1);
        if (made->size <= 16) return made;
    }
}

Data union_of_views(Author& author) {
    const size_t size = author.random.pick(std::array<size_t, 6>{4, 8, 12, 16, 16, 32});
    Members members = {{view_of(author, size, true)}, {view_of(author, size, true)}};
    if (author.random.one_in(2))
        members.push_back({array_of(scalar_type(Type::Float), size / 4), DataType::Use::OnlyWritten});
    // A compiler that copies the union as this member loses the bytes of its padding.
    if (size >= 8 && author.random.one_in(2)) {
        const Members padded = {{scalar_type(Type::UChar)}, {scalar_type()}};
        members.push_back({author.record(DataType::Kind::Struct, padded), DataType::Use::None});
    }
    author.random.shuffle(members);
    return author.record(DataType::Kind::Union, members);
}

const std::vector<RecordShape>& record_shapes() {
    static const std::vector<RecordShape> all = {
        {"struct_with_array", struct_with_array},
        {"small_struct", small_struct},
        {"nested_struct", nested_struct},
        {"packed_struct", packed_struct},
        {"padded_tail", padded_tail},
        {"struct_with_vectors", struct_with_vectors},
        {"union_of_views", union_of_views},
    };
    return all;
}

Data any_record(Author& author) { return author.random.pick(record_shapes()).draw(author); }

}  // namespace clcheck::forms
