#pragma once

#include <functional>
#include <map>

#include "harness/catalogue/group.hpp"
#include "harness/host/sequence.hpp"
#include "harness/values/random.hpp"

namespace clcheck::host {

// Thrown while a case is written, if the device lacks what it needs. The case is then a Skip.
struct Lacks {
    std::string reason;
};

// The device's answer to a query of clGetDeviceInfo, while a case is written. Empty if it refuses.
using Facts = std::function<Bytes(cl_device_info)>;
// Likewise for clGetSupportedImageFormats, in a context of that device alone.
using FormatFacts = std::function<const std::vector<cl_image_format>&(cl_mem_flags, cl_mem_object_type)>;

// The user data of a callback, in which the callback notes what it is given. It may be registered many times.
struct Callback {
    // For the parameter that takes the function, whatever its type.
    static Value function();
    // For the arguments of a native kernel, which the driver copies.
    static constexpr size_t bytes = 72;

    Value calls() const { return load("int64_t", data, 0); }
    // Of the last call: it rises over all callbacks.
    Value order() const { return load("int64_t", data, 1); }
    Value object() const { return load("void*", data + 16); }
    Value status() const { return load("int64_t", data, 3); }
    // To assign to. When it is called it copies so many bytes, and completes this user event.
    Value copies_from() const { return load("void*", data + 32); }
    Value copies_to() const { return load("void*", data + 40); }
    Value copied_bytes() const { return load("int64_t", data, 6); }
    Value completes() const { return load("cl_event", data + 56); }
    // A native kernel gets a copy of the data, and notes its call in the original.
    Value original() const { return load("void*", data + 64); }

    Value data;
};

// The answer to a query whose size the driver decides. A zero byte follows it in memory.
struct Answer {
    // A larger size is taken for a wrong one.
    static constexpr int64_t most_bytes = int64_t{1} << 30;

    Value data;
    Value size;
};

// Writes a sequence. It follows the references that calls make, retain and release, the user events that are
// open and the regions that are mapped, and tidies up whatever is left at the end of a scope.
class Builder {
  public:
    explicit Builder(const Capabilities& device, Facts facts = {}, FormatFacts formats = {});

    // What is known while the case is written

    const Capabilities& capabilities() const { return *capabilities_; }
    // The lower of the platform's and the device's: 120, 300.
    int version() const { return version_; }
    Bytes fact(cl_device_info query) const { return facts_(query); }
    // 0 if the device refuses. A limit that is passed on should come from `info`, to hold on other drivers
    // too.
    uint64_t number(cl_device_info query) const;
    std::span<const cl_image_format> image_formats(cl_mem_flags flags, cl_mem_object_type type) const;
    // These throw Lacks, with "needs" before the words. So does a call of a function that the driver lacks.
    static void need(bool is_there, const std::string& what);
    void need_version(int version) const;
    // An extension, a feature, or one of Capabilities::abilities.
    void need(std::string_view claim) const;

    Level level = Level::Quick;
    // Which of a scenario's inputs to use, where it has many. A reproducer is cut down to a few.
    Window items;
    // Those of the Focus and of the Context.
    std::span<const uint32_t> cuts;
    std::span<const std::string> avoided;
    // What a case that passes has to say all the same.
    std::string caveat;
    // Each scenario of each case has a stream of its own.
    Random random{0, ""};

    // Calls. Arguments that are left out at the end are 0.

    // It must succeed. Gives the object or address that it returns.
    Value call(std::string_view function, Values arguments = {});
    // It must give one of the codes. The Call has the variables of its result and its code.
    Call attempt(std::string_view function, Values arguments, const Codes& codes);
    // Passes null for `errcode_ret`.
    Value call_without_code(std::string_view function, Values arguments);
    // The arguments end before the wait list. Gives the command's event; for a map, `mapped` gets the
    // address.
    Value enqueue(std::string_view function, Values arguments, const Values& waits = {},
                  Value* mapped = nullptr);
    // The arguments end with the query.
    Value info(std::string_view type, std::string_view function, Values arguments);
    Answer answer(std::string_view function, Values arguments);
    Value device_info(std::string_view type, cl_device_info query) {
        return info(type, "clGetDeviceInfo", {device(), query});
    }
    void release(const Value& object);
    // For a reference that came in an array.
    void own(const Value& object);
    // A queue on the device is not finished at the end, as the host cannot use it.
    void is_on_device(const Value& queue) { device_queues_.push_back(queue); }

    // While it is set, each list, text and data that a call gets is overwritten as soon as the call returns.
    bool overwrites_arguments = false;
    // An argument for a parameter of that type, in memory that is not overwritten.
    Value kept(const Value& argument, std::string_view type);

    // Objects. The cases of a pack share their contexts and programs, which are slow to make.

    Value platform() const { return platform_; }
    Value device() const { return device_; }
    Value context();
    // Another one on the same device.
    Value other_context();
    // From here to the end of the scope, `context` and all that follows from it is this one or a new one. A
    // case that makes an event fail needs that, as its context is of no use afterwards.
    Value use_own_context(const Value& made = {});
    // In order, and the same one for the whole scope.
    Value queue();
    void use_queue(const Value& made) { scopes_.back().queue = made; }
    Value new_queue(cl_command_queue_properties properties = 0, const Value& in_context = {});
    // It holds new noise, which `content_of` gives.
    Value buffer(size_t size, cl_mem_flags flags = CL_MEM_READ_WRITE, const Value& in_context = {});
    Value user_event();
    bool has_open_event() const;
    // Built. The case must not change or release it.
    Value program(const std::string& source, const std::string& options = "");
    Value kernel(const std::string& source, const std::string& name) {
        return call("clCreateKernel", {program(source), name});
    }
    void set_argument(const Value& kernel, unsigned index, std::string_view type, const Value& value);
    Callback callback();

