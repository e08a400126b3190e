#pragma once

#include "harness/teams/team.hpp"

namespace clcheck {

// Scripts laid out in one kernel. They find their data through a table of offsets, so one source serves
// every shape.
class TeamKernel {
  public:
    TeamKernel(std::string name, const Team& team, Context context)
        : name_(std::move(name)), team_(&team), context_(std::move(context)) {}

    bool has_room_for(const Script& script) const;
    // Returns the case's part of the source.
    std::string add(size_t member, const std::string& id, Script script);

    std::string source() const;
    void run(Runner& runner) const;

  private:
    struct Part {
        size_t member;
        std::string id;
        Script script;
    };

    // An entry of the table.
    struct Slot {
        size_t part;
        bool is_output;
        size_t index;

        bool operator==(const Slot&) const = default;
    };

    std::string resolve(std::string_view code);
    // For all parts, or for the one whose turn it is.
    Trial trial(const Stage::Setting& setting, const Part* only) const;
    void launch(const Shape& shape, size_t round, const Part* only, Runner& runner) const;

    std::string name_;
    const Team* team_;
    Context context_;
    std::vector<Part> parts_;
    std::vector<Slot> slots_;
    size_t local_bytes_ = 0;
    size_t constants_ = 0;
};

}  // namespace clcheck
