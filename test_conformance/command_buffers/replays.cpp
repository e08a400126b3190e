// What recorded commands do each time that they run: alone, and in generated chains.
#include <set>

#include "test_conformance/command_buffers/recording.hpp"

namespace clcheck::command_buffers {
namespace {

constexpr int replays = 3;

// Each later run finds other bytes, so a driver can neither keep a result nor skip the work.
void replay(Builder& b, Recording& recording, const Scene& scene, const std::vector<Object>& operands) {
    for (int run = 0; run < replays; ++run) {
        for (const Object& each : operands) {
            if (run > 0 && each.is_usable()) overwrite(b, each, b.queue());
        }
        b.call("clFinish", {b.queue()});
        recording.run();
        scene.check();
    }
}

void replay_shapes(Builder& b, const Command& command, const Kinds& kinds, const std::vector<Shape>& shapes) {
    for (const Shape& shape : shapes) {
        if (std::max(shape.from.object_size, shape.to.object_size) >
            b.number(CL_DEVICE_MAX_MEM_ALLOC_SIZE) / 2)
            continue;
        b.scenario([&] {
            Scene scene(b);
            const Use use = prepare(b, scene, command, {shape}, kinds.source, kinds.target);
            Recording recording(b, b.queue());
            recording.add(command, use, {}, b.random.one_in(2));
            recording.finalize();
            replay(b, recording, scene, {use.source, use.target});
        });
    }
}

void add_shapes(Api& api, const Command& command) {
    const auto add = [&](std::string_view subject, std::string_view situation, const Kinds& kinds,
                         const std::function<std::vector<Shape>(Builder&)>& shapes) -> HostCase& {
        const std::string function = recorder_of(command);
        return api.add(function, subject, situation,
                       text("each time that it runs, the command of {} {}", function, rule_of(command)),
                       [=, &command](Builder& b) {
                           use_suitable_queue(b);
                           replay_shapes(b, command, kinds, shapes(b));
                       });
    };
    if (command.geometry == Geometry::Texels) {
        const auto add_on_images = [&](std::string_view subject, std::string_view image,
                                       std::string_view buffer) {
            const auto of = [&](const Operand& operand) -> const Kind& {
                return kind_named(operand.is_buffer() ? buffer : image);
            };
            const Kinds kinds{of(command.source), of(command.target)};
            add(subject, "mixed_shapes", kinds,
                [=, &command](Builder& b) { return mixed_image_shapes(b, command, kinds); });
        };
        for (const images::ImageType& type : images::all_image_types)
            add_on_images(type.name, type.name, "buffer");
        add_on_images("image2d_use_host_ptr", "image2d_use_host_ptr", "use_host_ptr");
        if (command.source.is_buffer() || command.target.is_buffer())
            add_on_images("sub_buffer", "image2d", "sub_buffer");
        return;
    }
    for (const char* name : {"buffer", "sub_buffer", "unaligned_use_host_ptr", "alloc_host_ptr"}) {
        add(name, "mixed_shapes", {kind_named(name), kind_named(name)}, [&command](Builder& b) {
            return mixed_shapes(b, command.geometry, by_level(b.level, 2, 6, 40));
        });
    }
    for (const Situation& situation : situations_of(command.geometry)) {
        add("buffer", situation.name, {kind_named("buffer"), kind_named("buffer")}, situation.shapes)
            .at(situation.level == Level::Smoke ? Level::Quick : Level::Full);
    }
}

void add_lifetimes(Api& api, const Command& command) {
    const std::string function = recorder_of(command);
    const auto add = [&](std::string_view situation, const char* rule,
                         const std::function<void(Builder&, const Scene&, const Use&, Recording&)>& go_on) {
        api.add(function, "command_buffer", situation, rule, [=, &command](Builder& b) {
            const Value queue = use_suitable_queue(b);
            Scene scene(b);
            const Use use = prepare_typical(b, scene, command, kind_for(command, "buffer"));
            Recording recording(b, queue);
            recording.add(command, use);
            go_on(b, scene, use, recording);
        });
    };
    add("recorded_and_never_run", "recording a command, finalizing and releasing run nothing",
        [](Builder& b, const Scene& scene, const Use&, Recording& recording) {
            recording.finalize();
            scene.check();
            b.release(recording.handle);
            scene.check();
        });
    add("released_while_pending", "a command buffer is deleted only once it has finished its execution",
        [](Builder& b, const Scene& scene, const Use&, Recording& recording) {
            recording.finalize();
            const Value gate = b.user_event();
            recording.enqueue({gate}, false);
            b.release(recording.handle);
            complete(b, gate);
            scene.check();
        });
    if (command.spoil) {
        add("arguments_changed_afterwards",
            "changes to a kernel have no effect on a command that is recorded",
            [&command](Builder& b, const Scene& scene, Use use, Recording& recording) {
                command.spoil(b, use);
                recording.finalize();
                replay(b, recording, scene, {use.source, use.target});
            });
    }
    if (command.source.place == Operand::Place::Nowhere) return;
    // The arguments of a kernel are not kept.
    const bool is_launch = static_cast<bool>(command.lacks);
    add(is_launch ? "kernel_released" : "source_released",
        "a command buffer keeps the objects of its commands",
        [is_launch](Builder& b, const Scene&, const Use& use, Recording& recording) {
            b.release(is_launch ? use.prepared : use.source.handle);
            // It may take the place of what was freed too early.
            b.buffer(use.source.size);
            recording.finalize();
            for (int run = 0; run < 2; ++run) {
                wait_for(b, {overwrite(b, use.target, b.queue())});
                recording.run();
                const View view = read_back(b, use.target, b.queue());
                wait_for(b, {view.event});
                view.expect(b);
            }
        });
}

void add_shared_memory(Api& api) {
    Command copy = recordable("clEnqueueCopyBuffer");
    copy.function = "clEnqueueSVMMemcpy";
    copy.source = copy.target = {Operand::Place::Shared};
    copy.arguments = [](const Use& u) -> Values {
        return {u.target.handle + u.shape.to.origin[0], u.source.handle + u.shape.from.origin[0],
                u.shape.bytes()};
    };
    Command fill = recordable("clEnqueueFillBuffer");
    fill.function = "clEnqueueSVMMemFill";
    fill.target = {Operand::Place::Shared};
    fill.arguments = [](const Use& u) -> Values {
        return {u.target.handle + u.shape.to.origin[0], data(u.shape.pattern), u.shape.pattern.size(),
                u.shape.bytes()};
    };
    for (const Command& command : {copy, fill}) {
        for (const char* name : {"coarse_grained", "fine_grained", "system_memory"}) {
            api.add(recorder_of(command), name, "mixed_shapes",
                    "each time that it runs, the command writes its range, and changes no other byte",
                    [=](Builder& b) {
                        need_revision(b, 4);
                        use_suitable_queue(b);
                        replay_shapes(b, command, {kind_named(name), kind_named(name)},
                                      mixed_shapes(b, command.geometry, by_level(b.level, 2, 6, 40)));
                    });
        }
    }
}

// What keeps two commands of a chain in order, where one writes an object that the other uses.
enum class Link : uint8_t { Queue, SyncPoints, Barriers, ListedBarriers };

// A generated series of commands on a few objects, with no more order than it needs.
class Chain {
  public:
    Chain(Builder& b, std::vector<const Command*> commands, size_t object_bytes)
        : b_(b), scene_(b), commands_(std::move(commands)) {
        for (int index = 0; index < 5; ++index)
            objects_.push_back(scene_.buffer(text("buffer {} of the chain", index),
                                             kind_named(index == 0 ? "use_host_ptr" : "buffer"),
                                             object_bytes));
    }

