#pragma once

#include "test_conformance/sequences/script.hpp"

// Which objects a command can be given, and which of their bytes.
namespace clcheck::sequences {

inline bool is_object(const Operand& operand) { return operand.place > Place::Host; }

// The members of the family that can be that operand of the verb.
std::vector<Member> members_for(const Verb& verb, const Operand& operand, const Script& script,
                                size_t family);

// Bytes of a family's storage.
struct Stretch {
    size_t begin = 0;
    size_t end = 0;

    bool overlaps(const Stretch& other) const { return begin < other.end && other.begin < end; }
};

// What a command on the object may conflict over.
Stretch stretch_of(const Object& object);
// The first row that the act writes.
Stretch written_by(const Act& act, const Script& script);

// Gives the act a shape that fits its operands, or returns false. Its bytes tend to start in the stretch that
// `hot` has for each operand's family, and always do with `insists`, if the operand reaches there.
bool draw_shape(Builder& b, Act& act, const Script& script, const std::map<size_t, Stretch>& hot,
                bool insists = false);

}  // namespace clcheck::sequences
