#include "harness/values/types.hpp"

namespace clcheck {

std::string_view name_of(Type type) {
    constexpr std::array<std::string_view, 11> names = {"char", "uchar", "short", "ushort", "int",   "uint",
                                                        "long", "ulong", "half",  "float",  "double"};
    return names[static_cast<size_t>(type)];
}

std::optional<Type> type_named(std::string_view name) {
    for (const Type type : all_types) {
        if (name_of(type) == name) return type;
    }
    return std::nullopt;
}

std::string width_suffix(unsigned width) { return width == 1 ? "" : std::to_string(width); }

}  // namespace clcheck
