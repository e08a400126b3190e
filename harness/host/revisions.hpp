#pragma once

#include "harness/host/builder.hpp"

// Some provisional extensions changed their functions' parameters and kept the names. Cases are written for
// the newest form, and the builder fits each call to the revision that the device has.
namespace clcheck::host {

// As CL_MAKE_VERSION gives it. Throws Lacks if the device does not claim the extension, or tells no revision.
cl_version revision_of(const Builder& b, std::string_view extension);

// An older form gets the arguments of the parameters that it has, by their names.
void fit_to_revision(const Builder& b, Call& call);

}  // namespace clcheck::host
