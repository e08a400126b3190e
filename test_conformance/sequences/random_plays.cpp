// Random sequences. Each draws a few commands, traits and ways of ordering, and uses those hard.
#include "harness/base/text.hpp"
#include "test_conformance/objects/objects.hpp"
#include "test_conformance/sequences/operands.hpp"
#include "test_conformance/sequences/plays.hpp"

namespace clcheck::sequences {
namespace {

// The second part of an id.
struct Theme {
    enum class Queues : uint8_t { InOrder, FirstOutOfOrder, Any };

    std::string_view name;
    size_t queues;
    Queues ordering;
    size_t most_acts;
    // Of its cases: the fixed ones, and those that follow the seed.
    unsigned in_quick;
    unsigned in_full;
    // These are frequent, and any other trait may be.
    std::set<Trait> traits{};
    bool renews = false;
    bool has_sub_devices = false;
    bool has_threads = false;
    // The host never waits or flushes before the end.
    bool is_one_batch = false;
};

const std::vector<Theme>& themes() {
    using enum Theme::Queues;
    static const std::vector<Theme> all = {
        {"one_queue", 1, InOrder, 64, 40, 160},
        {"two_queues", 2, InOrder, 64, 40, 160},
        {"unordered_queues", 2, FirstOutOfOrder, 64, 40, 160},
        {"held_back", 3, Any, 64, 32, 128, {Gated, Watched}},
        {"short_lives", 2, Any, 64, 32, 128, {OnViews, DropsEvent}, true},
        {"replays", 2, Any, 64, 20, 80, {Recorded}},
        {.name = "two_devices",
         .queues = 3,
         .ordering = Any,
         .most_acts = 128,
         .in_quick = 12,
         .in_full = 48,
         .has_sub_devices = true},
        {.name = "host_threads",
         .queues = 3,
         .ordering = Any,
         .most_acts = 512,
         .in_quick = 20,
         .in_full = 80,
         .has_threads = true},
        {.name = "long_batches",
         .queues = 1,
         .ordering = Any,
         .most_acts = 4096,
         .in_quick = 12,
         .in_full = 16,
         .is_one_batch = true},
        {"all_features", 4, Any, 256, 20, 80, {Gated, OnViews, Recorded, Blocking}, true}};
    return all;
}

// The last part of an id.
enum class Mix : uint8_t { Buffers, Images, Shared, All };
constexpr std::array<std::string_view, 4> mix_names = {"aliased_buffers", "with_images", "with_shared_memory",
                                                       "mixed_objects"};

class Author {
  public:
    Author(Builder& b, const Theme& theme, Mix mix)
        : b_(b), random_(b.random), theme_(theme), mix_(mix), rehearsal_(b) {}

    Play write() {
        if (mix_ == Mix::Images) images::need_images(b_);
        if (mix_ == Mix::Shared) need_shared(b_, 0);
        draw_queues();
        draw_families();
        draw_habits();
        const size_t length = theme_.most_acts / 4 + random_.below(theme_.most_acts * 3 / 4);
        for (size_t tries = 0; script_.acts.size() < length && tries < 100 * length; ++tries) {
            if (theme_.has_threads && script_.acts.size() >= round_ * length / rounds) start_round();
            add_act();
        }
        script_.lingers = random_.one_in(2);
        play_.scripts = {std::move(script_)};
        return std::move(play_);
    }

  private:
    static constexpr size_t rounds = 3;
    // A driver may compile at each launch, and one wait for them all must not look like a hang.
    static constexpr size_t most_launches = 140;
    static constexpr size_t everybody = SIZE_MAX;

