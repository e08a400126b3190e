#pragma once

#include <stdexcept>

namespace clcheck {

// Something the user can put right: usage, a file, a missing device. It ends the run with exit 2.
class UserError : public std::runtime_error {
  public:
    using std::runtime_error::runtime_error;
};

}  // namespace clcheck
