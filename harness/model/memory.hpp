#pragma once

#include <map>
#include <optional>

#include "harness/host/sequence.hpp"

namespace clcheck::model {

// What a stretch of memory must hold. It is kept as runs, so that megabytes take a few lines of C.
class Memory {
  public:
    struct Run {
        size_t offset;
        size_t size;
        // Empty where any bytes are right.
        std::optional<host::Content> content;
    };

    // Every byte is unknown.
    explicit Memory(size_t size) : size_(size) {}

    // These throw std::out_of_range for bytes past the end.
    void write(size_t offset, size_t size, const std::optional<host::Content>& content);
    void forget(size_t offset, size_t size) { write(offset, size, std::nullopt); }
    void copy(size_t offset, size_t size, const Memory& source, size_t source_offset);
    // The fewest runs that cover these bytes, in order. Their offsets count from `offset`.
    std::vector<Run> runs(size_t offset, size_t size) const;

  private:
    std::optional<host::Content> content_at(size_t offset) const;
    void check_range(size_t offset, size_t size) const;

    size_t size_;
    // Each lasts until the next begins.
    std::map<size_t, std::optional<host::Content>> starts_{{0, std::nullopt}};
};

}  // namespace clcheck::model