    void draw_queues() {
        const bool has_out_of_order = b_.capabilities().abilities.contains("out-of-order queues");
        if (theme_.ordering == Theme::Queues::FirstOutOfOrder) b_.need("out-of-order queues");
        if (theme_.has_sub_devices) {
            Builder::need(rehearsal_.allows([](Builder& b) { objects::two_sub_devices(b); }),
                          "two sub-devices");
        }
        for (size_t index = 0; index < theme_.queues; ++index) {
            Queue& queue = play_.queues.emplace_back();
            const bool must = theme_.ordering == Theme::Queues::FirstOutOfOrder && index == 0;
            if (has_out_of_order && theme_.ordering != Theme::Queues::InOrder && (random_.one_in(3) || must))
                queue.properties |= CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
            if (random_.one_in(4)) queue.properties |= CL_QUEUE_PROFILING_ENABLE;
            if (theme_.has_sub_devices) queue.sub_device = index % 2;
            records_.push_back(rehearsal_.records_on(queue));
        }
        if (theme_.traits == std::set{Recorded})
            Builder::need(std::ranges::count(records_, true) > 0, "cl_khr_command_buffer");
    }

    void draw_families() {
        const size_t count = theme_.has_threads ? most_families : 3 + random_.below(3);
        // A long command gives a short one time to overtake it.
        const bool is_large = theme_.most_acts <= 128 && random_.one_in(6);
        const images::ImageFormat* format = random_.one_in(2) ? &format_of_kernels() : nullptr;
        while (script_.families.size() < count) {
            const size_t index = script_.families.size();
            const Mix own = index == 0 || (index > 2 && random_.one_in(2)) ? Mix::Buffers
                            : mix_ == Mix::All ? static_cast<Mix>(random_.below(3))
                                               : mix_;
            const std::vector<Kind>& some = own == Mix::Images   ? image_kinds()
                                            : own == Mix::Shared ? shared_kinds()
                                                                 : kinds();
            // The first is plain, so that every command finds an operand.
            Family family{&some[index == 0 ? 0 : random_.below(some.size())]};
            family.has_buffer =
                family.kind->is_shared && (family.kind->is_sub_buffer || random_.one_in(2)) &&
                (family.kind->flags & ~cl_mem_flags{CL_MEM_SVM_FINE_GRAIN_BUFFER}) == CL_MEM_READ_WRITE;
            const size_t is_odd_sized = random_.below(2);
            family.bytes = (is_large ? 128 << 10 : 512) + is_odd_sized * random_.below(1500);
            family.format = format;
            family.extent = {4 + random_.below(20), 1 + random_.below(6), 1 + random_.below(4)};
            family.seed = random_.bits();
            if (!rehearsal_.cast(family)) continue;
            // Images of one format can be copied to each other.
            if (format == nullptr) format = family.format;
            script_.families.push_back(std::move(family));
        }
    }

    bool has_operand(const Verb& verb, const Operand& operand) const {
        for (size_t family = 0; family < script_.families.size(); ++family) {
            if (!members_for(verb, operand, script_, family).empty()) return true;
        }
        return !is_object(operand);
    }

    void draw_habits() {
        const uint64_t rarity = random_.pick(std::array<uint64_t, 3>{1, 2, 4});
        // A context of its own must build each program anew, and a batch has many launches.
        const bool has_programs = !(theme_.has_sub_devices || theme_.is_one_batch) || random_.one_in(3);
        for (const Verb& verb : verbs()) {
            const Command& command = verb.command;
            const bool waits = verb.is_map() || verb.is_on_host() || command.prepare_blocks;
            // These bring new bytes in and out.
            const bool is_basic = verb.name == "read_buffer" || verb.name == "write_buffer";
            if ((!is_basic && !random_.one_in(rarity)) || (waits && theme_.is_one_batch) ||
                (verb.needs_program() && !has_programs) ||
                (command.is_on_shared_memory() && mix_ < Mix::Shared) || !rehearsal_.allows(verb) ||
                !has_operand(verb, command.source) || !has_operand(verb, command.target))
                continue;
            const bool moves_bytes = command.effect && !command.is_hint && command.variant != "invalidating";
            verbs_.insert(verbs_.end(), moves_bytes ? 3 : 1, &verb);
        }
        for (uint8_t each = 0; each < trait_count; ++each) {
            const auto trait = static_cast<Trait>(each);
            if (theme_.traits.contains(trait) || random_.one_in(3))
                rarities_[trait] =
                    theme_.traits.contains(trait) ? 2 + random_.below(3) : 2 + random_.below(10);
        }
        if (rarities_.contains(Gated)) rarities_[OpensGates] = 4 + random_.below(20);
        orders_ = {Order::Event};
        for (size_t each = 1; each < order_names.size(); ++each) {
            const auto order = static_cast<Order>(each);
            const bool is_barred = order >= Order::Relay && theme_.is_one_batch;
            if (random_.one_in(3) && !is_barred) orders_.push_back(order);
        }
        if (theme_.has_threads) {
            // Another thread may block or release while a user event is open.
            std::erase(orders_, Order::Relay);
            rarities_.erase(Gated);
        }
        if (!theme_.is_one_batch) return;
        for (const Trait trait : {Blocking, Flushed, OpensGates}) rarities_.erase(trait);
    }

