#include "harness/rows/sweep.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "harness/base/text.hpp"
#include "harness/rows/call.hpp"
#include "harness/rows/screening.hpp"
#include "harness/rows/search.hpp"
#include "harness/rows/sieve.hpp"

namespace clcheck {
namespace {

constexpr uint32_t parts = 16;
constexpr uint32_t inputs_in_launch = 1 << 20;
// A vector of three overhangs the end.
constexpr size_t computed_in_launch = aligned(inputs_in_launch, 16 * block_size);
// So many estimates stay in the cache.
constexpr uint32_t inputs_in_block = 1 << 11;
// A case that is wrong so often ends there, as each further one would cost a call of MPFR.
constexpr uint64_t most_wrong = 100000;

// Judges the launches of one pack.
class Sweep {
  public:
    struct Member {
        const Overload* overload;
        // Of each result, in a launch's output.
        std::vector<size_t> offsets;
    };

    Sweep(const Row& row, std::vector<Member> members, const Capabilities& device)
        : row_(row), members_(std::move(members)), device_(device) {
        const auto consecutive = [](size_t /*argument*/, uint64_t first, size_t count, uint8_t* to) {
            for (size_t index = 0; index < count; ++index) store_bits(to + 4 * index, 4, first + index);
        };
        for (const Member& member : members_) {
            const auto entry = sieves_.try_emplace(sharing_key(row, *member.overload), row, *member.overload,
                                                   device, consecutive);
            sieve_of_member_.push_back(&entry.first->second);
        }
    }

    // False once no member is worth going on with.
    bool judge(uint32_t base, std::span<const uint8_t> output, Sink& sink) {
        live_.clear();
        for (size_t member = 0; member < members_.size(); ++member) {
            if (sink.wrong(member) < most_wrong) live_.push_back(member);
        }
        if (live_.empty()) return false;
        base_ = base;
        output_ = output;
        const Overload& overload = *members_.front().overload;
        const bool can_screen =
            row_.approximation && row_.approximation->screen != nullptr && overload.results.size() == 1;
        can_screen ? screen_launch(sink) : sift_launch(sink);
        return true;
    }

  private:
    const uint8_t* results_of(size_t member, size_t result, uint32_t place) const {
        const Member& own = members_[member];
        return &output_[own.offsets[result] + size_t{place} * size_of(own.overload->results[result].element)];
    }

    // Bits are compared first: the members that agree in a whole launch are judged once, as the first of
    // them.
    std::map<size_t, std::vector<size_t>> members_by_results() const {
        std::map<size_t, std::vector<size_t>> alike;
        for (std::vector<size_t> rest = live_; !rest.empty();) {
            const size_t leader = rest.front();
            std::vector<size_t>& same = alike[leader] = std::exchange(rest, {});
            // In short pieces, so that memory is read once and in several streams at a time.
            constexpr uint32_t piece = 128;
            for (uint32_t first = 0; first < inputs_in_launch && same.size() > 1; first += piece) {
                for (size_t index = same.size(); index-- > 1;) {
                    if (std::memcmp(results_of(leader, 0, first), results_of(same[index], 0, first),
                                    sizeof(float) * piece) == 0)
                        continue;
                    rest.push_back(same[index]);
                    same.erase(same.begin() + static_cast<ptrdiff_t>(index));
                }
            }
        }
        return alike;
    }

    // The screen clears most results. The rest, and the one with the largest error, go to the oracle.
    void screen_launch(Sink& sink) {
        const double bound = row_.approximation->ulps.of(Type::Float, device_);
        std::vector<Screening> screenings(members_.size(), Screening(bound));
        std::array<double, inputs_in_block> estimates{};
        const std::map<size_t, std::vector<size_t>> alike = members_by_results();
        for (uint32_t first = 0; first < inputs_in_launch; first += inputs_in_block) {
            estimate_floats(row_.approximation->screen, base_ + first, estimates);
            for (const auto& [member, others] : alike)
                screenings[member].add(base_ + first, estimates, results_of(member, 0, first));
        }
        for (const auto& [member, all] : alike) {
            std::vector<uint32_t> places = screenings[member].finish();
            for (uint32_t& place : places) place -= base_;
            for (const size_t each : all) sink.count(each, inputs_in_launch - places.size());
            for (size_t first = 0; first < places.size() && sink.wrong(member) < most_wrong;
                 first += inputs_in_block)
                ask_oracle(std::span(places).subspan(
                               first, std::min<size_t>(inputs_in_block, places.size() - first)),
                           all, sink);
        }
    }

