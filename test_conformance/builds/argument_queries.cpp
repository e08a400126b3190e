// clGetKernelArgInfo for every qualifier, and the arguments that only these kernels have.
#include "test_conformance/builds/builds.hpp"

namespace clcheck::builds {
namespace {

// Few enough for any device's limits on arguments, those in constant memory included.
constexpr size_t parameters_a_kernel = 4;

struct Declared {
    // The situation of the cases that it is judged in.
    std::string sort;
    std::string declaration;
    std::string type;
    cl_kernel_arg_address_qualifier space = CL_KERNEL_ARG_ADDRESS_PRIVATE;
    cl_kernel_arg_type_qualifier qualifiers = CL_KERNEL_ARG_TYPE_NONE;
    cl_kernel_arg_access_qualifier access = CL_KERNEL_ARG_ACCESS_NONE;
};

void add_pointers(std::vector<Declared>& all) {
    const std::array<const char*, 5> pointees = {"int", "float4", "uchar", "record", "void"};
    for (const auto& [word, space] : {std::pair<const char*, cl_uint>("global", CL_KERNEL_ARG_ADDRESS_GLOBAL),
                                      {"__local", CL_KERNEL_ARG_ADDRESS_LOCAL},
                                      {"constant", CL_KERNEL_ARG_ADDRESS_CONSTANT}}) {
        const bool is_constant = space == CL_KERNEL_ARG_ADDRESS_CONSTANT;
        for (cl_kernel_arg_type_qualifier bits = 0; bits < 8; ++bits) {
            const char* pointee = pointees.at(all.size() % pointees.size());
            all.push_back(
                {is_constant ? "constant_pointers" : "qualified_pointers",
                 text("{} {}{} {}* {}", word, (bits & CL_KERNEL_ARG_TYPE_CONST) != 0 ? "const " : "", pointee,
                      (bits & CL_KERNEL_ARG_TYPE_VOLATILE) != 0 ? "volatile " : "",
                      (bits & CL_KERNEL_ARG_TYPE_RESTRICT) != 0 ? "restrict" : ""),
                 text("{}*", pointee), space, is_constant ? bits | CL_KERNEL_ARG_TYPE_CONST : bits});
        }
    }
    // These qualify the pointer itself.
    for (const char* qualifier : {"const", "volatile"})
        all.push_back(
            {"qualified_pointers", text("global int* {}", qualifier), "int*", CL_KERNEL_ARG_ADDRESS_GLOBAL});
}

std::vector<Declared> declared(const Builder& b) {
    std::vector<Declared> all;
    add_pointers(all);
    for (const char* type : {"char", "ushort", "float", "uint3", "char16", "record", "count"})
        all.push_back({"by_value", type, type});
    for (const char* qualifier : {"const", "volatile", "private"})
        all.push_back({"by_value", text("{} int", qualifier), "int"});
    for (const char* type : {"char", "short", "int"}) {
        all.push_back({"unsigned_spelt_out", text("unsigned {}", type), text("u{}", type)});
        all.push_back({"unsigned_spelt_out", text("global unsigned {} *", type), text("u{}*", type),
                       CL_KERNEL_ARG_ADDRESS_GLOBAL});
    }
    if (!b.capabilities().abilities.contains("images")) return all;
    const cl_uint global = CL_KERNEL_ARG_ADDRESS_GLOBAL;
    all.push_back({"opaque_types", "image2d_t", "image2d_t", global, 0, CL_KERNEL_ARG_ACCESS_READ_ONLY});
    all.push_back(
        {"opaque_types", "read_only image3d_t", "image3d_t", global, 0, CL_KERNEL_ARG_ACCESS_READ_ONLY});
    all.push_back(
        {"opaque_types", "write_only image2d_t", "image2d_t", global, 0, CL_KERNEL_ARG_ACCESS_WRITE_ONLY});
    all.push_back({"opaque_types", "sampler_t", "sampler_t"});
    return all;
}

std::string source_of(const Builder& b) {
    std::string source =
        "typedef struct { int a; float b; } record;\ntypedef uint count;\n"
        "kernel void asked(int first, global const float4* restrict second) {}\n";
    const std::vector<Declared> all = declared(b);
    for (size_t start = 0; start < all.size(); start += parameters_a_kernel) {
        Names parameters;
        for (size_t index = start; index < std::min(all.size(), start + parameters_a_kernel); ++index)
            parameters.push_back(text("{} p{}", all[index].declaration, index));
        source += text("kernel void k{}({}) {{}}\n", start / parameters_a_kernel, join(parameters, ", "));
    }
    if (b.capabilities().abilities.contains("images"))
        source +=
            "kernel void opaque(read_only image2d_t in, write_only image2d_t out, sampler_t sampler) {}\n";
    return source;
}

Value described(Builder& b) { return b.program(source_of(b), "-cl-kernel-arg-info"); }

void judge(Builder& b, const Value& program, cl_kernel_arg_info query, const Declared& right, size_t index) {
    const char* function = "clGetKernelArgInfo";
    const Arguments asked = {b.call("clCreateKernel", {program, text("k{}", index / parameters_a_kernel)}),
                             index % parameters_a_kernel, query};
    const std::string about = text("the answer for `{}`", trim(right.declaration));
    if (query == CL_KERNEL_ARG_NAME)
        b.expect(same_text(b.answer(function, asked).data, text("p{}", index)), about);
    if (query == CL_KERNEL_ARG_TYPE_NAME)
        b.expect(same_text(b.answer(function, asked).data, right.type), about);
    if (query == CL_KERNEL_ARG_TYPE_QUALIFIER)
        b.expect(b.info("cl_kernel_arg_type_qualifier", function, asked) == right.qualifiers, about);
    if (query == CL_KERNEL_ARG_ACCESS_QUALIFIER)
        b.expect(b.info("cl_kernel_arg_access_qualifier", function, asked) == right.access, about);
    if (query == CL_KERNEL_ARG_ADDRESS_QUALIFIER) {
        b.expect(b.info("cl_kernel_arg_address_qualifier", function, asked) == right.space, about,
                 right.type.starts_with("image") ? "an image is declared without an address qualifier" : "");
    }
}

constexpr std::array<cl_kernel_arg_info, 5> queries = {
    CL_KERNEL_ARG_ADDRESS_QUALIFIER, CL_KERNEL_ARG_ACCESS_QUALIFIER, CL_KERNEL_ARG_TYPE_NAME,
    CL_KERNEL_ARG_TYPE_QUALIFIER, CL_KERNEL_ARG_NAME};

void add_declarations(Api& api) {
    for (const cl_kernel_arg_info query : queries) {
        for (const std::string_view sort :
             {"qualified_pointers", "constant_pointers", "by_value", "unsigned_spelt_out", "opaque_types"}) {
            api.add("clGetKernelArgInfo", constant_name("cl_kernel_arg_info", query), sort,
                    "the answer follows from the parameter's declaration", [=](Builder& b) {
                        if (sort == "opaque_types") b.need("images");
                        const Value program = described(b);
                        const std::vector<Declared> all = declared(b);
                        for (size_t index = 0; index < all.size(); ++index) {
                            if (all[index].sort == sort)
                                b.scenario([&] { judge(b, program, query, all[index], index); });
                        }
                    });
        }
    }
    api.add("clGetKernelArgInfo", "CL_KERNEL_ARG_NAME", "after_a_link",
            "-cl-kernel-arg-info may be given to clCompileProgram",
            [](Builder& b) {
                const Value program = linked(b, {compiled(b, source_of(b), "-cl-kernel-arg-info")});
                judge(b, program, CL_KERNEL_ARG_NAME, declared(b).at(5), 5);
            })
        .costs(a_build)
        .at(Level::Full)
        .only_warns("a linked program is not itself made from source");
    api.add("clGetKernelArgInfo", "CL_KERNEL_ARG_INFO_NOT_AVAILABLE", "without_the_option",
            "without -cl-kernel-arg-info the information is refused, or else right",
            [](Builder& b) {
                const Value name = b.memory(64);
                const Call call =
                    b.attempt("clGetKernelArgInfo",
                              {b.kernel(plain_source(), "answer"), 0, CL_KERNEL_ARG_NAME, 63, name},
                              {CL_KERNEL_ARG_INFO_NOT_AVAILABLE, CL_SUCCESS});
                b.expect(implies(call.code == CL_SUCCESS, same_text(name, "out")), "the name");
            })
        .at(Level::Quick);
}

void add_opaque_arguments(Api& api) {
    const auto fails = [&](const Codes& codes, const char* situation, unsigned index,
                           const std::function<Value(Builder&)>& object) {
        refuses(api, "clSetKernelArg", codes, situation, [=](Builder& b) {
            b.need("images");
            return Arguments{b.call("clCreateKernel", {described(b), "opaque"}), index, sizeof(void*),
                             list("void*", {object(b)})};
        });
    };
    const auto or_older = [](cl_int code) {
        return Codes(code).or_warn({CL_INVALID_ARG_VALUE},
                                   "older specifications allow this code for any bad value");
    };
    fails(or_older(CL_INVALID_SAMPLER), "null_sampler", 2, [](Builder&) { return Value(); });
    fails(or_older(CL_INVALID_MEM_OBJECT), "null_image", 0, [](Builder&) { return Value(); });
    fails(CL_INVALID_ARG_VALUE, "write_only_image_to_read", 0,
          [](Builder& b) { return small_image(b, CL_MEM_WRITE_ONLY); });
    fails(CL_INVALID_ARG_VALUE, "read_only_image_to_write", 1,
          [](Builder& b) { return small_image(b, CL_MEM_READ_ONLY); });
}

}  // namespace

void add_argument_queries(Api& api) {
    const auto reads = [](const char* right) {
        return
            [right](Builder& b, const Reply& reply) { b.expect(same_text(reply.data, right), "the answer"); };
    };
    api.function("clGetKernelArgInfo")
        .valid([](Builder& b) {
            return Arguments{b.call("clCreateKernel", {described(b), "asked"}), 1, CL_KERNEL_ARG_NAME, 64,
                             b.memory(64)};
        })
        .fails(CL_INVALID_ARG_INDEX, "index_past_the_last", {"arg_index", 2})
        .fails(CL_INVALID_ARG_INDEX, "largest_index", {"arg_index", UINT32_MAX})
        .query(CL_KERNEL_ARG_ADDRESS_QUALIFIER, "cl_kernel_arg_address_qualifier",
               "is the declared address space", answer_is(CL_KERNEL_ARG_ADDRESS_GLOBAL))
        .query(CL_KERNEL_ARG_ACCESS_QUALIFIER, "cl_kernel_arg_access_qualifier", "is none for a pointer",
               answer_is(CL_KERNEL_ARG_ACCESS_NONE))
        .query(CL_KERNEL_ARG_TYPE_QUALIFIER, "cl_kernel_arg_type_qualifier", "has the declared qualifiers",
               answer_is(CL_KERNEL_ARG_TYPE_CONST | CL_KERNEL_ARG_TYPE_RESTRICT))
        .query(CL_KERNEL_ARG_TYPE_NAME, "char[]", "is the type without qualifiers and spaces",
               reads("float4*"))
        .query(CL_KERNEL_ARG_NAME, "char[]", "is the parameter's name", reads("second"));
    add_declarations(api);
    add_opaque_arguments(api);
}

}  // namespace clcheck::builds
