#pragma once

#include <functional>
#include <span>

#include "harness/host/sequence.hpp"

// What the interpreter cannot do with data alone: calling the API, and the helpers that it shares with
// reproducers.
namespace clcheck::native {

// From now on, functions come from this library alone, which is loaded and takes the loader's place.
void call_only(const std::string& library);
// Null unless there is such a library.
void* api_library();

// Null if the driver does not give a function that is looked up. A null platform is that of the last call.
void* address_of(const host::Function& function, cl_platform_id platform);
int64_t call(const host::Function& function, void* address, std::span<const int64_t> arguments);

// For a parameter of that type.
int64_t callback_of(std::string_view type);
int64_t helper(std::string_view name, std::span<const int64_t> operands);
void store(void* address, size_t size, const host::Content& content);

// Naps between tries, and says whether the condition came true.
bool comes_true_in_a_moment(const std::function<bool()>& condition);
// `has_waited_enough` is asked once, after a quarter of a second.
bool comes_true_in_time(const std::function<bool()>& condition,
                        const std::function<bool()>& has_waited_enough);

template <typename Pointer = void*>
Pointer pointer(int64_t number) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a sequence computes with addresses.
    return reinterpret_cast<Pointer>(static_cast<intptr_t>(number));
}

}  // namespace clcheck::native
