// The cases that follow from the descriptions of commands.
#include "test_conformance/svm/svm.hpp"

#include "test_conformance/suites.hpp"

namespace clcheck::svm {
namespace {

HostCase& add_shapes(Api& api, const Command& command, const Kind& kind, std::string_view subject,
                     const Situation& situation) {
    return add_case(api, command, subject, situation.name, rule_of(command),
                    [&, shapes = situation.shapes](Builder& b) {
                        need_shared(b, kind.flags);
                        perform_each(b, command, shapes(b), on_kind(command, kind));
                    });
}

Situation mixed(Geometry geometry) {
    return {"mixed_shapes",
            [geometry](Builder& b) { return mixed_shapes(b, geometry, by_level(b.level, 3, 6, 24)); }};
}

void add_within_itself(Api& api, const Command& command, const Kind& kind) {
    const auto arrange = [&](Builder& b, Scene& scene, const Shape& shape, size_t /*index*/) {
        const Object both = scene.shared("the allocation", kind, shape.to.object_size);
        return prepare(b, scene, command, {shape, both, both}, kind, kind);
    };
    add_case(api, command, kind.name, "within_itself", rule_of(command), [=, &command](Builder& b) {
        perform_each(b, command, paired_shapes(b, command.geometry, true), arrange);
    });
}

void add_directed(Api& api, const Command& command) {
    for (const Kind& kind : shared_kinds()) {
        if (kind.is_sub_buffer || (!command.source.takes(kind) && !command.target.takes(kind))) continue;
        add_shapes(api, command, kind, kind.name, mixed(command.geometry));
        const bool is_plain = kind.name == "coarse_grained";
        if (!is_plain && kind.name != "fine_grained" && kind.name != "system_memory") continue;
        if (command.source.takes(kind) && command.target.takes(kind)) add_within_itself(api, command, kind);
        for (const Situation& situation : situations_of(command.geometry))
            add_shapes(api, command, kind, kind.name, situation)
                .at(is_plain ? situation.level : situation.level_elsewhere);
    }
}

// After each command both the buffer and the memory under it are compared with the model.
void add_on_buffers(Api& api, const Command& command) {
    for (const char* name : {"coarse_grained", "fine_grained", "sub_buffer_on_coarse_grained"}) {
        const Kind& kind = kind_named(name);
        if (!command.source.takes(kind) && !command.target.takes(kind)) continue;
        add_shapes(api, command, kind, kind.is_sub_buffer ? name : text("buffer_on_{}", name),
                   mixed(command.geometry))
            .at(kind.is_sub_buffer || command.lacks ? Level::Full : Level::Quick);
    }
}

}  // namespace
}  // namespace clcheck::svm

void clcheck::add_svm(Catalogue& catalogue) {
    using namespace svm;
    // The cases that need a program are kept together, so that few packs build it.
    Api plain("svm");
    Api with_program("svm");
    Api buffers_with_program("svm");
    Api terminations("svm");
    Api atomics("svm");
    const auto add_all = [](Api& api, const Command& command) {
        add_directed(api, command);
        add_order_cases(api, command);
        add_event_cases(api, command);
    };
    for (const Command& command : shared_commands()) {
        add_all(plain, command);
        // Only these would leave a trace if they ran.
        if (command.geometry == Geometry::Pattern || command.variant == "to_host")
            add_termination_cases(terminations, command);
    }
    for (const Command& command : shared_launches()) add_directed(with_program, command);
    add_order_cases(with_program, shared_launches().front());
    for (const Command& command : buffer_commands())
        add_on_buffers(command.lacks ? buffers_with_program : plain, command);
    add_allocations(plain);
    add_errors(plain);
    add_kernel_errors(with_program);
    add_pointers(with_program);
    add_host_atomics(atomics);
    for (Api* api : {&plain, &with_program, &buffers_with_program, &terminations, &atomics})
        api->add_to(catalogue);
}