    // Sieves clear most results. The rest go to the oracle, and so do a few whose errors are to be measured.
    void sift_launch(Sink& sink) {
        constexpr uint32_t measured = 64;
        std::vector<uint32_t> sample(measured);
        std::iota(sample.begin(), sample.end(), 0);
        ask_oracle(sample, live_, sink);
        for (uint32_t first = measured; first < inputs_in_launch; first += inputs_in_block) {
            for (const size_t member : live_) {
                if (sink.wrong(member) >= most_wrong) continue;
                sieve_of_member_[member]->move_to(base_ + first,
                                                  std::min(inputs_in_block, inputs_in_launch - first));
                sift_block(member, first, sink);
            }
        }
    }

    void sift_block(size_t member, uint32_t first, Sink& sink) {
        Sieve& sieve = *sieve_of_member_[member];
        const std::vector<VectorType>& results = members_[member].overload->results;
        std::set<uint32_t> flawed;
        for (size_t result = 0; result < results.size(); ++result) {
            const Type type = results[result].element;
            for (const size_t index : sieve.sift(result, results_of(member, result, first))) {
                const auto place = static_cast<uint32_t>(first + index);
                const Scalar actual{type, load_bits(results_of(member, result, place), size_of(type))};
                if (sieve.ask_oracle(result, index, actual) != Verdict::Right) flawed.insert(place);
            }
        }
        for (size_t result = 0; result < results.size(); ++result) {
            const auto is_judged = [&](uint32_t place) { return sieve.is_judged(result, place - first); };
            sink.count(member, sieve.judged(result) - std::ranges::count_if(flawed, is_judged));
        }
        if (!flawed.empty()) ask_oracle(std::vector(flawed.begin(), flawed.end()), {member}, sink);
    }

    Origin origin_of(const Overload& overload, uint32_t place, size_t result) const {
        const unsigned width = overload.gentype.width;
        Origin origin{describe({overload.parameters[0].element, base_ + place}) +
                          (result > 0 ? "; through the pointer" : ""),
                      place % width};
        for (unsigned lane = 0; lane < width; ++lane)
            origin.call.push_back(base_ + place - origin.lane + lane);
        return origin;
    }

    void ask_oracle(std::span<const uint32_t> places, const std::vector<size_t>& members, Sink& sink) const {
        std::map<std::string, Table> tables;
        for (const size_t member : members) {
            const Overload& overload = *members_[member].overload;
            const auto [entry, is_new] = tables.try_emplace(sharing_key(row_, overload));
            if (is_new) {
                Tuples tuples{1};
                for (const uint32_t place : places)
                    tuples.order.push_back(
                        tuples.add(std::array{Scalar{overload.parameters[0].element, base_ + place}}));
                entry->second = tabulate(row_, overload, tuples, {device_, Level::Exhaustive, 0});
            }
            for (size_t result = 0; result < overload.results.size(); ++result) {
                const unsigned size = size_of(overload.results[result].element);
                Bytes actual(places.size() * size);
                for (size_t index = 0; index < places.size(); ++index)
                    store_bits(&actual[index * size], size,
                               load_bits(results_of(member, result, places[index]), size));
                sink.judge(
                    {.member = member,
                     .expectation = entry->second.results[result],
                     .count = places.size(),
                     .origin = [&](size_t index) { return origin_of(overload, places[index], result); },
                     .is_improvised = true},
                    actual);
            }
        }
    }

    const Row& row_;
    std::vector<Member> members_;
    const Capabilities& device_;
    // By sharing key.
    std::map<std::string, Sieve> sieves_;
    std::vector<Sieve*> sieve_of_member_;
    std::vector<size_t> live_;
    uint32_t base_ = 0;
    std::span<const uint8_t> output_;
};

class SweepGroup : public Group {
  public:
    SweepGroup(std::shared_ptr<const Row> row, uint32_t part) : row_(std::move(row)), part_(part) {
        families = row_->families;
        rule = row_->rule;
        weight = row_->approximation ? 50 : 100;
    }

    std::string lacks(const Case& member, const Capabilities& device) const override {
        return row_->lacks(row_->overloads[member.key], device);
    }
    std::vector<VectorType> scaffolding(const Case& member) const override {
        return row_->overloads[member.key].types();
    }

