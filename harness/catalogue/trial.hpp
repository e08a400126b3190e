#pragma once

#include <functional>
#include <memory>
#include <set>
#include <variant>

#include "harness/values/allowed.hpp"
#include "harness/values/column.hpp"

namespace clcheck {

// What the scalars of one output may be.
struct Expectation {
    // One right answer for each; a driver that gives these bits needs no further look.
    Column likely;
    // What each holds before the launch.
    Column poison;
    // Zero where any result is allowed, or where the kernel must not write.
    std::vector<uint8_t> counts;
    // Asked only where the bits differ from the likely ones.
    std::function<Allowed(size_t)> allowed;
    // Empty unless errors are measured.
    std::vector<Accuracy> accuracy;
    // The argument by which they are told apart, if there is one for each scalar.
    std::shared_ptr<const Column> against;

    Expectation(Type type, size_t size) : likely(type, size), poison(type, size), counts(size) {}

    void set(size_t index, const Allowed& results) {
        likely.set(index, results.likely());
        poison.set(index, results.poison());
        counts[index] = results.is_anything() ? 0 : 1;
        if (results.accuracy.bound == 0 || results.is_anything()) return;
        accuracy.resize(counts.size());
        accuracy[index] = results.accuracy;
    }

    void repeat(size_t from, size_t to) {
        likely.set(to, likely[from].bits);
        poison.set(to, poison[from].bits);
        counts[to] = counts[from];
        if (!accuracy.empty()) accuracy[to] = accuracy[from];
    }
};

std::shared_ptr<const Expectation> expect(std::vector<Allowed> results);

// Where an output scalar comes from, for the report of a failure.
struct Origin {
    std::string inputs;
    unsigned lane = 0;
    // Which of the step's items it belongs to.
    size_t item = 0;
    // The bits of every argument of its call, tuple by tuple, for a row.
    std::vector<uint64_t> call{};
};

// The largest error in one region of a case's inputs.
struct Peak {
    double error = 0;
    Accuracy accuracy;
    Origin origin;

    double share() const { return error / accuracy.bound; }
};

// A run of scalars in a buffer, and what they must be after the launches.
struct Check {
    // The case's place in its pack, and the step's in its case.
    size_t member = 0;
    size_t step = 0;
    std::shared_ptr<const Expectation> expectation;
    size_t first = 0;
    size_t count = 0;
    // So many at the start were judged by an earlier trial.
    size_t repeated = 0;
    std::function<Origin(size_t)> origin;
    // Its inputs are in no step, so a reproducer must be given them.
    bool is_improvised = false;

    size_t buffer = 0;
    size_t offset = 0;
};

// Bytes that the kernel must leave alone.
struct Fence {
    size_t member;
    size_t step;
    size_t buffer;
    size_t offset;
    size_t size;
    bool follows_output;
};

// A place that work-items update in any order. In memory its value is followed by the links: for each update,
// the value that it found and the one that it left. Some order of them must lead from the first value to the
// last.
struct Chain {
    Scalar first;
    size_t links = 0;
    // Where every order gives the same.
    std::optional<uint64_t> last{};
    std::string about{};
    // If set, a broken chain only warns.
    const char* doubt = nullptr;

    size_t member = 0;
    size_t step = 0;
    size_t buffer = 0;
    size_t offset = 0;
};

// What the launches must write to stdout.
struct Printout {
    // What one call writes. It ends a line, unless it is the last.
    struct Part {
        // In the syntax that RE2 and POSIX share; and a text that it matches.
        std::string pattern;
        std::string likely;
        std::string call;
    };

