#pragma once

#include "harness/pack/pack.hpp"
#include "harness/select/selection.hpp"

// The work that a process did before a failure, as Result::earlier and --after have it. Each pack is the id
// of its first case, followed by a colon and its members if it has more.
namespace clcheck {

std::vector<std::string> names_of(const std::vector<Pack>& packs, const Catalogue& catalogue);

// Throws UserError.
std::vector<Pack> packs_named(const std::vector<std::string>& names, const CaseIndex& index);

}  // namespace clcheck
