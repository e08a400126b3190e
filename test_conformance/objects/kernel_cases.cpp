#include "test_conformance/objects/kernel_cases.hpp"

#include <algorithm>

namespace clcheck::objects {

HostCase& BuiltinCases::add(std::string_view builtin, std::string_view subject, std::string_view situation,
                            std::string rule, std::function<void(Builder&)> write) {
    cases_.push_back(
        {case_id(suite_, builtin, subject, situation), {anchor_, std::move(rule)}, std::move(write)});
    return cases_.back();
}

void BuiltinCases::add_to(Catalogue& catalogue) {
    catalogue.add(std::make_unique<HostGroup>(std::exchange(cases_, {})));
}

const std::vector<Cargo>& cargoes() {
    static const std::vector<Cargo> all = [] {
        std::vector<Cargo> made;
        for (const Type element : all_types) {
            for (const unsigned width : all_widths) {
                const VectorType type{element, width};
                // Many cases need only uint, and get a small program.
                const std::string batch = type.name() == "uint" ? "word" : std::string(name_of(element));
                made.push_back({type.name(), batch, element, type.size(), size_t{size_of(element)} * width});
            }
        }
        made.push_back({"struct_of_3_bytes", "struct", Type::UChar, 3, 3, "uchar a, b, c;"});
        made.push_back({"struct_of_12_bytes", "struct", Type::Float, 12, 12, "float a; short b[2]; int c;"});
        made.push_back({"struct_with_padding", "struct", Type::Int, 32, 17, "int4 a; char b;"});
        // Every device that has pipes takes packets of this size.
        made.push_back({"struct_of_1024_bytes", "struct", Type::UInt, 1024, 1024, "uint a[256];"});
        return made;
    }();
    return all;
}

const Cargo& cargo_named(std::string_view name) { return *std::ranges::find(cargoes(), name, &Cargo::name); }

std::string for_batch_of(const Builder& b, const Cargo& cargo, std::string_view code) {
    if (std::string reason = missing_type(cargo.element, b.capabilities()); !reason.empty())
        throw Lacks{std::move(reason)};
    std::string source;
    for (const Cargo& each : cargoes()) {
        if (each.batch != cargo.batch) continue;
        if (!each.members.empty()) source += text("typedef struct {{ {} }} {};\n", each.members, each.name);
        source += replace_all(code, "$T", each.name);
    }
    return source;
}

Content new_values(Builder& b, const Cargo& cargo) {
    if (!is_floating(cargo.element)) return b.new_noise();
    // A prime, so that no two values of a case are alike.
    Bytes cycle(509);
    // Whichever byte holds an exponent's two highest bits, they are 0 and 1.
    for (uint8_t& byte : cycle) byte = static_cast<uint8_t>((b.random.bits() & 0x9f) | 0x20);
    return Content::repeating(std::move(cycle));
}

void expect_values(Builder& b, const Value& address, const Cargo& cargo, size_t count, const Content& content,
                   const std::string& about) {
    if (cargo.used == cargo.size) return b.expect_bytes(address, count * cargo.size, content, about);
    for (size_t each = 0; each < count; ++each) {
        b.expect_bytes(address + each * cargo.size, cargo.used, content.from(each * cargo.size),
                       text("{}, number {}", about, each));
    }
}

Content content_of(const Words& words) {
    const auto* first = reinterpret_cast<const uint8_t*>(words.data());
    return Content::repeating(Bytes(first, first + words.size() * sizeof(uint32_t)));
}

Value buffer_of(Builder& b, size_t size, const Content& content) {
    const Value source = b.memory(size);
    b.store(source, size, content);
    return b.call("clCreateBuffer", {b.context(), CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, size, source});
}

Value read_back(Builder& b, const Value& buffer, size_t size) {
    Value copy = b.noise(size);
    b.call("clEnqueueReadBuffer", {b.queue(), buffer, CL_TRUE, 0, size, copy});
    return copy;
}

bool has_sub_groups(const Builder& b) {
    return b.capabilities().has("cl_khr_subgroups") || b.capabilities().has("__opencl_c_subgroups");
}

Value newest_kernel(Builder& b, const std::string& source, const std::string& name,
                    const std::string& options) {
    const Capabilities& device = b.capabilities();
    std::string pragmas = preamble(device);
    if (device.has("cl_khr_subgroups")) pragmas += "#pragma OPENCL EXTENSION cl_khr_subgroups : enable\n";
    const int language = device.languages.empty() ? device.language : device.languages.back();
    const Value program =
        b.program(pragmas + source, text("-cl-std=CL{} {}", version_name(language), options));
    return b.call("clCreateKernel", {program, name});
}

void set_arguments(Builder& b, const Value& kernel, const Values& arguments) {
    for (unsigned index = 0; index < arguments.size(); ++index) {
        const std::string& type = arguments[index]->type;
        b.set_argument(kernel, index, handle_of(type) != nullptr ? type : "cl_uint", arguments[index]);
    }
}

size_t group_size_up_to(const Builder& b, size_t wanted) {
    const Capabilities& device = b.capabilities();
    return std::min<uint64_t>({wanted, device.max_group_size, device.max_item_sizes.front()});
}

Value launch_groups(Builder& b, const Value& kernel, const Values& arguments, size_t groups,
                    size_t group_size, const Values& waits) {
    set_arguments(b, kernel, arguments);
    if (group_size > 1) {
        b.assume(b.info("size_t", "clGetKernelWorkGroupInfo",
                        {kernel, b.device(), CL_KERNEL_WORK_GROUP_SIZE}) >= group_size,
                 text("work-groups of {} for this kernel", group_size));
    }
    return b.enqueue("clEnqueueNDRangeKernel",
                     {b.queue(), kernel, 1, nullptr, list({groups * group_size}), list({group_size})}, waits);
}

}  // namespace clcheck::objects
