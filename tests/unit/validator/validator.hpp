#pragma once

#include <deque>
#include <map>
#include <set>

#include "harness/host/sequence.hpp"

// Reads a sequence as a program, and finds what would be undefined or could hang on a correct driver. It is a
// second opinion on the suite `sequences`, so it must use nothing of that suite or of harness/model.
namespace clcheck::validator {

struct Breach {
    std::string rule;
    std::string details;
};

// What the rules depend on.
struct Driver {
    // Otherwise only the host's memory is free again when such a write returns.
    bool completes_blocking_writes = true;
    // Before revision 0.9.8.
    bool refuses_pending_command_buffers = false;
};

struct Verdict {
    std::vector<Breach> breaches;
    size_t commands = 0;
};

Verdict validate(const host::Sequence& sequence, const Driver& driver);

// The rest is shared by the validator's own files.

// An argument. A handle or an address has the number of its Thing in the upper half.
using Word = int64_t;
using Three = std::array<Word, 3>;
// Something that happens: a command, a callback, the completion of a user event, or a thread's own steps.
using Act = size_t;

class Acts {
  public:
    bool has(Act act) const { return act / 64 < words_.size() && (words_[act / 64] >> act % 64 & 1) != 0; }
    void add(Act act);
    void add(const Acts& more);

  private:
    std::vector<uint64_t> words_;
};

struct Range {
    bool meets(const Range& other) const { return begin < other.end && other.begin < end; }
    bool holds(const Range& other) const { return begin <= other.begin && other.end <= end; }

    Word begin = 0;
    Word end = 0;
};

// Rows of bytes in an allocation.
struct Rows {
    Range span() const;
    bool meets(const Rows& other) const;

    Word start = 0;
    // Bytes in a row, rows and slices.
    Three counts{};
    Word row_pitch = 0;
    Word slice_pitch = 0;
};

// One operand of a command.
struct Touch {
    // The memory object, or else the allocation.
    Word object = 0;
    Rows rows{};
    bool writes = false;
    bool is_by_kernel = false;
};

struct Access {
    Act act;
    Range range;
    bool writes;
};

struct Mapping {
    Act map;
    Word object;
    Rows rows;
    bool writes;
    // Of the first byte, for the host.
    Word address;
};

struct Thing {
    // A window is the address that a map has given, where that is the driver's choice.
    enum class Kind : uint8_t { Other, Host, Coarse, Fine, Window, Buffer, Image };

    bool is_memory_object() const { return kind == Kind::Buffer || kind == Kind::Image; }

    std::string name;
    Kind kind = Kind::Other;
    Word size = 0;
    Word flags = 0;
    int references = 1;
    // The allocation that holds its bytes, where they start there, and all that a command on it occupies.
    Word storage = 0;
    Word origin = 0;
    Range claim{};
    // Of an image: its texels along each axis, and the bytes from one to the next.
    Three extent{};
    Three steps{};
    bool has_layers_as_rows = false;
    // Of an allocation: the latest accesses, the maps, and the objects that use it as their host pointer.
    std::vector<Access> accesses{};
    std::vector<Mapping> mappings{};
    std::vector<Word> borrowers{};
    // Of the handle itself, by threads.
    std::vector<Access> uses{};
};

struct Queue {
    bool is_in_order = true;
    // Its commands and all that they follow; and what the next one will follow.
    Acts all{};
    Acts fence{};
    Acts own{};
    // The user events that may hold it up, if it runs in order.
    std::set<Act> gates{};
};

// What one host thread can rely on.
struct Thread {
    // 0 while there is no other thread.
    Act self = 0;
    Acts complete{};
    Acts flushed{};
    std::set<Act> open_gates{};
    std::map<Word, Queue> queues{};
    bool has_opened_a_gate = false;
    bool has_blocked = false;
};

struct Happening {
    std::string name;
    // Itself, and all that is over when it starts.
    Acts past{};
    std::set<Act> gates{};
    // Of a command.
    Word queue = 0;
    // Of a callback, its event. Of a user event, the callback that completes it.
    Act trigger = 0;
};

struct Kernel {
    std::string name;
    // As the source declares them.
    std::vector<std::string> parameters;
    std::map<size_t, Word> arguments{};
    std::vector<Word> listed_pointers{};
};

struct CommandBuffer {
    struct Recorded {
        std::string name;
        std::vector<Touch> touches;
        std::vector<Word> waits;
        bool is_barrier;
    };

