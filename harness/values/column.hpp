#pragma once

#include <bit>
#include <cstring>
#include <span>

#include "harness/values/scalar.hpp"

namespace clcheck {

static_assert(std::endian::native == std::endian::little,
              "columns and reproducers assume a little-endian host");

using Bytes = std::vector<uint8_t>;

inline uint64_t load_bits(const uint8_t* from, unsigned size) {
    const auto load = [from](auto value) {
        std::memcpy(&value, from, sizeof value);
        return uint64_t{value};
    };
    if (size == 4) return load(uint32_t{});
    if (size == 8) return load(uint64_t{});
    return size == 2 ? load(uint16_t{}) : *from;
}

inline void store_bits(uint8_t* to, unsigned size, uint64_t bits) {
    // Constant sizes compile to single moves.
    switch (size) {
        case 1:
            std::memcpy(to, &bits, 1);
            break;
        case 2:
            std::memcpy(to, &bits, 2);
            break;
        case 4:
            std::memcpy(to, &bits, 4);
            break;
        default:
            std::memcpy(to, &bits, 8);
    }
}

// Scalars of one type, laid out as the device reads them.
class Column {
  public:
    explicit Column(Type type = Type::UChar, size_t count = 0)
        : type_(type), width_(size_of(type)), bytes_(count * width_) {}

    Type type() const { return type_; }
    size_t size() const { return bytes_.size() / width_; }
    Scalar operator[](size_t index) const { return {type_, load_bits(&bytes_[index * width_], width_)}; }
    void set(size_t index, uint64_t bits) { store_bits(&bytes_[index * width_], width_, bits); }
    void push(uint64_t bits) {
        bytes_.resize(bytes_.size() + width_);
        store_bits(&bytes_[bytes_.size() - width_], width_, bits);
    }

    void resize(size_t count) { bytes_.resize(count * width_); }
    uint8_t* data() { return bytes_.data(); }

    std::span<const uint8_t> bytes() const { return bytes_; }
    std::span<const uint8_t> bytes(size_t first, size_t count) const {
        return bytes().subspan(first * width_, count * width_);
    }

  private:
    Type type_;
    unsigned width_;
    Bytes bytes_;
};

}  // namespace clcheck
