#include "harness/images/examiners.hpp"

#include <algorithm>
#include <cmath>

#include "harness/base/text.hpp"
#include "harness/host/examiner.hpp"

namespace clcheck::images {
namespace {

using host::Examination;
using Demand = host::Examiner::Demand;

constexpr std::string_view component_names = "xyzw";
constexpr const char* no_formula = "the specification has no formula for this channel type";

std::string shown(Type type, uint32_t bits) { return describe(Scalar{type, bits & mask_of(type)}); }

template <typename Show>
std::string tuple_of(size_t count, Show show) {
    std::vector<std::string> parts;
    for (size_t each = 0; each < count; ++each) parts.push_back(show(each));
    return "(" + join(parts, ", ") + ")";
}

std::string shortly(Type type, uint32_t bits) {
    const Scalar value{type, bits};
    return is_floating(type) ? text("{}", static_cast<float>(value.real()))
                             : std::to_string(static_cast<int64_t>(value.integer()));
}

// For the ranges of a floating set: a NaN is all of them, and else they are single values.
template <typename Show>
std::string listed(const CodeSet& codes, Show show) {
    std::vector<std::string> parts;
    for (const auto& [low, high] : codes.ranges()) {
        if (low != high) return "any NaN";
        parts.push_back(show(low));
    }
    return join(parts, " or ");
}

void add_ranges(Demand& demand, const CodeSet& codes) {
    for (const auto& [low, high] : codes.ranges()) {
        if (std::ranges::count(demand.ranges, std::pair(low, high)) == 0)
            demand.ranges.emplace_back(low, high);
    }
}

template <typename Describe>
void measure(Examination& examination, double error, double bound, double unit, Describe describe) {
    const std::optional<WorstError>& worst = examination.worst_error;
    if (std::isfinite(error) && (!worst || error / bound > worst->ulps / worst->bound))
        examination.worst_error = WorstError{error, bound, describe(), unit};
}

class Reads : public host::Examiner {
  public:
    Reads(ReadOracle oracle, std::vector<Lookup> lookups)
        : oracle_(std::move(oracle)),
          lookups_(std::move(lookups)),
          type_(oracle_.reading().result),
          function_(text("read_image{}", function_suffix(type_))) {}

    void examine(const uint8_t* results, Examination& examination) const override {
        Picture picture(oracle_.image());
        for (const Lookup& lookup : lookups_) {
            Colour actual;
            std::memcpy(actual.data(), results, sizeof actual);
            results += sizeof actual;
            picture.mark(oracle_.place_of(lookup.coordinate), !is_legal(lookup, actual, examination));
        }
        examination.judged += lookups_.size() * oracle_.components();
        if (examination.picture.empty()) examination.picture = picture.lines();
    }

    // A reproducer takes each component by itself, which allows a little more.
    std::vector<Demand> demands(size_t most) const override {
        std::vector<Demand> all;
        for (size_t index = 0; index < std::min(lookups_.size(), most / 4); ++index) {
            const auto alternatives = oracle_.allowed(lookups_[index].coordinate, Bound::Legal);
            for (unsigned component = 0; component < oracle_.components(); ++component) {
                all.push_back({32 * (4 * index + component), 32, {}});
                for (const Alternative& each : alternatives)
                    add_ranges(all.back(), each.components[component].bits);
            }
        }
        return all;
    }

  private:
    unsigned misses(const Alternative& alternative, const Colour& actual) const {
        unsigned count = 0;
        for (unsigned each = 0; each < oracle_.components(); ++each)
            count += alternative.components[each].bits.holds(actual[each]) ? 0 : 1;
        return count;
    }

    Alternative closest(const Coordinate& coordinate, const Colour& actual, Bound bound) const {
        return std::ranges::min(oracle_.allowed(coordinate, bound), {},
                                [&](const Alternative& each) { return misses(each, actual); });
    }

