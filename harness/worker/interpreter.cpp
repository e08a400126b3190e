#include "harness/worker/interpreter.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <latch>
#include <thread>
#include <utility>

#include "harness/base/text.hpp"
#include "harness/host/builder.hpp"
#include "harness/reproducer/c_writer.hpp"
#include "harness/worker/native.hpp"

namespace clcheck {
namespace {

using namespace host;
using Kind = Node::Kind;

constexpr size_t most_flaws = 1000;
constexpr std::chrono::milliseconds longest_silence{250};

int64_t number_of(const void* address) { return reinterpret_cast<intptr_t>(address); }

int64_t read_as(std::string_view type, const void* address) {
    // A callback may have written it.
    std::atomic_thread_fence(std::memory_order_seq_cst);
    const unsigned unused_bits = 64 - 8 * bytes_of_type(type);
    uint64_t bits = 0;
    std::memcpy(&bits, address, bytes_of_type(type));
    return is_signed_type(type) ? static_cast<int64_t>(bits << unused_bits) >> unused_bits
                                : static_cast<int64_t>(bits);
}

std::string build_log_of(cl_program program, cl_device_id device) {
    size_t size = 0;
    if (program == nullptr ||
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, nullptr, &size) != CL_SUCCESS)
        return {};
    std::string log(std::min(size, size_t{16} << 20), '\0');
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, log.size(), log.data(), nullptr);
    constexpr size_t kept_bytes = 8192;
    return printable(shortened(trim(log.c_str()), kept_bytes));
}

bool is_comparison(const Value& value) {
    return value->kind == Kind::Operator && value->operands.size() == 2 && value->name != ">>" &&
           value->name.find_first_of("=<>") != std::string::npos;
}

bool has_text_operand(const Value& value) {
    return value->kind == Kind::Helper &&
           (value->name == "same_text" || value->name == "has_word" || value->name == "matches");
}

// An address differs from run to run, so it is not shown.
std::string shown(int64_t number, std::string_view type) {
    if (is_pointer_type(type)) return number == 0 ? "NULL" : "a pointer";
    const std::string name = constant_name(type, number);
    return name.empty() ? std::to_string(number) : name;
}

}  // namespace

Interpreter::Interpreter(cl_platform_id platform, cl_device_id device, HostMemory& memory)
    : platform_(platform),
      device_(device),
      memory_(&memory),
      slots_{{number_of(platform)}, {number_of(device)}} {}

Interpreter::Slot& Interpreter::slot_of(const Value& variable) {
    const auto place = static_cast<size_t>(variable->number);
    if (place >= slots_.size()) slots_.resize(place + 1);
    return slots_[place];
}

void* Interpreter::place_of(const Value& target) {
    if (target->kind == Kind::Variable) return slot_of(target).data();
    return native::pointer(evaluate(target->operands[0]) +
                           evaluate(target->operands[1]) * bytes_of_type(target->type));
}

int64_t Interpreter::operate(const Value& operation) {
    const std::string& symbol = operation->name;
    const int64_t left = evaluate(operation->operands[0]);
    if (symbol == "!") return left == 0;
    if (symbol == "&&") return left != 0 && evaluate(operation->operands[1]) != 0;
    if (symbol == "||") return left != 0 || evaluate(operation->operands[1]) != 0;
    const int64_t right = evaluate(operation->operands[1]);
    const auto wrapping = [](int64_t number) { return static_cast<uint64_t>(number); };
    if (symbol == "+") return static_cast<int64_t>(wrapping(left) + wrapping(right));
    if (symbol == "-") return static_cast<int64_t>(wrapping(left) - wrapping(right));
    if (symbol == "*") return static_cast<int64_t>(wrapping(left) * wrapping(right));
    if (symbol == "&") return left & right;
    if (symbol == "|") return left | right;
    if (symbol == ">>") return left >> (right & 63);
    if (symbol == "!=") return left != right;
    return (left == right && symbol.ends_with('=')) || (left < right && symbol[0] == '<') ||
           (left > right && symbol[0] == '>');
}

