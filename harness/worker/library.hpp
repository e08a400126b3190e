#pragma once

#include <string>

namespace clcheck {

struct Library {
    std::string path;
    // The GNU build id; for a library linked without one, "code-" and a hash of its code.
    std::string build_id;
};

// The loaded library that an address lies in.
Library library_holding(const void* address);

}  // namespace clcheck
