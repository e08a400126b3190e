#pragma once

#include <string_view>

namespace clcheck {

std::string_view clcheck_version();

}  // namespace clcheck
