#include "test_conformance/vload_vstore/access_bulk.hpp"

#include <utility>

#include "harness/base/text.hpp"
#include "test_conformance/vload_vstore/block.hpp"

namespace clcheck {
namespace {

class AccessBulk : public Bulk {
  public:
    AccessBulk(const VectorAccess& access, uint64_t values, std::shared_ptr<MovedValues> moved)
        : Bulk(values / access.value.width, access.value.width),
          access_(access),
          block_(access),
          moved_(std::move(moved)) {
        for (size_t item = 0; item < block_.placements(); ++item) {
            const auto [shift, offset, target] = block_.placement(item);
            for (const unsigned part : {shift, offset, target}) places_.push_back(static_cast<uint8_t>(part));
            starts_.push_back(block_.start(item) - item * block_.size());
        }
    }

    void write(size_t input, uint64_t first, size_t count, uint8_t* to) const override {
        if (input == 0) {
            for (size_t done = 0, from = first % starts_.size() * 3; done < 3 * count; from = 0) {
                const size_t bytes = std::min(places_.size() - from, 3 * count - done);
                std::memcpy(to + done, &places_[from], bytes);
                done += bytes;
            }
            return;
        }
        moved_->move_to(first * lanes, count * lanes);
        const std::span<const uint8_t> values = moved_->values.bytes();
        if (access_.is_store) {
            std::ranges::copy(values, to);
            return;
        }
        const size_t size = size_of(access_.stored);
        for_each_place(first, count, [&](size_t item, size_t place) {
            std::memcpy(to + place * size, &values[item * lanes * size], lanes * size);
        });
    }

    size_t judge(const Run& run, size_t most_wrong, Sink& sink) override {
        moved_->move_to(run.first * lanes, run.count * lanes);
        const size_t size = size_of(access_.result_type());
        const std::span<const uint8_t> likely = moved_->results().bytes();
        size_t wrong = 0;
        size_t cleared = 0;
        for_each_place(run.first, run.count, [&](size_t item, size_t place) {
            if (wrong == most_wrong) return;
            const uint8_t* actual = run.outputs.front() + (access_.is_store ? place : item * lanes) * size;
            const Verdict verdict = std::memcmp(actual, &likely[item * lanes * size], lanes * size) == 0
                                        ? Verdict::Right
                                        : verdict_on(item, actual);
            if (verdict == Verdict::Right) {
                cleared += lanes;
            } else {
                show(run, item, actual, sink);
            }
            wrong += verdict == Verdict::Wrong ? 1 : 0;
        });
        sink.count(run.member, cleared);
        return wrong;
    }

  private:
    // With each item's first element, counted over the blocks of the run.
    template <typename Visit>
    void for_each_place(uint64_t first, size_t count, Visit visit) const {
        const size_t block_size = block_.size();
        for (size_t item = 0, turn = first % starts_.size(); item < count; ++item) {
            visit(item, item * block_size + starts_[turn]);
            if (++turn == starts_.size()) turn = 0;
        }
    }

    Verdict verdict_on(size_t item, const uint8_t* actual) const {
        const unsigned size = size_of(access_.result_type());
        Verdict worst = Verdict::Right;
        for (size_t lane = 0; lane < lanes; ++lane) {
            const Allowed allowed = moved_->transfer(moved_->values[item * lanes + lane]);
            worst = std::max(worst, allowed.verdict(load_bits(actual + lane * size, size)));
        }
        return worst;
    }

    void show(const Run& run, size_t item, const uint8_t* actual, Sink& sink) const {
        std::vector<Allowed> allowed;
        std::vector<uint64_t> call;
        for (size_t lane = 0; lane < lanes; ++lane) {
            call.push_back(moved_->values[item * lanes + lane].bits);
            allowed.push_back(moved_->transfer({access_.source_type(), call.back()}));
        }
        const auto origin = [&](size_t lane) {
            return Origin{text("{} {} {}", describe({access_.source_type(), call[lane]}),
                               access_.is_store ? "to" : "at", describe_place(access_, run.first + item)),
                          static_cast<unsigned>(lane), 0, call};
        };
        sink.judge({.member = run.member,
                    .step = run.step,
                    .expectation = expect(std::move(allowed)),
                    .count = lanes,
                    .origin = origin,
                    .is_improvised = true},
                   Bytes(actual, actual + size_t{lanes} * size_of(access_.result_type())));
    }

    VectorAccess access_;
    Block block_;
    std::shared_ptr<MovedValues> moved_;
    // For one turn through the placements: what the kernel reads, and where in its block each item starts.
    Bytes places_;
    std::vector<size_t> starts_;
};

}  // namespace

MovedValues::MovedValues(Type from, Type to, uint64_t seed, Transfer transfer,
                         std::function<uint64_t(Scalar)> likely)
    : transfer(std::move(transfer)),
      values(from),
      inputs_(from, {}, seed, "loads and stores"),
      likely_(std::move(likely)),
      results_(to) {}

void MovedValues::move_to(uint64_t first, size_t count) {
    if (std::exchange(run_, {first, count}) == std::pair(first, count)) return;
    values.resize(count);
    inputs_.write(first, count, values.data());
    if (!likely_) return;
    results_.resize(count);
    for (size_t index = 0; index < count; ++index) results_.set(index, likely_(values[index]));
}

std::shared_ptr<Bulk> access_bulk(const VectorAccess& access, uint64_t values,
                                  std::shared_ptr<MovedValues> moved) {
    return std::make_shared<AccessBulk>(access, values, std::move(moved));
}

}  // namespace clcheck
