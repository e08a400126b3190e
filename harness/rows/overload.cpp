#include "harness/rows/overload.hpp"

#include <algorithm>
#include <stdexcept>

#include "harness/base/text.hpp"

namespace clcheck {
namespace {

std::optional<VectorType> generic_type(std::string_view name, VectorType gentype) {
    const auto [element, width] = gentype;
    if (name == "gentype") return gentype;
    if (name == "sgentype") return VectorType{element};
    if (name == "ugentype") return VectorType{unsigned_of(element), width};
    if (name == "igentype") return VectorType{signed_of(element), width};
    if (name == "widened") return VectorType{integer_type(2 * size_of(element), is_signed(element)), width};
    if (name == "halved") return VectorType{element, gentype.padded_width() / 2};
    if (name == "promoted") return common_type({&gentype, 1});
    if (name == "truth") return VectorType{width == 1 ? Type::Int : signed_of(element), width};
    return std::nullopt;
}

VectorType resolve(std::string_view word, VectorType gentype) {
    const size_t digits = std::min(word.size(), word.find_first_of("123456789"));
    const std::string_view name = word.substr(0, digits);
    std::optional<VectorType> type = generic_type(name, gentype);
    if (const auto fixed = type_named(name)) type = {*fixed};
    if (const auto fixed = type_named(name.substr(0, name.size() - 1)); fixed && name.ends_with('n')) {
        type = {*fixed, gentype.width};
    }
    if (!type) throw std::logic_error(text("a signature names the unknown type '{}'", word));
    if (digits < word.size())
        type->width = static_cast<unsigned>(std::stoi(std::string(word.substr(digits))));
    return *type;
}

}  // namespace

std::vector<VectorType> Overload::types() const {
    std::vector<VectorType> all = parameters;
    all.insert(all.end(), results.begin(), results.end());
    return all;
}

std::string Overload::signature() const {
    std::string name = parameters.front().name();
    if (std::ranges::adjacent_find(parameters, std::not_equal_to()) != parameters.end()) {
        for (size_t index = 1; index < parameters.size(); ++index) name += "_" + parameters[index].name();
    }
    if (pointer_space) name.append("_").append(name_of(*pointer_space));
    return name;
}

std::vector<Overload> instantiate(std::string_view signature, VectorType gentype) {
    const size_t opening = signature.find('(');
    if (opening == std::string_view::npos || !signature.ends_with(')')) {
        throw std::logic_error(text("'{}' is no signature", signature));
    }
    Overload overload{gentype, {}, {gentype}, {}};
    bool in_every_space = false;
    for (std::string_view word : split(signature.substr(opening + 1, signature.size() - opening - 2), ',')) {
        word = trim(word);
        in_every_space |= word.ends_with('*');
        if (word.ends_with('*') || word.ends_with('&')) {
            overload.results.push_back(resolve(word.substr(0, word.size() - 1), gentype));
        } else {
            overload.parameters.push_back(resolve(word, gentype));
        }
    }
    const std::string_view result = signature.substr(0, opening);
    overload.results.front() =
        result == "common" ? common_type(overload.parameters) : resolve(result, gentype);
    if (!in_every_space) return {overload};
    std::vector<Overload> overloads;
    for (const Space space : {Space::Private, Space::Global, Space::Local, Space::Generic}) {
        overloads.emplace_back(overload).pointer_space = space;
    }
    return overloads;
}

VectorType common_type(std::span<const VectorType> operands) {
    // Each type ranks above those before it.
    VectorType common{Type::Int};
    for (const VectorType operand : operands) {
        if (operand.width > 1) return operand;
        common = std::max(common, operand);
    }
    return common;
}

}  // namespace clcheck
