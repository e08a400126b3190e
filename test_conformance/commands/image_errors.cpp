// The errors of each command on images, as its description gives them.
#include "test_conformance/buffers/parts.hpp"
#include "test_conformance/commands/commands.hpp"

namespace clcheck::commands {
namespace {

Named call_of(Builder& b, const Command& command, const Use& use) {
    Arguments arguments = command.arguments(use);
    arguments.insert(arguments.begin(), b.queue());
    return objects::named_call(command.function, std::move(arguments));
}

// A use that is legal, and how it is spoilt: its shape or objects, and then the arguments.
struct Breach {
    std::function<Use(Scene&)> legal;
    std::function<void(Scene&, Use&)> spoil{};
    std::function<void(Named&, const Use&)> change{};
};

// The spoilt call waits for a user event. So a wild one that a driver accepts never runs, and the case fails
// and does not crash now and then.
void expect_refusal(Builder& b, const Command& command, const Codes& codes, const Breach& breach) {
    b.queue();
    b.scenario([&] {
        Scene scene(b);
        Use use = breach.legal(scene);
        b.scope([&] { b.call(command.function, call_of(b, command, use).arguments); });
        b.call("clFinish", {b.queue()});
        // What the legal call did is judged elsewhere.
        Scene spoilt(b);
        use = breach.legal(spoilt);
        if (breach.spoil) breach.spoil(spoilt, use);
        Named call = call_of(b, command, use);
        if (breach.change) breach.change(call, use);
        const Value gate = b.user_event();
        const Value event = b.variable("cl_event");
        call["num_events_in_wait_list"] = 1;
        call["event_wait_list"] = list({gate});
        call["event"] = address_of(event);
        const Call made = b.attempt(command.function, call.arguments, codes);
        if (!made.result.is_null()) b.expect(made.result == nullptr, "what the refused call returns");
        b.expect(event == nullptr, "the event of the refused call");
        objects::complete(b, gate);
        b.call("clFinish", {b.queue()});
        spoilt.check();
    });
}

// One of a command's operands, and what its function calls the parameters.
struct Role {
    Operand Command::*operand;
    Object Use::*object;
    Side Shape::*side;
    bool is_source;

    std::string parameter(const Command& command, const std::string& noun) const {
        return function_named(command.function).find(noun) ? noun : (is_source ? "src_" : "dst_") + noun;
    }
    // Of a situation.
    std::string prefix(const Command& command) const {
        if (!command.source.is_image() || !command.target.is_image()) return "";
        return is_source ? "source_" : "destination_";
    }
};

constexpr std::array<Role, 2> roles = {{{&Command::source, &Use::source, &Shape::from, true},
                                        {&Command::target, &Use::target, &Shape::to, false}}};

class Errors {
  public:
    Errors(Api& api, const Command& command) : api_(api), command_(command) {}

    using Write = std::function<void(Builder&, const Command&, const Codes&)>;
    HostCase& add(const Codes& codes, const std::string& situation, const Write& write) const {
        const std::string code = code_name(codes.allowed.front());
        return add_case(api_, command_, code, situation,
                        text("refuses a call with {}, and the call has no effect: {}", code,
                             replace_all(situation, "_", " ")),
                        [=, &command = command_](Builder& b) { write(b, command, codes); });
    }

    // Of a typical use on such images.
    using Spoil = std::function<void(Builder&, Named&, const Use&)>;
    HostCase& add(const Codes& codes, const std::string& situation, std::string_view kind,
                  const Spoil& spoil) const {
        return add(codes, situation,
                   [spoil, &kind = kind_named(kind)](Builder& b, const Command& command, const Codes& due) {
                       expect_refusal(
                           b, command, due,
                           {.legal = [&](Scene& scene) { return prepare_typical(b, scene, command, kind); },
                            .change = [&](Named& call, const Use& use) { spoil(b, call, use); }});
                   });
    }

    void add_null(const Codes& codes, const std::string& parameter, std::string_view kind = "image2d") const {
        add(codes, kind == "image2d" ? "null_" + parameter : text("null_{}_of_{}", parameter, kind), kind,
            [=](Builder&, Named& call, const Use&) { call[parameter] = nullptr; });
    }

