#pragma once

#include "tests/fault_layer/call.hpp"

// What the layer remembers of earlier calls, for the faults that depend on them.
namespace fault_layer {

// A number that a fault has attached to an object under that name, or 0.
Word note_on(Word object, const std::string& name);
void set_note(Word object, const std::string& name, Word value);

// 0 for the first thread that called the layer, and then counting up.
Word thread_number();

// Keeps each queue's note `unflushed`, and takes the notes of a dead object off a new one at its address.
void remember(const Call& call);

}  // namespace fault_layer