    bool is_legal(const Lookup& lookup, const Colour& actual, Examination& examination) const {
        const Alternative usual = closest(lookup.coordinate, actual, Bound::Usual);
        for (unsigned each = 0; each < oracle_.components(); ++each) {
            const Allowance& allowance = usual.components[each];
            if (allowance.above == 0) continue;
            const double value = Scalar{type_, actual[each] & mask_of(type_)}.real();
            // A subnormal half may be flushed, which is no error.
            if (value == 0 && type_ == Type::Half && allowance.bits.holds(actual[each])) continue;
            const double bound = value < allowance.exact ? allowance.below : allowance.above;
            const double unit = allowance.ulp > 0 ? allowance.ulp : bound;
            measure(examination, std::abs(value - allowance.exact) / unit, bound / unit,
                    allowance.ulp > 0 ? 0 : unit, [&] { return call_of(lookup.coordinate, each); });
        }
        if (misses(usual, actual) == 0) return true;
        const Alternative legal = closest(lookup.coordinate, actual, Bound::Legal);
        const bool is_wrong = misses(legal, actual) > 0;
        const Alternative& missed = is_wrong ? legal : usual;
        const char* doubt = oracle_.filters() || legal.position != usual.position
                                ? "the specification gives this sampler no precision"
                                : no_formula;
        std::optional<std::string> remark;
        for (unsigned each = 0; each < oracle_.components(); ++each) {
            if (missed.components[each].bits.holds(actual[each])) continue;
            const auto describe = [&] {
                if (!remark) remark = what_it_is(lookup.coordinate, actual, missed);
                return Mismatch{
                    call_of(lookup.coordinate, each) + " from " + sources_of(lookup.coordinate, missed),
                    each,
                    described(missed.components[each]),
                    shown(type_, actual[each]) + *remark,
                    0,
                    lookup.item};
            };
            examination.object({cause_of(missed, each), is_wrong ? "" : doubt, describe});
        }
        return !is_wrong;
    }

    std::string cause_of(const Alternative& missed, unsigned component) const {
        if (oracle_.filters()) return function_ + ": wrong filtered value";
        if (!oracle_.image().holds(missed.position)) return function_ + ": wrong border colour";
        return function_ + (source_of(*oracle_.image().format, component) == nullptr
                                ? ": wrong value for a missing channel"
                                : ": wrong value of a texel");
    }

    std::string call_of(const Coordinate& coordinate, unsigned component) const {
        const Reading& reading = oracle_.reading();
        const Type lanes = reading.has_integer_coordinates ? Type::Int : Type::Float;
        const std::string sampler =
            reading.sampler
                ? text("{}normalised {}", reading.sampler->is_normalised ? "" : "un", reading.sampler->name())
                : "no sampler";
        return text("{}({}, {}, {} {}).{}", function_, oracle_.image().describe(), sampler, name_of(lanes),
                    tuple_of(oracle_.image().type->axes(),
                             [&](size_t lane) { return shortly(lanes, coordinate[lane]); }),
                    component_names[component]);
    }

    std::string sources_of(const Coordinate& coordinate, const Alternative& missed) const {
        std::vector<std::string> parts;
        for (const Position& position :
             oracle_.filters() ? oracle_.texels_involved(coordinate) : std::vector{missed.position}) {
            const std::array<double, 4> colour = oracle_.colour_at(position);
            const std::string part =
                text("{} = {}",
                     oracle_.image().holds(position) ? "texel " + oracle_.image().describe(position)
                                                     : "the border",
                     tuple_of(oracle_.components(), [&](size_t each) {
                         return text("{:.{}g}", colour[each], is_floating(type_) ? 5 : 10);
                     }));
            if (std::ranges::count(parts, part) == 0) parts.push_back(part);
        }
        return join(parts, ", ");
    }

    std::string described(const Allowance& allowance) const {
        if (allowance.above == 0)
            return listed(allowance.bits, [&](uint32_t bits) { return shown(type_, bits); });
        if (allowance.ulp > 0)
            return text("{:.9g} within {:g} ulp", allowance.exact, allowance.above / allowance.ulp);
        return text("{:.6g} to {:.6g}", allowance.exact - allowance.below, allowance.exact + allowance.above);
    }

