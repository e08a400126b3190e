// Each command on images, described once.
#include "harness/base/text.hpp"
#include "test_conformance/commands/commands.hpp"

namespace clcheck::commands {
namespace {

constexpr Operand any_image{Place::Image};
constexpr Operand read_by_host{Place::Image, host_cannot_read};
constexpr Operand written_by_host{Place::Image, host_cannot_write};

// A case has steps for each row of a map, as only the driver knows where that lies.
constexpr size_t most_mapped_rows = 300;

void for_each_row(const Shape& shape, const std::function<void(size_t row, size_t slice)>& visit) {
    for (size_t index = 0; index < shape.rows(); ++index)
        visit(index % shape.region[1], index / shape.region[1]);
}

// Gives the target's region the content, without gaps.
void write_region(const Use& use, const std::optional<Content>& content) {
    const Shape& shape = use.shape;
    for_each_row(shape, [&](size_t row, size_t slice) {
        const size_t start = (slice * shape.region[1] + row) * shape.row_bytes();
        use.target.write(offset_in(use.target, shape, shape.to, row, slice), shape.row_bytes(),
                         content ? std::optional(content->from(start)) : std::nullopt);
    });
}

Values transfer(const Use& use, const Object& image, const Side& inside, const Object& memory,
                const Side& outside) {
    return {image.handle,
            use.blocks,
            triple(inside.origin),
            triple(use.shape.region),
            outside.row_pitch,
            outside.slice_pitch,
            memory.handle + outside.origin[0]};
}

std::vector<Command> transfers_and_fill() {
    return {
        {.function = "clEnqueueReadImage",
         .types = {CL_COMMAND_READ_IMAGE},
         .rule = "copies the region's texels to the host",
         .geometry = Geometry::Texels,
         .source = read_by_host,
         .target = on_host,
         .may_block = true,
         .arguments = [](const Use& u) { return transfer(u, u.source, u.shape.from, u.target, u.shape.to); },
         .effect = move_bytes},
        {.function = "clEnqueueWriteImage",
         .types = {CL_COMMAND_WRITE_IMAGE},
         .rule = "copies the region's texels from the host",
         .geometry = Geometry::Texels,
         .source = on_host,
         .target = written_by_host,
         .may_block = true,
         .arguments = [](const Use& u) { return transfer(u, u.target, u.shape.to, u.source, u.shape.from); },
         .effect = move_bytes},
        {.function = "clEnqueueFillImage",
         .types = {CL_COMMAND_FILL_IMAGE},
         .rule = "gives each texel of the region the colour, whatever the image's access flags",
         .geometry = Geometry::Texels,
         .target = any_image,
         .arguments = [](const Use& u) -> Values {
             return {u.target.handle, data(u.shape.colour), triple(u.shape.to.origin),
                     triple(u.shape.region)};
         },
         .effect = [](const Use& u) { write_region(u, Content::repeating(u.shape.pattern)); }}};
}

std::vector<Command> copies() {
    return {{.function = "clEnqueueCopyImage",
             .types = {CL_COMMAND_COPY_IMAGE},
             .rule = "copies the region's texels, whatever the images' types and access flags",
             .geometry = Geometry::Texels,
             .source = any_image,
             .target = any_image,
             .arguments = [](const Use& u) -> Values {
                 return {u.source.handle, u.target.handle, triple(u.shape.from.origin),
                         triple(u.shape.to.origin), triple(u.shape.region)};
             },
             .effect = move_bytes},
            {.function = "clEnqueueCopyImageToBuffer",
             .types = {CL_COMMAND_COPY_IMAGE_TO_BUFFER},
             .rule = "copies the region's texels to the offset, without gaps and whatever the access flags",
             .geometry = Geometry::Texels,
             .source = any_image,
             .target = any_buffer,
             .arguments = [](const Use& u) -> Values {
                 return {u.source.handle, u.target.handle, triple(u.shape.from.origin),
                         triple(u.shape.region), u.shape.to.origin[0]};
             },
             .effect = move_bytes},
            {.function = "clEnqueueCopyBufferToImage",
             .types = {CL_COMMAND_COPY_BUFFER_TO_IMAGE},
             .rule = "copies the region's texels from the offset, without gaps and whatever the access flags",
             .geometry = Geometry::Texels,
             .source = any_buffer,
             .target = any_image,
             .arguments = [](const Use& u) -> Values {
                 return {u.source.handle, u.target.handle, u.shape.from.origin[0], triple(u.shape.to.origin),
                         triple(u.shape.region)};
             },
             .effect = move_bytes}};
}

Value room_for_pitches(Builder& b) { return b.memory(2 * sizeof(size_t)); }

Values map_arguments(const Use& use, const Object& image, const Side& side, bool blocks, cl_map_flags flags,
                     const Value& pitches) {
    return {image.handle,
            blocks,
            flags,
            triple(side.origin),
            triple(use.shape.region),
            pitches,
            pitches + sizeof(size_t)};
}

// A region that the host can reach.
class Mapped {
  public:
    // Ends the case unless the pitches keep the rows apart.
    Mapped(Builder& b, const Object& image, const Shape& shape, const Side& side, Value address,
           const Value& pitches)
        : b_(b),
          image_(image),
          shape_(shape),
          side_(side),
          address_(std::move(address)),
          row_pitch_(load("size_t", pitches, 0)),
          slice_pitch_(load("size_t", pitches, 1)) {
        const Layout& layout = *image.layout;
        const std::string of_map = text(" pitch of a map ({})", layout.words());
        const bool has_layers = layout.is_1d_array();
        if (shape.region[1] > 1)
            b.require((has_layers ? slice_pitch_ : row_pitch_) >= shape.row_bytes(),
                      (has_layers ? "the slice" : "the row") + of_map);
        if (shape.region[2] > 1)
            b.require(slice_pitch_ >= row_pitch_ * (shape.region[1] - 1) + shape.row_bytes(),
                      "the slice" + of_map);
    }

