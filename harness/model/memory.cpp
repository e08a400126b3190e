#include "harness/model/memory.hpp"

#include <stdexcept>

namespace clcheck::model {
namespace {

bool goes_on_with(const Memory::Run& run, const std::optional<host::Content>& next) {
    if (!run.content || !next) return !run.content && !next;
    return run.content->seed == next->seed && run.content->cycle == next->cycle &&
           run.content->start + run.size == next->start;
}

}  // namespace

void Memory::check_range(size_t offset, size_t size) const {
    if (offset > size_ || size > size_ - offset) throw std::out_of_range("a case reaches past its object");
}

std::optional<host::Content> Memory::content_at(size_t offset) const {
    const auto& [start, content] = *std::prev(starts_.upper_bound(offset));
    return content ? std::optional(content->from(offset - start)) : std::nullopt;
}

void Memory::write(size_t offset, size_t size, const std::optional<host::Content>& content) {
    check_range(offset, size);
    if (size == 0) return;
    const std::optional<host::Content> after = content_at(offset + size);
    starts_.erase(starts_.lower_bound(offset), starts_.lower_bound(offset + size));
    starts_[offset] = content;
    starts_[offset + size] = after;
}

void Memory::copy(size_t offset, size_t size, const Memory& source, size_t source_offset) {
    for (const Run& run : source.runs(source_offset, size)) write(offset + run.offset, run.size, run.content);
}

std::vector<Memory::Run> Memory::runs(size_t offset, size_t size) const {
    check_range(offset, size);
    std::vector<Run> found;
    for (size_t at = offset, end = 0; at < offset + size; at = end) {
        const auto next = starts_.upper_bound(at);
        end = std::min(offset + size, next == starts_.end() ? size_ : next->first);
        const std::optional<host::Content> content = content_at(at);
        if (found.empty() || !goes_on_with(found.back(), content)) found.push_back({at - offset, 0, content});
        found.back().size += end - at;
    }
    return found;
}

}  // namespace clcheck::model
