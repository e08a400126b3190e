#pragma once

#include "harness/worker/attempt.hpp"

namespace clcheck {

enum class Company : uint8_t { Any, Alone };

// Runs a pack; with Alone, while every other worker is idle.
using RunPack = std::function<Attempt(const Pack&, Company)>;

// Gives every member a result, in order. A crash, hang or build error is narrowed down to the cases
// that cause it, and those alone are charged with it.
std::vector<Result> settle(const Pack& pack, const Catalogue& catalogue, const RunPack& run);

// The pack with as few members as still fail, found by dropping ever smaller runs of them.
Pack shrink(Pack pack, const std::function<bool(const Pack&)>& still_fails);

}  // namespace clcheck
