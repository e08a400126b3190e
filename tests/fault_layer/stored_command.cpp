#include "tests/fault_layer/stored_command.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <memory>
#include <thread>

namespace fault_layer {
namespace {

using Stored = std::shared_ptr<Call>;

constexpr char poison = 0x6b;

// The memory that the program gets for a map. It holds the object's bytes only while the map is valid.
struct Shadow {
    void copy(char* to, const char* from) const {
        for (size_t slice = 0; slice < counts[2]; ++slice) {
            for (size_t row = 0; row < counts[1]; ++row) {
                const size_t start = slice * steps[1] + row * steps[0];
                std::memcpy(to + start, from + start, counts[0]);
            }
        }
    }

    // Bytes in a row, rows and slices, and the distances of the last two.
    std::array<size_t, 3> counts{1, 1, 1};
    std::array<size_t, 2> steps{};
    bool is_written = false;
    std::vector<char> bytes{};
    char* real = nullptr;
};

auto& shadows = *new std::map<Word, std::shared_ptr<Shadow>>;
// For each kernel, the last call that set each of its arguments or kinds of execution information.
auto& settings = *new std::map<Word, std::map<Word, Stored>>;

void set(Call& call, std::string_view name, Word value) {
    if (const auto index = call.function.find(name)) call.arguments[*index] = value;
}

Stored copy_of(const Call& call) {
    auto copy = std::make_shared<Call>(call);
    for (const char* name : {"num_events_in_wait_list", "event_wait_list", "event", "errcode_ret"})
        set(*copy, name, 0);
    for (size_t index = 0; index < call.arguments.size(); ++index) {
        if (call.function.parameters[index].name != "ptr") copy->capture(index);
    }
    return copy;
}

// The program has been told that the call succeeded, so a refusal can only end the process.
void make_and_finish(Call& call, cl_command_queue queue) {
    call.make();
    // Some drivers call a command buffer pending for a moment after its end.
    for (int tries = 0; tries < 1000 && call.code() == CL_INVALID_OPERATION; ++tries) {
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
        call.make();
    }
    if (call.code() == CL_SUCCESS && driver.clFinish(queue) == CL_SUCCESS) return;
    std::fprintf(stderr, "the driver under the scheduler gave %d for %s\n", static_cast<int>(call.code()),
                 call.function.name.c_str());
    std::abort();
}

cl_kernel twin_of(Word kernel) {
    cl_program program = nullptr;
    std::array<char, 256> name{};
    driver.clGetKernelInfo(as<cl_kernel>(kernel), CL_KERNEL_PROGRAM, sizeof(cl_program), &program, nullptr);
    driver.clGetKernelInfo(as<cl_kernel>(kernel), CL_KERNEL_FUNCTION_NAME, name.size(), name.data(), nullptr);
    cl_kernel twin = driver.clCreateKernel(program, name.data(), nullptr);
    for (const auto& [place, setting] : settings[kernel]) {
        set(*setting, "kernel", word_of(twin));
        setting->make();
    }
    return twin;
}

Word query(const Call& call, const std::string& operand) {
    return call.read(Operand::parse(operand).value_or(Operand{})).value_or(0);
}

std::shared_ptr<Shadow> shadow_for(const Call& map) {
    auto shadow = std::make_shared<Shadow>();
    shadow->counts[0] = map.get("size");
    if (map.function.find("image")) {
        std::copy_n(as<const size_t*>(map.get("region")), 3, shadow->counts.begin());
        shadow->counts[0] *= query(map, "image.CL_IMAGE_ELEMENT_SIZE");
        shadow->steps[1] = query(map, "image_slice_pitch[0]");
        const bool has_layers = query(map, "image.CL_MEM_TYPE") == CL_MEM_OBJECT_IMAGE1D_ARRAY;
        shadow->steps[0] = has_layers ? shadow->steps[1] : query(map, "image_row_pitch[0]");
    }
    shadow->is_written = map.get("map_flags") != CL_MAP_READ;
    const auto [row_bytes, rows, slices] = shadow->counts;
    shadow->bytes.assign((slices - 1) * shadow->steps[1] + (rows - 1) * shadow->steps[0] + row_bytes, poison);
    return shadow;
}

bool uses_host_pointer(Word object) {
    cl_mem_flags flags = 0;
    Word parent = 0;
    driver.clGetMemObjectInfo(as<cl_mem>(object), CL_MEM_FLAGS, sizeof flags, &flags, nullptr);
    driver.clGetMemObjectInfo(as<cl_mem>(object), CL_MEM_ASSOCIATED_MEMOBJECT, sizeof parent, &parent,
                              nullptr);
    return (flags & CL_MEM_USE_HOST_PTR) != 0 || (parent != 0 && uses_host_pointer(parent));
}

// The call must give an address and pitches now, so a map that changes nothing is made and ended for them.
std::function<void()> store_map(Call& call, const Stored& stored, cl_command_queue queue) {
    const bool invalidates = call.get("map_flags") == CL_MAP_WRITE_INVALIDATE_REGION;
    const Word object = call.arguments[1];
    const Stored probe = copy_of(call);
    if (invalidates) set(*probe, "map_flags", CL_MAP_WRITE);
    for (const char* pitch : {"image_row_pitch", "image_slice_pitch"}) set(*probe, pitch, call.get(pitch));
    make_and_finish(*probe, queue);
    driver.clEnqueueUnmapMemObject(queue, as<cl_mem>(object), as<void*>(probe->result), 0, nullptr, nullptr);
    driver.clFinish(queue);
    call.result = probe->result;
    if (uses_host_pointer(object)) return [=] { make_and_finish(*stored, queue); };
    const auto shadow = shadow_for(call);
    call.result = word_of(shadow->bytes.data());
    shadows[call.result] = shadow;
    return [=] {
        make_and_finish(*stored, queue);
        shadow->real = as<char*>(stored->result);
        if (!invalidates) shadow->copy(shadow->bytes.data(), shadow->real);
    };
}

std::function<void()> store_unmap(const Stored& stored, cl_command_queue queue) {
    const auto shadow = shadows.extract(stored->get("mapped_ptr")).mapped();
    const auto written = std::make_shared<std::vector<char>>(shadow->bytes);
    std::ranges::fill(shadow->bytes, poison);
    const bool was_complete = shadow->real != nullptr;
    return [=] {
        if (shadow->is_written && shadow->real != nullptr)
            shadow->copy(shadow->real, was_complete ? written->data() : shadow->bytes.data());
        set(*stored, "mapped_ptr", word_of(shadow->real));
        make_and_finish(*stored, queue);
    };
}

}  // namespace

void follow_kernel(const Call& call) {
    const Word kernel = call.get("kernel");
    if (call.is_last_release) settings.erase(kernel);
    if (call.function.name.starts_with("clSetKernel")) settings[kernel][call.arguments[1]] = copy_of(call);
}

std::function<void()> store_command(Call& call, cl_command_queue queue) {
    const Stored stored = copy_of(call);
    call.answer_with(CL_SUCCESS);
    if (call.function.name.starts_with("clEnqueueMap")) return store_map(call, stored, queue);
    if (shadows.contains(call.get("mapped_ptr"))) return store_unmap(stored, queue);
    // A native kernel's list points into its arguments, which have moved.
    for (Word index = 0; call.get("args_mem_loc") != 0 && index < call.get("num_mem_objects"); ++index)
        as<Word*>(stored->get("args_mem_loc"))[index] += stored->get("args") - call.get("args");
    cl_kernel twin = call.get("kernel") == 0 ? nullptr : twin_of(call.get("kernel"));
    set(*stored, "kernel", word_of(twin));
    return [=] {
        make_and_finish(*stored, queue);
        if (twin != nullptr) driver.clReleaseKernel(twin);
    };
}

}  // namespace fault_layer