    std::vector<Part> parts;
    size_t member = 0;
    size_t step = 0;
};

// The driver's own choice on which the checks rest, as the uint that a buffer starts with.
struct Premise {
    size_t buffer;
    uint32_t value;
};

struct BufferHandle {
    size_t index;
};

struct LocalBytes {
    size_t size;
};

// Bytes are passed by value.
using Argument = std::variant<BufferHandle, LocalBytes, Bytes>;

Argument by_value(Scalar value);
inline Argument by_value(size_t count) { return by_value({Type::UInt, count}); }

struct Launch {
    std::string kernel;
    std::vector<Argument> arguments;
    std::vector<size_t> global;
    // Empty leaves the choice to the driver.
    std::vector<size_t> local{};
    std::vector<size_t> offset{};
    // A launch on another queue than the one before it waits for that one's event.
    unsigned queue = 0;
};

// One experiment on a built program, as plain data: the executor runs it, the judge reads the
// buffers against it, and a reproducer is the same thing written out as C.
class Trial {
  public:
    struct Buffer {
        Bytes content;
        bool written;
    };

    // Every type's alignment, and the size of a fence.
    static constexpr size_t alignment = 128;

    BufferHandle input(std::span<const uint8_t> content = {});
    BufferHandle output();
    // Memory that kernels pass results through. Only the fence after it is checked.
    BufferHandle scratch(size_t size);
    // A buffer that starts with the expected scalars, poisoned, and ends with a fence.
    BufferHandle output(std::shared_ptr<const Expectation> expectation, const std::string& inputs);

    // These return the offset of what they add.
    size_t append_input(BufferHandle buffer, std::span<const uint8_t> content);
    size_t append_output(BufferHandle buffer, Check check);
    size_t append_scratch(BufferHandle buffer, std::span<const uint8_t> content, size_t member, size_t step);

    // Gives all that is judged to one case.
    void assign(size_t member, size_t step);

    std::vector<Buffer> buffers;
    std::vector<Launch> launches;
    std::vector<Check> checks;
    std::vector<Fence> fences;
    std::vector<Chain> chains;
    std::optional<Printout> printout;
    std::optional<Premise> premise;
    // Buffers of whole pages, which the device is given in host memory that ends before an inaccessible page.
    std::set<size_t> at_page_ends;

  private:
    void append_fence(BufferHandle buffer, const Check& owner, bool follows_output);
    size_t append_poison(BufferHandle buffer, Check check);
};

// Takes what the host makes of a stream's results.
class Sink {
  public:
    virtual ~Sink() = default;
    virtual void count(size_t member, uint64_t cleared) = 0;
    virtual void judge(const Check& check, const Bytes& actual) = 0;
    virtual uint64_t wrong(size_t member) const = 0;
};

// Launches of a kernel(global uchar* out, uint argument), whose results are too many for trials.
struct Stream {
    std::string kernel;
    size_t launches = 0;
    size_t items = 0;
    size_t bytes = 0;
    std::function<uint32_t(size_t launch)> argument{};
    // False ends the stream.
    std::function<bool(uint32_t argument, std::span<const uint8_t> output, Sink&)> judge{};
};

// Launches of a kernel(global const uchar* in, global uchar* out) over a range of two dimensions. Each *line*
// of work-items has inputs and outputs of its own, and a launch takes as many lines as suits the device.
struct Flood {
    // Every byte of the outputs starts as this.
    static constexpr uint8_t poison = 0xda;

    std::string kernel;
    // Of one line.
    size_t input_bytes = 0;
    size_t output_bytes = 0;
    size_t items = 0;
    size_t group_size = 1;
    uint64_t lines = 0;
    // Of a launch with several lines.
    size_t most_bytes = 0;
    // If not 0, the kernel has a third parameter, for a buffer of this size that no line reads.
    size_t constant_bytes = 0;
    std::function<void(uint64_t line, uint8_t* inputs)> write{};
    // False ends the flood.
    std::function<bool(uint64_t line, const uint8_t* outputs, Sink&)> judge{};
};

constexpr size_t aligned(size_t size, size_t alignment = Trial::alignment) {
    return (size + alignment - 1) / alignment * alignment;
}

}  // namespace clcheck