  private:
    Api& api_;
    const Command& command_;
};

// The region ends where the role's image does. The other operand has room for a larger one.
Use at_far_corner(Builder& b, Scene& scene, const Command& command, const Role& role, const Kind& kind) {
    const Kind& other =
        kind_named((role.is_source ? command.target : command.source).is_image() ? "image3d" : "buffer");
    const Kinds kinds = role.is_source ? Kinds{kind, other} : Kinds{other, kind};
    Triple region = {3, 2, 2};
    std::fill(region.begin() + axes_of(command, kinds), region.end(), 1);
    const Margins tight{{2, 1, 1}};
    const Margins roomy{{}, {40, 2, 2}};
    images::need_format(b, *kind.image_type, plain_format(), CL_MEM_READ_ONLY);
    Shape shape = image_shape(b, command, kinds, plain_format(), region, role.is_source ? tight : roomy,
                              role.is_source ? roomy : tight);
    (role.is_source ? shape.to : shape.from).object_size *= 4;
    return prepare(b, scene, command, {shape}, kinds.source, kinds.target);
}

void add_bounds(const Errors& errors, const Command& command, const Role& role,
                const images::ImageType& type) {
    using Spoil = std::function<void(size_t & origin, size_t & region)>;
    const auto add = [&](std::string_view situation, unsigned first_axis, unsigned end,
                         const std::vector<Spoil>& spoils, Level level) {
        if (first_axis == end) return;
        errors
            .add(
                CL_INVALID_VALUE, text("{}{}_{}", role.prefix(command), situation, type.name),
                [=, &kind = kind_named(type.name)](Builder& b, const Command& described, const Codes& codes) {
                    const auto legal = [&](Scene& scene) {
                        return at_far_corner(b, scene, described, role, kind);
                    };
                    for (unsigned axis = first_axis; axis < end; ++axis) {
                        for (const Spoil& spoil : spoils) {
                            expect_refusal(b, described, codes,
                                           {legal, [&](Scene&, Use& use) {
                                                spoil((use.shape.*role.side).origin.at(axis),
                                                      use.shape.region.at(axis));
                                            }});
                        }
                    }
                })
            .at(level);
    };
    const std::vector<Spoil> one_more = {[](size_t& origin, size_t&) { ++origin; },
                                         [](size_t&, size_t& region) { ++region; }};
    add("past_end_of", 0, type.axes(), one_more, Level::Smoke);
    const Level level = type.is_buffer() ? Level::Full : Level::Smoke;
    add("along_missing_axis_of", type.axes(), 3, one_more, level);
    if (type.code != CL_MEM_OBJECT_IMAGE3D && !type.is_buffer()) return;
    add("empty_region_of", 0, 3, {[](size_t&, size_t& region) { region = 0; }}, level);
    add("sum_overflows_in", 0, type.axes(), {[](size_t& origin, size_t&) { origin = SIZE_MAX; }}, level);
}

void add_host_access(const Errors& errors, const Command& command, const Role& role) {
    const std::array<std::pair<cl_mem_flags, std::string>, 3> accesses = {
        {{CL_MEM_HOST_READ_ONLY, "host_read_only"},
         {CL_MEM_HOST_WRITE_ONLY, "host_write_only"},
         {CL_MEM_HOST_NO_ACCESS, "host_no_access"}}};
    for (const auto& [flag, name] : accesses) {
        if (((command.*role.operand).forbidden & flag) == 0) continue;
        for (const bool is_inherited : {false, true}) {
            errors.add(CL_INVALID_OPERATION, (is_inherited ? "inherited_" : "") + name,
                       is_inherited ? "image1d_buffer" : "image2d",
                       [=, flag = flag](Builder& b, Named& call, const Use& use) {
                           const Layout& layout = *(use.*role.object).layout;
                           call["image"] =
                               is_inherited ? create_image(b, layout, 0, {}, b.buffer(layout.bytes(), flag))
                                            : create_image(b, layout, flag);
                       });
        }
    }
}

// A 2D image has its level in the third place of an origin.
void add_mip_level(const Errors& errors, const Command& command, const Role& role) {
    errors.add(CL_INVALID_MIP_LEVEL, role.prefix(command) + "past_last_level",
               [role](Builder& b, const Command& described, const Codes& codes) {
                   b.need("cl_khr_mipmap_image");
                   const auto legal = [&](Scene& scene) {
                       Use use = prepare_typical(b, scene, described, kind_named("image2d"));
                       images::Descriptor fields =
                           images::Descriptor::of(images::image_type(CL_MEM_OBJECT_IMAGE2D), {16, 16, 1});
                       fields.mip_levels = 2;
                       (use.*role.object).handle =
                           b.call("clCreateImage", {b.context(), CL_MEM_READ_ONLY,
                                                    images::format_argument(b, CL_RGBA, CL_UNORM_INT8),
                                                    images::descriptor_argument(b, fields)});
                       (use.shape.*role.side).origin = {0, 0, 1};
                       use.shape.region = {2, 2, 1};
                       return use;
                   };

                   expect_refusal(b, described,
                                  codes.or_warn({CL_INVALID_VALUE}, "the region is also out of bounds"),
                                  {legal, [&](Scene&, Use& use) { ++(use.shape.*role.side).origin[2]; }});
               });
}

void add_errors_of_image(const Errors& errors, const Command& command, const Role& role) {
    const std::string image = role.parameter(command, "image");
    errors.add_null(CL_INVALID_MEM_OBJECT, image);
    errors.add_null(CL_INVALID_VALUE, role.parameter(command, "origin"));
    const Codes no_image = Codes(CL_INVALID_MEM_OBJECT)
                               .or_warn({CL_IMAGE_FORMAT_MISMATCH, CL_IMAGE_FORMAT_NOT_SUPPORTED},
                                        "a buffer also lacks the right format");
    errors.add(no_image, "buffer_for_" + image, "image2d",
               [=](Builder& b, Named& call, const Use&) { call[image] = b.buffer(4096); });
    errors.add(
        CL_INVALID_CONTEXT, "foreign_" + image, "image2d", [=](Builder& b, Named& call, const Use& use) {
            const Triple& extent = (use.*role.object).layout->extent;
            call[image] = b.call("clCreateImage2D",
                                 {b.other_context(), CL_MEM_READ_WRITE,
                                  images::format_argument(b, CL_RGBA, CL_UNORM_INT8), extent[0], extent[1]});
        });
    for (const images::ImageType& type : images::all_image_types) add_bounds(errors, command, role, type);
    add_mip_level(errors, command, role);
}

void add_errors_of_buffer(const Errors& errors, const Role& role) {
    const std::string buffer = role.is_source ? "src_buffer" : "dst_buffer";
    const std::string offset = role.is_source ? "src_offset" : "dst_offset";
    errors.add(CL_INVALID_MEM_OBJECT, "image_for_" + buffer, "image2d",
               [=](Builder& b, Named& call, const Use&) { call[buffer] = objects::small_image(b); });
    errors.add(CL_INVALID_VALUE, "offset_overflows", "image2d",
               [=](Builder&, Named& call, const Use&) { call[offset] = -4; });
    errors.add(CL_INVALID_MEM_OBJECT, "image_made_from_" + buffer, "image1d_buffer",
               [=](Builder& b, Named& call, const Use& use) {
                   const Layout& layout = *(role.is_source ? use.target : use.source).layout;
                   call[buffer] = b.buffer(4096);
                   call[offset] = 2048;
                   call[role.is_source ? "dst_image" : "src_image"] =
                       create_image(b, layout, 0, {}, call[buffer]);
               });
    for (const char* name : {"buffer", "sub_buffer"}) {
        errors.add(CL_INVALID_VALUE, text("past_end_of_{}", name),
                   [=](Builder& b, const Command& command, const Codes& codes) {
                       for (const images::ImageType& type : images::all_image_types) {
                           if (type.is_buffer()) continue;
                           const Kind& image = kind_named(type.name);
                           const Kinds kinds = role.is_source ? Kinds{kind_named(name), image}
                                                              : Kinds{image, kind_named(name)};
                           const auto legal = [&](Scene& scene) {
                               Shape shape = typical_image_shape(b, command, kinds);
                               (shape.*role.side).object_size = shape.end(shape.*role.side);
                               return prepare(b, scene, command, {shape}, kinds.source, kinds.target);
                           };
                           expect_refusal(b, command, codes, {legal, [&](Scene&, Use& use) {
                                                                  ++(use.shape.*role.side).origin[0];
                                                              }});
                       }
                   });
    }
}

void add_errors_of_host_memory(const Errors& errors, const Role& role) {
    errors.add_null(CL_INVALID_VALUE, "ptr");
    for (const char* kind : {"image1d", "image2d"}) {
        errors.add(CL_INVALID_VALUE, text("slice_pitch_for_{}", kind), kind,
                   [=](Builder&, Named& call, const Use& use) {
                       call[role.is_source ? "input_slice_pitch" : "slice_pitch"] = use.shape.bytes();
                   });
    }
}

void add_overlap(const Errors& errors, const images::ImageType& type) {
    errors.add(
        CL_MEM_COPY_OVERLAP, text("within_{}", type.name),
        [&kind = kind_named(type.name)](Builder& b, const Command& command, const Codes& codes) {
            for (const Shape& shape : shapes_within_an_image(b, command, kind)) {
                const auto legal = [&](Scene& scene) {
                    const Object image = scene.image("the image", kind, *shape.format, shape.to.extent);
                    return Use{shape, image, image};
                };
                // They touch, so one step nearer they share a layer of texels.
                expect_refusal(b, command, codes, {legal, [](Scene&, Use& use) {
                                                       for (size_t axis = 0; axis < 3; ++axis) {
                                                           size_t& from = use.shape.from.origin.at(axis);
                                                           size_t& to = use.shape.to.origin.at(axis);
                                                           if (from != to) --(from > to ? from : to);
                                                       }
                                                   }});
            }
        });
}

void add_errors_of_two_images(const Errors& errors) {
    for (const images::ImageType& type : images::all_image_types) add_overlap(errors, type);
    errors.add(CL_MEM_COPY_OVERLAP, "onto_itself", "image2d", [](Builder&, Named& call, const Use&) {
        call["dst_image"] = call["src_image"];
        call["dst_origin"] = call["src_origin"];
    });
    const auto mismatch = [&](const char* situation, cl_channel_order order, cl_channel_type type) {
        errors.add(CL_IMAGE_FORMAT_MISMATCH, situation, "image2d",
                   [=](Builder& b, Named& call, const Use& use) {
                       Layout layout = *use.target.layout;
                       layout.format = images::find_format(order, type);
                       images::need_format(b, *layout.type, *layout.format, CL_MEM_READ_ONLY);
                       call["dst_image"] = create_image(b, layout, 0);
                   });
    };
    mismatch("other_order", CL_BGRA, CL_UNORM_INT8);
    mismatch("other_channel_type", CL_RGBA, CL_UNSIGNED_INT8);
    mismatch("other_texel_size", CL_RGBA, CL_UNORM_INT16);
}

void add_errors_of_map(const Errors& errors) {
    errors.add_null(CL_INVALID_VALUE, "image_row_pitch");
    for (const char* kind : {"image1d_array", "image2d_array", "image3d"})
        errors.add_null(CL_INVALID_VALUE, "image_slice_pitch", kind);
    const auto flags = [&](const char* situation, cl_map_flags bits) {
        errors.add(CL_INVALID_VALUE, situation, "image2d",
                   [=](Builder&, Named& call, const Use&) { call["map_flags"] = bits; });
    };
    flags("unknown_flag", CL_MAP_READ | objects::unknown_flag);
    flags("invalidating_read", CL_MAP_READ | CL_MAP_WRITE_INVALIDATE_REGION);
    flags("invalidating_write", CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION);
}

}  // namespace

void add_image_errors(Api& api, const Command& command) {
    const Function& function = function_named(command.function);
    if (!function.find("region")) return;
    const Errors errors(api, command);
    for (const Role& role : roles) add_host_access(errors, command, role);
    if (!command.variant.empty()) return;

    const MakeCall typical = [&](Builder& b) {
        Scene scene(b);
        return call_of(b, command, prepare_typical(b, scene, command, kind_named("image2d"))).arguments;
    };
    Described described = api.function(command.function);
    for (const Role& role : roles) {
        const Operand& operand = command.*role.operand;
        if (operand.is_image()) {
            described.without(role.parameter(command, "image"));
            add_errors_of_image(errors, command, role);
        }
        if (operand.is_buffer()) add_errors_of_buffer(errors, role);
        if (operand.place == Operand::Place::Host) add_errors_of_host_memory(errors, role);
    }
    described.valid(typical);
    errors.add_null(CL_INVALID_VALUE, "region");
    if (command.may_block) objects::add_blocking_behind_failure(api, command.function, typical);
    if (command.source.is_image() && command.target.is_image()) add_errors_of_two_images(errors);
    if (function.find("fill_color")) errors.add_null(CL_INVALID_VALUE, "fill_color");
    if (function.find("map_flags")) add_errors_of_map(errors);
}

}  // namespace clcheck::commands
