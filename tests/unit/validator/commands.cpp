// What each command reads and writes, from its arguments alone.
#include <algorithm>

#include "harness/base/text.hpp"
#include "tests/unit/validator/validator.hpp"

namespace clcheck::validator {
namespace {

Rows pitched(Word start, const Three& counts, Word row_pitch, Word slice_pitch) {
    const Word row = row_pitch != 0 ? row_pitch : counts[0];
    return {start, counts, row, slice_pitch != 0 ? slice_pitch : row * counts[1]};
}

bool mentions(std::string_view words, std::string_view part) {
    return words.find(part) != std::string_view::npos;
}

std::vector<std::string> parameters_of(const std::string& source, const std::string& kernel) {
    const size_t name = source.find(text("void {}(", kernel));
    if (name == std::string::npos) return {};
    const size_t start = source.find('(', name) + 1;
    std::vector<std::string> found;
    for (const std::string_view each :
         split(std::string_view(source).substr(start, source.find(')', start) - start), ','))
        found.emplace_back(trim(each));
    return found;
}

}  // namespace

Rows Validator::rectangle(const std::string& side) {
    const Three origin = three(side + "_origin");
    Rows rows = pitched(0, three("region"), argument(side + "_row_pitch"), argument(side + "_slice_pitch"));
    rows.start = origin[0] + origin[1] * rows.row_pitch + origin[2] * rows.slice_pitch;
    return rows;
}

Touch Validator::texels(std::string_view image, std::string_view origin, bool writes) {
    const Thing& object = thing(argument(image));
    const Three first = three(origin);
    const Three region = three("region");
    Rows rows{0, {region[0] * object.steps[0], region[1], region[2]}, object.steps[1], object.steps[2]};
    for (size_t axis = 0; axis < 3; ++axis) {
        rows.start += first[axis] * object.steps[axis];
        if (region[axis] < 1 || first[axis] + region[axis] > object.extent[axis])
            breach("bounds", text("the region leaves {} along axis {}", object.name, axis));
    }
    return in_object(argument(image), rows, writes);
}

// Of a read or a write.
std::vector<Touch> Validator::touches_of_transfer(std::string_view verb) {
    const bool writes = verb.starts_with("Write");
    const Word host = argument("ptr");
    if (verb.ends_with("Rect"))
        return {in_object(argument("buffer"), rectangle("buffer"), writes),
                at_address(host, rectangle("host"), !writes)};
    if (verb.ends_with("Buffer"))
        return {in_object(argument("buffer"), row_of(argument("offset"), argument("size")), writes),
                at_address(host, row_of(0, argument("size")), !writes)};
    const Touch image = texels("image", "origin", writes);
    Rows rows = pitched(0, image.rows.counts, arguments_[5], arguments_[6]);
    if (thing(image.object).has_layers_as_rows && arguments_[6] != 0) rows.row_pitch = arguments_[6];
    return {image, at_address(host, rows, !writes)};
}

// A kernel reads through what is `const` or `read_only`, and writes through any other pointer or image. The
// parameters `from`, `to` and `size` say where, if it has them.
std::vector<Touch> Validator::touches_of_kernel() {
    Kernel& kernel = kernels_[argument("kernel")];
    if (kernel.parameters.empty()) breach("unknown", "the source has no kernel " + kernel.name);
    std::map<std::string, Word> numbers;
    std::vector<std::pair<Word, bool>> operands;
    for (size_t index = 0; index < kernel.parameters.size(); ++index) {
        const std::string& declared = kernel.parameters[index];
        if (!kernel.arguments.contains(index)) breach("kernel", text("{} is not set", declared));
        const Word value = kernel.arguments[index];
        if (mentions(declared, "*") || mentions(declared, "image")) {
            operands.emplace_back(value, !mentions(declared, "const ") && !mentions(declared, "read_only"));
        } else {
            numbers[declared.substr(declared.rfind(' ') + 1)] = value;
        }
    }
    std::vector<Touch> touches;
    if (kernel.name == "move_indirectly") {
        const Word table = operands.at(0).first;
        touches.push_back(at_address(table, row_of(0, 16), false));
        operands = {{cells_[table], false}, {cells_[table + 8], true}};
        for (const auto& [address, writes] : operands) {
            if (std::ranges::count(kernel.listed_pointers, base_of(address), base_of) == 0)
                breach("kernel", thing(address).name + " is not listed with clSetKernelExecInfo");
        }
    }
    const bool has_ranges = std::ranges::none_of(
        operands, [&](const auto& operand) { return thing(operand.first).kind == Thing::Kind::Image; });
    for (const auto& [value, writes] : operands) {
        const Thing& object = thing(value);
        const Rows rows = has_ranges && numbers.contains("size")
                              ? row_of(numbers[writes ? "to" : "from"], numbers["size"])
                              : row_of(0, object.size - offset_of(value));
        touches.push_back(object.is_memory_object() ? in_object(value, rows, writes)
                                                    : at_address(value, rows, writes));
    }
    for (Touch& touch : touches) touch.is_by_kernel = true;
    return touches;
}

std::vector<Touch> Validator::touches_of(std::string_view verb) {
    const Word size = argument("size");
    const auto range = [&](const char* buffer, const char* offset, Word bytes, bool writes) {
        return in_object(argument(buffer), row_of(argument(offset), bytes), writes);
    };
    const auto packed = [](const Touch& image) {
        return image.rows.counts[0] * image.rows.counts[1] * image.rows.counts[2];
    };
    const bool maps_to_write = (argument(verb == "SVMMap" ? "flags" : "map_flags") & ~CL_MAP_READ) != 0;
    std::vector<Touch> touches;
    if (verb.starts_with("Read") || verb.starts_with("Write")) {
        touches = touches_of_transfer(verb);
    } else if (verb == "CopyBuffer") {
        touches = {range("src_buffer", "src_offset", size, false),
                   range("dst_buffer", "dst_offset", size, true)};
    } else if (verb == "CopyBufferRect") {
        touches = {in_object(argument("src_buffer"), rectangle("src"), false),
                   in_object(argument("dst_buffer"), rectangle("dst"), true)};
    } else if (verb == "CopyImage") {
        touches = {texels("src_image", "src_origin", false), texels("dst_image", "dst_origin", true)};
    } else if (verb == "CopyImageToBuffer") {
        const Touch image = texels("src_image", "src_origin", false);
        touches = {image, range("dst_buffer", "dst_offset", packed(image), true)};
    } else if (verb == "CopyBufferToImage") {
        const Touch image = texels("dst_image", "dst_origin", true);
        touches = {range("src_buffer", "src_offset", packed(image), false), image};
    } else if (verb == "FillBuffer" || verb == "MapBuffer") {
        touches = {range("buffer", "offset", size, verb == "FillBuffer" || maps_to_write)};
    } else if (verb == "FillImage" || verb == "MapImage") {
        touches = {texels("image", "origin", verb == "FillImage" || maps_to_write)};
    } else if (verb == "SVMMemFill" || verb == "SVMMap") {
        touches = {at_address(argument("svm_ptr"), row_of(0, size), verb == "SVMMemFill" || maps_to_write)};
    } else if (verb == "SVMMemcpy") {
        touches = {at_address(argument("src_ptr"), row_of(0, size), false),
                   at_address(argument("dst_ptr"), row_of(0, size), true)};
    } else if (verb == "NDRangeKernel" || verb == "Task") {
        touches = touches_of_kernel();
    } else if (verb == "NativeKernel") {
        // It is a callback that copies from its first buffer to its second.
        for (const Word buffer : elements("mem_list", argument("num_mem_objects"))) {
            touches.push_back(
                in_object(buffer, row_of(0, cells_[argument("args") + copied_bytes]), !touches.empty()));
            touches.back().is_by_kernel = true;
        }
    } else if (verb == "MigrateMemObjects") {
        // No other access may overlap a migration, so it counts as a write.
        for (const Word object : elements("mem_objects", argument("num_mem_objects")))
            touches.push_back(in_object(object, row_of(0, thing(object).size), true));
        return touches;
    } else if (verb == "SVMMigrateMem") {
        const std::vector<Word> sizes = elements("sizes", argument("num_svm_pointers"));
        for (const Word address : elements("svm_pointers", argument("num_svm_pointers"))) {
            const Word bytes = sizes.empty() ? 0 : sizes[touches.size()];
            touches.push_back(bytes != 0
                                  ? at_address(address, row_of(0, bytes), true)
                                  : at_address(base_of(address), row_of(0, thing(address).size), true));
        }
        return touches;
    } else if (!verb.ends_with("WithWaitList") && !mentions(verb, "Unmap") && verb != "SVMFree" &&
               verb != "CommandBufferKHR") {
        breach("unknown", "the validator does not know this command");
    }
    check_operands(touches, verb.starts_with("Read") || verb.starts_with("Write") || verb.starts_with("Map"));
    return touches;
}

// Copies and fills ignore access flags.
void Validator::check_operands(const std::vector<Touch>& touches, bool is_for_host) {
    for (const Touch& touch : touches) {
        const Thing& object = thing(touch.object);
        const bool reads = !touch.writes || (argument("map_flags") & CL_MAP_READ) != 0;
        Word forbidden = touch.is_by_kernel ? (touch.writes ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY) : 0;
        if (is_for_host)
            forbidden = CL_MEM_HOST_NO_ACCESS | (reads ? CL_MEM_HOST_WRITE_ONLY : 0) |
                        (touch.writes ? CL_MEM_HOST_READ_ONLY : 0);
        if ((object.flags & forbidden) != 0) breach("access flags", object.name + " cannot be used so");
        for (const Touch& other : touches) {
            const Thing& second = thing(other.object);
            if (&other == &touch || !touch.writes || second.storage != object.storage) continue;
            const bool overlaps = touch.object == other.object ? touch.rows.meets(other.rows)
                                                               : object.claim.meets(second.claim);
            if (overlaps) breach("overlap", text("it writes {} where it reads {}", object.name, second.name));
        }
    }
}

bool Validator::kernel_call(std::string_view name, Word made) {
    const auto text_in = [](const host::Value& value) {
        return value->kind == host::Node::Kind::List ? value->operands.at(0)->name : value->name;
    };
    if (name == "clCreateProgramWithSource") {
        sources_[made] = text_in(call_->arguments[2]);
    } else if (name == "clCreateKernel") {
        const std::string kernel = text_in(call_->arguments[1]);
        kernels_[made] = {kernel, parameters_of(sources_[arguments_[0]], kernel)};
    } else if (name == "clCloneKernel") {
        kernels_[made] = kernels_[arguments_[0]];
    } else if (name == "clSetKernelArg" || name == "clSetKernelArgSVMPointer") {
        const Word value = name == "clSetKernelArg" ? elements("arg_value", 1).at(0) : argument("arg_value");
        if (thing(value).is_memory_object()) use_handle(value, false);
        kernels_[arguments_[0]].arguments[arguments_[1]] = value;
    } else if (name == "clSetKernelExecInfo") {
        kernels_[arguments_[0]].listed_pointers = elements("param_value", argument("param_value_size") / 8);
    } else {
        return false;
    }
    return true;
}

}  // namespace clcheck::validator
