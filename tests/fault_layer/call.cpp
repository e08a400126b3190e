#include "tests/fault_layer/call.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <cstring>
#include <sstream>

#include "tests/fault_layer/history.hpp"

namespace fault_layer {
namespace {

// Each array, and the parameter that counts its elements.
constexpr std::pair<std::string_view, std::string_view> counts[] = {
    {"event_wait_list", "num_events_in_wait_list"},
    {"event_list", "num_events"},
    {"mem_objects", "num_mem_objects"},
    {"device_list", "num_devices"},
    {"devices", "num_devices"},
    {"strings", "count"},
    {"lengths", "count"},
    {"lengths", "num_devices"},
    {"binaries", "num_devices"},
    {"input_programs", "num_input_programs"},
    {"input_headers", "num_input_headers"},
    {"header_include_names", "num_input_headers"},
    {"global_work_offset", "work_dim"},
    {"global_work_size", "work_dim"},
    {"local_work_size", "work_dim"},
    {"pattern", "pattern_size"},
    {"arg_value", "arg_size"},
    {"args", "cb_args"},
    {"mem_list", "num_mem_objects"},
    {"args_mem_loc", "num_mem_objects"},
    {"svm_pointers", "num_svm_pointers"},
    {"sizes", "num_svm_pointers"},
    {"queues", "num_queues"},
    {"param_value", "param_value_size"},
    {"spec_value", "spec_size"},
    {"il", "length"},
    {"host_ptr", "size"},
    {"ptr", "size"}};

std::optional<Word> ask(Word object, const std::string& query) {
    Word value = 0;
    size_t size = 0;
    cl_int code = CL_INVALID_VALUE;
    const auto through = [&]<typename Handle>(std::string_view prefix,
                                              cl_int (*get)(Handle, cl_uint, size_t, void*, size_t*)) {
        if (query.starts_with(prefix))
            code = get(as<Handle>(object), constant(query).value_or(0), sizeof value, &value, &size);
    };
    through("CL_MEM_", driver.clGetMemObjectInfo);
    through("CL_IMAGE_", driver.clGetImageInfo);
    through("CL_QUEUE_", driver.clGetCommandQueueInfo);
    through("CL_EVENT_", driver.clGetEventInfo);
    through("CL_CONTEXT_", driver.clGetContextInfo);
    through("CL_PROGRAM_", driver.clGetProgramInfo);
    through("CL_KERNEL_", driver.clGetKernelInfo);
    through("CL_DEVICE_", driver.clGetDeviceInfo);
    if (code != CL_SUCCESS) return std::nullopt;
    return size == sizeof(cl_int) ? static_cast<cl_int>(value) : value;
}

}  // namespace

cl_int answer(const void* content, size_t size, size_t room, void* value, size_t* size_out) {
    if (value != nullptr && room < size) return CL_INVALID_VALUE;
    if (value != nullptr && size > 0) std::memcpy(value, content, size);
    if (size_out != nullptr) *size_out = size;
    return CL_SUCCESS;
}

std::optional<Operand> Operand::parse(const std::string& text) {
    Operand operand;
    if (text.starts_with("CL_")) {
        std::istringstream names(text);
        for (std::string name; std::getline(names, name, '|');) {
            const auto value = constant(name);
            if (!value) return std::nullopt;
            operand.number |= *value;
        }
        return operand;
    }
    std::string element;
    const size_t colon = text.find(':');
    if (colon != std::string::npos) operand.note = text.substr(colon + 1);
    if (!RE2::FullMatch(
            text.substr(0, colon),
            R"((\w+)(?:\[(\d+)\])?(?:\.(CL_(?:MEM|IMAGE|QUEUE|EVENT|CONTEXT|PROGRAM|KERNEL|DEVICE)_\w+))?)",
            &operand.argument, &element, &operand.query))
        return std::nullopt;
    if (!operand.query.empty() && !constant(operand.query)) return std::nullopt;
    if (!element.empty()) operand.element = std::stoul(element);
    operand.kind = operand.argument == "code"     ? Kind::code
                   : operand.argument == "answer" ? Kind::answer
                   : operand.argument == "thread" ? Kind::thread
                                                  : Kind::argument;
    return operand;
}

bool Operand::exists_in(const Function& function) const {
    if (kind == Kind::answer) return function.find("param_value") && function.find("param_value_size_ret");
    if (kind != Kind::argument) return true;
    const auto index = function.find(argument);
    return index && (!element || function.parameters[*index].element_bytes > 0);
}

Call::Call(const Function& called, void* address, std::vector<Word> given)
    : function(called), arguments(std::move(given)), address_(address) {}

void Call::make() {
    std::vector<Word> passed = arguments;
    cl_int own_code = CL_SUCCESS;
    const auto place = function.find("errcode_ret");
    if (place && passed[*place] == 0) passed[*place] = word_of(&own_code);
    result = function.invoke(address_, passed.data());
    code_ = place ? *as<cl_int*>(passed[*place]) : function.returns_code ? result : CL_SUCCESS;
    is_answered = true;
}

Word Call::code() const { return code_; }

void Call::answer_with(Word code) {
    code_ = code;
    is_answered = true;
    if (function.returns_code) result = code;
    if (!function.returns_code && code != CL_SUCCESS) result = 0;
    if (auto* place = as<cl_int*>(get("errcode_ret"))) *place = static_cast<cl_int>(code);
}

Word Call::get(std::string_view name) const {
    const auto index = function.find(name);
    return index ? arguments[*index] : 0;
}

// In every query, the last three parameters are the room, the value and its size.
size_t Call::answer_bytes() const {
    size_t size = 0;
    std::vector<Word> asking(arguments.begin(), arguments.end() - 3);
    asking.insert(asking.end(), {0, 0, word_of(&size)});
    function.invoke(address_, asking.data());
    return size;
}

size_t Call::array_bytes(size_t argument) const {
    const Parameter& parameter = function.parameters[argument];
    if (arguments[argument] == 0) return 0;
    if (parameter.is_text) return std::strlen(as<const char*>(arguments[argument])) + 1;
    if (parameter.name.ends_with("origin") || parameter.name == "region") return 3 * sizeof(size_t);
    if (parameter.name == "buffer_create_info") return sizeof(cl_buffer_region);
    if (parameter.name == "fill_color") return sizeof(cl_uint4);
    if (parameter.name == "properties" && parameter.element_bytes == sizeof(Word)) {
        const auto* list = as<const Word*>(arguments[argument]);
        // A list of partition counts is not made of pairs, and has an end mark of its own.
        const bool has_counts = list[0] == CL_DEVICE_PARTITION_BY_COUNTS;
        size_t end = 0;
        while (list[end] != 0) end += has_counts ? 1 : 2;
        return (end + (has_counts ? 2 : 1)) * sizeof(Word);
    }
    for (const auto& [array, count] : counts) {
        if (array == parameter.name && function.find(count)) return get(count) * parameter.pointee_bytes;
    }
    return parameter.pointee_bytes > 1 ? parameter.pointee_bytes : 0;
}

std::pair<char*, size_t> Call::place_of(const Operand& operand) const {
    char* array = nullptr;
    size_t bytes = 0;
    size_t width = 0;
    if (operand.kind == Operand::Kind::answer) {
        if (code_ != CL_SUCCESS) return {};
        array = as<char*>(get("param_value"));
        bytes = std::min<size_t>(answer_bytes(), get("param_value_size"));
        width = std::min(bytes, sizeof(Word));
    } else {
        const size_t index = function.find(operand.argument).value_or(0);
        array = as<char*>(arguments[index]);
        bytes = array_bytes(index);
        width = operand.argument == "buffer_create_info" ? sizeof(size_t)
                                                         : function.parameters[index].element_bytes;
    }
    const size_t offset = operand.element.value_or(0) * width;
    if (array == nullptr || width == 0 || offset + width > bytes) return {};
    return {array + offset, width};
}

std::optional<Word> Call::read_plainly(const Operand& operand) const {
    if (operand.kind == Operand::Kind::thread) return thread_number();
    if (operand.kind == Operand::Kind::number) return operand.number;
    if (operand.kind == Operand::Kind::code) return code_;
    Word value = get(operand.argument);
    if (operand.element || operand.kind == Operand::Kind::answer) {
        const auto [place, width] = place_of(operand);
        if (place == nullptr) return std::nullopt;
        value = 0;
        std::memcpy(&value, place, width);
        if (width == sizeof(cl_int)) value = static_cast<cl_int>(value);
    }
    return operand.query.empty() ? value : ask(value, operand.query);
}

std::optional<Word> Call::read(const Operand& operand) const {
    const auto value = read_plainly(operand);
    if (operand.note.empty()) return value;
    return value.value_or(0) == 0 ? std::nullopt : std::optional(note_on(*value, operand.note));
}

void Call::write(const Operand& operand, Word value) {
    if (!operand.note.empty()) return set_note(read_plainly(operand).value_or(0), operand.note, value);
    if (operand.kind == Operand::Kind::code) return answer_with(value);
    if (operand.kind == Operand::Kind::argument) {
        const size_t index = function.find(operand.argument).value_or(0);
        if (!operand.element) {
            arguments[index] = value;
            return;
        }
        if (!is_answered) capture(index);
    }
    const auto [place, width] = place_of(operand);
    if (place != nullptr) std::memcpy(place, &value, width);
}

std::optional<std::string> Call::read_text(const Operand& operand) const {
    if (operand.kind != Operand::Kind::answer) {
        const auto* text = as<const char*>(get(operand.argument));
        return text == nullptr ? std::nullopt : std::optional<std::string>(text);
    }
    std::string text(answer_bytes(), '\0');
    std::vector<Word> asking(arguments.begin(), arguments.end() - 3);
    asking.insert(asking.end(), {static_cast<Word>(text.size()), word_of(text.data()), 0});
    if (function.invoke(address_, asking.data()) != CL_SUCCESS) return std::nullopt;
    return text.substr(0, text.find('\0'));
}

void Call::write_text(const Operand& operand, const std::string& text) {
    if (operand.kind != Operand::Kind::answer)
        return point_at(function.find(operand.argument).value_or(0), text + '\0');
    answer_with(answer(text.c_str(), text.size() + 1, get("param_value_size"), as<void*>(get("param_value")),
                       as<size_t*>(get("param_value_size_ret"))));
}

void Call::point_at(size_t argument, std::string bytes) {
    arguments[argument] = word_of(copies_.emplace_back(bytes.begin(), bytes.end()).data());
}

void Call::capture(size_t argument) {
    if (const size_t bytes = array_bytes(argument))
        point_at(argument, {as<char*>(arguments[argument]), bytes});
}

bool Call::is_blocking() const {
    for (size_t index = 0; index < arguments.size(); ++index) {
        if (function.parameters[index].name.starts_with("blocking")) return arguments[index] != 0;
    }
    return false;
}

bool Call::flushes_its_queue() const {
    const std::string& name = function.name;
    return is_blocking() || name == "clFlush" || name == "clFinish" || name == "clReleaseCommandQueue";
}

std::vector<Word> Call::awaited_events() const {
    const auto* events = as<const Word*>(get("event_list"));
    if (function.name != "clWaitForEvents" || events == nullptr) return {};
    return {events, events + get("num_events")};
}

std::optional<std::vector<cl_event>> Call::wait_list() const {
    const auto* events = as<const cl_event*>(get("event_wait_list"));
    const Word count = get("num_events_in_wait_list");
    if (!function.find("event_wait_list") || (events == nullptr) != (count == 0)) return std::nullopt;
    return std::vector(events, events + count);
}

// The count comes right before the list.
void Call::set_wait_list(const std::vector<cl_event>& events) {
    const size_t list = function.find("event_wait_list").value_or(1);
    arguments[list - 1] = static_cast<Word>(events.size());
    arguments[list] = events.empty() ? 0 : word_of(events.data());
    capture(list);
}

}  // namespace fault_layer
