#include "test_conformance/commands/commands.hpp"

#include "harness/base/text.hpp"
#include "test_conformance/suites.hpp"

namespace clcheck {

using namespace commands;

HostCase& commands::add_case(Api& api, const Command& command, std::string_view subject,
                             std::string_view situation, std::string_view rule,
                             std::function<void(Builder&)> write) {
    const std::string name = text("{}{}{}", situation, command.variant.empty() ? "" : "_", command.variant);
    return api.add(command.function, subject, name, text("{} {}", command.function, rule), std::move(write))
        .costs(0.5F);
}

const Kind& commands::kind_for(const Command& command, std::string_view buffer) {
    if (command.is_on_shared_memory())
        return kind_named(buffer == "buffer" ? "coarse_grained" : "fine_grained");
    if (command.geometry != Geometry::Texels) return kind_named(buffer);
    if (buffer == "sub_buffer") return kind_named("image1d_buffer");
    return kind_named(buffer == "buffer" ? "image2d" : text("image2d_{}", buffer));
}

Use commands::prepare_typical(Builder& b, Scene& scene, const Command& command, const Kind& kind) {
    const Shape shape = command.geometry == Geometry::Texels ? typical_image_shape(b, command, {kind, kind})
                                                             : typical_shape(b, command.geometry);
    return prepare(b, scene, command, {shape}, kind, kind);
}

void add_commands(Catalogue& catalogue) {
    // The cases that may need a program are kept together, so that few packs build it.
    Api buffers("buffers");
    Api buffers_with_programs("buffers");
    Api events("events");
    Api events_with_programs("events");
    Api terminations("events");
    for (const Command& command : buffer_commands()) {
        add_directed_cases(command.lacks ? buffers_with_programs : buffers, command);
        add_cases_after_writers(buffers_with_programs, command);
        add_order_cases(command.lacks ? events_with_programs : events, command);
        add_event_cases(command.lacks ? events_with_programs : events, command);
        add_termination_cases(terminations, command);
    }
    add_cases_of_several_maps(buffers);
    add_case_of_finishing(events);
    for (Api* api : {&buffers, &buffers_with_programs, &events, &events_with_programs, &terminations})
        api->add_to(catalogue);
}

}  // namespace clcheck
