#include "test_conformance/sequences/operands.hpp"

namespace clcheck::sequences {
namespace {

// One operand of an act, while its shape is drawn.
struct End {
    const Operand& operand;
    // Null for host memory, and where there is no operand.
    const Object* object;
    Side& side;
    // A byte of the object that the shape should hold, and whether it should start there.
    std::optional<size_t> aim{};
    bool starts_there = false;
};

class Drafter {
  public:
    Drafter(Builder& b, Act& act, const std::array<End, 2>& ends)
        : b_(b), command_(act.verb->command), shape_(act.shape), ends_(ends) {}

    bool range(size_t unit) {
        size_t most = std::min(command_.most_bytes, room());
        const bool is_within_one = ends_[0].object != nullptr && ends_[0].object == ends_[1].object;
        if (is_within_one) most /= 2;
        if (most < unit) return false;
        const size_t longest = b_.random.pick(std::array<size_t, 4>{16, 256, 256, SIZE_MAX});
        const size_t size =
            b_.random.one_in(10) ? most / unit : 1 + b_.random.below(std::clamp(longest, unit, most) / unit);
        shape_.region[0] = size * unit;
        if (command_.geometry == Geometry::Prefix) return true;
        for (const End& end : ends_) place_bytes(end, unit);
        const size_t from = shape_.from.origin[0];
        const size_t to = shape_.to.origin[0];
        return !is_within_one || from + shape_.bytes() <= to || to + shape_.bytes() <= from;
    }

    bool pattern() {
        shape_.pattern = b_.random_bytes(size_t{1} << b_.random.below(8));
        // Drivers treat zeros apart.
        if (b_.random.one_in(6)) std::ranges::fill(shape_.pattern, 0);
        return range(shape_.pattern.size());
    }

    bool rectangle() {
        shape_.region = {1 + b_.random.below(24), 1 + b_.random.below(4), 1 + b_.random.below(3)};
        return std::ranges::all_of(ends_, [this](const End& end) { return place_rectangle(end); });
    }

    bool texels(unsigned axes) {
        const bool is_whole = b_.random.one_in(4);
        Triple most = {SIZE_MAX, SIZE_MAX, SIZE_MAX};
        for (const End& end : ends_) {
            if (!end.operand.is_image()) continue;
            const Layout& layout = *end.object->layout;
            if (shape_.format != nullptr && shape_.format != layout.format) return false;
            shape_.format = layout.format;
            for (size_t axis = 0; axis < 3; ++axis) most[axis] = std::min(most[axis], layout.extent[axis]);
        }
        shape_.texel_bytes = shape_.format->bytes;
        for (size_t axis = 0; axis < axes; ++axis)
            shape_.region[axis] = is_whole ? most[axis] : 1 + b_.random.below(most[axis]);
        if (shape_.bytes() > room()) return false;
        for (const End& end : ends_)
            end.operand.is_image() ? place_texels(end) : place_bytes(end, shape_.texel_bytes);
        if (command_.source.place == Place::Nowhere) choose_colour(b_, shape_);
        return true;
    }

  private:
    size_t room() const {
        size_t least = SIZE_MAX;
        for (const End& end : ends_) {
            if (end.object != nullptr) least = std::min(least, end.object->size);
        }
        return least == SIZE_MAX ? typical_bytes : least;
    }

    // Where `count` of `total` places begin, so that they hold the aim if there is one.
    size_t origin(size_t count, size_t total, std::optional<size_t> aim, bool starts_there) {
        if (!aim) return b_.random.below(total - count + 1);
        const size_t before = starts_there ? 0 : b_.random.below(count);
        return std::min(*aim - std::min(*aim, before), total - count);
    }

    void place_bytes(const End& end, size_t unit) {
        if (end.object == nullptr) {
            end.side.object_size = shape_.bytes();
            return;
        }
        const std::optional<size_t> aim = end.aim ? std::optional(*end.aim / unit) : std::nullopt;
        end.side.origin[0] =
            unit * origin(shape_.bytes() / unit, end.object->size / unit, aim, end.starts_there);
    }

