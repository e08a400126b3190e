#pragma once

#include <list>

#include "tests/fault_layer/api.hpp"

namespace fault_layer {

// A number, or something of a call that a fault file names.
struct Operand {
    enum class Kind { number, argument, code, answer, thread };
    Kind kind = Kind::number;
    Word number = 0;
    std::string argument;
    std::optional<size_t> element;
    // Asked of the object that the argument is.
    std::string query;
    // The name of a note on that object.
    std::string note;

    static std::optional<Operand> parse(const std::string& text);
    bool exists_in(const Function& function) const;
    bool needs_the_result() const { return kind == Kind::code || kind == Kind::answer; }
};

// One call on its way to the driver.
class Call {
  public:
    Call(const Function& called, void* address, std::vector<Word> given);

    const Function& function;
    std::vector<Word> arguments;
    Word result = 0;
    // Whether it is a release that gives up the caller's last reference.
    bool is_last_release = false;
    // Whether the result is there, from the driver or from a fault.
    bool is_answered = false;

    void make();
    Word code() const;
    void answer_with(Word code);

    // The argument of that name, or 0 if the function has none.
    Word get(std::string_view name) const;
    // Nothing, where a pointer is null or a query fails.
    std::optional<Word> read(const Operand& operand) const;
    void write(const Operand& operand, Word value);
    std::optional<std::string> read_text(const Operand& operand) const;
    void write_text(const Operand& operand, const std::string& text);

    // Points the argument at a copy of its array, so that the caller's own stays as it is.
    void capture(size_t argument);
    bool is_blocking() const;
    bool flushes_its_queue() const;
    // The list of clWaitForEvents; empty for any other function.
    std::vector<Word> awaited_events() const;
    // Nothing, where the function has no wait list or the list is not well formed.
    std::optional<std::vector<cl_event>> wait_list() const;
    void set_wait_list(const std::vector<cl_event>& events);

  private:
    // Without its note.
    std::optional<Word> read_plainly(const Operand& operand) const;
    size_t array_bytes(size_t argument) const;
    size_t answer_bytes() const;
    std::pair<char*, size_t> place_of(const Operand& operand) const;
    void point_at(size_t argument, std::string bytes);

    void* address_;
    Word code_ = CL_SUCCESS;
    std::list<std::vector<char>> copies_;
};

// Answers a query as the specification says.
cl_int answer(const void* content, size_t size, size_t room, void* value, size_t* size_out);

}  // namespace fault_layer
