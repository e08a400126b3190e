#include "harness/base/version.hpp"

namespace clcheck {

std::string_view clcheck_version() { return CLCHECK_VERSION; }

}  // namespace clcheck
