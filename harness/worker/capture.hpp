#pragma once

#include <mutex>

#include "harness/base/files.hpp"

namespace clcheck {

// With --in-process, clcheck's own lines must not get into a capture.
std::mutex& stdout_mutex();

// Takes what the process writes to stdout while it lives, up to a limit.
class Capture {
  public:
    Capture();
    Capture(const Capture&) = delete;
    Capture& operator=(const Capture&) = delete;
    ~Capture();

    std::string content() const;

  private:
    std::lock_guard<std::mutex> lock_{stdout_mutex()};
    Descriptor file_;
    Descriptor saved_;
};

}  // namespace clcheck