    // It stays within its rows and slices.
    bool place_rectangle(const End& end) {
        const size_t spare_bytes = b_.random.pick(std::array<size_t, 4>{0, 0, 3, 8});
        const size_t spare_rows = b_.random.below(2);
        Side& side = end.side;
        side.row_pitch = shape_.region[0] + spare_bytes;
        side.slice_pitch = side.row_pitch * (shape_.region[1] + spare_rows);
        side.origin = {b_.random.below(spare_bytes + 1), b_.random.below(spare_rows + 1), 0};
        if (end.object == nullptr) return true;
        const size_t slices = end.object->size / side.slice_pitch;
        if (slices < shape_.region[2]) return false;
        const std::optional<size_t> aim = end.aim ? std::optional(*end.aim / side.slice_pitch) : std::nullopt;
        side.origin[2] = origin(shape_.region[2], slices, aim, false);
        return true;
    }

    void place_texels(const End& end) {
        const Layout& layout = *end.object->layout;
        std::optional<size_t> rest = end.aim;
        const Triple steps = {layout.format->bytes, layout.offset({0, 1, 0}), layout.slice_step()};
        for (size_t axis = layout.type->axes(); axis-- > 0;) {
            const std::optional<size_t> aim = rest ? std::optional(*rest / steps[axis]) : std::nullopt;
            end.side.origin[axis] = origin(shape_.region[axis], layout.extent[axis], aim, false);
            if (rest) *rest %= steps[axis];
        }
    }

    Builder& b_;
    const Command& command_;
    Shape& shape_;
    std::array<End, 2> ends_;
};

// Only a plain copy may read and write one storage, and only where that is no use of overlapping objects.
bool can_combine(const Act& act, const Script& script) {
    if (!act.source || !act.target || act.source->family != act.target->family) return true;
    const Verb& verb = *act.verb;
    if (verb.command.geometry != Geometry::Range || verb.is_exclusive) return false;
    if (*act.source == *act.target) return !verb.needs_program();
    return !stretch_of(script.object(*act.source)).overlaps(stretch_of(script.object(*act.target)));
}

}  // namespace

std::vector<Member> members_for(const Verb& verb, const Operand& operand, const Script& script,
                                size_t family) {
    std::vector<Member> found;
    for (size_t index = 0; index < script.families[family].members.size(); ++index) {
        const Object& object = script.object({family, index});
        const Place place = object.layout ? Place::Image : object.is_shared ? Place::Shared : Place::Buffer;
        if (place == operand.place && (object.flags & operand.forbidden) == 0 &&
            (place == Place::Buffer || !verb.fits || verb.fits(object)))
            found.push_back({family, index});
    }
    return found;
}

Stretch stretch_of(const Object& object) {
    if (object.layout || object.is_shared) return {0, SIZE_MAX};
    return {object.origin, object.origin + object.size};
}

Stretch written_by(const Act& act, const Script& script) {
    const Object& target = script.object(act.target.value());
    const size_t begin = target.origin + offset_in(target, act.shape, act.shape.to, 0, 0);
    return {begin, begin + act.shape.row_bytes()};
}

bool draw_shape(Builder& b, Act& act, const Script& script, const std::map<size_t, Stretch>& hot,
                bool insists) {
    if (!can_combine(act, script)) return false;
    const Command& command = act.verb->command;
    act.shape = {};
    const auto end_of = [&](const Operand& operand, const std::optional<Member>& member, Side& side) {
        End end{operand, member ? &script.object(*member) : nullptr, side};
        if (!member || !hot.contains(member->family) || (!insists && b.random.one_in(3))) return end;
        const Stretch& stretch = hot.at(member->family);
        // A driver may merge a write with its neighbour.
        end.starts_there = !insists && b.random.one_in(3);
        const size_t aim = end.starts_there && b.random.one_in(2) ? stretch.end : stretch.begin;
        if (aim >= end.object->origin && aim - end.object->origin < end.object->size)
            end.aim = aim - end.object->origin;
        return end;
    };
    Drafter drafter(b, act,
                    {end_of(command.source, act.source, act.shape.from),
                     end_of(command.target, act.target, act.shape.to)});
    if (command.geometry == Geometry::None) return true;
    if (command.geometry == Geometry::Pattern) return drafter.pattern();
    if (command.geometry == Geometry::Rectangle) return drafter.rectangle();
    if (command.geometry != Geometry::Texels) return drafter.range(1);
    const auto kind_of = [&](const std::optional<Member>& member) -> const Kind& {
        return *script.families[member ? member->family : 0].kind;
    };
    return drafter.texels(axes_of(command, {kind_of(act.source), kind_of(act.target)}));
}

}  // namespace clcheck::sequences
