#pragma once

#include "harness/catalogue/group.hpp"

namespace clcheck {

// Before its first case, where Case::cost counts one integer call.
constexpr long cost_of_a_program = 24;

// Cases of one group that are built as one program.
struct Pack {
    uint32_t group = 0;
    // Rising.
    std::vector<uint32_t> members;
};

double cost_of(const Pack& pack, const Catalogue& catalogue);

// The members as --pack-with takes them: "0-5,8".
std::string member_ranges(const Pack& pack);
Pack pack_with(CaseRef member, std::string_view ranges, const Catalogue& catalogue);

// The selection in the largest packs that any driver gets. They are the same on every machine.
std::vector<Pack> blocks_of(const std::vector<CaseRef>& selection, const Catalogue& catalogue);

// Splits a block evenly into packs of the size that suits the driver, or of `max_cases` if that is not 0.
std::vector<Pack> packs_of(const Pack& block, const Catalogue& catalogue, const Capabilities& device,
                           size_t max_cases);

// On any driver, by its own rule.
size_t most_packs_of(const Pack& block, const Catalogue& catalogue);

// The pack with as few members as still fail, found by dropping ever smaller runs of them.
Pack shrink(Pack pack, const std::function<bool(const Pack&)>& still_fails);

constexpr unsigned max_shards = 10000;

struct Shard {
    // From 1.
    unsigned index = 1;
    unsigned count = 1;
};

// One shard's blocks. They are dealt out by their estimated cost, in integers, so every machine agrees.
std::vector<Pack> shard_of(std::vector<Pack> blocks, Shard shard, const Catalogue& catalogue);

std::vector<CaseRef> cases_in(const std::vector<Pack>& packs);

}  // namespace clcheck
