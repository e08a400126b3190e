#pragma once

#include <nlohmann/json.hpp>

#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

// The library would cast 1e20 or -1 to any integer type, which is undefined or another number.
template <typename Whole>
struct nlohmann::adl_serializer<
    Whole, std::enable_if_t<std::is_same_v<Whole, int> || std::is_same_v<Whole, unsigned> ||
                            std::is_same_v<Whole, uint64_t>>> {
    static void from_json(const json& value, Whole& whole) {
        const auto* positive = value.get_ptr<const json::number_unsigned_t*>();
        const auto* any = value.get_ptr<const json::number_integer_t*>();
        if (positive != nullptr ? !std::in_range<Whole>(*positive)
                                : any == nullptr || !std::in_range<Whole>(*any))
            throw std::out_of_range("a whole number in range is expected");
        whole = positive != nullptr ? static_cast<Whole>(*positive) : static_cast<Whole>(*any);
    }
    static void to_json(json& value, Whole whole) { nlohmann::to_json(value, whole); }
};

template <>
struct nlohmann::adl_serializer<std::optional<uint64_t>> {
    static void from_json(const json& value, std::optional<uint64_t>& number) {
        number = value.is_null() ? std::nullopt : std::optional(value.get<uint64_t>());
    }
    static void to_json(json& value, const std::optional<uint64_t>& number) {
        value = number ? json(*number) : json();
    }
};

namespace clcheck {

using Json = nlohmann::json;

inline void refuse_deep_nesting(const Json& value, int levels_left = 64) {
    if (!value.is_structured()) return;
    if (levels_left == 0) throw std::invalid_argument("nested deeper than the limit of 64 levels");
    for (const Json& part : value) refuse_deep_nesting(part, levels_left - 1);
}

// The library parses any depth, but copies, compares and prints by recursion.
inline Json parse_json(std::string_view written, bool allows_comments = false) {
    Json value = Json::parse(written, nullptr, true, allows_comments);
    refuse_deep_nesting(value);
    return value;
}

// A driver's strings need not be UTF-8, so bad bytes are replaced.
inline std::string to_text(const Json& value, int indent = -1) {
    return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace clcheck
