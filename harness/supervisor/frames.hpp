#pragma once

#include "harness/base/json.hpp"
#include "harness/catalogue/group.hpp"
#include "harness/supervisor/process.hpp"
#include "harness/worker/loading.hpp"

// What the supervisor and a keeper say to each other, over a launcher's stdin and stdout. A *keeper* is the
// process that a launcher starts. It starts workers on its machine one at a time, passes on what they say,
// and tells how they end: a launcher's own exit code cannot tell a crash from a lost connection.
namespace clcheck {

// The keeper's first line is this and its `identity`. Whatever a login prints before it is passed over.
constexpr std::string_view greeting = "clcheck's keeper, version ";

// The two sides name cases by their places, so they must have one catalogue.
std::string identity(const Catalogue& catalogue);

// The first letter of each further line. All but a Channel's go on in JSON.
enum class Frame : char {
    // To the keeper, with a Setting. It answers with the same letter, or with a Refusal.
    Start = 'S',
    Kill = 'K',
    // A line to the worker or from it.
    Channel = 'C',
    // From the keeper.
    Refusal = 'R',
    Output = 'O',
    Vitals = 'V',
    Ending = 'E',
};

struct Setting {
    std::string icd;
    bool keeps_cache = false;
    // As DeviceChoice has it.
    bool with_cache = false;
    // Those that the keeper does not have already.
    Variables variables;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Setting, icd, keeps_cache, with_cache, variables)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ThreadTimes, running, queued)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Process::Vitals, times, resident_bytes)

inline void to_json(Json& json, const Process::Ending& ending) {
    json = {ending.words, ending.signal, ending.code.value_or(-1), ending.is_on_drivers_thread};
}

inline void from_json(const Json& json, Process::Ending& ending) {
    const int code = json.at(2);
    ending = {json.at(0), json.at(1), code < 0 ? std::nullopt : std::optional(code), json.at(3)};
}

inline std::string frame(Frame kind, const Json& body = {}) {
    return static_cast<char>(kind) + to_text(body) + "\n";
}

// Shows each whole line to `visit`, and takes it out.
template <typename Visit>
void take_lines(std::string& received, Visit visit) {
    size_t start = 0;
    for (size_t end = 0; (end = received.find('\n', start)) != std::string::npos; start = end + 1)
        visit(std::string_view(received).substr(start, end - start));
    received.erase(0, start);
}

}  // namespace clcheck
