#include "harness/worker/host_memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include "harness/catalogue/trial.hpp"

namespace clcheck {
namespace {

constexpr size_t kept_bytes = size_t{16} << 20;
// A driver that writes a little too far must not spoil the heap, and so another case.
constexpr size_t slack_bytes = 256;

}  // namespace

HostMemory::~HostMemory() {
    while (!blocks_.empty()) free_oldest();
}

void* HostMemory::allocate(size_t size, host::Allocate::Placement placement) {
    const std::lock_guard lock(allocating_);
    if (placement == host::Allocate::Placement::Anywhere)
        return blocks_.emplace_back(Block{Bytes(size + slack_bytes), size + slack_bytes}).bytes.data();
    const auto page = static_cast<size_t>(sysconf(_SC_PAGESIZE));
    const size_t usable = aligned(size, page);
    void* pages = mmap(nullptr, usable + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) throw std::bad_alloc();
    blocks_.push_back({{}, usable + page, pages});
    char* end = static_cast<char*>(pages) + usable;
    if (mprotect(end, page, PROT_NONE) != 0) throw std::bad_alloc();
    return placement == host::Allocate::Placement::BeforeGuardPage ? end - size : pages;
}

Bytes HostMemory::take(const void* address) {
    const auto block = std::find_if(blocks_.rbegin(), blocks_.rend(),
                                    [&](const Block& each) { return each.bytes.data() == address; });
    Bytes bytes = std::move(block->bytes);
    blocks_.erase(std::next(block).base());
    bytes.resize(bytes.size() - slack_bytes);
    return bytes;
}

void HostMemory::free_oldest() {
    if (blocks_.front().pages != nullptr) munmap(blocks_.front().pages, blocks_.front().size);
    blocks_.pop_front();
}

void HostMemory::retire() {
    // What retires now stays at least until the next time, however large it is.
    for (; retired_ > 0 && retired_bytes_ > kept_bytes; --retired_) {
        retired_bytes_ -= blocks_.front().size;
        free_oldest();
    }
    for (; retired_ < blocks_.size(); ++retired_) retired_bytes_ += blocks_[retired_].size;
}

}  // namespace clcheck
