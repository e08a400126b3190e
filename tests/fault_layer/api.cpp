#include "tests/fault_layer/api.hpp"

#include <map>
#include <sstream>
#include <utility>

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#pragma GCC diagnostic ignored "-Wignored-attributes"

namespace fault_layer {
namespace {

template <typename Type>
Word to_word(Type value) {
    if constexpr (std::is_pointer_v<Type>) {
        return reinterpret_cast<Word>(value);
    } else {
        return static_cast<Word>(value);
    }
}

template <typename Type>
Type from_word(Word word) {
    if constexpr (std::is_pointer_v<Type>) {
        return as<Type>(word);
    } else {
        return static_cast<Type>(word);
    }
}

template <typename Type>
constexpr size_t arity = 0;
template <typename Result, typename... Arguments>
constexpr size_t arity<Result (*)(Arguments...)> = sizeof...(Arguments);

template <typename Type>
Parameter parameter() {
    using Pointee = std::remove_pointer_t<Type>;
    Parameter made;
    made.is_text = std::is_same_v<Type, const char*>;
    made.callback_arity = arity<Type>;
    if constexpr (std::is_void_v<Pointee>) {
        made.element_bytes = made.pointee_bytes = 1;
    } else if constexpr (std::is_pointer_v<Type> && requires { alignof(Pointee); } && arity<Type> == 0) {
        made.element_bytes = alignof(Pointee);
        made.pointee_bytes = sizeof(Pointee);  // NOLINT(bugprone-sizeof-expression)
    }
    return made;
}

template <typename Result, typename... Arguments>
Word invoke(void* address, const Word* arguments) {
    const auto call = [&]<size_t... Index>(std::index_sequence<Index...>) {
        return reinterpret_cast<Result (*)(Arguments...)>(address)(from_word<Arguments>(arguments[Index])...);
    };
    if constexpr (std::is_void_v<Result>) {
        call(std::index_sequence_for<Arguments...>());
        return 0;
    } else {
        return to_word(call(std::index_sequence_for<Arguments...>()));
    }
}

template <size_t Index, typename Result, typename... Arguments>
Result stand_in(Arguments... arguments) {
    return from_word<Result>(intercept(Index, {to_word(arguments)...}));
}

void name_parameters(Function& function, const char* names) {
    std::istringstream words(names);
    for (Parameter& each : function.parameters) words >> each.name;
}

template <size_t Index, typename Result, typename... Arguments>
Function describe(Result (*)(Arguments...), const char* name, const char* names,
                  std::optional<size_t> entry) {
    Function function{.name = name,
                      .parameters = {parameter<Arguments>()...},
                      .returns_code = std::is_same_v<Result, cl_int>,
                      .entry = entry,
                      .stand_in = reinterpret_cast<void*>(stand_in<Index, Result, Arguments...>),
                      .invoke = invoke<Result, Arguments...>};
    name_parameters(function, names);
    return function;
}

}  // namespace

std::optional<size_t> Function::find(std::string_view parameter) const {
    for (size_t index = 0; index < parameters.size(); ++index) {
        if (parameters[index].name == parameter || std::to_string(index) == parameter) return index;
    }
    return std::nullopt;
}

// The tables are never destroyed, because a driver's threads may call while the process exits.
const std::vector<Function>& functions() {
    constexpr size_t first = __COUNTER__ + 1;
#define FUNCTION(name, names, entry) describe<__COUNTER__ - first>(decltype(&::name){}, #name, names, entry),
#define ENTRY(name, names) FUNCTION(name, names, offsetof(cl_icd_dispatch, name))
#define EXTENSION(name, names) FUNCTION(name, names, std::nullopt)
#define CONSTANT(name)
    static const auto* const all = new std::vector<Function>{
#include "opencl_api.inc"
    };
#undef FUNCTION
#undef CONSTANT
    return *all;
}

std::optional<Word> constant(const std::string& name) {
#define FUNCTION(name, names, entry)
#define CONSTANT(name) {#name, static_cast<Word>(name)},
    static constexpr std::pair<const char*, Word> listed[] = {
#include "opencl_api.inc"
    };
    static const auto* const all = new std::map<std::string, Word>(std::begin(listed), std::end(listed));
    const auto found = all->find(name);
    return found == all->end() ? std::nullopt : std::optional(found->second);
}

}  // namespace fault_layer
