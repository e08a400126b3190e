#include "harness/rows/bulk_inputs.hpp"

#include "harness/base/text.hpp"
#include "harness/steps/bulk.hpp"

namespace clcheck {
namespace {

template <typename Bits>
std::vector<Bits> noise_of() {
    std::vector<Bits> noise(1024);
    Random random(0, "noise");
    for (Bits& each : noise) each = static_cast<Bits>(random.bits());
    return noise;
}

}  // namespace

BulkInputs::BulkInputs(Type type, Role role, uint64_t seed, const std::string& purpose)
    : type_(type),
      role_(role),
      visits_low_bits_(role.argument == 0 && !role.is_shared && size_of(type) >= 4),
      seed_of_all_arguments_(Random(seed, "bulk " + purpose).bits()) {
    Random own(seed_of_all_arguments_, text("argument {}", role.argument));
    seed_of_shapes_ = own.bits();
    seed_of_bits_ = own.bits();
    for (uint16_t& start : starts_of_lanes_) start = static_cast<uint16_t>(own.bits());
}

BulkInputs::Shape BulkInputs::shape_of(uint64_t block) const {
    Random own = Random::at(seed_of_shapes_, 4 * block);
    // The arguments of a call mostly have like sizes, where their types agree.
    Random random = own.one_in(4) ? own : Random::at(seed_of_all_arguments_, 4 * block);
    const uint64_t kind = random.below(8);
    if (kind < 3) return {};
    if (!is_floating(type_)) {
        const auto bits = static_cast<unsigned>(1 + (kind < 6 ? own : random).below(bits_of(type_)));
        return {.sign = is_signed(type_) || kind == 3 ? uint64_t{1} << (bits - 1) : 0,
                .kept = low_bits(bits)};
    }
    // Eight binades: around 1, or anywhere that integers and halves reach.
    const Format format = format_of(type_);
    const int lowest = std::clamp(kind < 6 ? random.between(-8, 0) : random.between(-30, 60),
                                  format.min_exponent(), format.max_exponent - 7);
    return {.kept = top_bit_of(type_) | low_bits(format.fraction_bits + 3),
            .added = static_cast<uint64_t>(lowest + format.max_exponent) << format.fraction_bits};
}

// A block is a stretch of the noise, with a random key of its own folded in.
template <typename Bits>
void BulkInputs::write_as(uint64_t first, uint64_t end, uint8_t* to) const {
    static const std::vector<Bits> noise = noise_of<Bits>();
    const Bits visited = visits_low_bits_ ? static_cast<Bits>(low_bits(16)) : 0;
    const Bits varying = role_.is_shared ? 0 : ~Bits{0};
    std::array<Bits, values_in_block> starts;
    // Any odd step reaches every pattern.
    constexpr uint64_t step = 0x9e37;
    for (size_t place = 0; place < values_in_block; ++place)
        starts[place] = static_cast<Bits>(starts_of_lanes_[place % 16] + place / 16 * step);
    for (uint64_t block = first / values_in_block; block * values_in_block < end; ++block) {
        const Shape shape = shape_of(block);
        Random random = Random::at(seed_of_bits_, 2 * block);
        const auto key = static_cast<Bits>(random.bits());
        const Bits* stretch = &noise[random.below(noise.size() - values_in_block)];
        const auto [sign, kept, added] = std::array{
            static_cast<Bits>(shape.sign), static_cast<Bits>(shape.kept), static_cast<Bits>(shape.added)};
        const auto turn = static_cast<Bits>(block * (values_in_block / 16) * step);
        std::array<Bits, values_in_block> values;
        for (size_t place = 0; place < values_in_block; ++place) {
            const auto shaped =
                static_cast<Bits>(((((stretch[place] & varying) ^ key) & kept) ^ sign) - sign + added);
            values[place] = static_cast<Bits>((shaped & ~visited) | ((starts[place] + turn) & visited));
        }
        if (role_.avoids_zero) std::ranges::replace(values, Bits{0}, Bits{1});
        const uint64_t from = std::max(first, block * values_in_block);
        const uint64_t count = std::min(end, (block + 1) * values_in_block) - from;
        uint8_t* target = to + (from - first) * sizeof(Bits);
        // A constant size compiles to a few moves.
        count == values_in_block ? std::memcpy(target, values.data(), sizeof values)
                                 : std::memcpy(target, &values[from % values_in_block], count * sizeof(Bits));
    }
}

void BulkInputs::write(uint64_t first, size_t count, uint8_t* to) const {
    const unsigned size = size_of(type_);
    if (size == 8) return write_as<uint64_t>(first, first + count, to);
    if (size == 4) return write_as<uint32_t>(first, first + count, to);
    size == 2 ? write_as<uint16_t>(first, first + count, to) : write_as<uint8_t>(first, first + count, to);
}

}  // namespace clcheck
