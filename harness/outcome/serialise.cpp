#include "harness/outcome/serialise.hpp"

#include <algorithm>

#include "harness/base/json.hpp"
#include "harness/base/text.hpp"

namespace clcheck {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FloatingConfig, supported, subnormals, infinities, round_to_nearest,
                                   correctly_rounded_divide_sqrt)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(WorstError, ulps, bound, input, unit, profile)

// An older mismatch is stored again as it was.
static void to_json(Json& json, const Mismatch& each) {
    json = {{"inputs", each.inputs}, {"lane", each.lane}, {"allowed", each.allowed}, {"actual", each.actual},
            {"step", each.step},     {"item", each.item}, {"call", each.call}};
    if (!each.lanes.empty()) json["lanes"] = each.lanes;
    if (each.ulps != 0) json["ulps"] = each.ulps;
}

static void from_json(const Json& json, Mismatch& each) {
    const Mismatch none;
    each = {json.value("inputs", ""),      json.value("lane", 0U),          json.value("allowed", ""),
            json.value("actual", ""),      json.value("step", none.step),   json.value("item", none.item),
            json.value("call", none.call), json.value("lanes", none.lanes), json.value("ulps", 0.0)};
}

namespace {

template <typename Device, typename Visit>
void for_each_field(Device& device, Visit visit) {
    visit("platform", device.platform);
    visit("platform_version", device.platform_version);
    visit("platform_index", device.platform_index);
    visit("name", device.name);
    visit("vendor", device.vendor);
    visit("type", device.type);
    visit("driver_version", device.driver_version);
    visit("library", device.library);
    visit("build_id", device.build_id);
    visit("api_version", device.api_version);
    visit("languages", device.languages);
    visit("language", device.language);
    visit("claims", device.claims);
    visit("embedded", device.embedded);
    visit("has_compiler", device.has_compiler);
    visit("little_endian", device.little_endian);
    visit("address_bits", device.address_bits);
    visit("half", device.half);
    visit("float", device.single);
    visit("double", device.doubles);
    visit("max_group_size", device.max_group_size);
    visit("max_item_sizes", device.max_item_sizes);
    visit("local_bytes", device.local_bytes);
    visit("constant_bytes", device.constant_bytes);
    visit("parameter_bytes", device.parameter_bytes);
    visit("allocation_bytes", device.allocation_bytes);
    visit("printf_bytes", device.printf_bytes);
    visit("non_uniform_groups", device.non_uniform_groups);
    visit("has_linker", device.has_linker);
    visit("spir_v_version", device.spir_v_version);
    visit("cxx_version", device.cxx_version);
    visit("abilities", device.abilities);
    visit("route", device.route);
    visit("is_cxx", device.is_cxx);
    visit("build_options", device.build_options);
}

// Left out where they are empty.
constexpr std::array<std::pair<const char*, std::string Result::*>, 14> details = {
    {{"cause", &Result::cause},
     {"rule", &Result::rule},
     {"link", &Result::link},
     {"source", &Result::source},
     {"rerun", &Result::rerun},
     {"phase", &Result::phase},
     {"signal", &Result::signal},
     {"input", &Result::input},
     {"build_log", &Result::build_log},
     {"driver_output", &Result::driver_output},
     {"reproducer", &Result::reproducer},
     {"reproducer_run", &Result::reproducer_run},
     {"compared_with", &Result::compared_with},
     {"note", &Result::note}}};

Status status_in(const Json& name) {
    const std::optional<Status> status = status_named(name.get_ref<const std::string&>());
    if (!status) throw std::invalid_argument("unknown status " + to_text(name));
    return *status;
}

// Older results have the number in their reason alone.
uint64_t stray_places_in(const std::string& reason) {
    const size_t start = reason.find(wrote_outside);
    if (start == std::string::npos) return 0;
    return std::strtoull(replace_all(reason.substr(start + wrote_outside.size()), ",", "").c_str(), nullptr,
                         10);
}

}  // namespace

void to_json(Json& json, const Capabilities& device) {
    for_each_field(device, [&](const char* key, const auto& field) { json[key] = field; });
}

void from_json(const Json& json, Capabilities& device) {
    for_each_field(device, [&](const char* key, auto& field) {
        if (json.contains(key)) json[key].get_to(field);
    });
}

void to_json(Json& json, const Result& result) {
    json["id"] = result.id;
    json["status"] = name_of(result.status);
    json["seconds"] = std::round(result.seconds * 1e6) / 1e6;
    json["values"] = result.values;
    json["wrong"] = result.wrong;
    json["reason"] = result.full_reason();
    json["pack"] = result.pack;
    if (result.outcome != result.status) json["outcome"] = name_of(result.outcome);
    if (result.worst_error) json["worst_error"] = *result.worst_error;
    if (!result.mismatches.empty()) json["mismatches"] = result.mismatches;
    if (!result.further_mismatches.empty()) json["further_mismatches"] = result.further_mismatches;
    if (result.stray > 0) json["stray"] = result.stray;
    if (result.unwritten) json["unwritten"] = *result.unwritten;
    if (result.not_finite) json["not_finite"] = *result.not_finite;
    if (result.is_host_case) json["host"] = true;
    if (!result.earlier.empty()) json["after"] = result.earlier;
    if (!result.picture.empty()) json["picture"] = result.picture;
    if (!result.stack.empty()) json["stack"] = result.stack;
    if (!result.cuts.empty()) json["cuts"] = result.cuts;
    for (const auto& [key, field] : details) {
        if (!(result.*field).empty()) json[key] = result.*field;
    }
}

void from_json(const Json& json, Result& result) {
    json.at("id").get_to(result.id);
    // It goes into CSV files and file names as it is.
    const auto is_plain = [](unsigned char letter) {
        return std::isalnum(letter) != 0 || letter == '_' || letter == '.';
    };
    if (!std::ranges::all_of(result.id, is_plain))
        throw std::invalid_argument(to_text(result.id) + " is no case id");
    result.status = status_in(json.at("status"));
    result.outcome = json.contains("outcome") ? status_in(json["outcome"]) : result.status;
    const auto read = [&](const char* key, auto& field) {
        if (const auto found = json.find(key); found != json.end()) found->get_to(field);
    };
    read("seconds", result.seconds);
    read("values", result.values);
    read("wrong", result.wrong);
    read("reason", result.reason);
    read("pack", result.pack);
    read("mismatches", result.mismatches);
    read("further_mismatches", result.further_mismatches);
    result.stray = stray_places_in(result.reason);
    read("stray", result.stray);
    if (json.contains("unwritten")) read("unwritten", result.unwritten.emplace());
    if (json.contains("not_finite")) read("not_finite", result.not_finite.emplace());
    read("host", result.is_host_case);
    read("after", result.earlier);
    read("picture", result.picture);
    read("stack", result.stack);
    read("cuts", result.cuts);
    if (json.contains("worst_error")) read("worst_error", result.worst_error.emplace());
    for (const auto& [key, field] : details) read(key, result.*field);
    if (!result.note.empty() && result.reason.ends_with(result.note)) {
        result.reason.resize(result.reason.size() - result.note.size());
        if (result.reason.ends_with("; ")) result.reason.resize(result.reason.size() - 2);
    }
}

}  // namespace clcheck
