// The forms of moving packets, and the model of a pipe.
#include "test_conformance/pipes/pipes.hpp"

#include <algorithm>
#include <utility>

#include "harness/catalogue/procedure.hpp"
#include "test_conformance/suites.hpp"

namespace clcheck::pipes {
namespace {

std::string macros_of(const Form& form) {
    std::string macros =
        text("#define TEAM ({})\n#define TEAMS ({})\n#define MEMBER {}\n#define MEMBERS {}\n", form.team,
             form.teams, form.member, form.members);
    macros += form.loops ? "#define FOR_EACH_RUN const uint teams = min((uint)TEAMS, most_teams); \\\n"
                           "    if (TEAM < teams) for (uint run = TEAM; run < runs; run += teams)\n"
                         : "#define FOR_EACH_RUN const uint run = first_run + TEAM;\n";
    if (!form.reserves) return macros;
    return macros + text(
                        "#define RESERVE(end) {0}reserve_##end##_pipe\n"
                        "#define COMMIT(end) {0}commit_##end##_pipe\n",
                        form.prefix);
}

}  // namespace

std::string Form::opener(std::string_view end) const {
    return text("{}{}{}_pipe", prefix, reserves ? "reserve_" : "", end);
}

const std::vector<Form>& forms() {
    static const std::vector<Form> all = {
        {"", false, "get_global_id(0)", "get_global_size(0)", "0", "1"},
        {"", true, "get_global_id(0)", "get_global_size(0)", "0", "1"},
        {"work_group_", true, "get_group_id(0)", "get_num_groups(0)", "get_local_id(0)", "get_local_size(0)",
         false},
        {"sub_group_", true, "get_group_id(0) * get_num_sub_groups() + get_sub_group_id()",
         "get_num_groups(0) * get_num_sub_groups()", "get_sub_group_local_id()", "get_sub_group_size()"}};
    return all;
}

void need_pipes(const Builder& b) {
    Builder::need(b.version() >= 300 ? b.number(CL_DEVICE_PIPE_SUPPORT) != 0 : b.version() >= 200, "pipes");
}

Value new_pipe(Builder& b, size_t packet_size, size_t capacity) {
    need_pipes(b);
    return b.call("clCreatePipe", {b.context(), 0, packet_size, capacity});
}

Value kernel_of_uses(Builder& b, const std::string& name, const std::string& options) {
    need_pipes(b);
    return newest_kernel(b, std::string(kernel_file("pipe_uses.cl")), name, options);
}

Pipe::Pipe(Builder& b, const Cargo& cargo, size_t capacity)
    : Pipe(b, cargo, capacity, new_values(b, cargo)) {}

Pipe::Pipe(Builder& b, const Cargo& cargo, size_t capacity, Content row)
    : b_(b),
      cargo_(cargo),
      capacity_(capacity),
      handle_(new_pipe(b, cargo.size, capacity)),
      row_(std::move(row)) {}

void Pipe::transfer(std::string_view end, const Traffic& traffic, const Value& packets, size_t fitting_runs) {
    const Form& form = traffic.form;
    Builder::need(!form.is_of_sub_groups() || has_sub_groups(b_), "sub-groups");
    const Value kernel =
        newest_kernel(b_, macros_of(form) + for_batch_of(b_, cargo_, kernel_file("pipe_transfers.cl")),
                      text("{}_{}", end, cargo_.name));
    const size_t count = traffic.packets();
    const Value codes = buffer_of(b_, count, Content::repeating({0x55}));
    // No multiple of a usual sub-group size, so that the last sub-group is a short one.
    const size_t group_size = group_size_up_to(b_, 37);
    const size_t teams = traffic.is_contended ? traffic.runs : 1;
    const size_t launches = form.loops ? 1 : traffic.runs / teams;
    for (size_t first_run = 0; first_run < launches; ++first_run) {
        launch_groups(b_, kernel, {handle_, packets, codes, traffic.runs, traffic.length, teams, first_run},
                      form.loops ? std::min<size_t>(teams, 12) : teams, group_size);
    }

    const Value given = read_back(b_, codes, count);
    const size_t fitting = fitting_runs * traffic.length;
    const std::string about = text("the signs of the codes from {} of {}, with {} of {} packets in the pipe",
                                   form.opener(end), traffic.length, held(), capacity_);
    if (traffic.is_contended && form.reserves) {
        const Value zeros = b_.memory(count);
        // A launch that does nothing must still fail.
        b_.require(load("cl_char", given) <= 0, about);
        b_.require(same_bytes(given, zeros, count), about,
                   "the specification does not promise that a reservation succeeds while others are open");
    } else if (fitting > 0) {
        // The model is of no use after a wrong code.
        b_.require(load("cl_char", given) == 0, about);
        b_.expect_bytes(given, fitting, Content::repeating({0}), about);
    }
    if (fitting < count)
        b_.expect_bytes(given + fitting, count - fitting, Content::repeating({0xff}),
                        about + ", past its end");
}

void Pipe::write(const Traffic& traffic) {
    const size_t fitting = std::min(traffic.runs, (capacity_ - held()) / traffic.length);
    transfer("write", traffic,
             buffer_of(b_, traffic.packets() * cargo_.size, row_.from(written_ * cargo_.size)), fitting);
    written_ += fitting * traffic.length;
    is_ordered_ &= !traffic.is_contended;
}

Value Pipe::read(const Traffic& traffic) {
    const size_t fitting = std::min(traffic.runs, held() / traffic.length);
    const size_t bytes = traffic.packets() * cargo_.size;
    // With room for one more, which shows a copy that is too long.
    const Value packets = b_.buffer(bytes + cargo_.size);
    transfer("read", traffic, packets, fitting);
    Value copy = read_back(b_, packets, bytes + cargo_.size);
    const size_t count = fitting * traffic.length;
    const Content due = remove(count);
    if (is_ordered_ && !traffic.is_contended && count > 0)
        expect_values(b_, copy, cargo_, count, due, "the packets from " + traffic.form.opener("read"));
    b_.expect_bytes(copy + bytes, cargo_.size, b_.content_of(packets).from(bytes),
                    "the memory after the last packet");
    return copy;
}

void Pipe::drain() { read({plain_form(), held() + 1}); }

Value Pipe::supply(size_t count) {
    const Content next = row_.from(std::exchange(written_, written_ + count) * cargo_.size);
    return buffer_of(b_, count * cargo_.size, next);
}

Content Pipe::remove(size_t count) { return row_.from(std::exchange(read_, read_ + count) * cargo_.size); }

}  // namespace clcheck::pipes

namespace clcheck {

void add_pipes(Catalogue& catalogue) {
    pipes::add_transfers(catalogue);
    pipes::add_uses(catalogue);
    pipes::add_pipe_objects(catalogue);
}

}  // namespace clcheck