    Word queue = 0;
    bool is_simultaneous = false;
    bool is_final = false;
    std::vector<Recorded> commands{};
    Act last_run = 0;
};

class Validator {
  public:
    explicit Validator(const Driver& driver);
    Verdict run(const host::Sequence& sequence);

  private:
    // validator.cpp: steps and values
    void follow(const host::Sequence& sequence);
    void follow(const host::Call& call);
    void follow(const host::Expect& expectation);
    void follow(const host::Threads& threads);
    void assign(const host::Value& target, Word value);
    void overwrite(Word address, Word size);
    Word evaluate(const host::Value& value);
    Word operate(const host::Node& node);
    void breach(const std::string& rule, const std::string& details);
    Word make(const std::string& name, Thing::Kind kind, Word size = 0);
    Thing& thing(Word word);
    // Of the call at hand. A parameter that it lacks is 0.
    bool has(std::string_view parameter) const { return call_->function->find(parameter).has_value(); }
    Word argument(std::string_view parameter) const;
    std::vector<Word> elements(std::string_view parameter, Word count, Word width = 8);
    Three three(std::string_view parameter);
    void give(std::string_view parameter, Word value, Word index = 0);

    // order.cpp: what comes before what
    Act new_act(const std::string& name);
    Act submit(Queue& queue, Word handle, const std::vector<Act>& waits, bool waits_for_all, bool is_barrier);
    std::vector<Act> acts_of(const std::vector<Word>& events);
    void enqueue();
    Act run_command_buffer(Queue& queue, Word handle, const std::vector<Act>& waits);
    void record();
    void flush(Word queue);
    void block();
    void learn(const Acts& acts);
    void require_progress(Act act, std::set<Act> waiting = {});
    void complete_gate(Act gate, const Acts& past);
    void add_callback();
    void await(const host::Value& condition, const host::Value& part);
    bool order_call(std::string_view name);

    // memory.cpp: objects, and who may touch them when
    void create_memory_object(Word made);
    void use_handle(Word handle, bool changes);
    void release(Word handle);
    void free_shared(Word address, Act by);
    Touch at_address(Word address, Rows rows, bool writes);
    Touch in_object(Word object, Rows rows, bool writes);
    void check_map_for_host(const Touch& touch, const Acts& past);
    void note_access(Thing& storage, const Access& access, bool is_by_host);
    void host_access(Word address, Word size, bool writes);
    void command_access(Act act, const Touch& touch, bool is_of_a_map = false);
    Word map(Act act, const Touch& touch);
    void unmap(Act act);

    // commands.cpp: what each command reads and writes
    std::vector<Touch> touches_of(std::string_view verb);
    std::vector<Touch> touches_of_transfer(std::string_view verb);
    std::vector<Touch> touches_of_kernel();
    Touch texels(std::string_view image, std::string_view origin, bool writes);
    Rows rectangle(const std::string& side);
    void check_operands(const std::vector<Touch>& touches, bool is_for_host);
    bool kernel_call(std::string_view name, Word made);

    Driver driver_;
    Verdict verdict_;
    const host::Call* call_ = nullptr;
    std::vector<Word> arguments_;
    std::string step_;
    std::map<int64_t, Word> variables_;
    // What has been assigned to host memory, by address.
    std::map<Word, Word> cells_;
    std::deque<Thing> things_;
    std::deque<Happening> acts_;
    Thread thread_;
    std::map<Word, Act> events_;
    std::set<Act> set_gates_;
    // By the address of their data.
    std::map<Word, std::vector<Act>> callbacks_;
    // User events that a callback may still be busy with, by the address where it says that it is done.
    std::map<Word, Word> events_in_callbacks_;
    std::map<Word, std::string> sources_;
    std::map<Word, Kernel> kernels_;
    std::map<Word, CommandBuffer> command_buffers_;
    // A user event that is still open may yet put such a pair in order.
    struct Suspect {
        Act earlier;
        Act later;
        std::string memory;
    };
    std::vector<Suspect> suspects_;
};

// Offsets in the data of a callback.
constexpr Word copies_from = 32;
constexpr Word copies_to = 40;
constexpr Word copied_bytes = 48;
constexpr Word completes = 56;

constexpr Word offset_of(Word address) { return address & 0xffffffff; }
constexpr Word base_of(Word address) { return address - offset_of(address); }
constexpr Rows row_of(Word start, Word bytes) { return {start, {bytes, 1, 1}}; }

}  // namespace clcheck::validator