    void expect_texels() const {
        for_each_row(shape_, [&](size_t row, size_t slice) {
            view(row, slice, address_of_row(row, slice)).expect(b_, ", in the map");
        });
    }

    // The memory that the image uses holds them too, as it was laid out when the image was made.
    void expect_texels_at(const Value& host_pointer) const {
        const auto place = [&](size_t row, size_t slice) {
            return image_.origin + offset_in(image_, shape_, side_, row, slice);
        };
        b_.expect(
            address_ - host_pointer == place(0, 0),
            text("the distance of the mapped address from the host pointer ({})", image_.layout->type->name),
            "the address is only said to be derived from the host pointer");
        const char* doubt = image_.is_derived ? "the image was not itself made with that pointer" : "";
        for_each_row(shape_, [&](size_t row, size_t slice) {
            view(row, slice, host_pointer + place(row, slice)).expect(b_, ", at the host pointer", doubt);
        });
    }

    // The host writes every row, or parts of some.
    void write() const {
        const bool is_whole = b_.random.one_in(2);
        for_each_row(shape_, [&](size_t row, size_t slice) {
            if (!is_whole && row + slice > 0 && b_.random.one_in(2)) return;
            const size_t start = is_whole ? 0 : b_.random.below(shape_.region[0]) * shape_.texel_bytes;
            const Content noise = b_.new_noise();
            b_.store(address_of_row(row, slice) + start, shape_.row_bytes() - start, noise);
            image_.write(offset_in(image_, shape_, side_, row, slice) + start, shape_.row_bytes() - start,
                         noise);
        });
    }

  private:
    Value address_of_row(size_t row, size_t slice) const {
        Value address = address_;
        if (row > 0) address = address + (image_.layout->is_1d_array() ? slice_pitch_ : row_pitch_) * row;
        return slice > 0 ? address + slice_pitch_ * slice : address;
    }
    View view(size_t row, size_t slice, const Value& address) const {
        return {image_, Triple{side_.origin[0], side_.origin[1] + row, side_.origin[2] + slice},
                Triple{shape_.region[0], 1, 1}, address};
    }

