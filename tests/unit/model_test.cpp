#include <gtest/gtest.h>

#include "harness/model/command.hpp"

namespace clcheck::model {
namespace {

// A byte that says where it came from, or -1 if it is unknown.
using Tagged = std::vector<int64_t>;

int64_t tag_of(const std::optional<host::Content>& content, size_t index) {
    if (!content) return -1;
    const uint64_t at = content->start + index;
    return content->cycle ? (*content->cycle)[at % content->cycle->size()]
                          : static_cast<int64_t>((uint64_t{content->seed} + 1) << 32 | at);
}

Tagged spelt_out(const Memory& memory, size_t offset, size_t size) {
    Tagged bytes;
    for (const Memory::Run& run : memory.runs(offset, size)) {
        EXPECT_EQ(run.offset, bytes.size());
        for (size_t index = 0; index < run.size; ++index) bytes.push_back(tag_of(run.content, index));
    }
    return bytes;
}

TEST(Memory, AgreesWithAnArrayOfBytes) {
    constexpr size_t size = 48;
    Random random(1, "memory");
    std::array memories = {Memory(size), Memory(size)};
    std::array arrays = {Tagged(size, -1), Tagged(size, -1)};
    for (int step = 0; step < 3000; ++step) {
        const size_t to = random.below(2);
        const size_t length = random.below(size + 1) / (1 + random.below(4));
        const size_t offset = random.below(size - length + 1);
        const size_t other_offset = random.below(size - length + 1);
        if (random.one_in(2)) {
            const size_t from = random.below(2);
            memories[to].copy(offset, length, memories[from], other_offset);
            std::copy_n(Tagged(arrays[from]).data() + other_offset, length, arrays[to].data() + offset);
        } else {
            const auto content = random.pick(std::vector<std::optional<host::Content>>{
                std::nullopt, host::Content{0, {}, offset}, host::Content{1, {}, offset},
                host::Content::repeating({1, 2, static_cast<uint8_t>(step)}).from(offset)});
            memories[to].write(offset, length, content);
            for (size_t index = 0; index < length; ++index)
                arrays[to][offset + index] = tag_of(content, index);
        }
        ASSERT_EQ(spelt_out(memories[to], 0, size), arrays[to]) << step;
        const int64_t* part = arrays[to].data() + other_offset;
        ASSERT_EQ(spelt_out(memories[to], other_offset, length), Tagged(part, part + length)) << step;
    }
}

TEST(Memory, RefusesBytesPastItsEnd) {
    Memory memory(8);
    EXPECT_THROW(memory.forget(8, 1), std::out_of_range);
    EXPECT_THROW(memory.runs(1, SIZE_MAX), std::out_of_range);
}

Object noisy_object(uint32_t seed, size_t origin, size_t size) {
    Object object{.storage = std::make_shared<Storage>(Storage{Memory(origin + size)}), .origin = origin};
    object.write(0, size, host::Content{seed});
    return object;
}

TEST(MoveBytes, FollowsOriginsAndPitches) {
    // The source's slice pitch of 0 stands for two of its rows.
    const Use use{
        {{1, 2, 2}, {{1, 0, 1}, 3, 0}, {{0, 1, 0}, 0, 4}}, noisy_object(1, 5, 20), noisy_object(2, 7, 8)};
    move_bytes(use);
    const auto old = [](size_t index) { return tag_of(host::Content{2}, index); };
    const auto moved = [](size_t index) { return tag_of(host::Content{1}, index); };
    EXPECT_EQ(spelt_out(use.target.storage->bytes, 7, 8),
              (Tagged{old(0), moved(7), moved(10), old(3), old(4), moved(13), moved(16), old(7)}));
}

TEST(MoveBytes, KeepsRowsWithoutGapsInOneRun) {
    constexpr size_t size = size_t{1} << 30;
    const Use use{{{size / 1000, 10, 100}}, noisy_object(1, 0, size), noisy_object(2, 0, size)};
    move_bytes(use);
    EXPECT_EQ(use.target.storage->bytes.runs(0, size).size(), 2U);
}

}  // namespace
}  // namespace clcheck::model
