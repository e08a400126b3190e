// Pointers that the host and a kernel hand to each other.
#include "test_conformance/svm/svm.hpp"

namespace clcheck::svm {
namespace {

constexpr const char* source = R"(kernel void move(uint size, global const uchar* from, global uchar* to) {
    for (size_t at = get_global_id(0); at < size; at += get_global_size(0)) to[at] = from[at];
}
typedef struct { global const uchar* from; global uchar* to; } Table;
kernel void move_indirectly(uint size, global const Table* table) {
    for (size_t at = get_global_id(0); at < size; at += get_global_size(0)) table->to[at] = table->from[at];
}
typedef struct { uint16 wide; uint4 fixed; global const void* seen[3]; ushort narrow; } Report;
kernel void report(global Report* report, global const uint16* wide, constant uint4* fixed,
                   global const ushort* narrow, global const uchar* unread) {
    report->wide = *wide;
    report->fixed = *fixed;
    report->narrow = *narrow;
    report->seen[0] = wide;
    report->seen[1] = narrow;
    report->seen[2] = unread;
}
typedef struct Node { uint value, sum; global struct Node* next; } Node;
kernel void reverse(uint most, global Node* node) {
    global Node* before = 0;
    for (uint sum = 0; node != 0 && most > 0; --most) {
        global Node* const next = node->next;
        node->sum = sum += node->value;
        node->next = before;
        before = node;
        node = next;
    }
}
)";

std::string language_option(const Builder& b) {
    return b.version() < 300 ? "-cl-std=CL2.0" : "-cl-std=CL3.0";
}

void launch(Builder& b, const Value& kernel, size_t items) {
    Values arguments = launch_arguments(kernel, items);
    arguments.insert(arguments.begin(), b.queue());
    b.call("clEnqueueNDRangeKernel", arguments);
}

void point(Builder& b, const Value& kernel, unsigned index, const Value& address) {
    b.call("clSetKernelArgSVMPointer", {kernel, index, address});
}

// The kinds that the device claims.
std::vector<const Kind*> claimed_kinds(const Builder& b) {
    need_shared(b, 0);
    std::vector<const Kind*> found;
    for (const char* name :
         {"coarse_grained", "fine_grained", "fine_grained_with_atomics", "system_memory"}) {
        if (claims_shared(b, kind_named(name).flags)) found.push_back(&kind_named(name));
    }
    return found;
}

// The arguments point at the first element of their allocations, at the last, or between them.
void report(Builder& b, const Kind& kind, size_t turn, bool passes_null) {
    // The least that a device allows for a constant argument.
    constexpr size_t size = 1024;
    constexpr size_t seen_at = 80;
    Scene scene(b);
    const Object result = scene.shared("the report", kind, 128);
    const Value kernel = kernel_named(b, "report");
    point(b, kernel, 0, result.handle);
    struct Argument {
        size_t bytes;
        std::optional<size_t> reported_at;
    };
    Values addresses;
    for (const auto& [bytes, reported_at] :
         {Argument{64, 0}, {16, 64}, {2, seen_at + 3 * sizeof(void*)}, {1, std::nullopt}}) {
        const Object memory =
            scene.shared(text("the memory of argument {}", addresses.size() + 1), kind, size);
        const size_t offset = turn == 0 ? 0 : turn == 1 ? size - bytes : bytes * b.random.below(size / bytes);
        addresses.push_back(passes_null && !reported_at ? Value() : memory.handle + offset);
        point(b, kernel, addresses.size(), addresses.back());
        if (reported_at) result.copy(*reported_at, bytes, memory, offset);
    }
    launch(b, kernel, 1);
    // The constant address space may have addresses of its own.
    addresses.erase(addresses.begin() + 1);
    on_the_host(b, result, [&] {
        for (size_t index = 0; index < addresses.size(); ++index)
            b.expect(load("void*", result.handle + seen_at, index) == addresses[index],
                     "an argument's address in the kernel");
    });
    result.write(seen_at, 3 * sizeof(void*), std::nullopt);
    const size_t padding_at = seen_at + 3 * sizeof(void*) + 2;
    result.write(padding_at, result.size - padding_at, std::nullopt);
    scene.check();
}

