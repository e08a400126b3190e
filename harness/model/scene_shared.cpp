// The shared virtual memory of a scene.
#include "harness/model/scene.hpp"

namespace clcheck::model {

using namespace host;

namespace {

constexpr cl_mem_flags fine = CL_MEM_SVM_FINE_GRAIN_BUFFER;

Kind shared_kind(std::string_view name, cl_mem_flags flags, bool is_sub_buffer = false) {
    return {.name = name, .flags = flags, .is_sub_buffer = is_sub_buffer, .is_shared = true};
}

bool is_coarse(cl_mem_flags flags) { return (flags & (fine | system_memory)) == 0; }

}  // namespace

const std::vector<Kind>& shared_kinds() {
    static const std::vector<Kind> all = {
        shared_kind("coarse_grained", CL_MEM_READ_WRITE),
        shared_kind("read_only_coarse_grained", CL_MEM_READ_ONLY),
        shared_kind("write_only_coarse_grained", CL_MEM_WRITE_ONLY),
        shared_kind("fine_grained", CL_MEM_READ_WRITE | fine),
        shared_kind("fine_grained_with_atomics", CL_MEM_READ_WRITE | fine | CL_MEM_SVM_ATOMICS),
        shared_kind("system_memory", system_memory),
        shared_kind("sub_buffer_on_coarse_grained", CL_MEM_READ_WRITE, true)};
    return all;
}

bool claims_shared(const Builder& b, cl_mem_flags flags) {
    if (b.version() < 200) return false;
    const uint64_t wanted = CL_DEVICE_SVM_COARSE_GRAIN_BUFFER |
                            ((flags & fine) != 0 ? CL_DEVICE_SVM_FINE_GRAIN_BUFFER : 0) |
                            ((flags & CL_MEM_SVM_ATOMICS) != 0 ? CL_DEVICE_SVM_ATOMICS : 0) |
                            ((flags & system_memory) != 0 ? CL_DEVICE_SVM_FINE_GRAIN_SYSTEM : 0);
    return (b.number(CL_DEVICE_SVM_CAPABILITIES) & wanted) == wanted;
}

void need_shared(const Builder& b, cl_mem_flags flags) {
    Builder::need(claims_shared(b, 0), "shared virtual memory");
    Builder::need(claims_shared(b, flags & fine), "fine-grained shared virtual memory");
    Builder::need(claims_shared(b, flags & system_memory), "shared system memory");
    Builder::need(claims_shared(b, flags), "atomics on shared virtual memory");
}

Value allocate_shared(Builder& b, cl_mem_flags flags, size_t size, bool left_to_caller) {
    need_shared(b, flags);
    Value address = b.call("clSVMAlloc", {b.context(), flags, size});
    // The cases of clSVMAlloc itself fail a driver that always refuses.
    b.require(address != nullptr, "what clSVMAlloc returns",
              "it has no other way to tell of a lack of resources");
    if (!left_to_caller) b.own(address);
    return address;
}

void on_the_host(Builder& b, const Object& shared, const std::function<void()>& body) {
    if (!is_coarse(shared.flags)) {
        b.call("clFinish", {b.queue()});
        return body();
    }
    b.call("clEnqueueSVMMap", {b.queue(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, shared.handle, shared.size});
    body();
    b.call("clEnqueueSVMUnmap", {b.queue(), shared.handle});
    // Other queues may use it next.
    b.call("clFinish", {b.queue()});
}

Object Scene::shared(const std::string& name, const Kind& kind, size_t size) {
    need_shared(b_, kind.flags);
    Object made;
    if ((kind.flags & system_memory) != 0) {
        // Aligned like what clSVMAlloc gives.
        constexpr size_t margin = 128;
        made = surrounded(name, margin, size, margin, Allocate::Placement::AtPageStart);
        made.is_on_host = false;
        made.flags = kind.flags;
    } else {
        const Content noise = b_.new_noise();
        const auto storage = std::make_shared<Storage>(Storage{Memory(size), noise});
        made = Object{name, allocate_shared(b_, kind.flags, size), storage, 0, size, kind.flags};
        on_the_host(b_, made, [&] { b_.store(made.handle, size, noise); });
        made.write(0, size, noise);
    }
    made.is_shared = true;
    made.storage->host_pointer = made.handle;
    return objects_.emplace_back(made);
}

Object Scene::buffer_on_shared(const std::string& name, const Kind& kind, size_t size) {
    const size_t spare = b_.random.one_in(2) ? 0 : 72;
    const Object below = shared("the shared memory under " + name, kind, size + spare);
    const cl_mem_flags flags = (kind.flags & ~(fine | CL_MEM_SVM_ATOMICS)) | CL_MEM_USE_HOST_PTR;
    const Value handle = b_.call("clCreateBuffer", {b_.context(), flags, size, below.handle});
    return objects_.emplace_back(Object{name, handle, below.storage, 0, size, flags});
}

}  // namespace clcheck::model
