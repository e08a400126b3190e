#pragma once

#include "harness/steps/step.hpp"

namespace clcheck {

// A case with no inputs, such as a macro or a size.
struct Expression {
    std::string id;
    std::string code;
    // Converted to this set's type.
    Allowed allowed;
    // The type that the device must have for it.
    Type about;
    std::string statements{};
    Level level = Level::Quick;
};

void add_expressions(Catalogue& catalogue, const std::string& family, const Rule& rule,
                     std::vector<Expression> expressions);

}  // namespace clcheck
