// When a context ends: references, the objects that keep it alive, destructor callbacks and leaks.
#include "test_conformance/platform/platform.hpp"

namespace clcheck::host::platform {
namespace {

Value new_context(Builder& b) { return context_of(b, {b.device()}); }

Callback watch(Builder& b, const Value& context) {
    Callback callback = b.callback();
    b.call("clSetContextDestructorCallback", {context, Callback::function(), callback.data});
    return callback;
}

// Before OpenCL 3.0 nothing tells of a context's end, and a case shows only that its objects work.
class End {
  public:
    End(Builder& b, const Value& context)
        : is_seen_(b.version() >= 300), callback_(is_seen_ ? watch(b, context) : Callback{}) {}

    void expect_not_yet(Builder& b, const std::string& when, std::string doubt = "") const {
        if (is_seen_)
            b.expect_to_stay(callback_.calls() == 0, "the destructor's calls " + when, std::move(doubt));
    }

    void await(Builder& b) const {
        if (is_seen_) b.await(callback_.calls() == 1, "the destructor's calls after the last release");
    }

  private:
    bool is_seen_;
    Callback callback_;
};

// Whatever else it needs is released again.
struct Child {
    const char* name;
    Value (*make)(Builder&, const Value& context);
    const char* getter;
    cl_uint query_of_context;
    // The specification's examples of what is attached to a context are queues and memory objects.
    bool is_surely_attached = true;
    Level level = Level::Smoke;
};

Value make_buffer(Builder& b, const Value& context) {
    return b.call("clCreateBuffer", {context, CL_MEM_READ_WRITE, 64});
}
Value make_program(Builder& b, const Value& context) {
    return b.call("clCreateProgramWithSource", {context, 1, list({advance_source})});
}

constexpr Child children[] = {
    {"queue", [](Builder& b, const Value& context) { return b.new_queue(0, context); },
     "clGetCommandQueueInfo", CL_QUEUE_CONTEXT},
    {"buffer", make_buffer, "clGetMemObjectInfo", CL_MEM_CONTEXT},
    {"sub_buffer",
     [](Builder& b, const Value& context) {
         const Value parent = make_buffer(b, context);
         Value part = objects::sub_buffer(b, parent, 0, 32);
         b.release(parent);
         return part;
     },
     "clGetMemObjectInfo", CL_MEM_CONTEXT},
    {"image",
     [](Builder& b, const Value& context) {
         b.need("images");
         return b.call("clCreateImage", {context, CL_MEM_READ_ONLY, image_format(b), image_description(b)});
     },
     "clGetMemObjectInfo", CL_MEM_CONTEXT},
    {"program", make_program, "clGetProgramInfo", CL_PROGRAM_CONTEXT},
    {"kernel",
     [](Builder& b, const Value& context) {
         Builder::need(b.capabilities().has_compiler, "a compiler");
         const Value program = make_program(b, context);
         b.call("clBuildProgram", {program});
         Value kernel = b.call("clCreateKernel", {program, "advance"});
         b.release(program);
         return kernel;
     },
     "clGetKernelInfo", CL_KERNEL_CONTEXT, true, Level::Full},
    {"sampler",
     [](Builder& b, const Value& context) {
         b.need("images");
         return b.call("clCreateSampler", {context, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST});
     },
     "clGetSamplerInfo", CL_SAMPLER_CONTEXT, false},
    {"user_event",
     [](Builder& b, const Value& context) {
         Value event = b.call("clCreateUserEvent", {context});
         complete(b, event);
         return event;
     },
     "clGetEventInfo", CL_EVENT_CONTEXT, false},
    {"event_of_a_command",
     [](Builder& b, const Value& context) {
         const Value queue = b.new_queue(0, context);
         const Value buffer = make_buffer(b, context);
         Value event = b.enqueue("clEnqueueFillBuffer", {queue, buffer, data({1}), 1, 0, 64});
         b.call("clFinish", {queue});
         b.release(buffer);
         b.release(queue);
         return event;
     },
     "clGetEventInfo", CL_EVENT_CONTEXT, false},
};

void add_children(Api& api) {
    for (const Child& child : children) {
        api.add("clReleaseContext", child.name, "outlives_its_context",
                "a context is deleted once it and all that is attached to it are released",
                [&child](Builder& b) {
                    const Value context = new_context(b);
                    const End end(b, context);
                    const Value object = child.make(b, context);
                    b.release(context);
                    end.expect_not_yet(
                        b, "while an object lives",
                        child.is_surely_attached ? "" : "such an object may not count as attached");
                    b.expect(b.info("cl_context", child.getter, {object, child.query_of_context}) == context,
                             "the object's context");
                    b.release(object);
                    end.await(b);
                })
            .at(child.level);
        api.add("clReleaseContext", child.name, "ends_before_its_context",
                "an object gives up the references to its context that it took, and no others",
                [&child](Builder& b) {
                    const Value context = new_context(b);
                    const End end(b, context);
                    for (int turn = 0; turn < 3; ++turn) b.release(child.make(b, context));
                    end.expect_not_yet(b, "while the program holds it");
                    b.expect(
                        b.info("cl_uint", "clGetContextInfo", {context, CL_CONTEXT_REFERENCE_COUNT}) >= 1,
                        "the count");
                    b.release(context);
                    end.await(b);
                })
            .at(child.level);
    }
    api.add("clReleaseContext", "context", "still_serves_its_objects",
            "a queue and a buffer work after their context's last release", [](Builder& b) {
                const Value context = new_context(b);
                const Value queue = b.new_queue(0, context);
                const Value buffer = make_buffer(b, context);
                b.release(context);
                // It would take the place of one that was freed.
                new_context(b);
                expect_working(b, queue, buffer, 64);
            });
    api.add("clReleaseContext", "context", "after_refused_calls",
            "a call that is refused keeps no reference to the context, and drops none", [](Builder& b) {
                const Value context = new_context(b);
                const End end(b, context);
                b.scope([&] {
                    const Value queue = b.new_queue(0, context);
                    const Value buffer = make_buffer(b, context);
                    b.attempt("clCreateBuffer", {context, CL_MEM_READ_WRITE, 0}, CL_INVALID_BUFFER_SIZE);
                    b.attempt("clCreateBuffer", {context, CL_MEM_USE_HOST_PTR, 64}, CL_INVALID_HOST_PTR);
                    b.attempt("clCreateSubBuffer",
                              {buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, list("size_t", {0, 65})},
                              CL_INVALID_VALUE);
                    b.attempt("clCreateProgramWithSource", {context, 0, list({advance_source})},
                              CL_INVALID_VALUE);
                    b.attempt("clEnqueueReadBuffer", {queue, buffer, CL_TRUE, 1, 64, b.memory(64)},
                              CL_INVALID_VALUE);
                });
                end.expect_not_yet(b, "while the program holds it");
                b.release(context);
                end.await(b);
            });
    api.add("clReleaseContext", "context", "leaves_others_alone",
            "the end of one context does not touch another of the same device", [](Builder& b) {
                const Value kept = b.buffer(64);
                b.scope([&] {
                    b.use_own_context();
                    const Value queue = b.queue();
                    expect_working(b, queue, b.buffer(64), 64);
                });
                b.expect_in_buffer(kept, 0, 64, b.content_of(kept), "a buffer of the other context");
            });
}

void judge_references(Builder& b) {
    const Value context = new_context(b);
    const End end(b, context);
    const auto count = [&] {
        return b.info("cl_uint", "clGetContextInfo", {context, CL_CONTEXT_REFERENCE_COUNT});
    };
    const Value first = count();
    int held = 1;
    for (const int step : {1, 1, -1, 1, 1, -1, -1, -1}) {
        b.call(step > 0 ? "clRetainContext" : "clReleaseContext", {context});
        held += step;
        const Value now = count();
        b.require(now >= held, "the count, beside the references that the program holds");
        b.expect(now - first == held - 1, "the change of the count",
                 "a driver may hold references of its own");
    }
    end.expect_not_yet(b, "while the program holds it");
    b.release(context);
    end.await(b);
}

void judge_order(Builder& b) {
    const Value context = new_context(b);
    std::vector<Callback> callbacks;
    for (int count = b.random.between(3, 9); count > 0; --count) callbacks.push_back(watch(b, context));
    b.release(context);
    for (const Callback& each : callbacks) b.await(each.calls() >= 1, "a destructor's calls");
    b.expect_to_stay(callbacks.front().calls() == 1, "a destructor's calls");
    for (size_t index = 0; index < callbacks.size(); ++index) {
        b.expect(callbacks[index].calls() == 1, "a destructor's calls");
        b.expect(callbacks[index].object() == context, "the context that a destructor gets");
        if (index > 0)
            b.expect(callbacks[index].order() - callbacks[index - 1].order() < 0,
                     "a destructor's turn, less that of the one registered before it");
    }
}

void add_destructors(Api& api) {
    const char* const function = "clSetContextDestructorCallback";
    api.function(function)
        .valid([](Builder& b) {
            // The shared context would call back long after the case.
            b.need_version(300);
            return Arguments{new_context(b), Callback::function(), b.callback().data};
        })
        .fails(CL_INVALID_VALUE, "null_callback", {{"pfn_notify", nullptr}, {"user_data", nullptr}});
    api.add(function, "context", "reverse_order",
            "each destructor is called once, with the context, in the reverse order of registration",
            judge_order);
    api.add(function, "context", "same_callback_twice", "each registration is called", [=](Builder& b) {
        const Value context = new_context(b);
        const Callback callback = watch(b, context);
        b.call(function, {context, Callback::function(), callback.data});
        b.release(context);
        b.await(callback.calls() == 2, "the destructor's calls");
    });
    api.add(function, "context", "only_its_own", "a destructor is called for its own context alone",
            [](Builder& b) {
                const Values contexts = {new_context(b), new_context(b)};
                const Callback first = watch(b, contexts[0]);
                const Callback second = watch(b, contexts[1]);
                b.release(contexts[0]);
                b.await(first.calls() == 1, "the calls of the released context's destructor");
                b.expect_to_stay(second.calls() == 0, "the calls of the other's");
                b.release(contexts[1]);
                b.await(second.calls() == 1, "the calls of the second context's destructor");
                b.expect(first.calls() == 1, "the calls of the first one's");
            });
}

}  // namespace

void add_context_lifetimes(Api& api) {
    api.function("clRetainContext").valid([](Builder& b) { return Arguments{b.context()}; });
    api.function("clReleaseContext").valid([](Builder& b) {
        b.call("clRetainContext", {b.context()});
        return Arguments{b.context()};
    });
    api.add("clRetainContext", "context", "counts_references",
            "each retain adds a reference, and each release takes one", judge_references);
    add_children(api);
    add_destructors(api);
    api.add("clReleaseContext", "context", "no_leak",
            "a released context is deleted, so the process does not keep growing",
            [](Builder& b) {
                // On a GPU a context may take a fifth of a second, and megabytes.
                const bool is_cheap = b.capabilities().type == "CPU";
                Builder::need(is_cheap || b.level >= Level::Full, "a CPU, or the level full");
                b.context();
                objects::expect_no_leak(b, is_cheap ? by_level(b.level, 200, 200, 1000) : 4,
                                        is_cheap ? 2048 : 1 << 20, [&] { new_context(b); });
            })
        .at(Level::Quick)
        .costs(16);
}

}  // namespace clcheck::host::platform
