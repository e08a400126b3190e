#include "test_conformance/rich_programs/arithmetic.hpp"

namespace clcheck::rich {
namespace {

Wide shifted(std::string_view symbol, TypeId type, Wide value, Wide count) {
    const auto places = static_cast<unsigned>(count) % bits_of(integer_of(type));
    if (symbol == ">>") return value >> places;
    demand(value >= 0, "a negative value is shifted left");
    return fitted(type, value << places);
}

}  // namespace

void demand(bool holds, const char* otherwise) {
    if (!holds) throw Undefined{otherwise};
}

Wide wrapped(TypeId type, Wide value) {
    return is_integer(type) ? Scalar::from_integer(integer_of(type), value).integer() : value;
}

Wide fitted(TypeId type, Wide exact) {
    demand(!is_signed(integer_of(type)) || wrapped(type, exact) == exact, "a signed overflow");
    return wrapped(type, exact);
}

Wide combined(std::string_view symbol, TypeId left_type, Wide left, TypeId right_type, Wide right) {
    if (symbol == "<<" || symbol == ">>") return shifted(symbol, promoted(left_type), left, right);
    const TypeId type = common_type(left_type, right_type);
    left = wrapped(type, left);
    right = wrapped(type, right);
    const bool or_equal = symbol.size() == 2 && left == right;
    switch (symbol[0]) {
        case '+':
            return fitted(type, left + right);
        case '-':
            return fitted(type, left - right);
        case '*':
            return fitted(type, static_cast<Wide>(static_cast<unsigned __int128>(left) * right));
        case '&':
            return left & right;
        case '|':
            return left | right;
        case '^':
            return left ^ right;
        case '<':
            return left < right || or_equal;
        case '>':
            return left > right || or_equal;
        case '=':
            return left == right;
        case '!':
            return left != right;
        default:
            demand(right != 0, "a division by zero");
            const Wide quotient = fitted(type, left / right);
            return symbol == "/" ? quotient : left % right;
    }
}

Wide atomically_updated(std::string_view function, Wide old, const std::vector<Wide>& arguments) {
    if (arguments.empty()) return function == "inc" ? old + 1 : old - 1;
    const Wide given = arguments[0];
    if (function == "cmpxchg") return old == given ? arguments[1] : old;
    if (function == "xchg") return given;
    if (function == "min" || function == "max") return (old < given) == (function == "min") ? old : given;
    if (function == "add" || function == "sub") return function == "add" ? old + given : old - given;
    return function == "and" ? old & given : function == "or" ? old | given : old ^ given;
}

}  // namespace clcheck::rich
