// Kernel objects are set, cloned, released and launched in random order, against a model of their arguments.
#include "test_conformance/builds/specimen.hpp"

namespace clcheck::builds {
namespace {

struct Mix {
    bool has_nulls = false;
    bool has_sub_buffers = false;
    bool has_clones = false;
    // All launches wait until the last call has been made.
    bool is_held = false;
};

class History {
  public:
    History(Builder& b, const Mix& mix) : b_(b), mix_(mix) {
        for (Log& log : logs_) log.buffer = zeroed_buffer(b, 4 * (1 + 3 * most_launches));
        for (uint32_t first = 100; first < 103; ++first) sources_.push_back({buffer_of(b, {first}), first});
        if (mix.has_sub_buffers) add_sub_buffers();
        create();
        if (mix.is_held) gate_ = {b.user_event()};
    }

    void take_a_turn() {
        const size_t which = b_.random.below(kernels_.size());
        const uint64_t choice = b_.random.below(10);
        if (choice < 5) return set(kernels_[which], b_.random.below(4));
        if (choice < 8) return launch(kernels_[which]);
        if (choice == 8) return mix_.has_clones ? clone(which) : create();
        if (kernels_.size() == 1 || mix_.is_held) return;
        b_.release(kernels_[which].object);
        kernels_.erase(kernels_.begin() + static_cast<int>(which));
    }

    // Each pointer goes from a buffer to null in one of the two ways, and then the kernel is cloned.
    void clone_nulls() {
        for (const unsigned index : {2, 3}) set_null(kernels_[0], index, index == 2);
        clone(0);
    }

    void judge() {
        for (const Kernel& kernel : kernels_) launch(kernel);
        if (mix_.is_held) complete(b_, gate_[0]);
        for (const Log& log : logs_) {
            const Value copy = read(b_, log.buffer, 4 * (1 + 3 * most_launches));
            b_.expect(load("cl_uint", copy) == log.entries.size(), "the launches that wrote to a buffer");
            constexpr std::array what = {"the scalar", "the word behind the global pointer",
                                         "the word behind the constant pointer"};
            for (size_t at = 0; at < 3 * log.entries.size(); ++at) {
                const uint32_t right = log.entries[at / 3][at % 3];
                b_.expect(load("cl_uint", copy, 1 + at) == right,
                          right == null_mark ? "the mark that a null pointer leaves" : what.at(at % 3));
            }
        }
    }

  private:
    static constexpr size_t most_launches = 64;
    using Entry = std::array<uint32_t, 3>;

    struct Source {
        Value buffer;
        uint32_t first_word;
    };
    struct Log {
        Value buffer;
        std::vector<Entry> entries;
    };
    struct Kernel {
        Value object;
        size_t log = 0;
        Entry entry{};
    };

    void add_sub_buffers() {
        const size_t unit = alignment_of(b_);
        Words words(3 * unit / 4);
        for (size_t part = 0; part < 3; ++part) words[part * unit / 4] = 200 + part;
        const Value parent = buffer_of(b_, words);
        for (uint32_t part = 0; part < 3; ++part)
            sources_.push_back({sub_buffer(b_, parent, part * unit, 4), 200 + part});
    }

    void create() {
        kernels_.push_back({specimen_kernel(b_, "gather")});
        for (unsigned index = 0; index < 4; ++index) set(kernels_.back(), index, false);
    }

    void clone(size_t which) {
        Kernel copy = kernels_[which];
        copy.object = b_.call("clCloneKernel", {copy.object});
        kernels_.push_back(copy);
    }

    void set_null(Kernel& kernel, unsigned index, bool points_to_null) {
        b_.call("clSetKernelArg",
                {kernel.object, index, sizeof(cl_mem), points_to_null ? list("cl_mem", {nullptr}) : Value()});
        kernel.entry.at(index - 1) = null_mark;
    }

    void set(Kernel& kernel, unsigned index, bool may_be_null = true) {
        if (index == 0) {
            kernel.log = b_.random.below(logs_.size());
            b_.set_argument(kernel.object, 0, "cl_mem", logs_.at(kernel.log).buffer);
        } else if (index == 1) {
            kernel.entry[0] = b_.random.below(100);
            b_.set_argument(kernel.object, 1, "cl_uint", kernel.entry[0]);
        } else if (mix_.has_nulls && may_be_null && b_.random.one_in(2)) {
            set_null(kernel, index, b_.random.one_in(2));
        } else {
            const Source source = b_.random.pick(sources_);
            kernel.entry.at(index - 1) = source.first_word;
            b_.set_argument(kernel.object, index, "cl_mem", source.buffer);
        }
    }

    void launch(const Kernel& kernel) {
        launch_one(b_, kernel.object, gate_);
        logs_.at(kernel.log).entries.push_back(kernel.entry);
    }

    Builder& b_;
    Mix mix_;
    std::array<Log, 2> logs_;
    std::vector<Source> sources_;
    std::vector<Kernel> kernels_;
    Values gate_;
};

void add(Api& api, const char* function, const char* situation, const char* rule, const Mix& mix) {
    api.add(function, "pointer_arguments", situation, rule, [mix](Builder& b) {
        for (int scenario = 0; scenario < by_level(b.level, 2, 8, 64); ++scenario) {
            b.scenario([&] {
                History history(b, mix);
                if (scenario == 0 && mix.has_clones && mix.has_nulls) history.clone_nulls();
                // The short ones come first, for their short reproducers.
                for (int turn = 0; turn < std::min(10 + 15 * scenario, 50); ++turn) history.take_a_turn();
                history.judge();
            });
        }
    });
}

}  // namespace

void add_argument_histories(Api& api) {
    const char* rule = "each kernel object keeps the last value of each argument, for all later launches";
    add(api, "clSetKernelArg", "set_again", rule, {});
    add(api, "clSetKernelArg", "null_and_back", rule, {.has_nulls = true});
    add(api, "clSetKernelArg", "sub_buffers_and_back", rule, {.has_sub_buffers = true});
    add(api, "clEnqueueNDRangeKernel", "captured_at_the_enqueue",
        "a launch uses the arguments that were set when it was enqueued",
        {.has_nulls = true, .has_sub_buffers = true, .is_held = true});
    rule = "a clone starts with the last arguments of its source, and then neither changes the other";
    add(api, "clCloneKernel", "set_apart", rule, {.has_clones = true});
    add(api, "clCloneKernel", "null_and_back", rule, {.has_nulls = true, .has_clones = true});
    add(api, "clCloneKernel", "sub_buffers_and_back", rule, {.has_sub_buffers = true, .has_clones = true});
}

}  // namespace clcheck::builds