int64_t Interpreter::make_list(const Value& list, std::string_view type) {
    const std::string_view element = list->type.empty() ? pointee_of(type) : list->type;
    if (element.empty() || element == "void") throw std::logic_error("a list needs the type of its elements");
    const size_t size = bytes_of_type(element);
    Bytes& bytes = lists_.emplace_back(size * (list->operands.size() + 1));
    for (size_t index = 0; index < list->operands.size(); ++index) {
        const int64_t number = evaluate(list->operands[index], element);
        std::memcpy(&bytes[index * size], &number, size);
    }
    return number_of(bytes.data());
}

int64_t Interpreter::evaluate(const Value& value, std::string_view type) {
    switch (value->kind) {
        case Kind::Number:
            return value->number;
        case Kind::Variable:
        case Kind::Load:
            return read_as(value->type, place_of(value));
        case Kind::AddressOf:
            return number_of(place_of(value->operands[0]));
        case Kind::Text:
            return number_of(value->name.c_str());
        case Kind::Data:
            return number_of(value->data->data());
        case Kind::List:
            return make_list(value, type);
        case Kind::Callback:
            return native::callback_of(type);
        case Kind::Operator:
            return operate(value);
        case Kind::Helper:
            break;
    }
    std::vector<int64_t> operands;
    for (const Value& operand : value->operands) operands.push_back(evaluate(operand));
    return native::helper(value->name, operands);
}

void Interpreter::note(Flaw flaw, bool stops) {
    flaw.mismatch.step = scenario;
    if (steps_to_first_flaw == 0) steps_to_first_flaw = steps_begun;
    if (stops) throw Stop{std::move(flaw)};
    if (flaws.size() < most_flaws) flaws.push_back(std::move(flaw));
}

void Interpreter::perform(const Call& step) {
    const Function& function = *step.function;
    void* address = native::address_of(function, platform_);
    if (address == nullptr && function.extension.empty())
        throw Lacks{text("needs a loader that has {}", function.name)};
    if (address == nullptr) note({{text("the address of {}", function.name), 0, "a function", "NULL"}}, true);
    // No code is positive, so this shows one that was never written.
    cl_int code = 1;
    bool has_code = function.result == "cl_int";
    std::vector<int64_t> arguments;
    for (const auto& [type, name] : function.parameters) {
        const bool takes_code = name == "errcode_ret" && !step.omits_code;
        arguments.push_back(takes_code ? number_of(&code) : evaluate(step.arguments[arguments.size()], type));
        has_code |= takes_code;
    }
    // A pack and a loop's later turns are silent, but for a sign of life now and then.
    const auto now = std::chrono::steady_clock::now();
    if (announce && ((announces_each_call && !is_repeating_) || now > last_announcement_ + longest_silence)) {
        announce(announces_each_call ? function.name : "");
        last_announcement_ = now;
    }
    const int64_t result = native::call(function, address, arguments);
    if (function.result == "cl_int") code = static_cast<cl_int>(result);
    if (!step.result.is_null()) slot_of(step.result) = {result};
    if (!step.code.is_null()) slot_of(step.code) = {code};
    if (!has_code || code == CL_SUCCESS || function.name == "clLinkProgram")
        references.follow(function, arguments, result);
    if (!has_code) return;
    ++judged;
    if (step.codes.allows(code)) {
        const bool lacks_result = code == CL_SUCCESS && !step.result.is_null() && result == 0;
        if (lacks_result)
            note({{text("what {} returns with CL_SUCCESS", function.name), 0, "not NULL", "NULL"}}, true);
        return;
    }

    std::vector<std::string> allowed;
    for (const cl_int each : step.codes.allowed) allowed.push_back(code_name(each));
    Flaw flaw{{std::string(function.name), 0, join(allowed, " or "), code_name(code)}, "", code, &step};
    if (std::ranges::count(step.codes.doubted, code) > 0) flaw.doubt = step.codes.doubt;
    if (function.name == "clBuildProgram" || function.name == "clCompileProgram")
        flaw.build_log = build_log_of(native::pointer<cl_program>(arguments[0]), device_);
    if (function.name == "clLinkProgram")
        flaw.build_log = build_log_of(native::pointer<cl_program>(result), device_);
    flaw.leaves_driver_unsound = code == CL_SUCCESS && function.enqueues();
    note(std::move(flaw), true);
}

