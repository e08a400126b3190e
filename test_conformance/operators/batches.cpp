// Integer operators in the host's 64-bit arithmetic, which wraps.
#include "test_conformance/operators/batches.hpp"

namespace clcheck {
namespace {

// Gives `operate` both operands as values of the type, with their signs extended.
template <typename Operate>
void fill_in_type(Batch& batch, Type type, Operate operate) {
    const uint64_t mask = mask_of(type);
    const uint64_t sign = is_signed(type) ? top_bit_of(type) : 0;
    batch.fill(0, [=, x = batch.slot(0), y = batch.slot(1)](size_t tuple) {
        return operate(((x[tuple] & mask) ^ sign) - sign, ((y[tuple] & mask) ^ sign) - sign);
    });
}

void divide(Batch& batch, Type type, bool gives_remainder) {
    const auto least = static_cast<int64_t>(min_of(type));
    fill_in_type(batch, type, [=](uint64_t x, uint64_t y) -> std::optional<uint64_t> {
        const auto dividend = static_cast<int64_t>(x);
        const auto divisor = static_cast<int64_t>(y);
        if (y == 0 || (is_signed(type) && dividend == least && divisor == -1)) return std::nullopt;
        const uint64_t quotient = is_signed(type) ? static_cast<uint64_t>(dividend / divisor) : x / y;
        return gives_remainder ? x - quotient * y : quotient;
    });
}

}  // namespace

void operate_on_batch(Batch& batch, char symbol) {
    const bool is_shift = symbol == '<' || symbol == '>';
    const Type type = common_type(std::span(batch.overload.parameters).first(is_shift ? 1 : 2)).element;
    const uint64_t counted_bits = bits_of(type) - 1;
    const auto fill = [&](auto operate) { fill_in_type(batch, type, operate); };
    if (symbol == '+') return fill(std::plus());
    if (symbol == '-') return fill(std::minus());
    if (symbol == '*') return fill(std::multiplies());
    if (symbol == '&') return fill(std::bit_and());
    if (symbol == '|') return fill(std::bit_or());
    if (symbol == '^') return fill(std::bit_xor());
    if (symbol == '<') return fill([=](uint64_t x, uint64_t y) { return x << (y & counted_bits); });
    if (symbol != '>') return divide(batch, type, symbol == '%');
    fill([=](uint64_t x, uint64_t y) {
        return is_signed(type) ? static_cast<uint64_t>(static_cast<int64_t>(x) >> (y & counted_bits))
                               : x >> (y & counted_bits);
    });
}

void compare_batch(Batch& batch, std::array<bool, 3> truths) {
    const Type type = common_type(batch.overload.parameters).element;
    const uint64_t truth = batch.overload.is_vector() ? ~uint64_t{0} : 1;
    const std::array results = {truths[0] ? truth : 0, truths[1] ? truth : 0, truths[2] ? truth : 0};
    const uint64_t bias = is_signed(type) ? top_bit_of(Type::Long) : 0;
    fill_in_type(batch, type, [=](uint64_t x, uint64_t y) {
        return results[static_cast<size_t>((x ^ bias) >= (y ^ bias)) +
                       static_cast<size_t>((x ^ bias) > (y ^ bias))];
    });
}

}  // namespace clcheck
