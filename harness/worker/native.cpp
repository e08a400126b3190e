#include "harness/worker/native.hpp"

#include <dlfcn.h>
#include <regex.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <stdexcept>

#include "harness/base/error.hpp"
#include "harness/reproducer/shared_helpers.h"

namespace clcheck::native {
namespace {

template <typename Type>
Type from_number(int64_t number) {
    if constexpr (std::is_pointer_v<Type>) {
        return pointer<Type>(number);
    } else {
        return static_cast<Type>(number);
    }
}

template <typename Result, typename... Parameters>
int64_t invoke(Result (*function)(Parameters...), [[maybe_unused]] std::span<const int64_t> arguments) {
    return [&]<size_t... Place>(std::index_sequence<Place...>)->int64_t {
        if constexpr (std::is_void_v<Result>) {
            function(from_number<Parameters>(arguments[Place])...);
            return 0;
        } else if constexpr (std::is_pointer_v<Result>) {
            return reinterpret_cast<intptr_t>(function(from_number<Parameters>(arguments[Place])...));
        } else {
            return function(from_number<Parameters>(arguments[Place])...);
        }
    }
    (std::index_sequence_for<Parameters...>());
}

template <typename Signature>
int64_t invoke_at(void* address, std::span<const int64_t> arguments) {
    return invoke(reinterpret_cast<Signature*>(address), arguments);
}

constexpr std::array callers = {
#define FUNCTION(since, extension, result, name, ...) &invoke_at<result(__VA_ARGS__)>,
#include "harness/host/functions.def"
#undef FUNCTION
};

void* only_library = nullptr;

}  // namespace

void call_only(const std::string& library) {
    only_library = dlopen(library.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    if (only_library == nullptr)
        throw UserError(dlopen(library.c_str(), RTLD_LAZY) == nullptr ? dlerror()
                                                                      : "cannot preload " + library);
}

void* api_library() { return only_library; }

void* address_of(const host::Function& function, cl_platform_id platform) {
    static std::array<std::atomic<void*>, callers.size()> known{};
    static std::atomic<cl_platform_id> latest = nullptr;
    if (platform != nullptr) latest = platform;
    std::atomic<void*>& address = known.at(function.index);
    const auto find = [&] {
        const std::string name(function.name);
        // The loader's function would take the library's objects for its own.
        const bool is_linked = only_library == nullptr || dlsym(only_library, name.c_str()) != nullptr;
        if (!is_linked) return clGetExtensionFunctionAddressForPlatform(latest, name.c_str());
        return function.is_looked_up() ? look_up(latest, name.c_str()) : dlsym(RTLD_DEFAULT, name.c_str());
    };
    if (address == nullptr) address = find();
    return address;
}

int64_t call(const host::Function& function, void* address, std::span<const int64_t> arguments) {
    return callers.at(function.index)(address, arguments);
}

int64_t callback_of(std::string_view type) {
#define CLCHECK_CALLBACK(name) \
    { #name, reinterpret_cast < intptr_t>(static_cast <name>(on_##name)) }
    static const std::map<std::string_view, int64_t> callbacks = {
        CLCHECK_CALLBACK(context_notify),   CLCHECK_CALLBACK(context_callback),
        CLCHECK_CALLBACK(memory_callback),  CLCHECK_CALLBACK(event_callback),
        CLCHECK_CALLBACK(program_callback), CLCHECK_CALLBACK(native_function),
        CLCHECK_CALLBACK(svm_callback)};
#undef CLCHECK_CALLBACK
    return callbacks.at(type);
}

int64_t helper(std::string_view name, std::span<const int64_t> operands) {
#define CLCHECK_HELPER(function) \
    if (name == #function) return invoke(function, operands);
    CLCHECK_HELPER(status_of_event)
    CLCHECK_HELPER(count_atomically)
    CLCHECK_HELPER(quotient)
    CLCHECK_HELPER(modulo)
    CLCHECK_HELPER(length_of)
    CLCHECK_HELPER(same_text)
    CLCHECK_HELPER(same_bytes)
    CLCHECK_HELPER(has_word)
    CLCHECK_HELPER(count_words)
    CLCHECK_HELPER(matches)
    CLCHECK_HELPER(resident_bytes)
    CLCHECK_HELPER(put_header)
#undef CLCHECK_HELPER
    throw std::logic_error("there is no helper " + std::string(name));
}

void store(void* address, size_t size, const host::Content& content) {
    if (content.cycle)
        return store_cycle(address, size, content.cycle->data(), content.cycle->size(), content.start);
    store_noise(address, size, content.seed, content.start);
}

bool comes_true_in_a_moment(const std::function<bool()>& condition) {
    for (int naps = 0; naps < NAPS_OF_A_MOMENT; ++naps) {
        if (condition()) return true;
        nap(naps);
    }
    return condition();
}

bool comes_true_in_time(const std::function<bool()>& condition,
                        const std::function<bool()>& has_waited_enough) {
    for (int naps = 0; naps < NAPS_OF_A_WAIT; ++naps) {
        if (condition()) return true;
        if (naps == NAPS_OF_A_WAIT / 20 && has_waited_enough()) return false;
        nap(naps);
    }
    return condition();
}

}  // namespace clcheck::native
