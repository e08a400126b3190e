#pragma once

#include <stdexcept>

#include "test_conformance/language/form.hpp"

namespace clcheck::forms {

// The form reads what has no value, leaves an object's bounds, has a race, or has a barrier that not all
// work-items reach together.
struct Undefined : std::logic_error {
    using std::logic_error::logic_error;
};

// What an object holds before a launch and after it.
struct Contents {
    Bytes before;
    Bytes after;
};

// Runs the form on the host. Gives an entry for each object; those of private memory are empty.
std::vector<Contents> run_on_host(const Form& form, size_t group_size);

}  // namespace clcheck::forms
