#include "harness/catalogue/group.hpp"

#include <algorithm>
#include <stdexcept>

namespace clcheck {

Level level_named(std::string_view name) {
    const auto* const found = std::ranges::find(level_names, name);
    if (found == level_names.end()) throw std::invalid_argument(std::string(name) + " is no level");
    return static_cast<Level>(found - level_names.begin());
}

std::string Rule::link() const {
    if (anchor.starts_with("https://")) return anchor;
    return "https://registry.khronos.org/OpenCL/specs/3.0-unified/html/OpenCL_C.html#" + anchor;
}

void Catalogue::add(std::unique_ptr<Group> group) {
    if (!group->cases.empty()) groups_.push_back(std::move(group));
}

std::string case_id(std::string_view suite, std::string_view function, std::string_view signature,
                    std::string_view variant) {
    std::string id;
    id.reserve(suite.size() + function.size() + signature.size() + variant.size() + 3);
    id.append(suite).append(1, '.').append(function).append(1, '.');
    id.append(signature).append(1, '.').append(variant);
    return id;
}

IdParts parts_of(std::string_view id) {
    IdParts parts;
    for (std::string_view& part : parts) {
        part = id.substr(0, id.find('.'));
        id.remove_prefix(std::min(id.size(), part.size() + 1));
    }
    return parts;
}

}  // namespace clcheck