// A kernel's arguments are buffers at one time and pointers at another. Each launch changes one of them.
void change_arguments(Builder& b, bool clones) {
    constexpr size_t size = 96;
    constexpr size_t moved = 24;
    Scene scene(b);
    std::vector<Object> pool;
    for (const Kind* kind : claimed_kinds(b))
        pool.push_back(scene.shared(text("the memory of the kind {}", kind->name), *kind, size));
    for (const char* name : {"buffer", "sub_buffer", "coarse_grained"})
        pool.push_back(scene.buffer(text("the buffer of the kind {}", name), kind_named(name), size));
    Value kernel = kernel_named(b, "move");
    b.set_argument(kernel, 0, "cl_uint", moved);
    std::array<size_t, 2> chosen = {0, 0};
    std::array<size_t, 2> offsets{};
    const auto choose = [&](unsigned side) {
        chosen[side] = (chosen[1 - side] + 1 + b.random.below(pool.size() - 1)) % pool.size();
        const Object& object = pool[chosen[side]];
        offsets[side] = object.is_shared ? b.random.below(size - moved + 1) : 0;
        if (object.is_shared) return point(b, kernel, side + 1, object.handle + offsets[side]);
        b.set_argument(kernel, side + 1, "cl_mem", object.handle);
    };
    choose(0);
    for (unsigned turn = 0; turn < 5; ++turn) {
        choose(turn == 0 ? 1 : b.random.below(2));
        if (clones) kernel = b.call("clCloneKernel", {kernel});
        launch(b, kernel, 2);
        pool[chosen[1]].copy(offsets[1], moved, pool[chosen[0]], offsets[0]);
    }
    b.call("clFinish", {b.queue()});
    scene.check();
}

// A linked list whose nodes lie at random places of several allocations.
class List {
  public:
    List(Builder& b, Scene& scene, const std::vector<const Kind*>& kinds, size_t allocations) : b_(b) {
        for (size_t home = 0; home < allocations; ++home) {
            const size_t slots = b.random.between(2, 12);
            homes_.push_back(
                scene.shared("an allocation of the list", *b.random.pick(kinds), slots * node_bytes));
            for (size_t slot = 0; slot < slots; ++slot) {
                if (slot + 1 < slots && !b.random.one_in(3)) continue;
                nodes_.push_back({home, homes_.back().handle + slot * node_bytes, b.random.below(1000)});
                homes_.back().write(slot * node_bytes, node_bytes, std::nullopt);
            }
        }
        b.random.shuffle(nodes_);
        for_each_node([&](size_t index) {
            b.assign(load("cl_uint", nodes_[index].address), nodes_[index].value);
            b.assign(next_of(index), successor(index));
        });
    }

    // Names each allocation from clSVMAlloc by any address in it.
    void announce(const Value& kernel) {
        Values addresses;
        for (const Object& home : homes_) {
            if (home.flags != system_memory)
                addresses.push_back(home.handle + (b_.random.one_in(2) ? 0 : b_.random.below(home.size)));
        }
        if (addresses.empty()) return;
        b_.random.shuffle(addresses);
        b_.overwrites_arguments = true;
        b_.call("clSetKernelExecInfo", {kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS,
                                        addresses.size() * sizeof(void*), list("void*", addresses)});
        b_.overwrites_arguments = false;
    }

    // The kernel follows the pointers that are there, and leaves its own for the host and for the next run.
    void reverse_and_check(const Value& kernel) {
        b_.set_argument(kernel, 0, "cl_uint", nodes_.size() + 1);
        point(b_, kernel, 1, nodes_.front().address);
        launch(b_, kernel, 1);
        uint64_t sum = 0;
        for (Link& node : nodes_) node.sum = sum += node.value;
        std::ranges::reverse(nodes_);
        for_each_node([&](size_t index) {
            b_.expect(load("cl_uint", nodes_[index].address, 1) == nodes_[index].sum,
                      "the sum that the kernel left in a node");
            b_.expect(next_of(index) == successor(index), "the pointer that the kernel left in a node");
        });
    }

  private:
    static constexpr size_t node_bytes = 8 + sizeof(void*);

    struct Link {
        size_t home;
        Value address;
        uint64_t value;
        uint64_t sum = 0;
    };

    Value next_of(size_t index) const { return load("void*", nodes_[index].address + 8); }
    Value successor(size_t index) const {
        return index + 1 < nodes_.size() ? nodes_[index + 1].address : Value();
    }

    void for_each_node(const std::function<void(size_t)>& visit) {
        for (size_t home = 0; home < homes_.size(); ++home) {
            on_the_host(b_, homes_[home], [&] {
                for (size_t index = 0; index < nodes_.size(); ++index) {
                    if (nodes_[index].home == home) visit(index);
                }
            });
        }
    }

    Builder& b_;
    std::vector<Object> homes_;
    std::vector<Link> nodes_;
};

using ListCase = void (*)(Builder&, Scene&, const std::vector<const Kind*>&, const Value& kernel);

void within_argument(Builder& b, Scene& scene, const std::vector<const Kind*>& kinds, const Value& kernel) {
    List(b, scene, kinds, 1).reverse_and_check(kernel);
}

