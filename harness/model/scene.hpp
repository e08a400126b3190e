#pragma once

#include "harness/host/builder.hpp"
#include "harness/model/layout.hpp"
#include "harness/model/memory.hpp"

namespace clcheck::model {

inline constexpr cl_mem_flags host_cannot_read = CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS;
inline constexpr cl_mem_flags host_cannot_write = CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;
// Stands for shared virtual memory that does not come from clSVMAlloc.
inline constexpr cl_mem_flags system_memory = CL_MEM_USE_HOST_PTR;

// A way to make a buffer, an image or shared virtual memory. Its name is the third part of a case's id.
struct Kind {
    // What an image is made from. The other members then describe that object.
    enum class Backing : uint8_t { None, Buffer, Image };

    std::string_view name;
    // For a sub-buffer, those of its parent. Without a host pointer, a write gives it its first bytes.
    cl_mem_flags flags = CL_MEM_READ_WRITE;
    bool is_sub_buffer = false;
    cl_mem_flags sub_buffer_flags = 0;
    // The host pointer is odd, or for an image an odd number of texels.
    bool is_unaligned = false;
    // Nothing has used it yet, so a driver may have put off allocating it.
    bool is_blank = false;
    // Null for a buffer.
    const images::ImageType* image_type = nullptr;
    // The image's host memory has gaps between its rows or slices.
    bool is_padded = false;
    Backing backing = Backing::None;
    // Shared virtual memory, or a buffer on it. The flags are those of clSVMAlloc, or `system_memory`.
    bool is_shared = false;
};

// Of buffers.
const std::vector<Kind>& kinds();
const std::vector<Kind>& image_kinds();
const std::vector<Kind>& shared_kinds();
const Kind& buffer_kind(std::string_view name);
// Of any of the three lists.
const Kind& kind_named(std::string_view name);
// Those that the device lists for such an image, and of which the model knows every bit. Throws Lacks if
// there is none.
std::vector<const images::ImageFormat*> formats_of(const host::Builder& b, const Kind& kind);
// Whether the device claims the shared virtual memory that has these flags.
bool claims_shared(const host::Builder& b, cl_mem_flags flags);
// These two throw Lacks. The memory is freed at the end of the scope, unless it is `left_to_caller`.
void need_shared(const host::Builder& b, cl_mem_flags flags);
host::Value allocate_shared(host::Builder& b, cl_mem_flags flags, size_t size, bool left_to_caller = false);

// One allocation, which a buffer shares with its sub-buffers and with the images that are made from them.
struct Storage {
    Memory bytes;
    // The noise that it was made with.
    host::Content first{};
    // Of CL_MEM_USE_HOST_PTR, and of shared virtual memory.
    host::Value host_pointer{};
    // No other command may use it meanwhile.
    bool is_mapped = false;
};

// A buffer, a sub-buffer, an image, host memory or shared virtual memory. One without storage stands for an
// operand that a command lacks.
struct Object {
    bool is_usable() const { return storage && !is_on_host && !storage->is_mapped; }
    bool is_usable_memory_object() const { return is_usable() && !is_shared; }
    // These change the model alone.
    void write(size_t offset, size_t bytes, const std::optional<host::Content>& content) const {
        storage->bytes.write(origin + offset, bytes, content);
    }
    void copy(size_t offset, size_t bytes, const Object& source, size_t source_offset) const {
        storage->bytes.copy(origin + offset, bytes, source.storage->bytes, source.origin + source_offset);
    }

    // What a failure calls it.
    std::string name{};
    // A cl_mem or an address.
    host::Value handle{};
    std::shared_ptr<Storage> storage{};
    size_t origin = 0;
    size_t size = 0;
    cl_mem_flags flags = 0;
    bool is_on_host = false;
    // Of an image: where the model keeps its texels, from `origin` on.
    std::optional<Layout> layout{};
    bool is_shared = false;
    // Of an image: it was made from a buffer or from another image.
    bool is_derived = false;
};

// The body may read and write that shared virtual memory, which is mapped meanwhile if it must be. It blocks.
void on_the_host(host::Builder& b, const Object& shared, const std::function<void()>& body);

// Host memory that must hold what some bytes of an object held in the model when the view was taken.
struct View {
    View(const Object& object, size_t offset, size_t size, host::Value address);
    // Of an image's texels, which lie there without gaps.
    View(const Object& image, const Triple& origin, const Triple& region, host::Value address);
    void expect(host::Builder& b, const std::string& when = "", const std::string& doubt = "") const;

    std::string name;
    host::Value address;
    std::vector<Memory::Run> runs;
    host::Content first;
    // Of the read that fills it.
    host::Value event{};

  private:
    std::string texel_at(size_t offset) const;

    // Of texels.
    Triple origin_{};
    Triple region_{};
    size_t texel_bytes_ = 0;
};

// Enqueues a read of the whole object, which does not block.
View read_back(host::Builder& b, const Object& object, const host::Value& queue,
               const host::Values& waits = {});
// Enqueues a write of new noise over the whole object, which does not block, and gives its event.
host::Value overwrite(host::Builder& b, const Object& object, const host::Value& queue,
                      const host::Values& waits = {});

// The objects of one scenario, with what each must hold. Making a buffer may block.
class Scene {
  public:
    explicit Scene(host::Builder& b) : b_(b) {}

    Object buffer(const std::string& name, const Kind& kind, size_t size);
    // Sub-buffers of one parent, which has bytes before, between and after them.
    std::vector<Object> siblings(const std::vector<std::string>& names, const Kind& kind, size_t size,
                                 size_t alignment = 1);
    Object image(const std::string& name, const Kind& kind, const images::ImageFormat& format,
                 const Triple& extent);
    Object shared(const std::string& name, const Kind& kind, size_t size);
    // All that were made, host memory too.
    const std::vector<Object>& objects() const { return objects_; }
    // The object that was made first of those that share its storage.
    Object owner_of(const Object& buffer) const;
    // It has noise on both sides, or else before it and an inaccessible page after it.
    Object host_memory(const std::string& name, size_t size, bool ends_at_guard_page = false,
                       size_t alignment = 1);

    // It makes no call.
    void check_host_memory(const std::string& when = "") const;
    // Every byte of every object, host memory first. It blocks.
    void check() const;
    // Gives up every buffer and image that is not mapped, and gives those.
    std::vector<Object> release_objects();

  private:
    static constexpr size_t page_bytes = 4096;

    Object allocate(const std::string& name, const Kind& kind, size_t size,
                    const std::optional<Layout>& layout = {});
    Object buffer_on_shared(const std::string& name, const Kind& kind, size_t size);
    Object surrounded(const std::string& name, size_t before, size_t size, size_t after,
                      host::Allocate::Placement placement);

    host::Builder& b_;
    std::vector<Object> objects_;
};

}  // namespace clcheck::model
