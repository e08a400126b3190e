// When an image and the object under it are destroyed.
#include "test_conformance/image_objects/image_objects.hpp"

namespace clcheck::image_objects {
namespace {

constexpr const char* destructor_calls = "the number of calls of the destructor callback";

void write_release_of_backing(Builder& b, const Kind& kind) {
    Scene scene(b);
    const Object image = scene.image("the image", kind, *formats_of(b, kind).front(),
                                     small_layout(kind.image_type->code).extent);
    const Object under = scene.owner_of(image);
    const Callback destructor = objects::watch(b, under.handle);
    b.release(under.handle);
    b.expect_to_stay(destructor.calls() == 0,
                     "the number of calls of the destructor callback while an image needs the storage");
    // These may get the memory that was freed too early.
    for (int each = 0; each < 3; ++each) b.buffer(under.size);
    b.scope([&] {
        const View view = read_back(b, image, b.queue());
        b.call("clFinish", {b.queue()});
        view.expect(b);
    });
    b.release(image.handle);
    b.await(destructor.calls() == 1, destructor_calls);
}

void write_destructor(Builder& b, const Command& command) {
    Callback destructor;
    b.scope([&] {
        Scene scene(b);
        const Use use = prepare_typical(b, scene, command, kind_named("image2d"));
        destructor = b.callback();
        for (const Object* each : {&use.source, &use.target}) {
            if (each->layout)
                b.call("clSetMemObjectDestructorCallback",
                       {each->handle, Callback::function(), destructor.data});
        }
        start(b, command, use);
        b.call("clFinish", {b.queue()});
        b.expect(destructor.calls() == 0, "the number of calls of the destructor callback of a live image");
    });
    b.await(destructor.calls() == int{command.source.is_image()} + int{command.target.is_image()},
            destructor_calls);
}

void write_leak(Builder& b, cl_mem_object_type type) {
    Layout layout = small_layout(type);
    layout.extent[0] = layout.type->is_buffer() ? 8192 : 8192 / layout.rows();
    const Value memory = b.noise(layout.bytes());
    b.queue();
    objects::expect_no_leak(
        b, by_level(b.level, 500, 1000, 5000), static_cast<int64_t>(layout.bytes() / 4), [&] {
            const Value image =
                layout.type->is_buffer()
                    ? create_image(b, layout, 0, {},
                                   b.call("clCreateBuffer",
                                          {b.context(), CL_MEM_COPY_HOST_PTR, layout.bytes(), memory}))
                    : create_image(b, layout, CL_MEM_COPY_HOST_PTR, memory);
            b.call("clEnqueueWriteImage",
                   {b.queue(), image, CL_FALSE, triple({}), triple({1, 1, 1}), 0, 0, memory});
        });
}

}  // namespace

void add_lifetimes(Api& api) {
    for (const char* name : {"image1d_buffer", "image2d_from_buffer", "image2d_from_image"}) {
        api.add("clReleaseMemObject", name, "outlives_what_it_is_made_from",
                "an image keeps the storage that it shares with another object",
                [&kind = kind_named(name)](Builder& b) { write_release_of_backing(b, kind); })
            .only_warns("only sub-buffers are said to keep their parent");
    }
    for (const Command& command : image_commands()) {
        if (!command.variant.empty()) continue;
        add_case(api, command, "image2d", "keeps_no_reference",
                 "lets its images be destroyed once it has finished",
                 [&](Builder& b) { write_destructor(b, command); });
    }
    for (const cl_mem_object_type type :
         {CL_MEM_OBJECT_IMAGE1D_BUFFER, CL_MEM_OBJECT_IMAGE2D, CL_MEM_OBJECT_IMAGE3D}) {
        api.add("clReleaseMemObject", images::image_type(type).name, "no_leak",
                "an image's storage is freed once nothing needs it",
                [type](Builder& b) { write_leak(b, type); })
            .costs(8);
    }
}

}  // namespace clcheck::image_objects
