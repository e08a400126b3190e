// Every writer with every reader, under each way of ordering them and on each kind of object.
#include "test_conformance/sequences/operands.hpp"
#include "test_conformance/sequences/plays.hpp"

namespace clcheck::sequences {
namespace {

// A verb, and the operand at which it meets the other.
struct Role {
    std::string name() const { return (is_recorded ? "recorded_" : "") + verb->name; }
    const Operand& meeting() const { return meets_at_target ? verb->command.target : verb->command.source; }
    const Operand& other() const { return meets_at_target ? verb->command.source : verb->command.target; }

    const Verb* verb;
    bool meets_at_target;
    bool is_recorded = false;
};

std::vector<Role> roles(bool of_writers) {
    std::vector<Role> found;
    for (const Verb& verb : verbs()) {
        if (of_writers ? !verb.writes : !verb.reads_target && !is_object(verb.command.source)) continue;
        found.push_back({&verb, of_writers || verb.reads_target});
        // One of each kind of engine: a copy, a fill and a kernel.
        const bool is_typical = verb.name == "copy_buffer" || verb.name == "fill_buffer" ||
                                verb.name == "kernel" || verb.name == "copy_image";
        if (is_typical) found.push_back({&verb, found.back().meets_at_target, true});
    }
    return found;
}

// Images and shared virtual memory each meet a buffer, but not each other.
bool can_meet(const Role& writer, const Role& reader) {
    const Operand& written = writer.meeting();
    const Operand& read = reader.meeting();
    if (written.is_buffer() || read.is_buffer()) return true;
    const cl_mem_object_type one = writer.verb->image_type;
    const cl_mem_object_type other = reader.verb->image_type;
    return written.place == read.place && (one == 0 || other == 0 || one == other);
}

// Which queues the writer and the reader have, and what orders them beyond that.
struct Link {
    size_t writers_queue;
    size_t readers_queue;
    Order order;
};

constexpr size_t unordered_queue = 2;
constexpr std::array<Link, 10> links = {{{0, 0, Order::Event},
                                         {0, 1, Order::Event},
                                         {unordered_queue, unordered_queue, Order::Event},
                                         {unordered_queue, unordered_queue, Order::Barrier},
                                         {0, 1, Order::Marker},
                                         {1, 0, Order::ListedBarrier},
                                         {0, 1, Order::Relay},
                                         {0, 1, Order::Finish},
                                         {0, 1, Order::Wait},
                                         {0, 1, Order::Callback}}};

class Meeting {
  public:
    Meeting(Builder& b, const Role& writer, const Role& reader)
        : b_(b), writer_(writer), reader_(reader), rehearsal_(b) {}

    Play write() {
        for (const Role* role : {&writer_, &reader_}) {
            Builder::need(rehearsal_.allows(*role->verb), std::string(role->verb->command.function));
            if (role->meeting().is_image() || role->other().is_image()) images::need_images(b_);
            if (role->is_recorded) Builder::need(rehearsal_.records_on({}), "cl_khr_command_buffer");
        }
        Play play{{{}, {}, {CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE}}, {}};
        const bool has_unordered = b_.capabilities().abilities.contains("out-of-order queues") &&
                                   (!(writer_.is_recorded || reader_.is_recorded) ||
                                    rehearsal_.records_on(play.queues[unordered_queue]));
        std::vector<Link> usable(links.begin(), links.end());
        std::erase_if(usable, [&](const Link& link) {
            return link.writers_queue == unordered_queue && !has_unordered;
        });
        std::vector<Script> stages = settings();
        Builder::need(!stages.empty(), "a kind of object that both commands take");
        b_.random.shuffle(stages);
        // Below `full`, the kinds and the links take their turns side by side.
        const bool has_all = b_.level >= Level::Full;
        const size_t count = has_all ? stages.size() * usable.size() : std::max(stages.size(), usable.size());
        for (size_t turn = 0; turn < count; ++turn) {
            Script& script =
                play.scripts.emplace_back(stages[(has_all ? turn / usable.size() : turn) % stages.size()]);
            write_acts(script, usable[turn % usable.size()]);
            script.lingers = b_.random.one_in(8);
        }
        return play;
    }

