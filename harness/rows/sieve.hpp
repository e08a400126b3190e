#pragma once

#include "harness/rows/row.hpp"

namespace clcheck {

// For a run of a row's tuples, the results that are surely allowed. The overloads of one sharing key have
// one sieve, so the reference is asked once for all widths.
class Sieve {
  public:
    // Writes a run of an argument's scalars.
    using Source = std::function<void(size_t argument, uint64_t first, size_t count, uint8_t* to)>;

    Sieve(const Row& row, const Overload& overload, Capabilities device, Source source);
    Sieve(const Sieve&) = delete;
    Sieve& operator=(const Sieve&) = delete;

    // It costs nothing if the run is the current one.
    void move_to(uint64_t first_tuple, size_t tuples);

    // These count the scalars of one result from the start of the run.
    Interval interval(size_t result, size_t index) const;
    bool is_judged(size_t result, size_t index) const {
        return interval(result, index) != Interval::anything(overload_.results[result].element);
    }
    // How many have a defined result.
    uint64_t judged(size_t result) const { return results_[result].judged; }
    // The scalars that lie outside their intervals.
    std::vector<size_t> sift(size_t result, const uint8_t* actual) const;
    // The oracle's word. A right value is cleared from then on, as the next width is likely to give it too.
    Verdict ask_oracle(size_t result, size_t index, Scalar actual);

    // Lasts until the next call.
    std::span<const Scalar> tuple(size_t place);

    const Source& source() const { return source_; }

  private:
    struct Intervals {
        Column firsts;
        Column sizes;
        uint64_t judged = 0;
    };

    // Where one scalar of a tuple comes from.
    struct Slot {
        size_t argument;
        unsigned lane;
        unsigned lanes;
        unsigned size;
    };

    void load_tuple(size_t place);
    Interval surely_allowed(const Query& query, const double* screened) const;
    std::vector<double> screen_run() const;
    void ask_one_by_one(size_t result, size_t tuples, const std::vector<double>& screened);
    void ask_batch(size_t result);

    const Row& row_;
    const Overload& overload_;
    Capabilities device_;
    Source source_;
    std::pair<uint64_t, size_t> run_;
    std::vector<Column> arguments_;
    std::vector<Intervals> results_;
    std::vector<Slot> slots_;
    std::vector<Scalar> tuple_;
    std::optional<Batch> batch_;
};

}  // namespace clcheck
