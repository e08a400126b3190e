#include <map>

#include "harness/base/text.hpp"
#include "harness/values/inputs.hpp"
#include "test_conformance/suites.hpp"
#include "test_conformance/vload_vstore/access_bulk.hpp"
#include "test_conformance/vload_vstore/block.hpp"
#include "test_conformance/vload_vstore/half_values.hpp"

namespace clcheck {
namespace {

// All the spellings of one function, such as vstorea_half2_rtz to vstorea_half16_rtz.
struct Function {
    std::string stem;
    bool is_store;
    bool converts = false;
    bool is_aligned = false;
    std::optional<Rounding> rounding{};

    const std::vector<unsigned>& widths() const {
        return converts && !is_aligned ? all_widths : vector_widths;
    }
    std::string name(unsigned width) const {
        return text("{}{}{}", stem, width_suffix(width), rounding ? suffix_of(*rounding) : "");
    }
};

// Every device has the first three.
constexpr std::array spaces = {Space::Global, Space::Local, Space::Private, Space::Generic, Space::Constant};
constexpr size_t universal_spaces = 3;

// Each value once in each lane, and every vector made of unlike values.
void add_in_every_lane(Column& column, std::vector<Scalar> values, unsigned width, Random& random) {
    random.shuffle(values);
    for (size_t item = 0; item < values.size(); ++item) {
        for (unsigned lane = 0; lane < width; ++lane) column.push(values[(item + lane) % values.size()].bits);
    }
}

void add_shuffled(Column& column, std::vector<Scalar> values, Random& random) {
    random.shuffle(values);
    for (const Scalar value : values) column.push(value.bits);
}

class AccessGroup : public StepGroup {
  public:
    explicit AccessGroup(Function function) : function_(std::move(function)) {
        families = {function_.name(1), function_.stem};
        rule = {"vector-data-load-and-store-functions", statement()};
        std::vector<Type> types = function_.converts ? std::vector{Type::Float} : all_types;
        if (function_.converts && function_.is_store) types.push_back(Type::Double);
        for (const Type type : types) {
            for (size_t space = 0; space < spaces.size(); ++space) {
                if (function_.is_store && spaces[space] == Space::Constant) continue;
                for (size_t width = 0; width < function_.widths().size(); ++width)
                    add_case(type, space, width);
            }
        }
    }

    std::string lacks(const Case& member, const Capabilities& device) const override {
        const VectorAccess& access = entries_[member.key].access;
        return all_of_them({missing_type(access.value.element, device),
                            access.space == Space::Generic ? generic_address_space.unmet_by(device) : ""});
    }

    std::vector<VectorType> scaffolding(const Case& member) const override {
        return {entries_[member.key].access.value};
    }

  private:
    struct Entry {
        VectorAccess access;
        // Its part of the rounding boundaries in `quick`.
        size_t share;
    };

    std::string statement() const {
        const std::string_view stride = function_.is_aligned ? "n (4 for n = 3)" : "n";
        if (!function_.is_store) {
            return text("{} reads the n values at p + offset * {}{}", function_.stem, stride,
                        function_.converts ? " and converts them exactly" : "");
        }
        return text("{} writes n values{} at p + offset * {}, and nothing else", function_.name(1),
                    function_.converts ? ", each rounded once to half," : "", stride);
    }

    void add_case(Type type, size_t space, size_t width_index) {
        const std::vector<unsigned>& widths = function_.widths();
        const unsigned width = widths[width_index];
        const VectorAccess access{function_.name(width), function_.is_store,
                                  {type, width},         function_.converts ? Type::Half : type,
                                  spaces[space],         function_.is_aligned};
        const auto turn =
            static_cast<size_t>(type) + static_cast<size_t>(function_.rounding.value_or(Rounding::Nearest));
        const bool is_smoke = width == 1 ? space == 0
                                         : space == turn % universal_spaces &&
                                               width == vector_widths[turn % vector_widths.size()];
        const std::string signature = text("{}_{}", access.value.name(), name_of(access.space));
        cases.push_back({case_id("vload_vstore", access.function, signature, "buffer"),
                         is_smoke ? Level::Smoke : Level::Quick, function_.converts ? 2.0F : 1.0F,
                         static_cast<uint32_t>(entries_.size())});
        entries_.push_back({access, space % universal_spaces * widths.size() + width_index});
    }

