#pragma once

#include "test_conformance/sequences/script.hpp"

// Where plays come from, and how they are made smaller.
namespace clcheck::sequences {

// Of a script as it is drawn.
inline constexpr size_t most_families = 8;

struct Playbill {
    std::string id;
    Level level = Level::Quick;
    // For packing.
    float cost = 1;
    // No play of it has more acts.
    size_t most_acts = 0;
    // Throws Lacks.
    std::function<Play(Builder&)> draw;
};

std::vector<Playbill> random_plays();
// Those that need a program are kept together, so that few packs build it.
std::vector<Playbill> table_of_writers_and_readers(bool with_programs);

// As Group::next_cut.
std::optional<uint32_t> next_cut_of(size_t most_acts, std::span<const uint32_t> made,
                                    const std::set<uint32_t>& tried);
void apply_cuts(Builder& b, Play& play, size_t most_acts);
// Changes or drops the acts whose lines Builder::avoided matches, and tells whether there were any.
bool steer(const Builder& b, Play& play);

}  // namespace clcheck::sequences
