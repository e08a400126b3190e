#include "tests/fault_layer/faults.hpp"

#include <fcntl.h>
#include <re2/re2.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>

namespace fault_layer {
namespace {

using Json = nlohmann::json;

constexpr int bad_plan_exit_code = 97;

[[noreturn]] void refuse(const std::string& why) {
    std::fprintf(stderr, "fault layer: %s\n", why.c_str());
    _exit(bad_plan_exit_code);
}

void require_one_of(const std::string& word, std::initializer_list<std::string_view> known) {
    if (std::ranges::find(known, word) == known.end()) refuse("unknown word '" + word + "'");
}

std::vector<std::string> expressions(const Json& fault, const char* key) {
    const Json given = fault.value(key, Json::array());
    const auto list = (given.is_array() ? given : Json::array({given})).get<std::vector<std::string>>();
    for (const std::string& expression : list) {
        if (!RE2(expression).ok()) refuse("bad expression " + expression);
    }
    return list;
}

// JSON has no way to write bytes that are not UTF-8, and no short one for a huge text.
std::string bytes_from(const Json& written) {
    if (written.is_string()) return written;
    if (written.is_number()) return {written.get<char>()};
    std::string bytes;
    for (const Json& part : written.at("parts")) bytes += bytes_from(part);
    std::string repeated;
    for (size_t times = written.value("times", 1); times > 0; --times) repeated += bytes;
    return repeated;
}

Fault fault_from(const Json& json, const std::string& default_counter) {
    for (const auto& entry : json.items()) {
        require_one_of(entry.key(), {"match", "unless", "action", "phase", "message", "prelude", "find",
                                     "replace", "code", "first", "nth", "counter"});
    }
    Fault fault{.match = expressions(json, "match"),
                .unless = expressions(json, "unless"),
                .action = json.value("action", ""),
                .phase = json.value("phase", "launch"),
                .message = bytes_from(json.value("message", Json(""))),
                .prelude = json.value("prelude", ""),
                .find = json.value("find", ""),
                .replace = json.value("replace", ""),
                .code = json.value("code", CL_OUT_OF_RESOURCES),
                .first = json.value("first", 0L),
                .nth = json.value("nth", 0L),
                .counter = json.value("counter", default_counter)};
    require_one_of(fault.action, {"rewrite", "build-error", "nothing", "segfault", "abort", "hang", "exit",
                                  "error", "flood", "endless-flood", "scribble", "close", "die-at-exit",
                                  "leak", "kill", "spin", "slow", "compile"});
    require_one_of(fault.phase, {"start", "build", "kernel", "launch", "read-back", "release"});
    if (fault.action == "nothing") require_one_of(fault.phase, {"launch", "read-back"});
    if (fault.action == "rewrite" || fault.action == "build-error") fault.phase = "source";
    const RE2 find(fault.find);
    std::string why;
    if (!find.ok() || !find.CheckRewriteString(fault.replace, &why)) refuse("bad substitution " + fault.find);
    return fault;
}

DeviceOverrides overrides_from(const Json& json) {
    const std::map<std::string, cl_device_info> texts = {{"name", CL_DEVICE_NAME},
                                                         {"vendor", CL_DEVICE_VENDOR},
                                                         {"version", CL_DEVICE_VERSION},
                                                         {"c_version", CL_DEVICE_OPENCL_C_VERSION},
                                                         {"extensions", CL_DEVICE_EXTENSIONS},
                                                         {"il_version", CL_DEVICE_IL_VERSION},
                                                         {"profile", CL_DEVICE_PROFILE},
                                                         {"driver_version", CL_DRIVER_VERSION}};
    const std::map<std::string, cl_device_info> limits = {
        {"max_group_size", CL_DEVICE_MAX_WORK_GROUP_SIZE},
        {"local_bytes", CL_DEVICE_LOCAL_MEM_SIZE},
        {"constant_bytes", CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE},
        {"parameter_bytes", CL_DEVICE_MAX_PARAMETER_SIZE},
        {"constant_arguments", CL_DEVICE_MAX_CONSTANT_ARGS},
        {"printf_bytes", CL_DEVICE_PRINTF_BUFFER_SIZE},
        {"address_bits", CL_DEVICE_ADDRESS_BITS},
        {"little_endian", CL_DEVICE_ENDIAN_LITTLE},
        {"single_config", CL_DEVICE_SINGLE_FP_CONFIG},
        {"allocation_bytes", CL_DEVICE_MAX_MEM_ALLOC_SIZE}};
    DeviceOverrides device;
    for (const auto& [key, value] : json.items()) {
        if (texts.contains(key)) {
            device.texts[texts.at(key)] = bytes_from(value);
        } else if (limits.contains(key)) {
            value.get_to(device.limits[limits.at(key)]);
        } else if (key == "forbidden") {
            device.forbidden = expressions(json, "forbidden");
        } else if (key == "claim") {
            for (const Json& name : value) device.claimed += name.get<std::string>() + " ";
        } else {
            require_one_of(key, {"drop"});
            value.get_to(device.dropped);
        }
    }
    if (std::ranges::count(device.dropped, "cl_khr_fp64") > 0) {
        device.dropped.emplace_back("__opencl_c_fp64");
        device.limits[CL_DEVICE_DOUBLE_FP_CONFIG] = 0;
    }
    return device;
}

Plan read_plan() {
    Plan read;
    const char* path = std::getenv("CLCHECK_FAULTS");
    if (path == nullptr) return read;
    try {
        const Json json = Json::parse(std::ifstream(path));
        for (const auto& entry : json.items()) require_one_of(entry.key(), {"faults", "device"});
        for (const Json& fault : json.value("faults", Json::array())) {
            const std::string counter = path + ("." + std::to_string(read.faults.size()) + ".count");
            read.faults.push_back(fault_from(fault, counter));
        }
        read.violations = path + std::string(".violations");
        read.device = overrides_from(json.value("device", Json::object()));
    } catch (const Json::exception& error) {
        refuse(error.what());
    }
    return read;
}

}  // namespace

bool Fault::matches(const std::string& source) const {
    const auto is_found = [&](const std::string& expression) {
        return RE2::PartialMatch(source, RE2(expression));
    };
    return std::ranges::all_of(match, is_found) && std::ranges::none_of(unless, is_found);
}

// An append is atomic, so the offset after it is this occasion's number.
bool Fault::is_due() const {
    const int file = open(counter.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (file < 0 || write(file, ".", 1) != 1) refuse("cannot write " + counter);
    const long occasion = lseek(file, 0, SEEK_CUR);
    close(file);
    return (first == 0 || occasion <= first) && (nth == 0 || occasion == nth);
}

void Fault::rewrite(std::string& source) const {
    if (!find.empty()) RE2::GlobalReplace(&source, RE2(find), replace);
    source.insert(0, (action == "build-error" ? "#error " + message : prelude) + "\n");
}

const Plan& plan() {
    static const Plan only = read_plan();
    return only;
}

}  // namespace fault_layer
