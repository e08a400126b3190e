#pragma once

#include "harness/pack/pack.hpp"
#include "harness/results/folder.hpp"

namespace clcheck {

// Notes each pack before it starts, and takes its notes back when the run ends in any orderly way.
// So a note of a pack that has no results tells of a death: of the machine, or by `kill -9`.
class Journal {
  public:
    explicit Journal(const Path& folder);
    Journal(const Journal&) = delete;
    Journal& operator=(const Journal&) = delete;
    ~Journal();

    // A suspect is a case that runs by itself, after its pack's deaths.
    size_t deaths(const Pack& pack, bool is_suspect) const;
    void starting(const Pack& pack, bool is_suspect) const;
    // Once every case has a result, earlier deaths no longer matter.
    void close() const;

  private:
    Path path_;
    DurableLog log_;
    std::multiset<std::string> earlier_;
};

}  // namespace clcheck