  private:
    // The family in which they meet comes first, and then one for each role's other operand.
    std::vector<Script> settings() {
        const auto involves = [this](Place place) {
            return writer_.meeting().place == place || reader_.meeting().place == place;
        };
        std::vector<Script> found;
        const auto add = [&](const Kind& kind, bool has_buffer) {
            Script script{{{&kind, has_buffer, 600, &format_of_kernels(), {12, 4, 3}, b_.random.bits()}}, {}};
            if (!rehearsal_.cast(script.families[0]) || pairs_in(script).empty()) return;
            if (add_other_operand(script, writer_) && add_other_operand(script, reader_))
                found.push_back(script);
        };
        if (involves(Place::Image)) {
            for (const Kind& kind : image_kinds()) {
                if (!involves(Place::Buffer) || kind.backing == Kind::Backing::Buffer) add(kind, false);
            }
        } else if (!involves(Place::Buffer)) {
            for (const Kind& kind : shared_kinds()) {
                if (!kind.is_sub_buffer) add(kind, false);
            }
        } else {
            for (const char* name : {"coarse_grained", "fine_grained", "sub_buffer_on_coarse_grained"})
                add(kind_named(name), true);
            for (const Kind& kind : kinds()) {
                if (!involves(Place::Shared)) add(kind, false);
            }
        }
        return found;
    }

    bool add_other_operand(Script& script, const Role& role) {
        const Operand& operand = role.other();
        Family family{&kinds().front(), false, 1024, &format_of_kernels(), {12, 4, 3}, b_.random.bits()};
        if (operand.is_shared()) family.kind = &shared_kinds().front();
        if (operand.is_image()) {
            const cl_mem_object_type type = role.verb->image_type;
            family.kind = &kind_named(type != 0 ? images::image_type(type).name : "image2d");
            if (role.meeting().is_image()) family.format = script.families[0].format;
        }
        if (!rehearsal_.cast(family)) return false;
        script.families.push_back(family);
        return !is_object(operand) ||
               !members_for(*role.verb, operand, script, script.families.size() - 1).empty();
    }

    // The writer's and the reader's, which have bytes in common.
    std::vector<std::pair<Member, Member>> pairs_in(const Script& script) const {
        std::vector<std::pair<Member, Member>> pairs;
        const auto bytes_of = [&](const Member& member) {
            const Object& object = script.object(member);
            return Stretch{object.origin, object.origin + object.size};
        };
        for (const Member& written : members_for(*writer_.verb, writer_.meeting(), script, 0)) {
            for (const Member& read : members_for(*reader_.verb, reader_.meeting(), script, 0)) {
                if (bytes_of(written).overlaps(bytes_of(read))) pairs.emplace_back(written, read);
            }
        }
        return pairs;
    }

    std::optional<Act> act_of(const Role& role, const Script& script, const Member& meeting,
                              size_t other_family, size_t aim) {
        Act act{.verb = role.verb};
        (role.meets_at_target ? act.target : act.source) = meeting;
        if (is_object(role.other()))
            (role.meets_at_target ? act.source : act.target) =
                members_for(*role.verb, role.other(), script, other_family).back();
        if (role.is_recorded) act.traits = {Recorded};
        for (int tries = 0; tries < 20; ++tries) {
            if (draw_shape(b_, act, script, {{0, {aim, aim + 1}}}, true)) return act;
        }
        return std::nullopt;
    }

    // The reader also comes first, so that the writer must wait for it, and the driver may have a stale copy.
    void write_acts(Script& script, const Link& link) {
        const auto [written, read] = b_.random.pick(pairs_in(script));
        const size_t common = std::max(script.object(written).origin, script.object(read).origin);
        std::optional<Act> write = act_of(writer_, script, written, 1, common);
        if (!write) return;
        const size_t aim = std::max(common, written_by(*write, script).begin);
        std::optional<Act> before = act_of(reader_, script, read, 2, aim);
        std::optional<Act> after = act_of(reader_, script, read, 2, aim);
        if (!before || !after) return;
        write->queue = link.writers_queue;
        before->queue = after->queue = link.readers_queue;
        write->order = after->order = link.order;
        // A command that does not wait then runs first for sure.
        for (Act* act : {&*before, &*write}) {
            if (!act->verb->is_on_host()) act->traits.insert(Gated);
        }
        script.acts = {*before, *write, *after};
    }

    Builder& b_;
    const Role& writer_;
    const Role& reader_;
    Rehearsal rehearsal_;
};

}  // namespace

std::vector<Playbill> table_of_writers_and_readers(bool with_programs) {
    std::vector<Playbill> all;
    const size_t most_acts = 3 * links.size() * (image_kinds().size() + kinds().size());
    for (const Role& writer : roles(true)) {
        for (const Role& reader : roles(false)) {
            if (!can_meet(writer, reader) ||
                (writer.verb->needs_program() || reader.verb->needs_program()) != with_programs)
                continue;
            all.push_back({case_id("sequences", "writer_and_reader", writer.name(), "then_" + reader.name()),
                           Level::Quick, with_programs ? 0.3F : 0.5F, most_acts,
                           [=](Builder& b) { return Meeting(b, writer, reader).write(); }});
        }
    }
    return all;
}

}  // namespace clcheck::sequences
