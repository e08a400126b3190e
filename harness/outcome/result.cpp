#include "harness/outcome/result.hpp"

#include <strings.h>

#include <array>

namespace clcheck {
namespace {

constexpr std::array<std::string_view, 14> status_names = {"Pass",
                                                           "Warn",
                                                           "Skip",
                                                           "Fail",
                                                           "Crash",
                                                           "Timeout",
                                                           "Missing",
                                                           "ExpectedFail",
                                                           "Flake",
                                                           "KnownFlake",
                                                           "UnexpectedImprovement(Pass)",
                                                           "UnexpectedImprovement(Warn)",
                                                           "UnexpectedImprovement(Skip)",
                                                           "UnexpectedImprovement(Fail)"};

}  // namespace

std::string_view name_of(Status status) { return status_names.at(static_cast<size_t>(status)); }

std::optional<Status> status_named(std::string_view name) {
    for (size_t index = 0; index < status_names.size(); ++index) {
        const std::string_view known = status_names[index];
        if (known.size() == name.size() && strncasecmp(known.data(), name.data(), name.size()) == 0) {
            return static_cast<Status>(index);
        }
    }
    return std::nullopt;
}

}  // namespace clcheck
