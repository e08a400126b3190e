#include "harness/model/scene.hpp"

#include <algorithm>

#include "harness/base/text.hpp"
#include "harness/catalogue/trial.hpp"

namespace clcheck::model {

using namespace host;

namespace {

constexpr size_t margin_bytes = 160;
// Up to so many rows, each is compared by itself, so that a failure names its texel.
constexpr size_t most_named_rows = 64;

// The arguments of a transfer of the whole object, between it and host memory without gaps.
Values whole_transfer(const Object& object, const Value& queue, bool blocks, const Value& address) {
    if (!object.layout) return {queue, object.handle, blocks, 0, object.size, address};
    return {queue, object.handle, blocks, triple({}), triple(object.layout->extent), 0, 0, address};
}

size_t content_bytes(const Object& object) {
    return object.layout ? object.layout->row_bytes() * object.layout->rows() : object.size;
}

const char* write_function(const Object& object) {
    return object.layout ? "clEnqueueWriteImage" : "clEnqueueWriteBuffer";
}

}  // namespace

const std::vector<Kind>& kinds() {
    constexpr cl_mem_flags copied = CL_MEM_COPY_HOST_PTR;
    static const std::vector<Kind> all = {
        {"buffer"},
        {.name = "unused_buffer", .is_blank = true},
        {"copy_host_ptr", copied},
        {.name = "unaligned_copy_host_ptr", .flags = copied, .is_unaligned = true},
        {"use_host_ptr", CL_MEM_USE_HOST_PTR},
        {.name = "unaligned_use_host_ptr", .flags = CL_MEM_USE_HOST_PTR, .is_unaligned = true},
        {"alloc_host_ptr", CL_MEM_ALLOC_HOST_PTR},
        {"alloc_and_copy_host_ptr", CL_MEM_ALLOC_HOST_PTR | copied},
        {"read_only", CL_MEM_READ_ONLY},
        {"write_only", CL_MEM_WRITE_ONLY},
        {"host_read_only", CL_MEM_HOST_READ_ONLY | copied},
        {"host_write_only", CL_MEM_HOST_WRITE_ONLY},
        {"host_no_access", CL_MEM_HOST_NO_ACCESS | copied},
        {"sub_buffer", CL_MEM_READ_WRITE, true},
        {.name = "sub_buffer_of_unused_buffer", .is_sub_buffer = true, .is_blank = true},
        {"sub_buffer_of_copy_host_ptr", copied, true},
        {"sub_buffer_of_use_host_ptr", CL_MEM_USE_HOST_PTR, true},
        {"sub_buffer_of_unaligned_use_host_ptr", CL_MEM_USE_HOST_PTR, true, 0, true},
        {"sub_buffer_of_alloc_host_ptr", CL_MEM_ALLOC_HOST_PTR, true},
        {"read_only_sub_buffer", CL_MEM_READ_WRITE, true, CL_MEM_READ_ONLY | CL_MEM_HOST_WRITE_ONLY},
        {"write_only_sub_buffer", CL_MEM_READ_WRITE, true, CL_MEM_WRITE_ONLY | CL_MEM_HOST_READ_ONLY}};
    return all;
}

const Kind& buffer_kind(std::string_view name) {
    return kinds().at(std::ranges::find(kinds(), name, &Kind::name) - kinds().begin());
}

const Kind& kind_named(std::string_view name) {
    for (const std::vector<Kind>* some : {&image_kinds(), &shared_kinds()}) {
        const auto found = std::ranges::find(*some, name, &Kind::name);
        if (found != some->end()) return *found;
    }
    return buffer_kind(name);
}

View::View(const Object& object, size_t offset, size_t size, Value address)
    : name(object.name),
      address(std::move(address)),
      runs(object.storage->bytes.runs(object.origin + offset, size)),
      first(object.storage->first) {}

View::View(const Object& image, const Triple& origin, const Triple& region, Value address)
    : name(text("{} ({})", image.name, image.layout->words())),
      address(std::move(address)),
      first(image.storage->first),
      origin_(origin),
      region_(region),
      texel_bytes_(image.layout->format->bytes) {
    const size_t row_bytes = region[0] * texel_bytes_;
    const size_t rows = region[1] * region[2];
    Memory packed(rows * row_bytes);
    for (size_t row = 0; row < rows; ++row) {
        const Triple start = {origin[0], origin[1] + row % region[1], origin[2] + row / region[1]};
        packed.copy(row * row_bytes, row_bytes, image.storage->bytes,
                    image.origin + image.layout->offset(start));
    }
    const size_t piece = rows <= most_named_rows ? row_bytes : rows * row_bytes;
    for (size_t start = 0; start < rows * row_bytes; start += piece) {
        for (const Memory::Run& run : packed.runs(start, piece))
            runs.push_back({start + run.offset, run.size, run.content});
    }
}

std::string View::texel_at(size_t offset) const {
    if (texel_bytes_ == 0) return "";
    const size_t index = offset / texel_bytes_;
    return text(", from texel ({}, {}, {}) on", origin_[0] + index % region_[0],
                origin_[1] + index / region_[0] % region_[1], origin_[2] + index / region_[0] / region_[1]);
}

void View::expect(Builder& b, const std::string& when, const std::string& doubt) const {
    for (const auto& [offset, size, content] : runs) {
        if (!content) continue;
        const bool is_untouched = !content->cycle && content->seed == first.seed;
        b.expect_bytes(address + offset, size, *content,
                       (is_untouched ? "the first content of " : "what was written to ") + name +
                           texel_at(offset) + when,
                       doubt);
    }
}

View read_back(Builder& b, const Object& object, const Value& queue, const Values& waits) {
    const size_t size = content_bytes(object);
    const Value address = b.memory(size);
    const std::optional<Layout>& layout = object.layout;
    View view = layout ? View(object, Triple{}, layout->extent, address) : View(object, 0, size, address);
    if (object.is_shared) {
        view.event = b.enqueue("clEnqueueSVMMemcpy", {queue, CL_FALSE, address, object.handle, size}, waits);
        return view;
    }
    if ((object.flags & host_cannot_read) == 0) {
        view.event = b.enqueue(layout ? "clEnqueueReadImage" : "clEnqueueReadBuffer",
                               whole_transfer(object, queue, false, address), waits);
        return view;
    }
    const Value readable = b.call("clCreateBuffer", {b.context(), CL_MEM_READ_WRITE, size});
    const Value copy =
        layout ? b.enqueue("clEnqueueCopyImageToBuffer",
                           {queue, object.handle, readable, triple({}), triple(layout->extent), 0}, waits)
               : b.enqueue("clEnqueueCopyBuffer", {queue, object.handle, readable, 0, 0, size}, waits);
    view.event = b.enqueue("clEnqueueReadBuffer", {queue, readable, CL_FALSE, 0, size, address}, {copy});
    return view;
}

Value overwrite(Builder& b, const Object& object, const Value& queue, const Values& waits) {
    const Value noise = b.noise(content_bytes(object));
    if (const std::optional<Layout>& layout = object.layout) {
        for (size_t row = 0; row < layout->rows(); ++row)
            object.write(layout->offset({0, row % layout->extent[1], row / layout->extent[1]}),
                         layout->row_bytes(), b.content_of(noise).from(row * layout->row_bytes()));
    } else {
        object.write(0, object.size, b.content_of(noise));
    }
    if (object.is_shared)
        return b.enqueue("clEnqueueSVMMemcpy", {queue, CL_FALSE, object.handle, noise, object.size}, waits);
    return b.enqueue(write_function(object), whole_transfer(object, queue, false, noise), waits);
}

Object Scene::surrounded(const std::string& name, size_t before, size_t size, size_t after,
                         Allocate::Placement placement) {
    const size_t total = before + size + after;
    const Value address = b_.noise(total, placement);
    const auto storage = std::make_shared<Storage>(Storage{Memory(total), b_.content_of(address)});
    objects_.push_back({name, address, storage, 0, total, 0, true});
    objects_.back().write(0, total, storage->first);
    return {name, address + before, storage, before, size, 0, true};
}

Object Scene::host_memory(const std::string& name, size_t size, bool ends_at_guard_page, size_t alignment) {
    const size_t before = margin_bytes + (b_.random.one_in(2) ? 0 : alignment * b_.random.below(16));
    return ends_at_guard_page ? surrounded(name, before, size, 0, Allocate::Placement::BeforeGuardPage)
                              : surrounded(name, before, size, margin_bytes, Allocate::Placement::Anywhere);
}

Object Scene::allocate(const std::string& name, const Kind& kind, size_t size,
                       const std::optional<Layout>& layout) {
    if (kind.is_shared) return buffer_on_shared(name, kind, size);
    const Content noise = b_.new_noise();
    Object made{name, {}, std::make_shared<Storage>(Storage{Memory(size), noise}), 0, size, kind.flags};
    made.layout = layout;
    Storage& storage = *made.storage;
    const size_t skew =
        kind.is_unaligned ? (1 + 2 * b_.random.below(32)) * (layout ? layout->format->bytes : 1) : 0;
    const auto create = [&](const Value& host_pointer) {
        return layout ? create_image(b_, *layout, kind.flags, host_pointer)
                      : b_.call("clCreateBuffer", {b_.context(), kind.flags, size, host_pointer});
    };
    if ((kind.flags & CL_MEM_USE_HOST_PTR) != 0) {
        const Object lent = surrounded("the memory around the host pointer of " + name, page_bytes + skew,
                                       size, margin_bytes, Allocate::Placement::AtPageStart);
        // The driver may keep the buffer elsewhere, so these bytes count only in a map.
        lent.write(0, size, std::nullopt);
        storage.first = lent.storage->first.from(lent.origin);
        storage.host_pointer = lent.handle;
        made.handle = create(lent.handle);
    } else if (kind.is_blank) {
        made.handle = create({});
    } else {
        const bool is_copied = (kind.flags & CL_MEM_COPY_HOST_PTR) != 0;
        const Value source = b_.memory(skew + size, is_copied ? Allocate::Placement::AtPageStart
                                                              : Allocate::Placement::Anywhere) +
                             skew;
        b_.store(source, size, noise);
        made.handle = create(is_copied ? source : Value());
        if (is_copied) {
            b_.store(source, size, b_.new_noise());
        } else {
            b_.call(write_function(made), whole_transfer(made, b_.queue(), true, source));
            // Other queues may use it next, and a blocking write may return before it is complete.
            b_.call("clFinish", {b_.queue()});
        }
    }
    if (!kind.is_blank) made.write(0, size, storage.first);
    return objects_.emplace_back(made);
}

Object Scene::buffer(const std::string& name, const Kind& kind, size_t size) {
    return kind.is_sub_buffer ? siblings({name}, kind, size).front() : allocate(name, kind, size);
}

std::vector<Object> Scene::siblings(const std::vector<std::string>& names, const Kind& kind, size_t size,
                                    size_t alignment) {
    // No less than most devices ask for, so that a reproducer holds on them too.
    alignment = std::max<size_t>({alignment, b_.number(CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8, 512});
    const size_t first = alignment * b_.random.between(1, 3);
    const size_t stride = aligned(size, alignment);
    const size_t tail = b_.random.one_in(3) ? 0 : margin_bytes;
    const Object parent =
        allocate("the parent of " + names.front(), kind, first + stride * (names.size() - 1) + size + tail);
    const auto carve = [&](const std::string& name, size_t origin, size_t bytes) {
        const Value handle =
            b_.call("clCreateSubBuffer", {parent.handle, kind.sub_buffer_flags, CL_BUFFER_CREATE_TYPE_REGION,
                                          list("size_t", {origin, bytes})});
        return objects_.emplace_back(
            Object{name, handle, parent.storage, origin, bytes, kind.flags | kind.sub_buffer_flags});
    };
    carve("a sibling of " + names.front(), 0, first);
    std::vector<Object> made;
    made.reserve(names.size());
    for (const std::string& name : names) made.push_back(carve(name, first + stride * made.size(), size));
    return made;
}

Object Scene::owner_of(const Object& buffer) const {
    return *std::ranges::find(objects_, buffer.storage, &Object::storage);
}

void Scene::check_host_memory(const std::string& when) const {
    for (const Object& each : objects_) {
        if (each.is_on_host) View(each, 0, each.size, each.handle).expect(b_, when);
    }
}

void Scene::check() const {
    check_host_memory();
    for (const Object& each : objects_) {
        if (each.is_shared && (each.flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) != 0)
            on_the_host(b_, each,
                        [&] { View(each, 0, each.size, each.handle).expect(b_, ", as the host sees it"); });
    }
    std::vector<View> views;
    for (const Object& each : objects_) {
        if (!each.is_on_host) views.push_back(read_back(b_, each, b_.queue()));
    }
    b_.call("clFinish", {b_.queue()});
    for (const View& view : views) view.expect(b_);
}

std::vector<Object> Scene::release_objects() {
    std::vector<Object> released;
    std::ranges::copy_if(objects_, std::back_inserter(released), &Object::is_usable_memory_object);
    std::erase_if(objects_, std::mem_fn(&Object::is_usable_memory_object));
    for (const Object& each : released) b_.release(each.handle);
    return released;
}

}  // namespace clcheck::model