    // Host memory and variables

    Value memory(const Value& size, Allocate::Placement placement = Allocate::Placement::Anywhere);
    // It holds new noise, which `content_of` gives.
    Value noise(size_t size, Allocate::Placement placement = Allocate::Placement::Anywhere);
    Content new_noise();
    Bytes random_bytes(size_t size);
    // What `buffer` or `noise` put there. Throws std::logic_error for anything else.
    Content content_of(const Value& made) const;
    // How many bytes that is; 0 for anything else.
    size_t size_of(const Value& made) const;
    void store(const Value& address, const Value& size, const Content& content);
    // It keeps the value that the expression has now. `name` is the start of its name in C.
    Value variable(std::string_view type, const Value& initial = {}, std::string_view name = "");
    void assign(const Value& target, const Value& value);

    // Judging. `about` names what is looked at, and a `doubt` says why a breach only warns.

    void expect(const Value& condition, std::string about, std::string doubt = "");
    // The case cannot go on without it.
    void require(const Value& condition, std::string about, std::string doubt = "");
    // The case is a Skip without it, with "needs" before the words.
    void assume(const Value& condition, const std::string& what);
    // It must come true soon, with no further call: flush first.
    void await(const Value& condition, std::string about, std::string doubt = "");
    // It must stay true for a moment, in which a faulty driver has time to run ahead.
    void expect_to_stay(const Value& condition, std::string about, std::string doubt = "");
    void expect_bytes(const Value& address, const Value& size, const Content& content, std::string about,
                      std::string doubt = "");
    void expect_results(const Value& address, std::shared_ptr<const Examiner> examiner);
    // Reads the buffer, and blocks.
    void expect_in_buffer(const Value& buffer, size_t offset, size_t size, const Content& content,
                          std::string about);
    // All that `buffer` and `noise` have made in this scope and context still holds its noise.
    void expect_nothing_changed();

    // Structure

    // What the body makes is tidied up at its end.
    void scope(const std::function<void()>& body);
    // A scope that a reproducer can be cut down to. It must not affect what follows it.
    void scenario(const std::function<void()>& body);
    // The body is a scope.
    void repeat(const Value& count, const std::function<void(const Value& index)>& body);
    void when(const Value& condition, const std::function<void()>& body);
    // Each thread is a scope.
    void threads(size_t count, const std::function<void(size_t thread)>& body);
    // A case with remarks shows them in place of its calls.
    void remark(std::string words);
    // What the body makes lasts until `end`, and its steps come before the others that are not yet taken.
    Value shared(const std::function<Value()>& body);

    // For those who run sequences

    // Writes a case, as a scope. Throws Lacks.
    void write_case(const std::string& id, const Context& context,
                    const std::function<void(Builder&)>& write);
    void open_scope();
    void close_scope();
    Sequence take_shared();
    // With the shared steps that are not yet taken.
    Sequence take();
    // Releases what is shared.
    void end();
    // A builder that goes on from here, and may use what this one has made, but releases none of it.
    Builder borrowing() const;

  private:
    struct Owned {
        Value object;
        // The call that made it was allowed to fail.
        bool may_be_null = false;
    };
    struct Mapping {
        Value queue;
        Value object;
        Value address;
    };
    struct Noisy {
        Value made;
        Value context;
        size_t size;
        Content content;
        cl_mem_flags flags;
    };
    // By source and options.
    using Programs = std::map<std::pair<std::string, std::string>, Value>;
    struct Scope {
        // Null while it is the shared one.
        Value context;
        Value queue;
        // Of a context of its own.
        Programs programs{};
        std::vector<Owned> owned{};
        Values open_events{};
        std::vector<Mapping> mappings{};
        std::vector<Noisy> noisy{};
    };

    Value new_variable(std::string_view type, std::string_view name = "");
    Value new_context();
    // The steps that the body writes, which are kept out of the sequence.
    Sequence steps_of(const std::function<void()>& body);
    Call emit(Call call);
    void follow(const Call& call);
    Value in_memory(const Value& argument, std::string_view type, std::vector<Store>& overwritings);
    const Noisy* noisy(const Value& made) const;
    Sequence& steps() { return is_sharing_ ? shared_steps_ : steps_; }
    void tidy_up();

    const Capabilities* capabilities_;
    Facts facts_;
    FormatFacts formats_;
    int version_;
    int64_t variables_ = 0;
    Value platform_;
    Value device_;
    Value shared_context_;
    Value other_context_;
    Values device_queues_;
    Programs programs_;
    // The first holds what is shared.
    std::vector<Scope> scopes_;
    bool is_sharing_ = false;
    Sequence shared_steps_;
    Sequence steps_;
    std::string case_id_;
    uint64_t seed_ = 0;
    Window focus_;
    size_t scenarios_ = 0;
};

}  // namespace clcheck::host
