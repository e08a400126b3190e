#pragma once

#include "harness/host/api.hpp"
#include "harness/model/command.hpp"

// The cases that follow from the descriptions of commands, for the suites `buffers` and `events`.
namespace clcheck::commands {

using namespace host;
using namespace model;

const std::vector<Command>& buffer_commands();

// A family of shapes. Its name is the last part of a case's id.
struct Situation {
    std::string_view name;
    std::function<std::vector<Shape>(Builder&)> shapes;
    // The lowest level on a plain buffer, and on the other kinds of object that get every situation.
    Level level = Level::Smoke;
    Level level_elsewhere = Level::Full;
};

std::vector<Situation> situations_of(Geometry geometry);
// So many, drawn from all the situations of `smoke`.
std::vector<Shape> mixed_shapes(Builder& b, Geometry geometry, size_t count);
// Both sides have the same pitches and object size. With `are_disjoint` they share no byte of one object.
std::vector<Shape> paired_shapes(Builder& b, Geometry geometry, bool are_disjoint);
// All of these have objects of this size, and some bytes in common.
constexpr size_t typical_bytes = 512;
Shape typical_shape(Builder& b, Geometry geometry);

HostCase& add_case(Api& api, const Command& command, std::string_view subject, std::string_view situation,
                   std::string_view rule, std::function<void(Builder&)> write);

void add_directed_cases(Api& api, const Command& command);
void add_cases_after_writers(Api& api, const Command& reader);
void add_cases_of_several_maps(Api& api);
void add_order_cases(Api& api, const Command& command);
void add_event_cases(Api& api, const Command& command);
void add_case_of_finishing(Api& api);
void add_termination_cases(Api& api, const Command& command);

}  // namespace clcheck::commands
