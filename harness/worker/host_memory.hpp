#pragma once

#include <deque>
#include <mutex>

#include "harness/host/sequence.hpp"

namespace clcheck {

// The memory that sequences hand to the driver. A driver may use it well after a sequence has released its
// last object, for a late callback or a buffer that it destroys when it likes, so it is freed only much
// later.
class HostMemory {
  public:
    HostMemory() = default;
    HostMemory(const HostMemory&) = delete;
    HostMemory& operator=(const HostMemory&) = delete;
    ~HostMemory();

    // Zeroed. Throws std::bad_alloc. Several threads may call it at once.
    void* allocate(size_t size, host::Allocate::Placement placement);
    // For memory that was placed anywhere, and that the driver is done with.
    Bytes take(const void* address);
    // All that is allocated so far may be freed, once enough has followed it.
    void retire();

  private:
    struct Block {
        Bytes bytes;
        size_t size = 0;
        void* pages = nullptr;
    };

    void free_oldest();

    std::mutex allocating_;
    std::deque<Block> blocks_;
    size_t retired_ = 0;
    size_t retired_bytes_ = 0;
};

}  // namespace clcheck