    void record_and_replay(const Value& queue, Link link, size_t length) {
        Recording recording(b_, queue);
        Values points;
        std::vector<Use> uses;
        // The commands that no barrier has waited for.
        std::set<size_t> loose;
        for (size_t index = 0; index < length; ++index) {
            const Command& command = *b_.random.pick(commands_);
            uses.push_back(draw(command, uses));
            std::vector<size_t> before;
            std::ranges::copy_if(loose, std::back_inserter(before),
                                 [&](size_t earlier) { return conflict(uses[earlier], uses.back()); });
            b_.random.shuffle(before);
            Values waits;
            for (const size_t earlier : before) waits.push_back(points[earlier]);
            if (link == Link::Barriers && !waits.empty()) {
                recording.add_barrier();
                loose.clear();
            }
            if (link == Link::ListedBarriers && !waits.empty()) {
                recording.add_barrier(waits);
                for (const size_t earlier : before) loose.erase(earlier);
            }
            const bool is_listed = link == Link::SyncPoints || link == Link::ListedBarriers;
            points.push_back(
                recording.add(command, uses.back(), link == Link::SyncPoints ? waits : Values{}, is_listed));
            loose.insert(index);
        }
        recording.finalize();
        // The other objects carry each run's results into the next.
        replay(b_, recording, scene_, {objects_[0], objects_[1]});
    }