    Builder& b_;
    const Object& image_;
    const Shape& shape_;
    const Side& side_;
    Value address_;
    Value row_pitch_;
    Value slice_pitch_;
};

Command map(std::string_view variant, cl_map_flags flags) {
    const bool writes = flags != CL_MAP_READ;
    const auto mapped = writes ? &Use::target : &Use::source;
    const auto side = writes ? &Shape::to : &Shape::from;
    const Operand written{Place::Image,
                          host_cannot_write | ((flags & CL_MAP_READ) != 0 ? host_cannot_read : 0)};
    return {.function = "clEnqueueMapImage",
            .variant = variant,
            .types = {CL_COMMAND_MAP_IMAGE},
            .rule =
                "shows the region's latest texels at the pitches that it returns, unless it invalidates "
                "them, and unmapping keeps what the host wrote there",
            .geometry = Geometry::Texels,
            .source = writes ? Operand{} : read_by_host,
            .target = writes ? written : Operand{},
            .may_block = true,
            .most_rows = most_mapped_rows,
            .prepare = [](Builder& b, Use& u) { u.prepared = room_for_pitches(b); },
            .arguments =
                [=](const Use& u) {
                    return map_arguments(u, u.*mapped, u.shape.*side, u.blocks, flags, u.prepared);
                },
            .effect =
                [=](const Use& u) {
                    (u.*mapped).storage->is_mapped = true;
                    if (flags == CL_MAP_WRITE_INVALIDATE_REGION) write_region(u, std::nullopt);
                },
            .conclude =
                [=](Builder& b, Use& u) {
                    const Object& image = u.*mapped;
                    const Mapped region(b, image, u.shape, u.shape.*side, u.result, u.prepared);
                    if ((image.flags & host_cannot_read) == 0) region.expect_texels();
                    if (const Value& lent = image.storage->host_pointer; !lent.is_null())
                        region.expect_texels_at(lent);
                    if (writes) region.write();
                    b.call("clEnqueueUnmapMemObject", {b.queue(), image.handle, u.result});
                    image.storage->is_mapped = false;
                }};
}

Command unmap() {
    return {.function = "clEnqueueUnmapMemObject",
            .types = {CL_COMMAND_UNMAP_MEM_OBJECT},
            .rule = "gives the image what the host wrote to the map",
            .geometry = Geometry::Texels,
            .target = written_by_host,
            .prepare_blocks = true,
            .most_rows = most_mapped_rows,
            .prepare =
                [](Builder& b, Use& u) {
                    const Value pitches = room_for_pitches(b);
                    Values arguments = map_arguments(u, u.target, u.shape.to, true, CL_MAP_WRITE, pitches);
                    arguments.insert(arguments.begin(), b.queue());
                    u.prepared = b.call("clEnqueueMapImage", arguments);
                    u.target.storage->is_mapped = true;
                    Mapped(b, u.target, u.shape, u.shape.to, u.prepared, pitches).write();
                },
            .arguments = [](const Use& u) -> Values {
                return {u.target.handle, u.prepared};
            },
            .effect = [](const Use& u) { u.target.storage->is_mapped = false; }};
}

Command migrate(std::string_view variant, cl_mem_migration_flags flags) {
    return {.function = "clEnqueueMigrateMemObjects",
            .variant = variant,
            .types = {CL_COMMAND_MIGRATE_MEM_OBJECTS},
            .rule = "keeps the texels of an image",
            .geometry = Geometry::Texels,
            .target = any_image,
            .is_hint = true,
            .may_keep_its_lists = true,
            .arguments = [=](const Use& u) -> Values {
                return {1, list({u.target.handle}), flags};
            }};
}

}  // namespace

const std::vector<Command>& image_commands() {
    static const std::vector<Command> all = [] {
        std::vector<Command> found = transfers_and_fill();
        std::ranges::move(copies(), std::back_inserter(found));
        found.insert(found.end(),
                     {map("", CL_MAP_READ | CL_MAP_WRITE), map("for_reading", CL_MAP_READ),
                      map("for_writing", CL_MAP_WRITE), map("invalidating", CL_MAP_WRITE_INVALIDATE_REGION),
                      unmap(), migrate("to_host", CL_MIGRATE_MEM_OBJECT_HOST)});
        return found;
    }();
    return all;
}

}  // namespace clcheck::commands
