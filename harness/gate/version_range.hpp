#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace clcheck {

// Versions are compared number by number, and a bound stands for all that start with it: 7.1 for 7.1.2.
struct VersionRange {
    // Empty where there is no bound.
    std::vector<uint64_t> since;
    std::vector<uint64_t> until;

    // It goes by the first dotted number in a driver's version.
    bool holds(const std::string& driver_version) const;
    bool is_empty() const;
};

// Throws UserError for anything but numbers with dots between them.
std::vector<uint64_t> version_bound(const std::string& written);

}  // namespace clcheck