void Interpreter::perform(const Assign& step) {
    const int64_t number = evaluate(step.value, step.target->type);
    std::memcpy(place_of(step.target), &number, bytes_of_type(step.target->type));
}

void Interpreter::perform(const Allocate& step) {
    slot_of(step.variable) = {
        number_of(memory_->allocate(static_cast<size_t>(evaluate(step.size)), step.placement))};
}

void Interpreter::perform(const Store& step) {
    native::store(native::pointer(evaluate(step.address)), static_cast<size_t>(evaluate(step.size)),
                  step.content);
}

// It shows the value on the left of the part that is false.
Flaw Interpreter::flaw_of(const Expect& step) {
    Value part = step.condition;
    while (part->name == "&&" && part->kind == Kind::Operator)
        part = part->operands[evaluate(part->operands[0]) == 0 ? 0 : 1];
    Flaw flaw{{step.about, 0, c_expression(part), "false"}, step.doubt};
    const bool is_plain = is_comparison(part) || has_text_operand(part);
    // Of `implies`, the conclusion tells more.
    while (part->kind == Kind::Operator && !is_comparison(part)) part = part->operands.back();
    if (has_text_operand(part)) {
        const auto quoted = [&](size_t index) {
            return c_string(shortened(native::pointer<const char*>(evaluate(part->operands[index])), 300));
        };
        if (is_plain)
            flaw.mismatch.allowed = text("{}{}",
                                         part->name == "same_text" ? ""
                                         : part->name == "matches" ? "a match of "
                                                                   : "the word ",
                                         quoted(1));
        flaw.mismatch.actual = quoted(0);
    } else if (is_comparison(part)) {
        const bool is_masked = part->operands[0]->name == "&";
        const Value& subject = is_masked ? part->operands[0]->operands[0] : part->operands[0];
        flaw.actual = evaluate(subject);
        flaw.mismatch.actual = shown(flaw.actual, subject->type);
        const std::string other = shown(evaluate(part->operands[1]), subject->type);
        if (is_plain && !is_masked)
            flaw.mismatch.allowed = part->name == "==" ? other : text("{} {}", part->name, other);
        if (is_plain && is_masked)
            flaw.mismatch.allowed = text("{} {} under the mask {}", part->name, other,
                                         shown(evaluate(part->operands[0]->operands[1]), subject->type));
        if (flaw.mismatch.actual == "a pointer" && flaw.mismatch.allowed == "a pointer")
            flaw.mismatch.actual = "another pointer";
    }
    // Variables are numbered through a pack, and a result must not depend on its pack.
    RE2::GlobalReplace(
        &flaw.mismatch.allowed,
        R"(\b(value|size|host|address|event|code|index|buffer|queue|context|program|kernel|device)\d+\b)",
        "\\1");
    flaw.leaves_driver_unsound = step.when == Expect::When::Eventually;
    return flaw;
}

void Interpreter::perform(const Expect& step) {
    const auto holds = [&] { return evaluate(step.condition) != 0; };
    const auto is_excused = [&] {
        return !step.doubt.empty() || (is_known && is_known(flaw_of(step).mismatch));
    };
    const bool is_met = step.when == Expect::When::Now ? holds()
                        : step.when == Expect::When::Eventually
                            ? native::comes_true_in_time(holds, is_excused)
                            : !native::comes_true_in_a_moment([&] { return !holds(); });
    if (step.otherwise == Expect::Otherwise::Skip && !is_met) throw Lacks{step.about};
    ++judged;
    if (!is_met) note(flaw_of(step), step.otherwise == Expect::Otherwise::Stop);
}

