// Draws the forms of a case, builds their program, and judges what it stores.
#include "test_conformance/language_units/forms.hpp"

#include <numeric>

#include "harness/host/header_file.hpp"
#include "test_conformance/objects/kernel_cases.hpp"

namespace clcheck::language_units {
namespace {

// The folder is known only when the case runs, so the options are put together in host memory.
Value with_folder(Builder& b, const std::string& options, const Value& search_option) {
    const Value path = search_option + std::string_view("-I ").size();
    b.assume(load("cl_uchar", path) != '"', "a temporary folder without spaces in its path");
    const Value length = b.variable("size_t", length_of(path));
    const std::vector<std::string_view> pieces = split(options, Form::folder);
    Value whole = b.memory(options.size() + pieces.size() * length);
    size_t letters = 0;
    for (size_t index = 0; index < pieces.size(); ++index) {
        const Bytes piece(pieces[index].begin(), pieces[index].end());
        if (!piece.empty())
            b.store(whole + letters + index * length, piece.size(), Content::repeating(piece));
        letters += piece.size();
        if (index + 1 == pieces.size()) break;
        b.repeat(length, [&](const Value& at) {
            b.assign(load("cl_uchar", whole + letters + index * length, at), load("cl_uchar", path, at));
        });
    }
    return whole;
}

Value build_whole(Builder& b, const Family& family, const std::vector<Form>& forms) {
    std::string options = builds::language_option(forms.front().language);
    if (!forms.front().kernels.empty()) options += " -cl-kernel-arg-info";
    Value search_option;
    for (const Form& form : forms) {
        options += with_prefix(form, form.options);
        for (const Header& header : form.headers)
            search_option = write_header(b, with_prefix(form, header.name), with_prefix(form, header.source));
    }
    Value program = builds::unbuilt(b, kernel_source(forms));
    b.attempt(
        "clBuildProgram",
        {program, 0, nullptr, search_option.is_null() ? options : with_folder(b, options, search_option)},
        family.build_doubt.empty()
            ? Codes()
            : Codes().or_warn({CL_BUILD_PROGRAM_FAILURE, CL_INVALID_BUILD_OPTIONS}, family.build_doubt));
    for (const Form& form : forms) {
        for (const Header& header : form.headers) remove_header(b, with_prefix(form, header.name));
    }
    return program;
}

// The cases take turns in going through libraries and in switching the optimiser off.
Value link_units(Builder& b, const std::vector<Form>& forms) {
    const size_t number = forms.front().case_number;
    const std::string options =
        builds::language_option(forms.front().language) + (number % 4 == 3 ? " -cl-opt-disable" : "");
    Values inputs = {builds::compiled(b, kernel_source(forms), options)};
    for (size_t unit = 1; unit < Form::most_units; ++unit) {
        const std::string source = unit_source(forms, unit);
        if (!source.empty()) inputs.push_back(builds::compiled(b, source, options));
    }
    Random random = forms.front().common;
    random.shuffle(inputs);
    for (int libraries = number % 2 == 0 ? random.between(1, 2) : 0; libraries > 0; --libraries) {
        const Values members(inputs.begin() + static_cast<int>(random.below(inputs.size())), inputs.end());
        inputs.resize(inputs.size() - members.size());
        inputs.push_back(builds::linked(b, members, "-create-library"));
        random.shuffle(inputs);
    }
    return builds::linked(b, inputs);
}

// Each work-item stores all the probes, in a row of its own.
void expect_probes(Builder& b, const Value& kernel, const std::vector<Probe>& probes, size_t group_size,
                   const Values& further_arguments) {
    builds::Words wrong;
    for (size_t item = 0; item < group_size; ++item) {
        for (const Probe& probe : probes) wrong.push_back(~probe.value);
    }
    Values arguments = {builds::buffer_of(b, wrong)};
    arguments.insert(arguments.end(), further_arguments.begin(), further_arguments.end());
    objects::launch_groups(b, kernel, arguments, 1, group_size);
    const Value stored = objects::read_back(b, arguments.front(), 4 * wrong.size());
    for (size_t place = 0; place < wrong.size(); ++place) {
        const Probe& probe = probes[place % probes.size()];
        b.expect(load("cl_uint", stored, place) == probe.value, probe.about, probe.doubt);
    }
}

void expect_side_kernel(Builder& b, const Value& program, const SideKernel& side) {
    const std::string about = "the kernel " + shortened(side.name, 24);
    const Value kernel = b.call("clCreateKernel", {program, side.name});
    b.expect(same_text(b.answer("clGetKernelInfo", {kernel, CL_KERNEL_FUNCTION_NAME}).data, side.name),
             "the name of " + about);
    b.expect(same_text(b.answer("clGetKernelArgInfo", {kernel, 0, CL_KERNEL_ARG_NAME}).data, side.parameter),
             "the name of a kernel's parameter");
    expect_probes(b, kernel, {{"the result of " + about, side.value}}, 1, {});
}

}  // namespace

void Form::probe(const std::string& kind, const std::string& expression, uint32_t value,
                 const std::string& doubt) {
    body += text("out[{}] = {};\n", probes.size(), expression);
    probes.push_back({text("{}, {}", kind, shortened(with_prefix(*this, expression), 80)), value, doubt});
}

void Form::count_constant(size_t bytes) {
    ++constants;
    constant_bytes += bytes;
}

std::vector<Type> Form::number_types() const {
    std::vector<Type> types = all_types;
    std::erase_if(types, [this](Type type) { return type == Type::Half || !device.has(type); });
    return types;
}

std::string with_prefix(const Form& form, std::string_view code) {
    return replace_all(code, "$", text("f{}_", form.index));
}

std::string filled(std::string_view pattern, const Names& texts) {
    std::string code(pattern);
    for (size_t index = 0; index < texts.size(); ++index)
        code = replace_all(code, text("%{}", static_cast<char>('A' + index)), texts[index]);
    return code;
}

std::vector<Form> draw_forms(Builder& b, const Family& family, size_t number) {
    const Capabilities& device = b.capabilities();
    Builder::need(device.has_compiler, "a compiler");
    if (family.has_globals) b.need("__opencl_c_program_scope_global_variables");
    if (family.has_images) b.need("images");
    const uint64_t seed = number == 0 ? 0 : b.random.bits();
    const int language =
        (number + 1) % family.cases_for_each_old_one == 0 && !family.has_globals ? 120 : device.language;
    const size_t unit_count = !family.is_linked ? 1 : number == 0 ? 3 : 2 + seed % (Form::most_units - 1);
    // A driver may count each object as an argument. Every full-profile device gets the same program.
    const uint64_t most_constants = std::min<uint64_t>(b.number(CL_DEVICE_MAX_CONSTANT_ARGS), 8);
    size_t constants = 0;
    size_t constant_bytes = 0;
    std::vector<Form> forms;
    for (size_t index = 0; index < family.forms; ++index) {
        Form form{device,
                  language,
                  number,
                  index,
                  unit_count,
                  Random(seed, text("{} {}", family.name, index)),
                  Random(seed, family.name)};
        family.draw(form);
        if (constants + form.constants > most_constants ||
            constant_bytes + form.constant_bytes > device.constant_bytes)
            continue;
        constants += form.constants;
        constant_bytes += form.constant_bytes;
        if (b.items.holds(index) && !(form.body + form.units[0]).empty()) forms.push_back(std::move(form));
    }
    Builder::need(!forms.empty(), "more constant memory or another language for these forms");
    return forms;
}

std::string unit_source(const std::vector<Form>& forms, size_t unit) {
    std::string source;
    for (const Form& form : forms) source += with_prefix(form, form.units[unit]);
    return source;
}

std::string kernel_source(const std::vector<Form>& forms) {
    std::string outermost;
    std::string blocks;
    size_t probes = 0;
    for (const Form& form : forms) {
        outermost += with_prefix(form, form.outermost);
        if (!form.body.empty()) blocks += text("{{\n{}}}\n", indent(with_prefix(form, form.body), "    "));
        if (!form.probes.empty()) blocks += text("out += {};\n", form.probes.size());
        probes += form.probes.size();
    }
    return text("{}kernel void answer(global uint* out, global const uint* in) {{\n{}}}\n",
                unit_source(forms, 0),
                indent(text("{}out += get_global_id(0) * {};\n{}", outermost, probes, blocks), "    "));
}

void run_forms(Builder& b, const Family& family, const std::vector<Form>& forms) {
    const Value program = family.is_linked ? link_units(b, forms) : build_whole(b, family, forms);
    std::vector<Probe> probes;
    for (const Form& form : forms) {
        probes.insert(probes.end(), form.probes.begin(), form.probes.end());
        for (const SideKernel& side : form.kernels) expect_side_kernel(b, program, side);
    }
    if (probes.empty()) return;
    builds::Words inputs(Form::inputs);
    std::iota(inputs.begin(), inputs.end(), 0);
    const Value kernel = b.call("clCreateKernel", {program, "answer"});
    expect_probes(b, kernel, probes, objects::group_size_up_to(b, family.group_size),
                  {builds::buffer_of(b, inputs)});
}

}  // namespace clcheck::language_units
