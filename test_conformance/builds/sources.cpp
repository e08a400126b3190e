// Programs from source.
#include "test_conformance/builds/builds.hpp"

namespace clcheck::builds {
namespace {

enum class Ends : uint8_t { Terminated, ZeroLengths, Counted, FollowedByText, Mixed };

// Cuts the source anywhere, and overwrites the pieces right after the call.
Value in_pieces(Builder& b, const std::string& source, Ends ends) {
    Values pieces;
    Values sizes;
    Values lengths;
    for (size_t start = 0; start < source.size();) {
        const std::string piece = source.substr(start, 1 + b.random.below(b.random.one_in(3) ? 2 : 30));
        start += piece.size();
        const Ends end = ends == Ends::Mixed ? static_cast<Ends>(1 + b.random.below(3)) : ends;
        const bool is_counted = end == Ends::Counted || end == Ends::FollowedByText;
        const std::string stored = end == Ends::Counted ? piece : piece + (is_counted ? "#error" : "") + '\0';
        pieces.push_back(b.memory(stored.size(), Allocate::Placement::BeforeGuardPage));
        sizes.emplace_back(stored.size());
        b.store(pieces.back(), stored.size(), Content::repeating(Bytes(stored.begin(), stored.end())));
        lengths.emplace_back(is_counted ? piece.size() : 0);
    }
    b.overwrites_arguments = true;
    Value program = b.call("clCreateProgramWithSource", {b.context(), pieces.size(), list(pieces),
                                                         ends == Ends::Terminated ? Value() : list(lengths)});
    b.overwrites_arguments = false;
    for (size_t index = 0; index < pieces.size(); ++index)
        b.store(pieces[index], sizes[index], Content::repeating({'?'}));
    return program;
}

void expect_source(Builder& b, const Value& program, const std::string& source) {
    const Answer given = b.answer("clGetProgramInfo", {program, CL_PROGRAM_SOURCE});
    b.expect(same_text(given.data, source), "CL_PROGRAM_SOURCE");
    b.expect(given.size == source.size() + 1, "the size of CL_PROGRAM_SOURCE");
}

}  // namespace

void add_sources(Api& api) {
    api.function("clCreateProgramWithSource")
        .valid([](Builder& b) {
            return Arguments{b.context(), 2, list({"kernel void ", "empty(void) {}"})};
        })
        .fails(CL_INVALID_VALUE, "no_strings", {"count", 0})
        .fails(CL_INVALID_VALUE, "null_strings", {"strings", nullptr})
        .fails(CL_INVALID_VALUE, "null_first_string", {"strings", list({nullptr, "int f(void);"})})
        .fails(CL_INVALID_VALUE, "null_last_string", {"strings", list({"int f(void);", nullptr})})
        .fails(CL_INVALID_VALUE, "null_string_with_length",
               {{"strings", list({"int f(void);", nullptr})}, {"lengths", list({12, 4})}});

    const std::string rule =
        "the source is a copy of the strings, each up to its length or else its terminator";
    for (const auto& [situation, ends] :
         {std::pair("terminated_pieces", Ends::Terminated), std::pair("zero_lengths", Ends::ZeroLengths),
          std::pair("pieces_without_terminators", Ends::Counted),
          std::pair("pieces_of_longer_texts", Ends::FollowedByText),
          std::pair("mixed_pieces", Ends::Mixed)}) {
        api.add("clCreateProgramWithSource", "source", situation, rule, [ends = ends](Builder& b) {
            for (int turn = 0; turn < by_level(b.level, 2, 4, 32); ++turn)
                b.scenario([&] { expect_source(b, in_pieces(b, plain_source(), ends), plain_source()); });
        });
    }
    api.add("clCreateProgramWithSource", "source", "empty_piece", rule, [](Builder& b) {
        expect_source(b,
                      b.call_without_code("clCreateProgramWithSource",
                                          {b.context(), 4, list({"", "int f", "", "(void);"})}),
                      "int f(void);");
    });
    api.add("clCreateProgramWithSource", "source", "pieces_are_built", rule,
            [](Builder& b) {
                Builder::need(b.capabilities().has_compiler, "a compiler");
                // It ends without a newline.
                const std::string source =
                    "#define NAME \\\n    joined\nkernel void NAME(void) {}\nkernel void last(void) {}";
                const Value program = in_pieces(b, source, Ends::Mixed);
                b.call("clBuildProgram", {program, 1, list({b.device()})});
                expect_kernels(b, program, {"joined", "last"});
                expect_options(b, program, "");
                expect_source(b, program, source);
            })
        .costs(a_build);
    api.add("clCreateProgramWithSource", "source", "megabyte_of_text", rule,
            [](Builder& b) {
                Builder::need(b.capabilities().has_compiler, "a compiler");
                constexpr size_t size = 1 << 20;
                const Value blanks = b.memory(size);
                b.store(blanks, size, Content::repeating({'/', '*', ' ', 'x', ' ', '*', '/', '\n'}));
                const Value program =
                    b.call("clCreateProgramWithSource",
                           {b.context(), 2, list({blanks, plain_source()}), list({size, 0})});
                b.call("clBuildProgram", {program});
                expect_answer(b, program, {plain_answer}, "what the kernel after the comments stores");
            })
        .costs(a_build)
        .at(Level::Full);
}

}  // namespace clcheck::builds
