#include "harness/results/record.hpp"

#include "harness/base/error.hpp"
#include "harness/base/json.hpp"
#include "harness/base/text.hpp"
#include "harness/outcome/serialise.hpp"

namespace clcheck {
namespace {

template <typename Options, typename Visit>
void for_each_option(Options& options, Visit visit) {
    visit("selectors", options.selectors);
    visit("exclude", options.exclusions);
    visit("edition", options.edition);
    visit("values", options.values);
    visit("device", options.device);
    visit("jobs", options.jobs);
    visit("timeout", options.timeout);
    visit("pack", options.pack);
    visit("pack_with", options.pack_with);
    visit("after", options.after);
    visit("repeat", options.repeat);
    visit("in_process", options.in_process);
    visit("driver_cache", options.driver_cache);
    visit("fail_fast", options.fail_fast);
    visit("icd", options.icd);
    visit("shard", options.shard.index);
    visit("shards", options.shard.count);
    visit("baseline", options.gate.baselines);
    visit("skips", options.gate.skips);
    visit("flakes", options.gate.flakes);
    visit("known", options.gate.known);
    visit("update_baseline", options.gate.update_baseline);
    visit("repro_seconds", options.repro_seconds);
    visit("label", options.label);
    visit("launcher", options.launcher);
    visit("worker", options.worker);
    visit("reconnect", options.reconnect);
    visit("route", options.route.route);
    visit("std", options.route.language);
    visit("build_options", options.route.build_options);
    visit("offline_compiler", options.route.offline_compiler);
}

}  // namespace

GateOptions GateOptions::for_label(const std::string& label) const {
    GateOptions own = *this;
    for (std::vector<std::string>* paths : {&own.baselines, &own.skips, &own.flakes, &own.known}) {
        for (std::string& path : *paths) {
            if (path.find("{label}") == std::string::npos) continue;
            if (label.empty() || label.find('/') != std::string::npos || label == "..")
                throw UserError(text("{} needs a run with a --label that can be a file's name", path));
            path = replace_all(path, "{label}", label);
        }
    }
    return own;
}

std::string to_json_text(const RunRecord& record) {
    Json json = {{"format_version", format_version}, {"clcheck_version", record.version},
                 {"device", record.device},          {"environment", record.environment},
                 {"seed", record.options.seed},      {"selected", record.selected},
                 {"lost_claims", record.lost_claims}};
    for (const char* key : {"library", "build_id"}) {
        json["driver"][key] = json["device"][key];
        json["device"].erase(key);
    }
    if (!record.started.empty()) json["started"] = record.started;
    json["driver"]["version"] = record.device.driver_version;
    json["options"]["level"] = name_of(record.options.level);
    for_each_option(record.options,
                    [&](const char* key, const auto& value) { json["options"][key] = value; });
    return to_text(json, 2) + "\n";
}

RunRecord record_from_json_text(const std::string& json_text) {
    const Json json = parse_json(json_text);
    if (json.at("format_version") != format_version) {
        throw std::invalid_argument(text("this clcheck reads format version {}, not {}", format_version,
                                         to_text(json["format_version"])));
    }
    RunRecord record{json.at("clcheck_version"), json.at("device"), json.at("environment"), {}};
    json.at("driver").at("library").get_to(record.device.library);
    json.at("driver").at("build_id").get_to(record.device.build_id);
    json.at("seed").get_to(record.options.seed);
    if (json.contains("selected")) json["selected"].get_to(record.selected);
    if (json.contains("lost_claims")) json["lost_claims"].get_to(record.lost_claims);
    record.started = json.value("started", "");
    const Json& options = json.at("options");
    record.options.level = level_named(options.at("level").get<std::string>());
    record.options.values = 0;
    for_each_option(record.options, [&](const char* key, auto& value) {
        if (options.contains(key)) options[key].get_to(value);
    });
    const Shard shard = record.options.shard;
    if (shard.index < 1 || shard.index > shard.count || shard.count > max_shards)
        throw std::invalid_argument("there is no such shard");
    return record;
}

std::string describe_values(std::optional<uint64_t> values) {
    return values ? text("--values {}", *values) : "the level's number of values";
}

std::string driver_build(const Capabilities& device) {
    return text("{} {} {}", device.platform, device.driver_version, device.build_id);
}

std::string disagreement(const RunRecord& one, const RunRecord& other) {
    std::vector<std::string> differences;
    const auto compare = [&](std::string_view name, const auto& first, const auto& second) {
        if (first != second) differences.push_back(text("{} ({} and {})", name, first, second));
    };
    compare("the device", one.device.name, other.device.name);
    compare("the driver build", driver_build(one.device), driver_build(other.device));
    compare("the route", describe_route(one.device), describe_route(other.device));
    compare("the label", to_text(one.options.label), to_text(other.options.label));
    compare("the seed", one.options.seed, other.options.seed);
    compare("the level", name_of(one.options.level), name_of(other.options.level));
    compare("the random inputs", describe_values(one.options.bulk()), describe_values(other.options.bulk()));
    compare("the edition", one.options.recorded_edition(), other.options.recorded_edition());
    compare("the number of shards", one.options.shard.count, other.options.shard.count);
    compare("clcheck's version", one.version, other.version);
    return join(differences, ", ");
}

std::string difference_in_environment(const RunRecord& one, const RunRecord& other) {
    std::map<std::string, std::string> all = one.environment;
    all.insert(other.environment.begin(), other.environment.end());
    // A scheduler hands out another of its devices each time, and the device is compared by itself.
    for (const char* name : {"CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL"})
        all.erase(name);
    std::vector<std::string> differences;
    for (const auto& variable : all) {
        const auto value_in = [&](const RunRecord& record) {
            const auto found = record.environment.find(variable.first);
            return found == record.environment.end() ? "unset" : to_text(found->second);
        };
        if (value_in(one) != value_in(other))
            differences.push_back(text("{} is {} and {}", variable.first, value_in(one), value_in(other)));
    }
    return differences.empty() ? "" : text("the environment ({})", join(differences, "; "));
}

}  // namespace clcheck
