#pragma once

#include <nlohmann/json.hpp>

#include <string>

namespace clcheck {

using Json = nlohmann::json;

// A driver's strings need not be UTF-8, so bad bytes are replaced.
inline std::string to_text(const Json& value, int indent = -1) {
    return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace clcheck
