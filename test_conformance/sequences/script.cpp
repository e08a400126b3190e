#include "test_conformance/sequences/script.hpp"

#include <utility>

#include "test_conformance/command_buffers/recording.hpp"

namespace clcheck::sequences {
namespace {

bool is_buffer(const Object& object) { return !object.layout && !object.is_shared; }

std::string operand_words(const Act& act, const Script& script, const Member& member) {
    const Family& family = script.families[member.family];
    const Object& object = script.object(member);
    const bool is_sub_buffer = family.is_sub_buffer(member.index) || gets_view(act, script, member);
    const std::string_view what = object.layout      ? object.layout->type->name
                                  : object.is_shared ? "svm"
                                  : is_sub_buffer    ? "sub_buffer"
                                                     : "buffer";
    return text("{} {}.{} ({})", what, member.family, member.index, family.kind->name);
}

std::string queue_words(const Queue& queue, size_t number) {
    return text("{} queue {}{}{}", queue.is_out_of_order() ? "out-of-order" : "in-order", number,
                (queue.properties & CL_QUEUE_PROFILING_ENABLE) != 0 ? " with profiling" : "",
                queue.sub_device ? text(" of sub-device {}", *queue.sub_device) : "");
}

}  // namespace

bool Family::is_sub_buffer(size_t member) const {
    const auto parent = std::ranges::find_if(members, is_buffer) - members.begin();
    return is_buffer(members[member]) && std::cmp_greater(member, parent);
}

std::vector<Object> make_family(Builder& b, Scene& scene, const Family& family, size_t number) {
    const Random outer = std::exchange(b.random, Random(family.seed, ""));
    const Kind& kind = *family.kind;
    const std::string name = text("an object of family {}", number);
    const Object made = kind.image_type != nullptr ? scene.image(name, kind, *family.format, family.extent)
                        : kind.is_sub_buffer       ? scene.siblings({name, name}, kind, family.bytes).front()
                        : kind.is_shared && !family.has_buffer ? scene.shared(name, kind, family.bytes)
                                                               : scene.buffer(name, kind, family.bytes);
    b.random = outer;
    std::vector<Object> members;
    std::ranges::copy_if(scene.objects(), std::back_inserter(members), [&](const Object& each) {
        return each.storage == made.storage && !each.is_on_host;
    });
    return members;
}

bool gets_view(const Act& act, const Script& script, const Member& operand) {
    const bool is_within_family = act.source && act.target && act.source->family == act.target->family;
    return act.has(OnViews) && !act.has(Recorded) && !act.verb->is_exclusive && !is_within_family &&
           is_buffer(script.object(operand)) && !script.families[operand.family].is_sub_buffer(operand.index);
}

std::string line_of(const Family& family, size_t number) {
    const Object& last = family.members.back();
    return text("family {}: {}{}, {}", number, family.has_buffer ? "buffer on " : "", family.kind->name,
                last.layout ? last.layout->words() : counted(last.size, "byte"));
}

std::string line_of(const Act& act, const Script& script, const Play& play) {
    std::string line = text("{}: ", act.number);
    if (act.deed == Act::Deed::Enqueue) {
        const Command& command = act.verb->command;
        line += text("{}{}{}", command.function, command.variant.empty() ? "" : " ", command.variant);
    } else {
        line +=
            act.deed == Act::Deed::Renew ? "clReleaseMemObject after a read" : "clEnqueueCommandBufferKHR";
    }
    if (act.source) line += " from " + operand_words(act, script, *act.source);
    if (act.target) line += " to " + operand_words(act, script, *act.target);
    if (act.source || act.target) line += ", " + counted(act.shape.bytes(), "byte");
    if (act.deed != Act::Deed::Replay) line += ", on " + queue_words(play.queues[act.queue], act.queue);
    if (act.order != Order::Event)
        line += text(", ordered by {}", order_names.at(static_cast<size_t>(act.order)));
    for (const Trait trait : act.traits) line += text(", {}", trait_names.at(trait));
    return act.round == 0 ? line : text("{}, in thread {} of round {}", line, act.thread, act.round);
}

bool Rehearsal::allows(const std::function<void(Builder&)>& body) {
    scratch_.open_scope();
    try {
        body(scratch_);
        return true;
    } catch (const Lacks&) {
        return false;
    }
}

bool Rehearsal::allows(const Verb& verb) {
    const Command& command = verb.command;
    if (verb.needs_program() && !scratch_.capabilities().has_compiler) return false;
    if (command.is_on_shared_memory() && !claims_shared(scratch_, 0)) return false;
    if (command.lacks && !command.lacks(scratch_).empty()) return false;
    return verb.is_on_host() || function_named(command.function).since <= std::max(120, scratch_.version());
}

bool Rehearsal::cast(Family& family) {
    return allows([&](Builder& b) {
        if (family.kind->image_type != nullptr) {
            const std::vector<const images::ImageFormat*> formats = formats_of(b, *family.kind);
            if (std::ranges::count(formats, family.format) == 0)
                family.format = Random(family.seed, "format").pick(formats);
            std::fill(family.extent.begin() + family.kind->image_type->axes(), family.extent.end(), 1);
        }
        Scene scene(b);
        family.members = make_family(b, scene, family, 0);
    });
}

bool Rehearsal::records_on(const Queue& queue) {
    return allows([&](Builder& b) {
        command_buffers::suitable_queue(b, queue.properties & command_buffers::out_of_order);
        const uint64_t required = b.number(CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR);
        Builder::need((required & ~queue.properties) == 0, "other properties");
    });
}

}  // namespace clcheck::sequences
