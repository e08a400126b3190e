#pragma once

#include "harness/host/api.hpp"
#include "harness/model/command.hpp"

// The cases that follow from the descriptions of commands, for the suites `buffers`, `events`,
// `image_objects` and `svm`.
namespace clcheck::commands {

using namespace host;
using namespace model;

using Place = Operand::Place;

inline constexpr Operand on_host{Place::Host};
inline constexpr Operand any_buffer{Place::Buffer};

inline bool reads(const Command& command, const Kind& kind) {
    return command.source.takes(kind) && !kind.is_blank;
}

const std::vector<Command>& buffer_commands();
const std::vector<Command>& image_commands();
// The host writes all of the target's mapped range, or a part of it.
void write_through(Builder& b, const Use& use, const Value& address);

// A family of shapes. Its name is the last part of a case's id.
struct Situation {
    std::string_view name;
    std::function<std::vector<Shape>(Builder&)> shapes;
    // The lowest level on a plain buffer, and on the other kinds of object that get every situation.
    Level level = Level::Smoke;
    Level level_elsewhere = Level::Full;
    // A command that has a limit on its bytes does not get it.
    bool is_large = false;
};

std::vector<Situation> situations_of(Geometry geometry);
// So many, drawn from all the situations of `smoke`.
std::vector<Shape> mixed_shapes(Builder& b, Geometry geometry, size_t count);
// Both sides have the same pitches and object size. With `are_disjoint` they share no byte of one object.
std::vector<Shape> paired_shapes(Builder& b, Geometry geometry, bool are_disjoint);
// All of these have objects of this size, and some bytes in common.
constexpr size_t typical_bytes = 512;
Shape typical_shape(Builder& b, Geometry geometry);

// Where a region lies along each axis of an image: with so many texels before and after it.
struct Margins {
    Triple before{};
    Triple after{};
};

// The kinds of a command's two operands. That of an operand which is no image plays no part in a shape.
struct Kinds {
    const Kind& source;
    const Kind& target;
};

// Gives the shape of a fill, which has its format, a colour that a texel holds exactly.
void choose_colour(Builder& b, Shape& shape);
// How many axes a region may have.
unsigned axes_of(const Command& command, const Kinds& kinds);
// Margins along the axes that an image lacks are ignored. Buffers and host memory have no gaps.
Shape image_shape(Builder& b, const Command& command, const Kinds& kinds, const images::ImageFormat& format,
                  const Triple& region, const Margins& from, const Margins& to);

// A family of shapes for a command on images. Its name is the last part of a case's id.
struct ImageSituation {
    std::string_view name;
    std::vector<Shape> (*shapes)(Builder&, const Command&, const Kinds&);
    Level level = Level::Smoke;
    float cost = 4;
};

std::vector<ImageSituation> image_situations(const Command& command, const images::ImageType& type);
std::vector<Shape> mixed_image_shapes(Builder& b, const Command& command, const Kinds& kinds);
// Both sides have the same extent, and share no texel.
std::vector<Shape> shapes_within_an_image(Builder& b, const Command& command, const Kind& kind);
Shape typical_image_shape(Builder& b, const Command& command, const Kinds& kinds);

// The kind on which the command gets the cases that commands on buffers get on the one of that name.
const Kind& kind_for(const Command& command, std::string_view buffer);
Use prepare_typical(Builder& b, Scene& scene, const Command& command, const Kind& kind);

// Gives the use of one scenario its objects.
using Arrange = std::function<Use(Builder&, Scene&, const Shape&, size_t index)>;
// Operands that cannot be of the kind are plain.
Arrange on_kind(const Command& command, const Kind& kind);
// One scenario for each shape, which checks every byte of every object.
void perform_each(Builder& b, const Command& command, const std::vector<Shape>& shapes,
                  const Arrange& arrange);
// Enqueues without waiting, unless the host has a part in the command.
void start(Builder& b, const Command& command, Use use);
std::string rule_of(const Command& command);

HostCase& add_case(Api& api, const Command& command, std::string_view subject, std::string_view situation,
                   std::string_view rule, std::function<void(Builder&)> write);

void add_directed_cases(Api& api, const Command& command);
void add_directed_image_cases(Api& api, const Command& command);
void add_image_errors(Api& api, const Command& command);
void add_cases_after_writers(Api& api, const Command& reader);
void add_cases_of_several_maps(Api& api);
void add_order_cases(Api& api, const Command& command);
void add_event_cases(Api& api, const Command& command);
void add_case_of_finishing(Api& api);
void add_termination_cases(Api& api, const Command& command);

}  // namespace clcheck::commands