    Column values_for(const Entry& entry, Level level, Random& random) const {
        const Type type = entry.access.source_type();
        const unsigned width = entry.access.value.width;
        const bool rounds = function_.converts && function_.is_store;
        Column values(type);
        if (level == Level::Smoke) {
            add_shuffled(values, rounds ? hard_to_store(type) : special_values(type), random);
        } else {
            add_in_every_lane(values, rounds ? hard_to_store(type) : special_values(type), width, random);
        }
        if (level != Level::Smoke && rounds) {
            const size_t shares = level == Level::Quick ? universal_spaces * function_.widths().size() : 1;
            add_shuffled(values, rounding_boundaries(type, entry.share % shares, shares), random);
        } else if (level != Level::Smoke && function_.converts) {
            add_shuffled(values, every_value(Type::Half), random);
        }
        const size_t random_items = Block(entry.access).placements() * by_level<size_t>(level, 1, 2, 32);
        for (size_t count = 0; count < random_items * width; ++count)
            values.push(random_value(type, random).bits);
        return values;
    }

    Transfer transfer(const Capabilities& device) const {
        if (!function_.converts) return Allowed::copy_of;
        if (!function_.is_store) return [&device](Scalar half) { return loaded_half(half, device); };
        return [&device, rounding = function_.rounding](Scalar source) {
            return stored_half(source, rounding, device);
        };
    }

    std::shared_ptr<MovedValues> moved_values(const VectorAccess& access, const Context& context) const {
        std::function<uint64_t(Scalar)> likely;
        if (function_.converts) {
            likely = [to = access.result_type(), rounding = function_.rounding.value_or(Rounding::Nearest)](
                         Scalar value) { return value.to_floating(to, rounding).bits; };
        }
        return std::make_shared<MovedValues>(access.source_type(), access.result_type(), context.seed,
                                             transfer(context.device), likely);
    }

    std::vector<std::vector<Step>> steps(std::span<const Case* const> members,
                                         const Context& context) const override {
        // For a half store, as many as the CTS's mode -w takes.
        const uint64_t in_full = (function_.converts ? 8 : 1) * values_in_quick;
        std::map<Type, std::shared_ptr<MovedValues>> moved;
        std::vector<std::vector<Step>> steps;
        for (const Case* member : members) {
            const Entry& entry = entries_[member->key];
            const VectorAccess& access = entry.access;
            const Type type = access.source_type();
            Random random(context.seed, member->id);
            Column values(type);
            for (const uint64_t bits : context.focus.call) values.push(bits);
            if (values.size() == 0) values = values_for(entry, context.level, random);
            // Constant memory is too small for it.
            const uint64_t bulk = access.space == Space::Constant ? 0 : bulk_values(type, in_full, context);
            // The bulk steps of a kernel run no more values at a time than the shortest has.
            constexpr size_t least_beside_bulk = 96 * values_in_block;
            while (bulk > 0 && (values.size() < least_beside_bulk || values.size() % values_in_block != 0))
                values.push(random_value(type, random).bits);
            Step step = access_step(access, std::move(values), transfer(context.device), random);
            if (bulk > 0) {
                if (!moved.contains(type)) moved[type] = moved_values(access, context);
                step.bulk = access_bulk(access, context.focus.is_cut ? 0 : bulk, moved[type]);
            }
            steps.push_back({std::move(step)});
        }
        return steps;
    }

    Function function_;
    std::vector<Entry> entries_;
};

}  // namespace

void add_vload_vstore(Catalogue& catalogue) {
    const auto add = [&](Function function) {
        catalogue.add(std::make_unique<AccessGroup>(std::move(function)));
    };
    add({"vload", false});
    add({"vstore", true});
    for (const bool is_aligned : {false, true}) {
        const std::string half = is_aligned ? "a_half" : "_half";
        add({"vload" + half, false, true, is_aligned});
        add({"vstore" + half, true, true, is_aligned});
        for (const Rounding rounding : all_roundings)
            add({"vstore" + half, true, true, is_aligned, rounding});
    }
}

}  // namespace clcheck
