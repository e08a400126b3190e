#pragma once

#include "harness/supervisor/mishap.hpp"

namespace clcheck {

enum class Company : uint8_t { Any, Alone };

// Runs a pack; with Alone, while every other worker is idle.
using RunPack = std::function<Attempt(const Pack&, Company)>;

// Asked about a crash that its pack does not have in a new process: true if earlier work explains it, and
// cases are charged with it in another way.
using ExplainCrash = std::function<bool(const Pack&, const Attempt&)>;

struct Narrowed {
    // One for each member, in order.
    std::vector<Result> results;
    // The results do not tell of these yet, so that those of several runs can be compared.
    Mishaps mishaps;

    void leave_traces(const Pack& pack, bool hunts_flakes);
};

// A crash, hang or build error is narrowed down to the cases that cause it, and those alone are charged with
// it.
Narrowed narrow(const Pack& pack, const Catalogue& catalogue, const RunPack& run,
                const ExplainCrash& explains = {});

// The results of `narrow`, with the traces of its mishaps.
std::vector<Result> settle(const Pack& pack, const Catalogue& catalogue, const RunPack& run);

}  // namespace clcheck