    // Within a round a family belongs to one thread, or all may read it.
    void start_round() {
        ++round_;
        threads_ = 2 + random_.below(3);
        owners_.resize(script_.families.size());
        for (size_t family = 0; family < owners_.size(); ++family)
            owners_[family] = family < 2 ? everybody : family % threads_;
        random_.shuffle(owners_);
    }

    // It is often one that was used just before.
    std::optional<Member> draw_operand(const Act& act, const Operand& operand, bool writes) {
        const size_t family = !recent_.empty() && random_.one_in(2) ? random_.pick(recent_)
                                                                    : random_.below(script_.families.size());
        const std::vector<Member> members = members_for(*act.verb, operand, script_, family);
        if (members.empty() || !may_use(act, family, writes)) return std::nullopt;
        return random_.pick(members);
    }

    bool may_use(const Act& act, size_t family, bool writes) const {
        return round_ == 0 || owners_[family] == act.thread ||
               (owners_[family] == everybody && !writes && !act.verb->is_exclusive);
    }

    bool draw_command(Act& act) {
        act.verb = random_.pick(verbs_);
        const Command& command = act.verb->command;
        if (is_object(command.source) && !(act.source = draw_operand(act, command.source, false)))
            return false;
        if (is_object(command.target) && !(act.target = draw_operand(act, command.target, act.verb->writes)))
            return false;
        return draw_shape(b_, act, script_, hot_);
    }

    // A driver may take it for redundant, or answer it from a cache.
    bool repeat_command(Act& act) {
        const size_t count = script_.acts.size();
        const Act& earlier = script_.acts[count - 1 - random_.below(std::min<size_t>(count, 6))];
        if (earlier.deed != Act::Deed::Enqueue || earlier.round != act.round) return false;
        act = earlier;
        return random_.one_in(2) || reverse(act);
    }

    // The bytes go back where they came from, which a driver may think still holds them.
    bool reverse(Act& act) const {
        const Command& command = act.verb->command;
        if (!act.source || !act.target || command.source.place != command.target.place) return false;
        std::swap(act.source, act.target);
        std::swap(act.shape.from, act.shape.to);
        const auto fits = [&](const Operand& operand, const Member& member) {
            return std::ranges::count(members_for(*act.verb, operand, script_, member.family), member) > 0;
        };
        return !command.is_hint && fits(command.source, *act.source) && fits(command.target, *act.target) &&
               may_use(act, act.target->family, true);
    }

    bool draw_renewal(Act& act) {
        act.deed = Act::Deed::Renew;
        act.source = {random_.below(script_.families.size()), 0};
        act.shape.region[0] = script_.object(*act.source).size;
        return !script_.families[act.source->family].kind->is_shared;
    }

