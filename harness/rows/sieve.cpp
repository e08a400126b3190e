#include "harness/rows/sieve.hpp"

#include "harness/rows/for_each_cpu.hpp"

namespace clcheck {
namespace {

constexpr size_t vector_bytes = 32;
constexpr size_t piece_bytes = 16 * vector_bytes;

// Whether a piece of results lies within its intervals. `sign` is the top bit of a floating type, and else 0.
template <typename Bits>
[[gnu::always_inline]] inline bool is_inside_as(const uint8_t* actual, const uint8_t* firsts,
                                                const uint8_t* sizes, Bits sign) {
    typedef Bits Lanes __attribute__((vector_size(vector_bytes)));  // NOLINT(modernize-use-using)
    Lanes outside{};
    for (size_t at = 0; at < piece_bytes; at += vector_bytes) {
        Lanes bits;
        Lanes first;
        Lanes size;
        std::memcpy(&bits, actual + at, vector_bytes);
        std::memcpy(&first, firsts + at, vector_bytes);
        std::memcpy(&size, sizes + at, vector_bytes);
        const Lanes rank = bits ^ (reinterpret_cast<Lanes>((bits & sign) != 0) | sign);
        outside |= reinterpret_cast<Lanes>(rank - first >= size);
    }
    std::array<uint64_t, vector_bytes / 8> words{};
    std::memcpy(words.data(), &outside, vector_bytes);
    return (words[0] | words[1] | words[2] | words[3]) == 0;
}

CLCHECK_FOR_EACH_CPU bool is_inside(Type type, const uint8_t* actual, const uint8_t* firsts,
                                    const uint8_t* sizes) {
    const uint64_t sign = is_floating(type) ? top_bit_of(type) : 0;
    switch (size_of(type)) {
        case 1:
            return is_inside_as<uint8_t>(actual, firsts, sizes, 0);
        case 2:
            return is_inside_as(actual, firsts, sizes, static_cast<uint16_t>(sign));
        case 4:
            return is_inside_as(actual, firsts, sizes, static_cast<uint32_t>(sign));
        default:
            return is_inside_as(actual, firsts, sizes, sign);
    }
}

template <typename Bits>
[[gnu::always_inline]] inline size_t narrow_as(const Batch& batch, uint8_t* __restrict firsts,
                                               uint8_t* __restrict sizes) {
    const auto sign = static_cast<Bits>(is_floating(batch.type()) ? top_bit_of(batch.type()) : 0);
    const uint64_t* __restrict results = batch.bits.data();
    const uint8_t* __restrict is_open = batch.is_open.data();
    uint32_t open = 0;
    for (size_t index = 0, count = batch.bits.size(); index < count; ++index) {
        const auto bits = static_cast<Bits>(results[index]);
        const auto all = static_cast<Bits>(Bits{0} - is_open[index]);
        const auto first = static_cast<Bits>(((bits & sign) != 0 ? ~bits : bits | sign) & ~all);
        const auto size = static_cast<Bits>(all | 1);
        std::memcpy(firsts + index * sizeof first, &first, sizeof first);
        std::memcpy(sizes + index * sizeof size, &size, sizeof size);
        open += is_open[index];
    }
    return open;
}

// Turns its results into intervals, and gives the number of those that are open.
CLCHECK_FOR_EACH_CPU size_t narrow_batch(const Batch& batch, uint8_t* firsts, uint8_t* sizes) {
    const unsigned size = size_of(batch.type());
    if (size == 8) return narrow_as<uint64_t>(batch, firsts, sizes);
    if (size == 4) return narrow_as<uint32_t>(batch, firsts, sizes);
    return size == 2 ? narrow_as<uint16_t>(batch, firsts, sizes) : narrow_as<uint8_t>(batch, firsts, sizes);
}

// No result is prescribed for it, and no device flushes it.
bool is_ordinary(Scalar value) {
    if (!is_floating(value.type)) return value.bits != 0;
    const Format format = format_of(value.type);
    const uint64_t magnitude = value.magnitude_bits();
    return magnitude >= format.min_normal() && magnitude < format.infinity() && magnitude != format.one();
}

}  // namespace

Sieve::Sieve(const Row& row, const Overload& overload, Capabilities device, Source source)
    : row_(row), overload_(overload), device_(std::move(device)), source_(std::move(source)) {
    for (const VectorType type : overload.parameters) {
        for (unsigned lane = 0, lanes = overload.scalars_in_tuple(type); lane < lanes; ++lane) {
            slots_.push_back({arguments_.size(), lane, lanes, size_of(type.element)});
            tuple_.push_back({type.element});
        }
        arguments_.emplace_back(type.element);
    }
    if (row.batch) batch_.emplace(overload, device_, arguments_);
    for (const VectorType type : overload.results)
        results_.push_back({Column(type.element), Column(type.element)});
}

inline void Sieve::load_tuple(size_t place) {
    for (size_t each = 0; each < slots_.size(); ++each) {
        const auto [argument, lane, lanes, size] = slots_[each];
        tuple_[each].bits = load_bits(arguments_[argument].data() + (place * lanes + lane) * size, size);
    }
}

std::span<const Scalar> Sieve::tuple(size_t place) {
    load_tuple(place);
    return tuple_;
}

// Empty unless the row has a screen for these arguments.
std::vector<double> Sieve::screen_run() const {
    if (!row_.approximation || row_.approximation->screen == nullptr ||
        overload_.gentype.element != Type::Float)
        return {};
    const Column& argument = arguments_.front();
    std::vector<double> values(aligned(argument.size(), 2 * screen_width));
    for (size_t index = 0; index < argument.size(); ++index) values[index] = argument[index].real();
    row_.approximation->screen(values.data(), values.data(), values.size());
    return values;
}

// What a device's capabilities add to the reference's results is left to the oracle.
inline Interval Sieve::surely_allowed(const Query& query, const double* screened) const {
    if (row_.reference.sole && !row_.shortcut) return row_.reference.sole(query);
    if ((screened != nullptr || row_.shortcut) && overload_.gentype.element != Type::Half &&
        std::ranges::all_of(query.arguments, is_ordinary)) {
        const Interval quick =
            screened != nullptr ? row_.approximation->near(query, *screened) : row_.shortcut(query);
        if (quick.size > 0) return quick;
    }
    return Interval::among(row_.reference.allowed(query));
}

void Sieve::move_to(uint64_t first_tuple, size_t tuples) {
    if (run_ == std::pair(first_tuple, tuples)) return;
    run_ = {first_tuple, tuples};
    for (size_t argument = 0; argument < arguments_.size(); ++argument) {
        const unsigned count = overload_.scalars_in_tuple(overload_.parameters[argument]);
        arguments_[argument].resize(tuples * count);
        source_(argument, first_tuple * count, tuples * count, arguments_[argument].data());
    }
    const std::vector<double> screened = screen_run();
    if (batch_) batch_->widen();
    for (size_t result = 0; result < results_.size(); ++result) {
        const size_t count = tuples * overload_.scalars_in_tuple(overload_.results[result]);
        results_[result].firsts.resize(count);
        results_[result].sizes.resize(count);
        batch_ ? ask_batch(result) : ask_one_by_one(result, tuples, screened);
    }
}

void Sieve::ask_one_by_one(size_t result, size_t tuples, const std::vector<double>& screened) {
    const unsigned lanes = overload_.scalars_in_tuple(overload_.results[result]);
    const uint64_t anything = Interval::anything(overload_.results[result].element).size;
    const unsigned size = size_of(overload_.results[result].element);
    uint8_t* firsts = results_[result].firsts.data();
    uint8_t* sizes = results_[result].sizes.data();
    uint64_t judged = 0;
    Query query{overload_, device_, tuple_, result, 0, false, row_.always_flushes};
    for (size_t place = 0; place < tuples; ++place) {
        load_tuple(place);
        for (query.lane = 0; query.lane < lanes; ++query.lane, firsts += size, sizes += size) {
            const Interval found = surely_allowed(query, screened.empty() ? nullptr : &screened[place]);
            store_bits(firsts, size, found.first);
            store_bits(sizes, size, found.size);
            judged += found.size == anything ? 0 : 1;
        }
    }
    results_[result].judged = judged;
}

void Sieve::ask_batch(size_t result) {
    auto& [firsts, sizes, judged] = results_[result];
    batch_->result = result;
    batch_->bits.resize(firsts.size());
    batch_->is_open.resize(firsts.size());
    row_.batch(*batch_);
    judged = firsts.size() - narrow_batch(*batch_, firsts.data(), sizes.data());
}

Interval Sieve::interval(size_t result, size_t index) const {
    return {results_[result].firsts[index].bits, results_[result].sizes[index].bits};
}

std::vector<size_t> Sieve::sift(size_t result, const uint8_t* actual) const {
    const std::span<const uint8_t> firsts = results_[result].firsts.bytes();
    const std::span<const uint8_t> sizes = results_[result].sizes.bytes();
    const Type type = overload_.results[result].element;
    const unsigned size = size_of(type);
    std::vector<size_t> outside;
    for (size_t start = 0; start < firsts.size(); start += piece_bytes) {
        const size_t end = std::min(start + piece_bytes, firsts.size());
        if (end - start == piece_bytes && is_inside(type, actual + start, &firsts[start], &sizes[start]))
            continue;
        for (size_t index = start / size; index < end / size; ++index) {
            if (!interval(result, index).holds({type, load_bits(actual + index * size, size)}))
                outside.push_back(index);
        }
    }
    return outside;
}

Verdict Sieve::ask_oracle(size_t result, size_t index, Scalar actual) {
    const unsigned lanes = overload_.scalars_in_tuple(overload_.results[result]);
    const Verdict verdict =
        row_.oracle({overload_, device_, tuple(index / lanes), result, static_cast<unsigned>(index % lanes)})
            .verdict(actual.bits);
    if (verdict == Verdict::Right && is_judged(result, index)) {
        results_[result].firsts.set(index, rank_of(actual));
        results_[result].sizes.set(index, 1);
    }
    return verdict;
}

}  // namespace clcheck
