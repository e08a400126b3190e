#include "tests/fault_layer/faults.hpp"

#include <fcntl.h>
#include <re2/re2.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <mutex>
#include <nlohmann/json.hpp>

#include "tests/fault_layer/bend.hpp"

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

Json as_list(const Json& given) { return given.is_array() ? given : Json::array({given}); }

std::vector<std::string> expressions(const Json& fault, const char* key) {
    const auto list = as_list(fault.value(key, Json::array())).get<std::vector<std::string>>();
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

Operand operand_from(const Json& written) {
    Operand number;
    if (written.is_number()) {
        written.get_to(number.number);
        return number;
    }
    const auto operand = Operand::parse(written);
    if (!operand) refuse("unknown word " + written.dump());
    return *operand;
}

void add_conditions(Fault& fault, const std::string& name, const Json& written) {
    if (written == "nonzero") return add_conditions(fault, name, {{"not", 0}});
    if (written == "sub-buffer")
        return add_conditions(fault, name + ".CL_MEM_ASSOCIATED_MEMOBJECT", "nonzero");
    if (written == "last-release") return add_conditions(fault, name, {{"last-release", 0}});
    if (!written.is_object()) return add_conditions(fault, name, {{"is", written}});
    for (const auto& [test, values] : written.items()) {
        require_one_of(test, {"is", "not", "above", "below", "has", "lacks", "not-multiple-of", "matches",
                              "last-release"});
        Condition condition{.operand = operand_from(name), .test = test, .values = {}, .expression = {}};
        if (test == "matches") {
            condition.expression = expressions(written, "matches").at(0);
        } else {
            for (const Json& value : as_list(values)) condition.values.push_back(operand_from(value));
        }
        fault.is_after |= condition.operand.needs_the_result();
        fault.conditions.push_back(condition);
    }
}

void add_changes(Fault& fault, const Json& json) {
    for (const char* operation : {"set", "add", "subtract", "multiply", "clear"}) {
        const Json changes = json.value(operation, Json::object());
        for (const auto& [target, value] : changes.items())
            fault.changes.push_back({operand_from(target), operation, operand_from(value)});
    }
    if (json.contains("swap")) {
        const Json& pair = json.at("swap");
        for (const int side : {0, 1})
            fault.changes.push_back({operand_from(pair.at(side)), "set", operand_from(pair.at(1 - side))});
    }
    for (const Change& change : fault.changes) {
        const bool is_fixed = change.target.kind == Operand::Kind::number ||
                              change.target.kind == Operand::Kind::thread || !change.target.query.empty();
        if (is_fixed && change.target.note.empty())
            refuse("a constant or an object's property cannot be changed");
        fault.is_after |= change.target.needs_the_result() || change.target.argument.ends_with("_ret");
    }
    if (fault.changes.empty() == (fault.action == "change")) refuse("the action 'change' goes with changes");
}

void aim_at_calls(Fault& fault, const Json& json) {
    const std::string moment = json.value("moment", "before");
    require_one_of(moment, {"before", "after"});
    if (fault.action == "rewrite" || fault.action == "read-late")
        fault.argument = operand_from(json.at("argument"));
    fault.is_after = moment == "after" || fault.action == "in-order" || fault.argument.needs_the_result();
    fault.order = json.value("order", "needed");
    require_one_of(fault.order, {"needed", "newest", "random"});
    fault.seed = json.value("seed", 0U);
    const Json conditions = json.value("when", Json::object());
    for (const auto& [name, written] : conditions.items()) add_conditions(fault, name, written);
    add_changes(fault, json);
    for (const std::string& expression : expressions(json, "call")) {
        const RE2 names(expression);
        bool is_used = false;
        for (size_t index = 0; index < functions().size(); ++index) {
            if (!RE2::FullMatch(functions()[index].name, names) || !can_bend(functions()[index], fault))
                continue;
            fault.calls.insert(index);
            is_used = true;
        }
        if (!is_used) refuse("no function " + expression + " has all that this fault names: " + json.dump());
    }
}

void check_words(const Json& json) {
    const bool names_calls = json.contains("call");
    const auto require = [&](const std::string& word, std::initializer_list<std::string_view> of_calls,
                             std::initializer_list<std::string_view> of_programs,
                             std::initializer_list<std::string_view> of_both) {
        if (std::ranges::count(of_both, word) == 0)
            require_one_of(word, names_calls ? of_calls : of_programs);
    };
    for (const auto& entry : json.items()) {
        require(entry.key(),
                {"call", "when", "moment", "argument", "set", "add", "subtract", "multiply", "clear", "swap",
                 "order", "seed"},
                {"match", "unless", "phase", "prelude"},
                {"action", "message", "find", "replace", "code", "first", "nth", "counter", "per_process",
                 "delay_ms"});
    }
    require(
        json.value("action", ""),
        {"change", "drop-first-wait", "drop-last-wait", "drop-waits", "read-late", "pause", "defer", "hold",
         "in-order", "reorder", "drop-callback", "repeat-callback", "delay-callback", "callback-status"},
        {"build-error"},
        {"rewrite", "nothing", "segfault", "abort", "hang", "exit", "error", "flood", "endless-flood",
         "scribble", "close", "die-at-exit", "leak", "kill", "spin", "slow", "compile"});
}

Fault fault_from(const Json& json, const std::string& default_counter) {
    check_words(json);
    const Operand code = operand_from(json.value("code", Json(CL_OUT_OF_RESOURCES)));
    if (code.kind != Operand::Kind::number) refuse("unknown code '" + code.argument + "'");
    Fault fault{.match = expressions(json, "match"),
                .unless = expressions(json, "unless"),
                .action = json.value("action", ""),
                .phase = json.value("phase", "launch"),
                .message = bytes_from(json.value("message", Json(""))),
                .prelude = json.value("prelude", ""),
                .find = json.value("find", ""),
                .replace = json.value("replace", ""),
                .code = static_cast<cl_int>(code.number),
                .first = json.value("first", 0L),
                .nth = json.value("nth", 0L),
                .counter = json.value("counter", default_counter),
                .counts_per_process = json.value("per_process", false),
                .delay_ms = json.value("delay_ms", 0L)};
    require_one_of(fault.phase, {"start", "build", "kernel", "launch", "read-back", "release"});
    if (fault.action == "nothing") require_one_of(fault.phase, {"launch", "read-back"});
    if (fault.action == "rewrite" || fault.action == "build-error") fault.phase = "source";
    const RE2 find(fault.find);
    std::string why;
    if (!find.ok() || !find.CheckRewriteString(fault.replace, &why)) refuse("bad substitution " + fault.find);
    if (json.contains("call")) aim_at_calls(fault, json);
    return fault;
}

long next_in_this_process(const Fault* fault) {
    static std::mutex mutex;
    static auto& occasions = *new std::map<const Fault*, long>;
    const std::lock_guard lock(mutex);
    return ++occasions[fault];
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
        read.presents_device = !json.value("device", Json::object()).empty();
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
    const long occasion = counts_per_process ? next_in_this_process(this) : lseek(file, 0, SEEK_CUR);
    close(file);
    return (first == 0 || occasion <= first) && (nth == 0 || occasion == nth);
}

void Fault::rewrite(std::string& source) const {
    if (!find.empty()) RE2::GlobalReplace(&source, RE2(find), replace);
    source.insert(0, (action == "build-error" ? "#error " + message : prelude) + "\n");
}

const Plan& plan() {
    // Never destroyed, because threads may still need it while the process exits.
    static const Plan& only = *new Plan(read_plan());
    return only;
}

}  // namespace fault_layer
