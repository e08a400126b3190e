#pragma once

#include "harness/outcome/attempt.hpp"

namespace clcheck {

// The request with the fewest cases, steps and items that still show this failure of `member`, or
// nothing if the whole request does not. Once `has_time` is false, the smallest so far is returned.
std::optional<Request> reduce(Request request, uint32_t member, const Result& failure,
                              const std::function<Attempt(const Request&)>& run,
                              const std::function<bool()>& has_time);

// Whether the reduced request of a crash or a hang makes a single call, and a neighbour of that call is
// sound.
bool depends_on_its_input(Request reduced, uint32_t member, const Result& failure,
                          const std::function<Attempt(const Request&)>& run);

// Where the failure can be seen again, free of what earlier attempts have left behind.
Request::Process process_for(const Result& failure);

// Whether the member at that place in the attempt's pack failed in the same way.
bool shows(const Result& failure, const Attempt& attempt, size_t place);

// For a failure whose code is being cut down, and an attempt at that case alone. It `shows`, and also with
// the same signal, error code and complaint, or with the same kind of wrong result. Another bug seldom has
// these.
bool has_signature_of(const Result& failure, const Attempt& attempt);

}  // namespace clcheck