void Interpreter::perform(const ExpectBytes& step) {
    const auto* actual = native::pointer<const uint8_t*>(evaluate(step.address));
    const auto size = static_cast<size_t>(evaluate(step.size));
    judged += size;
    std::array<uint8_t, 4096> right;
    size_t wrong = 0;
    Flaw flaw{{}, step.doubt};
    for (size_t start = 0; start < size; start += right.size()) {
        const size_t length = std::min(right.size(), size - start);
        native::store(right.data(), length, step.content.from(start));
        if (std::memcmp(right.data(), actual + start, length) == 0) continue;
        for (size_t at = 0; at < length; ++at) {
            if (right[at] != actual[start + at] && wrong++ == 0)
                flaw.mismatch = {text("{}: byte {} of {}", step.about, start + at, size), 0,
                                 text("{:#04x}", right[at]), text("{:#04x}", actual[start + at])};
        }
    }
    if (wrong == 0) return;
    flaw.mismatch.actual += text("; {} wrong", counted(wrong, "byte"));
    note(std::move(flaw), false);
}

void Interpreter::perform(const ExpectResults& step) {
    step.examiner->examine(native::pointer<const uint8_t*>(evaluate(step.address)), examination);
    judged += std::exchange(examination.judged, 0);
}

void Interpreter::perform(const Repeat& step) {
    const bool is_loop = !step.index.is_null();
    const int64_t count = is_loop ? evaluate(step.count) : evaluate(step.count) != 0 ? 1 : 0;
    for (int64_t index = 0; index < count; ++index) {
        if (is_loop) slot_of(step.index) = {index};
        const bool was_repeating = std::exchange(is_repeating_, is_repeating_ || index > 0);
        const size_t lists = lists_.size();
        for (const Step& each : step.body) std::visit([this](const auto& inner) { perform(inner); }, each);
        lists_.resize(lists);
        is_repeating_ = was_repeating;
    }
}

void Interpreter::perform(const Threads& step) {
    if (announce) announce("");
    const size_t count = step.bodies.size();
    std::vector<Interpreter> copies(count, *this);
    std::vector<std::exception_ptr> errors(count);
    std::mutex announcing;
    std::latch start(static_cast<std::ptrdiff_t>(count));
    std::vector<std::jthread> threads;
    for (size_t each = 0; each < count; ++each) {
        Interpreter& own = copies[each];
        own.flaws.clear();
        own.judged = 0;
        own.references.forget();
        // No one call is to blame for what happens while several are under way.
        own.announces_each_call = false;
        own.announce = [&](std::string_view function) {
            const std::lock_guard lock(announcing);
            if (announce) announce(function);
        };
        threads.emplace_back([&, each] {
            start.arrive_and_wait();
            try {
                copies[each].run(step.bodies[each]);
            } catch (...) {
                errors[each] = std::current_exception();
            }
        });
    }
    threads.clear();
    for (Interpreter& own : copies) {
        judged += own.judged;
        references.adopt(own.references);
        for (Flaw& flaw : own.flaws) note(std::move(flaw), false);
    }
    for (const std::exception_ptr& error : errors) {
        if (!error) continue;
        if (steps_to_first_flaw == 0) steps_to_first_flaw = steps_begun;
        std::rethrow_exception(error);
    }
}

void Interpreter::run(std::span<const Step> steps) {
    steps_begun = steps_to_first_flaw = 0;
    is_repeating_ = false;
    last_announcement_ = std::chrono::steady_clock::now();
    lists_.clear();
    for (const Step& step : steps) {
        ++steps_begun;
        std::visit([this](const auto& each) { perform(each); }, step);
    }
}

}  // namespace clcheck