    // Says so if the result would be right for another layer, another texel or the border.
    std::string what_it_is(const Coordinate& coordinate, const Colour& actual,
                           const Alternative& missed) const {
        constexpr size_t most_texels = 256;
        const Image& image = oracle_.image();
        // A component that the format lacks tells no texel from another.
        const auto fits = [&](const Alternative& other) {
            return std::ranges::all_of(image.format->channels, [&](const Channel& channel) {
                return other.components.at(channel.component).bits.holds(actual.at(channel.component));
            });
        };
        if (fits(missed)) return "";
        if (image.type->is_array) {
            const unsigned axis = image.type->dimensions;
            const int64_t own = oracle_.place_of(coordinate).at(axis);
            const auto last = static_cast<int64_t>(image.extent.at(axis)) - 1;
            // What a driver gets that takes the layer for a normalised coordinate.
            const float share = std::fmin(std::abs(std::bit_cast<float>(coordinate.at(axis))), 1.0F);
            const auto scaled = static_cast<int64_t>(share * static_cast<float>(last + 1));
            for (const int64_t layer :
                 std::array<int64_t, 9>{own + 1, own - 1, last, scaled, scaled + 1, 0, 1, 2, 3}) {
                if (layer < 0 || layer > last || layer == own) continue;
                Coordinate other = coordinate;
                other.at(axis) = oracle_.reading().has_integer_coordinates
                                     ? static_cast<uint32_t>(layer)
                                     : std::bit_cast<uint32_t>(static_cast<float>(layer));
                if (std::ranges::any_of(oracle_.allowed(other, Bound::Usual), fits))
                    return text(", as in layer {}", layer);
            }
        }
        if (oracle_.filters()) return "";
        if (fits(oracle_.of_texel({-1, 0, 0}, Bound::Usual))) return ", as in the border";
        for (size_t index = 0; image.texel_count() <= most_texels && index < image.texel_count(); ++index) {
            if (fits(oracle_.of_texel(image.position_of(index), Bound::Usual)))
                return ", as in texel " + image.describe(image.position_of(index));
        }
        return "";
    }

    ReadOracle oracle_;
    std::vector<Lookup> lookups_;
    Type type_;
    std::string function_;
};

class Writes : public host::Examiner {
  public:
    Writes(Image before, Type colour, std::vector<Write> writes)
        : before_(std::move(before)),
          format_(*before_.format),
          type_(colour),
          writes_(std::move(writes)),
          function_(text("write_image{}", function_suffix(type_))) {}

    void examine(const uint8_t* results, Examination& examination) const override {
        Picture picture(before_);
        std::vector<bool> is_written(before_.texel_count());
        for (const Write& write : writes_) {
            const size_t index = before_.index_of(write.position);
            is_written[index] = true;
            bool is_wrong = false;
            for (const Channel& channel : format_.channels)
                is_wrong |=
                    !is_legal(write, channel, channel.code_in(results + index * format_.bytes), examination);
            picture.mark(write.position, is_wrong);
        }
        for (size_t index = 0; index < is_written.size(); ++index) {
            const uint8_t* texel = results + index * format_.bytes;
            if (is_written[index] || std::memcmp(texel, before_.texel(index), format_.bytes) == 0) continue;
            for (const Channel& channel : format_.channels) {
                const uint32_t old = channel.code_in(before_.texel(index));
                if (channel.code_in(texel) == old) continue;
                const Position position = before_.position_of(index);
                picture.mark(position, true);
                examination.object({function_ + ": a texel changes that was not written", "", [&] {
                                        return Mismatch{text("{} of texel {} of {}, which was not written",
                                                             component_names[channel.component],
                                                             before_.describe(position), before_.describe()),
                                                        channel.component, code_shown(channel, old),
                                                        code_shown(channel, channel.code_in(texel))};
                                    }});
            }
        }
        examination.judged += before_.texel_count() * format_.channels.size();
        if (examination.picture.empty()) examination.picture = picture.lines();
    }