void across_allocations(Builder& b, Scene& scene, const std::vector<const Kind*>& kinds,
                        const Value& kernel) {
    List nodes(b, scene, kinds, b.random.pick(std::array{2, 3, 9, 70}));
    nodes.announce(kernel);
    for (int run = 0; run < 2; ++run) nodes.reverse_and_check(kernel);
}

// The first list's allocations are gone when the second is announced.
void replaced(Builder& b, Scene& scene, const std::vector<const Kind*>& kinds, const Value& kernel) {
    b.scope([&] {
        Scene earlier(b);
        across_allocations(b, earlier, kinds, kernel);
    });
    across_allocations(b, scene, kinds, kernel);
}

void emptied(Builder& b, Scene& scene, const std::vector<const Kind*>& kinds, const Value& kernel) {
    List(b, scene, kinds, 2).announce(kernel);
    b.attempt("clSetKernelExecInfo", {kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, 0, nullptr},
              b.version() >= 310 ? Codes()
                                 : Codes().or_warn({CL_INVALID_VALUE}, "earlier texts allow no empty set"));
    within_argument(b, scene, kinds, kernel);
}

void in_a_clone(Builder& b, Scene& scene, const std::vector<const Kind*>& kinds, const Value& kernel) {
    List nodes(b, scene, kinds, 4);
    nodes.announce(kernel);
    const Value clone = b.call("clCloneKernel", {kernel});
    List(b, scene, kinds, 2).announce(kernel);
    nodes.reverse_and_check(clone);
}

void allowed_again(Builder& b, Scene& scene, const std::vector<const Kind*>& kinds, const Value& kernel) {
    for (const cl_bool allows : {CL_FALSE, CL_TRUE})
        b.call("clSetKernelExecInfo", {kernel, CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM, sizeof(cl_bool),
                                       list("cl_bool", {allows})});
    across_allocations(b, scene, kinds, kernel);
}

void repeat_scenario(Builder& b, const std::function<void(size_t)>& body) {
    b.queue();
    for (size_t turn = 0; turn < by_level<size_t>(b.level, 3, 4, 24); ++turn) b.scenario([&] { body(turn); });
}

// Without a kind, each allocation has any that the device claims.
void add_lists(Api& api, const Kind* kind) {
    const auto add = [&](std::string_view situation, ListCase write) {
        api.add("clSetKernelExecInfo", kind != nullptr ? kind->name : "mixed_kinds", situation,
                "a kernel may follow and store pointers into its arguments, into the allocations that "
                "were last announced to it, and into shared system memory",
                [=](Builder& b) {
                    repeat_scenario(b, [&](size_t) {
                        Scene scene(b);
                        write(b, scene, kind != nullptr ? std::vector{kind} : claimed_kinds(b),
                              kernel_named(b, "reverse"));
                        scene.check();
                    });
                });
    };
    add("list_across_allocations", across_allocations);
    if (kind == nullptr) return;
    add("list_within_argument", within_argument);
    if (kind->flags == system_memory) {
        add("list_allowed_again", allowed_again);
        return;
    }
    add("list_replaced", replaced);
    add("list_in_a_clone", in_a_clone);
    add("list_emptied", emptied);
}

}  // namespace

Value kernel_of(Builder& b, const std::string& program, const std::string& name) {
    need_shared(b, 0);
    return b.call("clCreateKernel", {b.program(program, language_option(b)), name});
}

Value kernel_named(Builder& b, const std::string& name) { return kernel_of(b, source, name); }

Values launch_arguments(const Value& kernel, size_t items) {
    return {kernel, 1, nullptr, list({items}), list({1})};
}

void add_pointers(Api& api) {
    const char* function = "clSetKernelArgSVMPointer";
    for (const char* name : {"coarse_grained", "fine_grained", "system_memory"}) {
        const Kind& kind = kind_named(name);
        api.add(
            function, name, "interior_pointers",
            "a global or constant argument may point anywhere into its allocation, and the kernel sees the "
            "host's address",
            [&](Builder& b) { repeat_scenario(b, [&](size_t turn) { report(b, kind, turn, false); }); });
        add_lists(api, &kind);
    }
    add_lists(api, nullptr);
    api.add(function, "null_pointer", "seen_by_the_kernel", "a null argument is null in the kernel",
            [](Builder& b) { report(b, kind_named("coarse_grained"), 2, true); })
        .only_warns("the specification does not say whether NULL is a valid value")
        .at(Level::Full);
    for (const bool clones : {false, true})
        api.add(function, "mixed_kinds", clones ? "in_turn_with_buffers_in_clones" : "in_turn_with_buffers",
                "an argument holds the pointer or the buffer that it was last given", [=](Builder& b) {
                    for (int round = 0; round < 2; ++round)
                        repeat_scenario(b, [&](size_t) { change_arguments(b, clones); });
                });
}

}  // namespace clcheck::svm
