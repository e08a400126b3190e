#include "harness/host/functions.hpp"

#include <algorithm>
#include <stdexcept>
#include <unordered_map>

#include "harness/base/text.hpp"

namespace clcheck::host {
namespace {

std::vector<Parameter> parameters_in(std::string_view declarations) {
    std::vector<Parameter> parameters;
    for (const std::string_view declaration : split(declarations, ',')) {
        const size_t space = declaration.rfind(' ');
        if (declaration != "void")
            parameters.push_back({trim(declaration.substr(0, space)), declaration.substr(space + 1)});
    }
    return parameters;
}

}  // namespace

std::optional<size_t> Function::find(std::string_view parameter) const {
    const auto found = std::ranges::find(parameters, parameter, &Parameter::name);
    return found == parameters.end() ? std::nullopt : std::optional<size_t>(found - parameters.begin());
}

size_t Function::place_of(std::string_view parameter) const {
    if (const std::optional<size_t> place = find(parameter)) return *place;
    throw std::logic_error(text("{} has no parameter {}", name, parameter));
}

const std::vector<Function>& functions() {
    static const std::vector<Function> all = [] {
        std::vector<Function> list;
        const auto add = [&](int since, const char* extension, const char* result, const char* name,
                             const char* parameters) {
            list.push_back({list.size(), since, extension, result, name, parameters_in(parameters)});
        };
#define FUNCTION(since, extension, result, name, ...) add(since, extension, #result, #name, #__VA_ARGS__);
#include "harness/host/functions.def"
#undef FUNCTION
        return list;
    }();
    return all;
}

const Function& function_named(std::string_view name) {
    static const auto by_name = [] {
        std::unordered_map<std::string_view, const Function*> map;
        for (const Function& function : functions()) map.emplace(function.name, &function);
        return map;
    }();
    const auto found = by_name.find(name);
    if (found == by_name.end()) throw std::logic_error(text("{} is no function of the API", name));
    return *found->second;
}

}  // namespace clcheck::host
