#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

#include "harness/values/types.hpp"

namespace clcheck {

// SplitMix64. The standard library's distributions differ between implementations; these do not.
// C++ leaves the order of most operands open, so draw at most once in an expression.
class Random {
  public:
    // Each purpose gets a stream of its own, whatever else was drawn before.
    Random(uint64_t seed, std::string_view purpose) : state_(seed) {
        for (const char letter : purpose) state_ = bits() + static_cast<unsigned char>(letter);
    }

    // The stream of a seed, with so many draws left out.
    static Random at(uint64_t seed, uint64_t draws) { return {seed + draws * step, ""}; }

    uint64_t bits() {
        uint64_t mixed = state_ += step;
        mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
        mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
        return mixed ^ (mixed >> 31);
    }

    uint64_t below(uint64_t bound) {
        return static_cast<uint64_t>((static_cast<unsigned __int128>(bits()) * bound) >> 64);
    }
    // Both ends included.
    int between(int low, int high) {
        return low + static_cast<int>(below(static_cast<uint64_t>(high - low) + 1));
    }
    bool one_in(uint64_t chances) { return below(chances) == 0; }
    // In [0, 1).
    double fraction() { return static_cast<double>(bits() >> 11) * 0x1p-53; }

    template <typename List>
    auto pick(const List& list) {
        return list[below(list.size())];
    }

    template <typename List>
    void shuffle(List& list) {
        for (size_t count = list.size(); count > 1; --count) std::swap(list[count - 1], list[below(count)]);
    }

  private:
    static constexpr uint64_t step = 0x9e3779b97f4a7c15;

    uint64_t state_;
};

}  // namespace clcheck