  private:
    static bool conflict(const Use& one, const Use& other) {
        return one.target.storage == other.target.storage || one.target.storage == other.source.storage ||
               one.source.storage == other.target.storage;
    }

    // It often reads what the last command wrote. Long and short ranges mix, so that a short one can
    // overtake.
    Use draw(const Command& command, const std::vector<Use>& earlier) {
        Use use{typical_shape(b_, command.geometry)};
        const size_t size = objects_.front().size;
        if (command.geometry == Geometry::Range) {
            use.shape.region[0] = 1 + b_.random.below(b_.random.one_in(2) ? size : typical_bytes);
            for (Side* side : {&use.shape.from, &use.shape.to})
                side->origin[0] = b_.random.below(std::min(size - use.shape.bytes(), typical_bytes / 2) + 1);
        }
        if (command.source.is_buffer())
            use.source =
                !earlier.empty() && b_.random.one_in(2) ? earlier.back().target : b_.random.pick(objects_);
        while (!use.target.storage || use.target.storage == use.source.storage)
            use.target = b_.random.pick(objects_);
        return prepare(b_, scene_, command, use, kind_named("buffer"), kind_named("buffer"));
    }

    Builder& b_;
    Scene scene_;
    std::vector<const Command*> commands_;
    std::vector<Object> objects_;
};

void add_chains(Api& api, bool has_kernels) {
    struct Linking {
        const char* name;
        cl_command_queue_properties properties;
        Link link;
    };
    std::vector<const Command*> commands;
    for (const Command* each : recordable_commands()) {
        if (each->target.is_buffer() && !each->source.is_image() && (has_kernels || !each->lacks))
            commands.push_back(each);
    }
    for (const Linking& linking : {Linking{"in_order", 0, Link::Queue},
                                   {"in_order_with_sync_points", 0, Link::SyncPoints},
                                   {"sync_points", out_of_order, Link::SyncPoints},
                                   {"full_barriers", out_of_order, Link::Barriers},
                                   {"listed_barriers", out_of_order, Link::ListedBarriers}}) {
        api.add("clEnqueueCommandBufferKHR", has_kernels ? "chain_with_kernels" : "chain_of_transfers",
                linking.name,
                "each run keeps the order that an in-order queue, sync points and barriers give the recorded "
                "commands",
                [=](Builder& b) {
                    use_suitable_queue(b);
                    const Value queue = suitable_queue(b, linking.properties);
                    // Short ones come first, as they make the better reproducers.
                    const size_t count = by_level<size_t>(b.level, 2, 10, 60);
                    for (size_t index = 0; index < count; ++index) {
                        const bool is_long = index + 1 == count && b.level > Level::Smoke;
                        b.scenario([&] {
                            Chain(b, commands, index % 3 == 2 && !is_long ? 128 << 10 : typical_bytes)
                                .record_and_replay(queue, linking.link, is_long ? 150 : 3 + 2 * index);
                        });
                    }
                })
            .costs(8);
    }
}

}  // namespace

void add_replays(Apis& apis) {
    for (const Command* command : recordable_commands()) {
        if (command->geometry != Geometry::None) add_shapes(apis.of(*command), *command);
        add_lifetimes(apis.of(*command), *command);
    }
    add_shared_memory(apis.plain);
    add_chains(apis.plain, false);
    add_chains(apis.launches, true);
}

}  // namespace clcheck::command_buffers
