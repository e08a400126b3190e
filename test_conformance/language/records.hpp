#pragma once

#include "test_conformance/language/author.hpp"

// Random types, of those that the device has.
namespace clcheck::forms {

Data any_scalar(Author& author, bool may_be_floating = true);
Data any_vector(Author& author);

// A kind of struct or union, and how one is drawn.
struct RecordShape {
    std::string_view name;
    Data (*draw)(Author&);
};

// Of 16 bytes at most, which a processor's calling convention passes in registers.
Data small_struct(Author& author);
// Its members fill all of it, so that each can be read after any other was written.
Data union_of_views(Author& author);
Data any_record(Author& author);

const std::vector<RecordShape>& record_shapes();

}  // namespace clcheck::forms
