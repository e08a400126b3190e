#include "harness/results/record.hpp"

#include "harness/base/json.hpp"
#include "harness/worker/serialise.hpp"

namespace clcheck {
namespace {

template <typename Options, typename Visit>
void for_each_option(Options& options, Visit visit) {
    visit("selectors", options.selectors);
    visit("exclude", options.exclusions);
    visit("device", options.device);
    visit("jobs", options.jobs);
    visit("timeout", options.timeout);
    visit("pack", options.pack);
    visit("pack_with", options.pack_with);
    visit("repeat", options.repeat);
    visit("in_process", options.in_process);
    visit("driver_cache", options.driver_cache);
    visit("fail_fast", options.fail_fast);
}

}  // namespace

std::string_view clcheck_version() { return CLCHECK_VERSION; }

std::string to_json_text(const RunRecord& record) {
    Json json = {{"format_version", format_version},
                 {"clcheck_version", record.version},
                 {"device", record.device},
                 {"environment", record.environment},
                 {"seed", record.options.seed}};
    for (const char* key : {"library", "build_id"}) {
        json["driver"][key] = json["device"][key];
        json["device"].erase(key);
    }
    json["driver"]["version"] = record.device.driver_version;
    json["options"]["level"] = name_of(record.options.level);
    for_each_option(record.options,
                    [&](const char* key, const auto& value) { json["options"][key] = value; });
    return to_text(json, 2) + "\n";
}

}  // namespace clcheck