    // The written texels come first, and then the others of a small image.
    std::vector<Demand> demands(size_t most) const override {
        constexpr size_t most_unwritten = 256;
        std::vector<Demand> all;
        const auto add = [&](size_t index, const Channel& channel, const CodeSet& codes) {
            if (all.size() == most) return;
            all.push_back({8 * index * format_.bytes + channel.first_bit, channel.bits, {}});
            add_ranges(all.back(), codes);
        };
        std::set<size_t> written;
        for (const Write& write : writes_) {
            written.insert(before_.index_of(write.position));
            for (const Channel& channel : format_.channels)
                add(before_.index_of(write.position), channel, allowed(write, channel, Bound::Legal));
        }
        for (size_t index = 0; before_.texel_count() <= most_unwritten && index < before_.texel_count();
             ++index) {
            for (const Channel& channel : format_.channels) {
                CodeSet same;
                same.add(channel.code_in(before_.texel(index)));
                if (!written.contains(index)) add(index, channel, same);
            }
        }
        return all;
    }

  private:
    // As a float, where it is a half.
    uint32_t component_of(const Write& write, const Channel& channel) const {
        const uint32_t bits = write.colour.at(channel.component);
        return type_ == Type::Half ? static_cast<uint32_t>(Scalar{type_, bits}.to_floating(Type::Float).bits)
                                   : bits;
    }

    CodeSet allowed(const Write& write, const Channel& channel, Bound bound) const {
        const bool is_lenient = bound == Bound::Legal && !format_.has_stated_conversion();
        return storable_codes(channel, component_of(write, channel), is_lenient ? 1 : write_tolerance);
    }

    static std::string code_shown(const Channel& channel, uint32_t code) {
        if (channel.encoding == Encoding::Floating) return shown(channel.floating_type(), code);
        return std::to_string(number_of(channel, code));
    }

    std::string call_of(const Write& write, const Channel& channel) const {
        return text("{} after {}({}, {}, {}), which gives it {}", component_names[channel.component],
                    function_, before_.describe(), before_.describe(write.position),
                    tuple_of(format_.is_depth() ? 1 : 4,
                             [&](size_t each) { return shortly(type_, write.colour[each]); }),
                    shown(type_, write.colour.at(channel.component)));
    }

    bool is_legal(const Write& write, const Channel& channel, uint32_t code, Examination& examination) const {
        if (is_floating(type_) && channel.encoding != Encoding::Floating) {
            // The two lowest codes of a signed channel stand for the same value.
            const double stored =
                std::max(static_cast<double>(number_of(channel, code)), -code_of_one(channel));
            const double exact = exact_code(channel, std::bit_cast<float>(component_of(write, channel)));
            measure(examination, std::abs(stored - exact), write_tolerance, 1,
                    [&] { return call_of(write, channel); });
        }
        const CodeSet usual = allowed(write, channel, Bound::Usual);
        if (usual.holds(code)) return true;
        const bool is_wrong = !allowed(write, channel, Bound::Legal).holds(code);
        const bool is_unchanged = code == channel.code_in(before_.texel(before_.index_of(write.position)));
        examination.object(
            {function_ + ": wrong stored value", is_wrong ? "" : no_formula, [&] {
                 return Mismatch{
                     call_of(write, channel),
                     channel.component,
                     listed(usual, [&](uint32_t each) { return code_shown(channel, each); }),
                     text("{}{}", code_shown(channel, code), is_unchanged ? unwritten_remark : ""),
                     0,
                     write.item};
             }});
        return !is_wrong;
    }

    Image before_;
    const ImageFormat& format_;
    Type type_;
    std::vector<Write> writes_;
    std::string function_;
};

}  // namespace

std::shared_ptr<const host::Examiner> examiner_of_reads(ReadOracle oracle, std::vector<Lookup> lookups) {
    return std::make_shared<Reads>(std::move(oracle), std::move(lookups));
}

std::shared_ptr<const host::Examiner> examiner_of_writes(Image before, Type colour,
                                                         std::vector<Write> writes) {
    return std::make_shared<Writes>(std::move(before), colour, std::move(writes));
}

}  // namespace clcheck::images
