#pragma once

#include "test_conformance/commands/commands.hpp"

// A generated sequence as data. It says which commands to make, and not what they wait for: that is worked
// out when it is performed. So it stays valid whatever is cut out of it.
namespace clcheck::sequences {

using namespace commands;

// A command, with what a generator must know beside its description.
struct Verb {
    // In ids.
    std::string name;
    Command command;
    // What an operand that is no buffer must be, beyond its place and its flags.
    std::function<bool(const Object&)> fits{};
    // It reads its target, as a map may, and it changes its target's bytes.
    bool reads_target = false;
    bool writes = true;
    // It concerns the whole of its objects' storage, which nothing else may use meanwhile.
    bool is_exclusive = false;
    bool is_recordable = false;
    // 0 unless it takes only such an image.
    cl_mem_object_type image_type = 0;

    // The host uses the memory itself, in `conclude`.
    bool is_on_host() const { return !command.arguments; }
    bool is_map() const { return command.may_block && is_exclusive; }
    bool needs_program() const;
};

const std::vector<Verb>& verbs();
// The one format that the kernels on images take.
const images::ImageFormat& format_of_kernels();

// The objects that share one storage, such as a buffer, its sub-buffers and an image on one of them.
struct Family {
    const Kind* kind = nullptr;
    // Of shared virtual memory: a buffer is made on it.
    bool has_buffer = false;
    size_t bytes = 0;
    const images::ImageFormat* format = nullptr;
    Triple extent{};
    uint64_t seed = 0;
    // As a rehearsal made them, so their handles are of no use.
    std::vector<Object> members{};

    bool is_sub_buffer(size_t member) const;
};

// Gives the members, the owner of the storage first. It blocks, and throws Lacks.
std::vector<Object> make_family(Builder& b, Scene& scene, const Family& family, size_t number);

struct Member {
    size_t family;
    size_t index;

    bool operator==(const Member&) const = default;
};

// What makes a command wait for those that it conflicts with, where its queue does not. Keep the order:
// Finish and those after it make the host wait, and Relay may.
enum class Order : uint8_t { Event, Marker, Barrier, ListedBarrier, Relay, Finish, Wait, Callback };
inline constexpr std::array<std::string_view, 8> order_names = {"events",
                                                                "markers",
                                                                "a barrier",
                                                                "a barrier with a list",
                                                                "a user event that a callback completes",
                                                                "clFinish",
                                                                "clWaitForEvents",
                                                                "an awaited callback"};

enum Trait : uint8_t {
    Blocking,
    Gated,
    OpensGates,
    Flushed,
    Eventless,
    DropsEvent,
    Watched,
    Recorded,
    OnViews,
    trait_count
};
inline constexpr std::array<std::string_view, trait_count> trait_names = {"blocking",
                                                                          "behind a user event",
                                                                          "then user events complete",
                                                                          "flushed",
                                                                          "without an event",
                                                                          "event released",
                                                                          "with a callback",
                                                                          "recorded",
                                                                          "on sub-buffers that are released"};

struct Act {
    // A renewal releases a family with commands pending. A replay enqueues the latest command buffer again.
    enum class Deed : uint8_t { Enqueue, Renew, Replay };

    bool has(Trait trait) const { return traits.contains(trait); }

    Deed deed = Deed::Enqueue;
    const Verb* verb = nullptr;
    // Empty for host memory too.
    std::optional<Member> source{};
    std::optional<Member> target{};
    Shape shape{};
    size_t queue = 0;
    Order order = Order::Event;
    std::set<Trait> traits{};
    // Acts in a row with the same round, if that is not 0, run at once on their threads.
    size_t round = 0;
    size_t thread = 0;
    // It counts through a case, and cuts leave it as it is.
    size_t number = 0;
    uint64_t seed = 0;
};

struct Script {
    const Object& object(const Member& member) const { return families[member.family].members[member.index]; }

    std::vector<Family> families;
    std::vector<Act> acts;
    // The host pauses before it completes user events, so that a faulty driver has time to run ahead.
    bool lingers = false;
};

struct Queue {
    bool is_out_of_order() const { return (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0; }

    cl_command_queue_properties properties = 0;
    std::optional<size_t> sub_device{};
};

// One case. Its scripts run one after the other, each on objects of its own.
struct Play {
    std::vector<Queue> queues;
    std::vector<Script> scripts;
    bool overwrites_arguments = true;
};

// Lines of the outline.
std::string line_of(const Family& family, size_t number);
std::string line_of(const Act& act, const Script& script, const Play& play);
// Whether OnViews puts a new sub-buffer in the place of this operand.
bool gets_view(const Act& act, const Script& script, const Member& operand);

// Finds out what the device can do, without a call.
class Rehearsal {
  public:
    explicit Rehearsal(const Builder& b) : scratch_(b) {}

    // False if it throws Lacks.
    bool allows(const std::function<void(Builder&)>& body);
    bool allows(const Verb& verb);
    // Gives the family its members. An image keeps its format if it can have it.
    bool cast(Family& family);
    bool records_on(const Queue& queue);

  private:
    Builder scratch_;
};

void perform(Builder& b, const Play& play);

}  // namespace clcheck::sequences
