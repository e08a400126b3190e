#include "test_conformance/rich_programs/chooser.hpp"

#include <algorithm>

namespace clcheck::rich {
namespace {

constexpr size_t most_digested = 8;

bool meets(const Chooser::Want& want, TypeId type, Space space) {
    return (want.type ? type == *want.type : is_integer(type)) && want.space.value_or(space) == space;
}

}  // namespace

Expression without_sign(Expression operand, TypeId other) {
    const Type common = integer_of(common_type(operand.type, other));
    if (!is_signed(common)) return operand;
    if (operand.kind == Expression::Kind::Literal) return literal(operand.value, id_of(unsigned_of(common)));
    return cast(id_of(unsigned_of(common)), std::move(operand));
}

TypeId Chooser::integer_type() {
    return random_.one_in(2) ? uint_id : random_.below(id_of(has_longs_ ? Type::ULong : Type::UInt) + 1);
}

Expression Chooser::constant() {
    if (!random_.one_in(4)) return literal(random_.below(10));
    if (random_.one_in(2)) return literal(low_bits(random_.between(4, 32)), uint_id);
    if (has_longs_ && random_.one_in(2)) return literal(random_.bits(), id_of(Type::ULong));
    return literal(random_.bits() >> 32, uint_id);
}

Expression Chooser::leaf(int depth, bool uniform) {
    if (depth >= 0 && !random_.one_in(4)) {
        if (auto found = place({.access = Access::Read, .is_uniform = uniform}, depth)) return *found;
    }
    if (random_.one_in(2)) return constant();
    if (uniform) return work_item(random_.one_in(4) ? Id::Size : Id::Group);
    return work_item(random_.pick(std::array{Id::Local, Id::Local, Id::Global, Id::Group}));
}

Expression Chooser::arithmetic(int depth, bool uniform) {
    const std::string_view symbol =
        random_.pick(std::array{"+", "+", "+", "-", "-", "*", "*", "^", "^", "&", "|", "<<", ">>", "/", "%"});
    Expression left = integer(depth - 1, uniform);
    if (symbol == "/" || symbol == "%") {
        if (!random_.one_in(3)) return operation(symbol, {left, literal(random_.between(2, 13))});
        return operation(symbol, {left, operation("+", {below(16, depth - 1, uniform), literal(1)})});
    }
    if (symbol == "<<" || symbol == ">>") {
        const Expression count =
            random_.one_in(3) ? below(32, depth - 1, uniform) : literal(random_.between(1, 9));
        return operation(symbol, {symbol == "<<" ? without_sign(left) : left, count});
    }
    const Expression right = integer(depth - 1, uniform);
    const bool are_narrow = left.type < int_id && right.type < int_id;
    if (symbol == "*" || ((symbol == "+" || symbol == "-") && !are_narrow))
        left = without_sign(left, right.type);
    return operation(symbol, {left, right});
}

Expression Chooser::integer(int depth, bool uniform) {
    if (depth <= 0 || random_.one_in(5)) return leaf(depth, uniform);
    switch (random_.below(14)) {
        case 0:
            return operation("?",
                             {comparison(uniform), integer(depth - 1, uniform), integer(depth - 1, uniform)});
        case 1: {
            const TypeId type = integer_type();
            return cast(type, integer(depth - 1, uniform));
        }
        case 2: {
            const std::string_view symbol = random_.pick(std::array{"~", "-", "!"});
            const Expression operand = integer(depth - 1, uniform);
            return operation(symbol, {symbol == "-" ? without_sign(operand) : operand});
        }
        default:
            return arithmetic(depth, uniform);
    }
}

Expression Chooser::below(uint64_t bound, int depth, bool uniform) {
    const Expression any = integer(depth, uniform);
    if (any.kind == Expression::Kind::Literal) return literal(any.value % bound);
    if (std::has_single_bit(bound)) return operation("&", {any, literal(bound - 1)});
    return operation("%", {without_sign(any), literal(bound)});
}

// Each form is true often and false often, so that both arms run.
Expression Chooser::comparison(bool uniform) {
    const std::string_view symbol = random_.pick(std::array{"<", "<=", ">", ">=", "==", "!="});
    switch (random_.below(5)) {
        case 0:
            return operation(symbol, {work_item(uniform ? Id::Group : Id::Local),
                                      literal(uniform ? 1 : random_.below(4))});
        case 1:
            return operation("&", {leaf(0, uniform), literal(1U << random_.below(3))});
        case 2:
            return operation(symbol, {leaf(0, uniform), leaf(0, uniform)});
        default:
            return operation(symbol, {below(random_.between(3, 5), 0, uniform), literal(1)});
    }
}

Expression Chooser::condition(bool uniform) {
    if (random_.one_in(6)) {
        const std::string_view symbol = random_.one_in(2) ? "&&" : "||";
        return operation(symbol, {comparison(uniform), comparison(uniform)});
    }
    const TypeId type = random_.below(tree_.types.size());
    if (!uniform && tree_.types[type].kind == DataType::Kind::Pointer) {
        if (const auto pointer = place({Access::Read, type}, 0))
            return operation("==", {*pointer, value(type, 0)});
    }
    return random_.one_in(5) ? below(2, 2, uniform) : comparison(uniform);
}

Expression Chooser::address_of(Expression place, Space space) {
    const TypeId pointer = tree_.add({DataType::Kind::Pointer, {place.type}, 0, space});
    return {Expression::Kind::Address, pointer, 0, {std::move(place)}};
}

Expression Chooser::value(TypeId id, int depth) {
    if (is_integer(id)) return integer(depth, false);
    const DataType type = tree_.types[id];
    const bool is_pointer = type.kind == DataType::Kind::Pointer;
    if (type.kind != DataType::Kind::Array && depth > 0 && !random_.one_in(is_pointer ? 2 : 5)) {
        if (auto found = place({Access::Read, id}, depth)) return *found;
    }
    if (is_pointer && depth > 1 && random_.one_in(3))
        return operation("?", {comparison(false), value(id, 1), value(id, 0)});
    // Every function declares a variable for each pointer type to point to.
    if (is_pointer)
        return address_of(place({Access::Address, type.parts[0], type.space}, depth).value(), type.space);
    size_t given = type.kind == DataType::Kind::Union ? 1 : type.part_count();
    if (!type.has_pointer && (given > 6 || random_.one_in(4)))
        given = type.kind == DataType::Kind::Vector ? 1 : 1 + random_.below(std::min<size_t>(given, 6));
    Expression list{Expression::Kind::List, id};
    for (size_t index = 0; index < given; ++index) list.operands.push_back(value(type.part(index), 0));
    return list;
}

bool Chooser::admits(size_t index, const Want& want) const {
    const Variable& variable = tree_.variables[index];
    const bool reads = want.access == Access::Read;
    if (variable.space == Space::Input) return reads;
    if (variable.space == Space::Private) {
        if (reads) return variable.is_uniform || !want.is_uniform;
        return !variable.is_uniform && !variable.is_counter &&
               (want.access == Access::Write || !variable.is_volatile);
    }
    if (want.access == Access::Address) return true;
    const Sharing::Mode mode = lent.contains(index) ? lent.at(index).mode : Sharing::Mode::Own;
    if (!may_share || mode == Sharing::Mode::Updated) return false;
    return mode == Sharing::Mode::Read ? reads : !want.is_uniform;
}

bool Chooser::leads_to(TypeId id, Space space, const Want& want) const {
    if (meets(want, id, space)) return true;
    const DataType& type = tree_.types[id];
    if (type.kind == DataType::Kind::Pointer) {
        // A shared pointer leads to the work-item's own element, which is not its own while it is lent.
        if (type.space != Space::Private && (!may_share || !lent.empty())) return false;
        // The address of a function's variable must not reach its caller.
        if (!is_in_kernel && want.access == Access::Write && want.type && tree_.types[*want.type].has_pointer)
            return false;
        space = type.space;
    }
    // An address would break the rules of aliasing or of alignment, and a lane has none.
    const bool is_sealed =
        type.kind == DataType::Kind::Union || type.kind == DataType::Kind::Vector || type.is_packed;
    if (is_sealed && want.access >= Access::Address) return false;
    return std::ranges::any_of(type.parts, [&](TypeId part) { return leads_to(part, space, want); });
}

Expression Chooser::own_element(size_t array) const {
    return tree_.element(tree_.variable(array),
                         work_item(tree_.variables[array].space == Space::Local ? Id::Local : Id::Global));
}

Expression Chooser::shared_element(size_t array, int depth, bool uniform) {
    if (!lent.contains(array)) return own_element(array);
    Expression index = lent.at(array).index;
    if (lent.at(array).mode != Sharing::Mode::Moved) {
        index = integer(depth - 1, uniform);
        if (!uniform && random_.one_in(2))
            index = operation("+", {work_item(Id::Local), literal(random_.between(1, 3))});
        index = operation("%", {cast(uint_id, index), work_item(Id::Size)});
    }
    if (tree_.variables[array].space == Space::Global)
        index = operation("+", {operation("*", {work_item(Id::Group), work_item(Id::Size)}), index});
    return tree_.element(tree_.variable(array), index);
}

Expression Chooser::input_element(int depth, bool uniform) {
    if (random_.one_in(4)) return below(16, depth - 1, uniform);
    if (!uniform) return work_item(random_.one_in(3) ? Id::Local : Id::Global);
    return random_.one_in(2) ? work_item(Id::Group) : literal(random_.below(16));
}

std::optional<Expression> Chooser::place(const Want& want, int depth) {
    std::vector<size_t> roots;
    for (const size_t variable : visible) {
        if (admits(variable, want) &&
            leads_to(tree_.variables[variable].type, tree_.variables[variable].space, want))
            roots.push_back(variable);
    }
    if (roots.empty()) return std::nullopt;
    const size_t root = random_.pick(roots);
    if (want.access != Access::Read) changed.insert(root);
    Space space = tree_.variables[root].space;
    Expression at = tree_.variable(root);
    if (space == Space::Input) return tree_.element(at, input_element(depth, want.is_uniform));
    if (space != Space::Private)
        at =
            want.access == Access::Address ? own_element(root) : shared_element(root, depth, want.is_uniform);
    while (!meets(want, at.type, space)) {
        const DataType type = tree_.types[at.type];
        if (type.kind == DataType::Kind::Pointer) {
            space = type.space;
            at = tree_.pointee(at);
        } else if (type.kind == DataType::Kind::Array) {
            at = tree_.element(at, random_.one_in(3) ? literal(random_.below(type.length))
                                                     : below(type.length, depth - 1, want.is_uniform));
        } else {
            size_t index = random_.below(type.part_count());
            while (!leads_to(type.part(index), space, want)) index = (index + 1) % type.part_count();
            at = tree_.member(at, index);
        }
    }
    return at;
}

void Chooser::collect_integers(const Expression& place, Expressions& integers) {
    const DataType& type = tree_.types[place.type];
    if (is_integer(place.type)) integers.push_back(place);
    if (type.kind == DataType::Kind::Union)
        return collect_integers(tree_.member(place, random_.below(type.parts.size())), integers);
    for (size_t index = 0; index < type.part_count(); ++index)
        collect_integers(type.kind == DataType::Kind::Array ? tree_.element(place, literal(index))
                                                            : tree_.member(place, index),
                         integers);
}

Expression Chooser::digest(const Expression& place) {
    Expressions integers;
    collect_integers(place, integers);
    random_.shuffle(integers);
    if (integers.empty()) return literal(1, uint_id);
    integers.resize(std::min(integers.size(), most_digested));
    std::optional<Expression> sum;
    for (Expression term : integers) {
        if (term.type > uint_id)
            term = cast(uint_id, operation("^", {term, operation(">>", {term, literal(32)})}));
        // An odd factor loses no bit, and keeps two errors from cancelling.
        term = operation("*", {term, literal(2 * random_.below(500) + 3, uint_id)});
        sum = sum ? operation("+", {*sum, term}) : term;
    }
    return *sum;
}

}  // namespace clcheck::rich
