#include "harness/base/text.hpp"
#include "harness/catalogue/procedure.hpp"
#include "harness/teams/stage.hpp"
#include "test_conformance/suites.hpp"

// A load that reads more than its elements shows only where nothing follows them.
namespace clcheck {
namespace {

constexpr size_t page_bytes = 4096;
constexpr size_t calls = 4;

struct Load {
    std::string function;
    Type stored;
    VectorType result;
};

std::string source_of(const Load& load) {
    const std::string_view element = name_of(load.result.element);
    std::string source = text(
        "kernel void $load(global const {}* data, global {}* out, uint first) {{\n    const size_t i = "
        "get_global_id(0);\n"
        "    const {} r = {}(i, data + first);\n",
        name_of(load.stored), element, load.result.name(), load.function);
    for (unsigned lane = 0; lane < load.result.width; ++lane)
        source += text("    out[{} * i + {}] = r{};\n", load.result.width, lane,
                       load.result.width == 1 ? "" : text(".s{:x}", lane));
    return source + "}\n";
}

void run(const Load& load, Session& session) {
    Random random(session.context.seed, load.function);
    const Column data = plain_values(load.stored, page_bytes / size_of(load.stored), random);
    const size_t first = data.size() - calls * load.result.width;
    std::vector<Allowed> results;
    for (size_t index = first; index < data.size(); ++index)
        results.push_back(Allowed::bits(
            is_floating(load.stored) ? data[index].to_floating(load.result.element) : data[index]));
    Trial trial;
    const BufferHandle page = trial.input(data.bytes());
    trial.at_page_ends = {page.index};
    const BufferHandle out =
        trial.output(expect(std::move(results)), "the last elements before an inaccessible page");
    trial.launches = {{"load", {page, out, by_value(first)}, {calls}, {1}}};
    session.run(std::move(trial));
}

void add(std::vector<Procedure>& procedures, const Load& load, Level level) {
    procedures.push_back({case_id("vload_vstore", load.function, load.result.name() + "_global", "page_end"),
                          level,
                          6,
                          {load.result.element},
                          {},
                          [load](const Context&) { return source_of(load); },
                          [load](Session& session) { run(load, session); }});
}

}  // namespace

void add_page_ends(Catalogue& catalogue) {
    const Rule rule{"vector-data-load-and-store-functions", "a load reads its elements and no others"};
    std::vector<Procedure> plain;
    std::vector<Procedure> halves;
    for (const unsigned width : all_widths) {
        const Level level = width == 3 ? Level::Quick : Level::Full;
        add(halves, {"vload_half" + width_suffix(width), Type::Half, {Type::Float, width}}, level);
        for (const Type type : width == 1 ? std::vector<Type>() : all_types)
            add(plain, {text("vload{}", width), type, {type, width}}, level);
    }
    add_procedures(catalogue, "vload", rule, std::move(plain));
    add_procedures(catalogue, "vload_half", rule, std::move(halves));
}

}  // namespace clcheck