    Program program(std::span<const Case* const> members, const Context& context) const override {
        if (context.focus.is_cut) return one_call(members, context);
        Program program;
        program.source =
            preamble(context.device) +
            "\nkernel void sweep(global uchar* out, uint base) {\n    const size_t i = get_global_id(0);\n";
        std::vector<Sweep::Member> layout;
        Stream stream{.kernel = "sweep", .launches = (uint64_t{1} << 32) / inputs_in_launch / parts};
        for (const Case* member : members) {
            const Overload& overload = row_->overloads[member->key];
            const size_t items = computed_in_launch / overload.gentype.width;
            std::string body = body_of(overload);
            Sweep::Member& own = layout.emplace_back(Sweep::Member{&overload, {}});
            for (const VectorType result : overload.results) {
                body =
                    replace_all(body, text("$out{}", own.offsets.size()), text("(out + {})", stream.bytes));
                own.offsets.push_back(stream.bytes);
                stream.bytes += computed_in_launch * size_of(result.element);
            }
            stream.items = std::max(stream.items, items);
            program.excerpts.push_back(
                text("if (i < {}) {{  // {}\n{}}}\n", items, member->id, indent(body, "    ")));
            program.source += indent(program.excerpts.back(), "    ");
        }
        program.source += "}\n";
        // The parts are interleaved, so that each takes about as long and sees every binade.
        stream.argument = [part = part_](size_t launch) {
            return static_cast<uint32_t>(launch * parts + part) * inputs_in_launch;
        };
        stream.judge = [sweep = std::make_shared<Sweep>(*row_, std::move(layout), context.device)](
                           uint32_t base, std::span<const uint8_t> output, Sink& sink) {
            return sweep->judge(base, output, sink);
        };
        program.run = [stream](Runner& runner) { runner.stream(stream); };
        return program;
    }

  private:
    std::string body_of(const Overload& overload) const {
        const VectorType bits{Type::UInt, overload.gentype.width};
        std::vector<std::string> lanes;
        for (unsigned lane = 0; lane < bits.width; ++lane) lanes.push_back(std::to_string(lane));
        // Only the text is wanted. With a result to judge, the step has no mark.
        Table table{bits.width, {}, {}};
        for (const VectorType result : overload.results)
            table.results.push_back(expect({Allowed::bits({result.element, 0})}));
        return text("const {0} a0 = as_{0}(base + {1} * (uint)i + ({2})({3}));\n",
                    overload.parameters[0].name(), bits.width, bits.name(), join(lanes, ", ")) +
               call_step(*row_, overload, table, {{"a0"}}).body;
    }

    // For a reproducer.
    Program one_call(std::span<const Case* const> members, const Context& context) const {
        std::vector<std::string> ids;
        std::vector<std::vector<Step>> steps;
        for (const Case* member : members) {
            const Overload& overload = row_->overloads[member->key];
            ids.push_back(member->id);
            // A crash or a hang names no call.
            std::vector<uint64_t> call = context.focus.call;
            call.resize(overload.gentype.width);
            steps.push_back({call_step(*row_, overload,
                                       tabulate(*row_, overload, tuples_of_call(overload, call), context))});
        }
        return assemble(ids, std::move(steps), context);
    }

    std::shared_ptr<const Row> row_;
    uint32_t part_;
};

}  // namespace

void add_sweeps(Catalogue& catalogue, const std::shared_ptr<const Row>& row) {
    if (row->mixes_lanes || row->is_unbounded) return;
    std::map<Type, std::vector<Case>> stems_by_type;
    for (uint32_t index = 0; index < row->overloads.size(); ++index) {
        const Overload& overload = row->overloads[index];
        const Type type = overload.parameters[0].element;
        if (overload.parameters.size() == 1 && size_of(type) == 4 &&
            overload.pointer_space.value_or(Space::Private) == Space::Private)
            stems_by_type[type].push_back(
                {case_id(row->suite, row->function(overload), overload.signature(), "sweep"),
                 Level::Exhaustive, 2, index});
    }
    for (const auto& [type, stems] : stems_by_type) {
        for (uint32_t part = 0; part < parts; ++part) {
            auto group = std::make_unique<SweepGroup>(row, part);
            group->cases = stems;
            for (Case& each : group->cases)
                each.id += {static_cast<char>('0' + part / 10), static_cast<char>('0' + part % 10)};
            catalogue.add(std::move(group));
        }
    }
}

}  // namespace clcheck
