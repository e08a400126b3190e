#include "harness/catalogue/trial.hpp"

#include <algorithm>

namespace clcheck {

std::shared_ptr<const Expectation> expect(std::vector<Allowed> results) {
    auto expectation = std::make_shared<Expectation>(results.at(0).type(), results.size());
    for (size_t index = 0; index < results.size(); ++index) expectation->set(index, results[index]);
    expectation->allowed = [results = std::move(results)](size_t index) { return results[index]; };
    return expectation;
}

Argument by_value(Scalar value) {
    Bytes bytes(size_of(value.type));
    store_bits(bytes.data(), size_of(value.type), value.bits);
    return bytes;
}

BufferHandle Trial::input(std::span<const uint8_t> content) {
    buffers.push_back({Bytes(content.begin(), content.end()), false});
    return {buffers.size() - 1};
}

BufferHandle Trial::output() {
    buffers.push_back({{}, true});
    return {buffers.size() - 1};
}

BufferHandle Trial::scratch(size_t size) {
    const BufferHandle buffer = output();
    // Huge as a number of any type, so a partial result that was never written wins and shows.
    buffers.back().content.assign(size, 0x7b);
    append_fence(buffer, {}, true);
    return buffer;
}

BufferHandle Trial::output(std::shared_ptr<const Expectation> expectation, const std::string& inputs) {
    const BufferHandle buffer = output();
    Check check;
    check.count = expectation->likely.size();
    check.expectation = std::move(expectation);
    check.origin = [inputs](size_t index) { return Origin{inputs, static_cast<unsigned>(index)}; };
    append_poison(buffer, std::move(check));
    return buffer;
}

size_t Trial::append_input(BufferHandle buffer, std::span<const uint8_t> content) {
    Bytes& bytes = buffers[buffer.index].content;
    const size_t offset = aligned(bytes.size());
    bytes.resize(offset);
    bytes.insert(bytes.end(), content.begin(), content.end());
    return offset;
}

size_t Trial::append_output(BufferHandle buffer, Check check) {
    append_fence(buffer, check, false);
    return append_poison(buffer, std::move(check));
}

size_t Trial::append_scratch(BufferHandle buffer, std::span<const uint8_t> content, size_t member,
                             size_t step) {
    Check owner;
    owner.member = member;
    owner.step = step;
    append_fence(buffer, owner, false);
    const size_t offset = append_input(buffer, content);
    append_fence(buffer, owner, true);
    return offset;
}

size_t Trial::append_poison(BufferHandle buffer, Check check) {
    const size_t offset = append_input(buffer, check.expectation->poison.bytes(check.first, check.count));
    check.buffer = buffer.index;
    check.offset = offset;
    append_fence(buffer, check, true);
    checks.push_back(std::move(check));
    return offset;
}

void Trial::append_fence(BufferHandle buffer, const Check& owner, bool follows_output) {
    Bytes& bytes = buffers[buffer.index].content;
    const size_t offset = bytes.size();
    bytes.resize(aligned(offset) + alignment);
    // No two neighbours are alike, so no stored vector of equal lanes can hide in it.
    for (size_t at = offset; at < bytes.size(); ++at) bytes[at] = static_cast<uint8_t>(0xa7 + 29 * at);
    fences.push_back({owner.member, owner.step, buffer.index, offset, bytes.size() - offset, follows_output});
}

void Trial::assign(size_t member, size_t step) {
    const auto own = [=](auto& part) {
        part.member = member;
        part.step = step;
    };
    std::ranges::for_each(checks, own);
    std::ranges::for_each(fences, own);
    std::ranges::for_each(chains, own);
    if (printout) own(*printout);
}

}  // namespace clcheck
