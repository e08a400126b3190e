#include "tests/unit/parsers.hpp"

#include <fstream>

#include "harness/base/error.hpp"
#include "harness/gate/gate.hpp"
#include "harness/reports/html.hpp"
#include "harness/reports/junit.hpp"
#include "harness/results/folder.hpp"
#include "harness/worker/protocol.hpp"

namespace clcheck {
namespace {

const Path fixtures = Path(CLCHECK_FIXTURES) / "format-1";

Path saved(const char* name, const std::string& bytes) {
    static const TemporaryFolder folder;
    std::ofstream(folder.path() / name) << bytes;
    return folder.path() / name;
}

void require(bool holds, const char* property) {
    if (!holds) throw std::logic_error(property);
}

void read_selector(const std::string& bytes) {
    const Selector selector(bytes);
    require(Selector(selector.written()).parts() == selector.parts(), "a selector reads as it is written");
    const std::string_view id = "vload_vstore.vload4.int4_global.buffer";
    require(selector.match(id, {"vload"}) == Selector::Match::No || selector.admits_suite(parts_of(id)[0]),
            "a match has an admitted suite");
}

void read_and_update_baseline(const std::string& bytes) {
    const Path path = saved("fails.csv", bytes);
    auto before = read_baseline(path);
    update_baselines({path}, {{"a.b.c.d", {"a.b.c.d", Status::Crash}}});
    const auto after = read_baseline(path);
    before.insert_or_assign("a.b.c.d", BaselineEntry{"a.b.c.d", Status::Crash, 0});
    require(before.size() == after.size(), "an update loses no entry");
    for (const auto& [id, entry] : before)
        require(after.at(id).status == entry.status, "an update changes no other entry");
}

void read_known(const std::string& bytes) {
    for (const KnownBug& bug : read_known_bugs({saved("known.json", bytes)}))
        require(!bug.cases.empty() && !bug.statuses.empty() && !bug.reason.empty(), "an entry is whole");
}

void read_and_report(const std::string& record, const std::string& log) {
    saved("run.json", record);
    const Path folder = saved("results.jsonl", log).parent_path();
    const RunResults run = read_results(folder);
    require(junit_xml({&run, 1}).find('\0') == std::string::npos && !html_report({&run, 1}).empty(),
            "results give reports");
    saved("run.json", to_json_text(run.record));
    saved("results.jsonl", json_lines(run.results));
    require(read_results(folder).results.size() == run.results.size(),
            "results that were read can be stored again");
}

void read_message(const std::string& bytes) {
    const std::optional<Message> message = decode(bytes);
    if (!message) throw UserError("no message");
    const std::string line = encode(*message);
    require(line.find('\n') == line.size() - 1, "a message is one line");
}

}  // namespace

const std::vector<Parser>& parsers() {
    static const std::string record = read_file(fixtures / "run/run.json");
    static const std::string log = read_file(fixtures / "run/results.jsonl");
    static const std::vector<Parser> all = {
        {"selector", "vload*.vload.int?_global.buffer", read_selector},
        {"baseline", read_file(fixtures / "baseline.csv"), read_and_update_baseline},
        {"patterns", read_file(fixtures / "skips.txt"),
         [](const std::string& bytes) { Patterns::read({saved("skips.txt", bytes)}).matches("a.b.c.d"); }},
        {"known_bugs", read_file(fixtures / "known.json"), read_known},
        {"record", record, [](const std::string& bytes) { read_and_report(bytes, log); }},
        {"log", log, [](const std::string& bytes) { read_and_report(record, bytes); }},
        {"attempt", encode(Attempt{read_results(fixtures / "run").results, Trouble{}, "", "", "", ""}),
         read_message},
        {"inventory", encode(Inventory{{read_record(fixtures / "run").device}, {}}), read_message}};
    return all;
}

}  // namespace clcheck

// Five bytes choose the parser, and whether the rest is its whole input or replaces which part of its sample.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data,
                                      size_t size) {  // NOLINT(readability-identifier-naming)
    constexpr size_t head = 5;
    if (size < head) return 0;
    const clcheck::Parser& parser = clcheck::parsers()[data[0] % clcheck::parsers().size()];
    const std::string rest(data + head, data + size);
    std::string bytes = parser.sample;
    bytes.replace((size_t{data[2]} << 8 | data[3]) % bytes.size(), data[4], rest);
    try {
        parser.read(data[1] % 2 == 0 ? rest : bytes);
    } catch (const clcheck::UserError&) {
        return 0;
    }
    return 0;
}