    void draw_traits(Act& act) {
        act.traits.clear();
        for (const auto& [trait, rarity] : rarities_) {
            if (random_.one_in(rarity)) act.traits.insert(trait);
        }
        const bool is_command = act.deed == Act::Deed::Enqueue;
        if (!is_command || !act.verb->is_recordable || !records_[act.queue]) act.traits.erase(Recorded);
        if (!is_command || !act.verb->command.may_block || act.has(Gated)) act.traits.erase(Blocking);
        if (!is_command) act.traits.erase(OnViews);
        if (act.deed == Act::Deed::Renew || (is_command && act.verb->is_on_host())) act.traits.clear();
    }

    void remember(size_t family) {
        recent_.push_back(family);
        if (recent_.size() > 3) recent_.erase(recent_.begin());
    }

    // A marker or a barrier may cost a driver time for each pending command, so a long batch has few. False
    // if the act is one itself.
    bool spare_the_whole_queue(Act& act) const {
        act.order = Order::Event;
        if (play_.queues[act.queue].is_out_of_order()) {
            for (const Trait trait : {Eventless, DropsEvent}) act.traits.erase(trait);
        }
        return act.source || act.target;
    }

    void add_act() {
        Act act{.round = round_, .thread = round_ == 0 ? 0 : random_.below(threads_)};
        const bool replays = rarities_.contains(Recorded) && !theme_.is_one_batch && random_.one_in(12);
        if (replays) {
            act.deed = Act::Deed::Replay;
        } else if (theme_.renews && random_.one_in(30)) {
            if (!draw_renewal(act)) return;
        } else if (!script_.acts.empty() && random_.one_in(8) ? !repeat_command(act) : !draw_command(act)) {
            return;
        }
        // Commands come in runs on a queue, which a driver may batch.
        if (random_.one_in(3)) queue_ = random_.below(play_.queues.size());
        act.queue = queue_;
        act.order = random_.pick(orders_);
        draw_traits(act);
        if (act.verb != nullptr && act.verb->needs_program() && ++launches_ > most_launches) return;
        if (theme_.is_one_batch && !random_.one_in(64) && !spare_the_whole_queue(act)) return;
        if (act.source && random_.one_in(3)) remember(act.source->family);
        if (act.target && act.verb->writes) {
            hot_[act.target->family] = written_by(act, script_);
            remember(act.target->family);
        }
        script_.acts.push_back(std::move(act));
    }

    Builder& b_;
    Random& random_;
    const Theme& theme_;
    Mix mix_;
    Rehearsal rehearsal_;
    Play play_;
    Script script_;
    // For each queue, whether it takes command buffers.
    std::vector<bool> records_;
    std::vector<const Verb*> verbs_;
    std::vector<Order> orders_;
    // One act in so many has the trait.
    std::map<Trait, uint64_t> rarities_;
    std::vector<size_t> recent_;
    std::map<size_t, Stretch> hot_;
    size_t launches_ = 0;
    size_t queue_ = 0;
    size_t round_ = 0;
    size_t threads_ = 0;
    std::vector<size_t> owners_;
};

}  // namespace

std::vector<Playbill> random_plays() {
    std::vector<Playbill> all;
    for (const Theme& theme : themes()) {
        for (unsigned number = 0; number < theme.in_quick + theme.in_full; ++number) {
            const size_t mix = number % mix_names.size();
            const std::string id =
                case_id("sequences", theme.name, text("n{:04}", number), mix_names.at(mix));
            const bool is_fixed = number < theme.in_quick;
            const bool is_smoke = number == 0 && !theme.is_one_batch;
            all.push_back({id,
                           is_smoke   ? Level::Smoke
                           : is_fixed ? Level::Quick
                                      : Level::Full,
                           theme.is_one_batch ? 2 : 0.4F, theme.most_acts, [=, &theme](Builder& b) {
                               if (is_fixed) b.random = Random(0, id);
                               return Author(b, theme, static_cast<Mix>(mix)).write();
                           }});
        }
    }
    return all;
}

}  // namespace clcheck::sequences
