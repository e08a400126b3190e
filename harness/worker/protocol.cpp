#include "harness/worker/protocol.hpp"

#include "harness/base/json.hpp"
#include "harness/outcome/serialise.hpp"

namespace clcheck {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RouteOptions, route, language, build_options, offline_compiler,
                                   offline_cache)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeviceChoice, wanted, list_only, cts_type, cts_platform_index,
                                   cts_device_index, icd, route, with_cache)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Dump, name, content)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Pack, group, members)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Window, first, count)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Focus, steps, items, is_cut, call, cuts, isolates, bulk)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Symptom, evidence, lanes, max_ulps, max_absolute_error, max_relative_error)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Request, pack, level, seed, focus, dump_folder, task, subject,
                                   known_mismatches, earlier, avoided, values)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Inventory, devices, empty_platforms, chosen, checks_leaks, command_prefix)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(GeneratedSource, source)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Calling, function)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Refusal, message)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Trouble, kind, phase, what, build_log, cause)

static void to_json(Json& json, const Attempt& attempt) {
    json = {{"results", attempt.results},
            {"seconds", attempt.seconds},
            {"reproducer", attempt.reproducer},
            {"inputs", attempt.inputs},
            {"profile", attempt.profile}};
    if (attempt.spoils_worker) json["spoils_worker"] = true;
    if (attempt.trouble) json["trouble"] = *attempt.trouble;
}

static void from_json(const Json& json, Attempt& attempt) {
    json.at("results").get_to(attempt.results);
    json.at("reproducer").get_to(attempt.reproducer);
    json.at("inputs").get_to(attempt.inputs);
    json.at("seconds").get_to(attempt.seconds);
    json.at("profile").get_to(attempt.profile);
    attempt.spoils_worker = json.value("spoils_worker", false);
    if (json.contains("trouble")) attempt.trouble = json["trouble"].get<Trouble>();
}

namespace {

template <size_t Kind = 0>
std::optional<Message> message_of(size_t kind, const Json& body) {
    if constexpr (Kind < std::variant_size_v<Message>) {
        if (kind != Kind) return message_of<Kind + 1>(kind, body);
        return Message(body.get<std::variant_alternative_t<Kind, Message>>());
    }
    return std::nullopt;
}

bool is_in_range(const Message& message) {
    if (const auto* phase = std::get_if<Phase>(&message)) return *phase <= Phase::Judge;
    if (const auto* inventory = std::get_if<Inventory>(&message))
        return inventory->chosen < inventory->devices.size();
    const auto* attempt = std::get_if<Attempt>(&message);
    return attempt == nullptr || !attempt->trouble ||
           (attempt->trouble->phase <= Phase::Judge && attempt->trouble->kind <= Trouble::Kind::Internal);
}

}  // namespace

std::string encode(const Message& message) {
    return to_text(std::visit(
               [&](const auto& body) {
                   return Json::array({message.index(), body});
               },
               message)) +
           "\n";
}

std::optional<Message> decode(std::string_view line) {
    try {
        const Json json = parse_json(line);
        std::optional<Message> message = message_of(json.at(0).get<size_t>(), json.at(1));
        return message && is_in_range(*message) ? message : std::nullopt;
    } catch (const std::exception&) {
        return std::nullopt;
    }
}

}  // namespace clcheck
