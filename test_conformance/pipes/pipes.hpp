#pragma once

#include "test_conformance/objects/kernel_cases.hpp"

namespace clcheck::pipes {

using namespace objects;

// A way to move packets: one at a time, or through the reservations of a team. A team is a work-item, a
// work-group or a sub-group.
struct Form {
    // Of the built-ins' names.
    std::string prefix;
    bool reserves;
    // OpenCL C for the number of this team and of all, and for this work-item's number in it and its size.
    const char* team;
    const char* teams;
    const char* member;
    const char* members;
    // Else a team moves one run in a launch.
    bool loops = true;

    // The built-in that may be refused. `end` is "read" or "write".
    std::string opener(std::string_view end) const;
    bool is_of_sub_groups() const { return prefix == "sub_group_"; }
};
const std::vector<Form>& forms();
inline const Form& plain_form() { return forms().front(); }

// So many runs of packets, each of which is one reservation.
struct Traffic {
    const Form& form;
    size_t runs;
    size_t length = 1;
    // Else one team moves them all, in order.
    bool is_contended = false;

    size_t packets() const { return runs * length; }
};

void need_pipes(const Builder& b);
Value new_pipe(Builder& b, size_t packet_size, size_t capacity);

// A pipe, and a model of the packets in it. They are the next so many of an endless row.
class Pipe {
  public:
    Pipe(Builder& b, const Cargo& cargo, size_t capacity);
    Pipe(Builder& b, const Cargo& cargo, size_t capacity, Content row);

    // These expect the runs that fit to succeed, and the others to be refused.
    void write(const Traffic& traffic);
    // Gives the address of the packets. It judges them unless the order is open.
    Value read(const Traffic& traffic);
    // Reads all that is left, and then finds the pipe empty.
    void drain();

    // For a case's own kernel, which adds so many packets: gives a buffer that holds them.
    Value supply(size_t count);
    // Likewise for one that removes so many: gives what they must be.
    Content remove(size_t count);

    const Value& handle() const { return handle_; }
    size_t held() const { return written_ - read_; }

  private:
    void transfer(std::string_view end, const Traffic& traffic, const Value& packets, size_t fitting_runs);

    Builder& b_;
    const Cargo& cargo_;
    size_t capacity_;
    Value handle_;
    Content row_;
    size_t written_ = 0;
    size_t read_ = 0;
    bool is_ordered_ = true;
};

Value kernel_of_uses(Builder& b, const std::string& name, const std::string& options = "");

void add_transfers(Catalogue& catalogue);
void add_uses(Catalogue& catalogue);
void add_pipe_objects(Catalogue& catalogue);

}  // namespace clcheck::pipes
