#include "harness/gate/known_bugs.hpp"

#include <algorithm>

#include "harness/base/error.hpp"
#include "harness/base/files.hpp"
#include "harness/base/json.hpp"
#include "harness/base/text.hpp"
#include "harness/route/route.hpp"

namespace clcheck {
namespace {

constexpr size_t max_file_bytes = size_t{4} << 20;

// A misspelt "version" would otherwise excuse every version.
void refuse_other_keys(const Json& object, std::initializer_list<std::string_view> keys) {
    for (const auto& [key, value] : object.get_ref<const Json::object_t&>()) {
        if (std::ranges::find(keys, key) == keys.end()) throw UserError(text("unknown key \"{}\"", key));
    }
}

std::string words_at(const Json& object, const char* key) {
    constexpr std::string_view no_break_space = "\xc2\xa0";
    std::string words(trim(replace_all(object.at(key).get<std::string>(), no_break_space, " ")));
    if (words.empty()) throw UserError(text("\"{}\" is empty", key));
    return words;
}

std::vector<std::string> names_at(const Json& entry, const char* key, const std::vector<std::string>& known) {
    std::vector<std::string> names;
    for (const Json& written : entry.value(key, Json::array())) {
        const std::string name = lower_case(trim(written.get<std::string>()));
        const auto found =
            std::ranges::find(known, name, [](const std::string& each) { return lower_case(each); });
        if (found == known.end())
            throw UserError(text("{} is none of {}", to_text(written), join(known, ", ")));
        names.push_back(*found);
    }
    return names;
}

std::optional<Patterns> pattern_at(const Json& entry, const char* key) {
    if (!entry.contains(key)) return std::nullopt;
    return Patterns::of(words_at(entry, key), text("\"{}\"", key));
}

std::string expression_at(const Json& entry, const char* key) {
    return pattern_at(entry, key) ? words_at(entry, key) : "";
}

double limit_at(const Json& entry, const char* key) {
    if (!entry.contains(key)) return -1;
    const auto limit = entry[key].get<double>();
    if (limit < 0) throw UserError(text("\"{}\" is negative", key));
    return limit;
}

VersionRange range_in(const Json& object) {
    VersionRange range;
    if (object.contains("since")) range.since = version_bound(words_at(object, "since"));
    if (object.contains("until")) range.until = version_bound(words_at(object, "until"));
    if (range.is_empty()) throw UserError(R"("since" is later than "until")");
    return range;
}

void read_entry(const Json& entry, KnownBug& bug) {
    refuse_other_keys(entry, {"cases",
                              "statuses",
                              "reason",
                              "link",
                              "cts",
                              "routes",
                              "std",
                              "evidence",
                              "reduced",
                              "max_ulps",
                              "builds",
                              "device",
                              "since",
                              "until",
                              "lanes",
                              "errors",
                              "max_absolute_error",
                              "max_relative_error",
                              "reduced_evidence",
                              "sequence",
                              "avoid"});
    for (const Json& selector : entry.value("cases", Json::array()))
        bug.cases.emplace_back(selector.get<std::string>());
    for (const Json& name : entry.at("statuses")) {
        const std::optional<Status> status = status_named(trim(name.get<std::string>()));
        if (!status || !(is_fault(*status) || status == Status::Flake)) {
            throw UserError(text("{} is not Fail, Crash, Timeout or Flake", to_text(name)));
        }
        bug.statuses.push_back(*status);
    }
    const bool is_found_by_its_code =
        entry.contains("reduced") || entry.contains("sequence") || entry.contains("avoid");
    if ((bug.cases.empty() && !is_found_by_its_code) || bug.statuses.empty())
        throw UserError("it needs a case and a status");
    bug.reason = words_at(entry, "reason");
    bug.link = entry.value("link", "");
    bug.routes = names_at(entry, "routes", route_names);
    bug.languages = names_at(entry, "std", language_names);
    bug.device_name = pattern_at(entry, "device");
    bug.ranges.push_back(range_in(entry));
    bug.shows = SymptomTest({expression_at(entry, "evidence"), expression_at(entry, "lanes"),
                             limit_at(entry, "max_ulps"), limit_at(entry, "max_absolute_error"),
                             limit_at(entry, "max_relative_error")});
    bug.errors = pattern_at(entry, "errors");
    bug.reduced_shows = SymptomTest({expression_at(entry, "reduced_evidence")});
    bug.reduced = pattern_at(entry, "reduced");
    bug.sequence = pattern_at(entry, entry.contains("sequence") ? "sequence" : "avoid");
    bug.avoided = expression_at(entry, "avoid");
    bug.stops_builds = !entry.value("builds", true);
}

void read_one_file(const Path& path, std::vector<KnownBug>& bugs) {
    const std::string content = read_file(path, max_file_bytes);
    std::string where = path.string();
    try {
        const Json driver = parse_json(content, true);
        refuse_other_keys(driver, {"platform", "version", "since", "until", "bugs"});
        KnownBug common;
        common.platform = Patterns::of(words_at(driver, "platform"), "\"platform\"");
        common.ranges = {range_in(driver)};
        if (driver.contains("version") || !(driver.contains("since") || driver.contains("until")))
            common.version = Patterns::of(words_at(driver, "version"), "\"version\"");
        size_t number = 0;
        for (const Json& entry : driver.at("bugs").get_ref<const Json::array_t&>()) {
            KnownBug& bug = bugs.emplace_back(common);
            bug.where = where = text("{}, bug {}", path.string(), ++number);
            read_entry(entry, bug);
        }
    } catch (const std::exception& error) {
        throw UserError(text("{}: {}", where, shortened(error.what(), 400)));
    }
}

std::string told_by(const Result& result) {
    return join({result.reason, result.build_log, result.driver_output}, "\n");
}

// The lines that report one, which leaves out a count such as "2 errors generated".
std::vector<std::string_view> errors_in(const std::string& build_log) {
    static const Patterns error = Patterns::of(R"(\b(error|fatal)\b *[:(])", "an error");
    std::vector<std::string_view> lines = split(build_log, '\n');
    std::erase_if(lines, [](std::string_view line) { return !error.matches(line); });
    return lines;
}

}  // namespace

bool KnownBug::is_in(const Capabilities& device) const {
    const auto admits = [](const std::vector<std::string>& names, const std::string& name) {
        return names.empty() || std::ranges::count(names, name) > 0;
    };
    return platform.matches(device.platform) && (!version || version->matches(device.driver_version)) &&
           std::ranges::all_of(
               ranges, [&](const VersionRange& range) { return range.holds(device.driver_version); }) &&
           (!device_name || device_name->matches(device.name)) && admits(routes, device.route) &&
           admits(languages, language_name(device));
}

bool KnownBug::could_explain(const Result& result) const {
    if (std::ranges::count(statuses, result.outcome) == 0) return false;
    if (stops_builds && result.phase != "build") return false;
    const double max_ulps = shows.symptom().max_ulps;
    return max_ulps < 0 || (result.worst_error && result.worst_error->ulps <= max_ulps);
}

bool has_short_source(const Result& result) {
    constexpr ptrdiff_t most_lines = 24;
    return std::ranges::count(result.source, '\n') <= most_lines;
}

bool KnownBug::explains_reduced_program(const Result& result) const {
    if (result.is_host_case && !has_short_source(result)) return false;
    const std::optional<Patterns>& code = result.is_host_case ? sequence : reduced;
    if (std::ranges::count(statuses, result.outcome) == 0 || !code || !code->matches(result.source))
        return false;
    if (result.mismatches.empty()) return reduced_shows.explains(told_by(result));
    return std::ranges::all_of(result.mismatches,
                               [&](const Mismatch& each) { return reduced_shows.explains(each); });
}

const KnownBug* explanation_of(const Result& result, std::vector<const KnownBug*> bugs) {
    std::erase_if(bugs, [&](const KnownBug* bug) { return !bug->could_explain(result); });
    if (result.mismatches.empty()) {
        const std::string told = told_by(result);
        std::erase_if(bugs, [&](const KnownBug* bug) { return !bug->shows.explains(told); });
        for (const std::string_view line : errors_in(result.build_log)) {
            if (std::ranges::none_of(
                    bugs, [&](const KnownBug* bug) { return !bug->errors || bug->errors->matches(line); }))
                return nullptr;
        }
        return bugs.empty() ? nullptr : bugs.front();
    }
    const auto bug_behind = [&](const Mismatch& mismatch) {
        const auto found =
            std::ranges::find_if(bugs, [&](const KnownBug* bug) { return bug->shows.explains(mismatch); });
        return found == bugs.end() ? nullptr : *found;
    };
    const bool explains_all = std::ranges::all_of(result.mismatches, bug_behind) &&
                              std::ranges::all_of(result.further_mismatches, bug_behind);
    return explains_all ? bug_behind(result.mismatches.front()) : nullptr;
}

std::vector<KnownBug> read_known_bugs(const std::vector<std::string>& paths) {
    std::vector<KnownBug> bugs;
    for (const Path path : paths) {
        std::set<Path> files;
        if (std::filesystem::is_directory(path)) {
            for (const Path& file : std::filesystem::directory_iterator(path)) {
                if (lower_case(file.extension().string()) == ".json") files.insert(file);
            }
        } else {
            files.insert(path);
        }
        for (const Path& file : files) read_one_file(file, bugs);
    }
    return bugs;
}

}  // namespace clcheck
