#include "harness/host/constants.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "harness/base/text.hpp"
#include "harness/host/command_buffer_constants.hpp"

namespace clcheck::host {
namespace {

enum class Sort : uint8_t { Choices, Flags, Newer };

struct Constant {
    std::string_view type;
    Sort sort;
    std::string_view name;
    int64_t value;
};

const std::vector<Constant>& constants() {
    static const std::vector<Constant> all = [] {
        std::vector<Constant> list;
        const auto add = [&](std::string_view type, Sort sort, std::string_view names,
                             std::initializer_list<int64_t> values) {
            const int64_t* value = values.begin();
            for (const std::string_view name : split(names, ','))
                list.push_back({type, sort, trim(name), *value++});
        };
#define CHOICES(type, ...) add(#type, Sort::Choices, #__VA_ARGS__, {__VA_ARGS__});
#define FLAGS(type, ...) add(#type, Sort::Flags, #__VA_ARGS__, {__VA_ARGS__});
#define NEWER(type, ...) add(#type, Sort::Newer, #__VA_ARGS__, {__VA_ARGS__});
#include "harness/host/constants.def"
#undef CHOICES
#undef FLAGS
#undef NEWER
        return list;
    }();
    return all;
}

bool is_one_of(std::string_view type, std::initializer_list<std::string_view> types) {
    return std::ranges::find(types, type) != types.end();
}

}  // namespace

std::string constant_name(std::string_view type, int64_t value) {
    std::vector<std::string> flags;
    int64_t rest = value;
    for (const Constant& each : constants()) {
        if (each.type != type) continue;
        if (each.value == value) return std::string(each.name);
        if (each.sort != Sort::Flags || each.value == 0 || (rest & each.value) != each.value) continue;
        flags.emplace_back(each.name);
        rest &= ~each.value;
    }
    if (!flags.empty() && rest != 0) flags.push_back(text("{:#x}", static_cast<uint64_t>(rest)));
    return join(flags, " | ");
}

std::string code_name(int64_t code) {
    const std::string name = constant_name("error", code);
    return name.empty() ? std::to_string(code) : name;
}

std::string newer_constants_in(std::string_view code) {
    std::string lines;
    for (const Constant& each : constants()) {
        if ((each.sort == Sort::Newer || each.name.ends_with("_KHR")) &&
            code.find(each.name) != std::string_view::npos)
            lines += text("#ifndef {0}\n#define {0} {1}\n#endif\n", each.name, each.value);
    }
    return lines;
}

unsigned bytes_of_type(std::string_view type) {
    if (is_pointer_type(type) ||
        is_one_of(type, {"size_t", "cl_context_properties", "cl_device_partition_property"}))
        return sizeof(void*);
    if (is_one_of(type, {"char", "cl_char", "cl_uchar", "unsigned char"})) return 1;
    if (is_one_of(type, {"cl_short", "cl_ushort"})) return 2;
    const bool is_flags = std::ranges::any_of(
        constants(), [&](const Constant& each) { return each.sort == Sort::Flags && each.type == type; });
    return is_flags || type.ends_with("_properties") || type.ends_with("_flags") ||
                   is_one_of(type, {"cl_long", "cl_ulong", "cl_bitfield", "int64_t"})
               ? 8
               : 4;
}

bool is_signed_type(std::string_view type) {
    return is_one_of(type, {"cl_char", "cl_short", "cl_int", "cl_long", "int64_t", "cl_build_status"});
}

bool is_pointer_type(std::string_view type) {
    return type.ends_with('*') || type == "cl_platform_id" || handle_of(type) != nullptr ||
           type.ends_with("_callback") || is_one_of(type, {"context_notify", "native_function"});
}

std::string_view pointee_of(std::string_view type) {
    if (type.ends_with('*')) type.remove_suffix(1);
    // In "const char**" it belongs to what the elements point to.
    if (type.starts_with("const ") && !type.ends_with('*')) type.remove_prefix(6);
    return type;
}

const Handle* handle_of(std::string_view type) {
    static constexpr std::array<Handle, 9> handles = {
        {{"cl_device_id", "Device", CL_INVALID_DEVICE},
         {"cl_context", "Context", CL_INVALID_CONTEXT},
         {"cl_command_queue", "CommandQueue", CL_INVALID_COMMAND_QUEUE},
         {"cl_mem", "MemObject", CL_INVALID_MEM_OBJECT},
         {"cl_sampler", "Sampler", CL_INVALID_SAMPLER},
         {"cl_program", "Program", CL_INVALID_PROGRAM},
         {"cl_kernel", "Kernel", CL_INVALID_KERNEL},
         {"cl_event", "Event", CL_INVALID_EVENT},
         {"cl_command_buffer_khr", "CommandBufferKHR", CL_INVALID_COMMAND_BUFFER_KHR}}};
    const auto* found = std::ranges::find(handles, type, &Handle::type);
    return found == handles.end() ? nullptr : found;
}

}  // namespace clcheck::host
