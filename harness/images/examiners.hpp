#pragma once

#include "harness/images/sampling.hpp"

// Judging what kernels read from images and write to them. In both, `item` is the input's number in its
// scenario, by which a reproducer is cut down.
namespace clcheck::images {

struct Lookup {
    Coordinate coordinate;
    size_t item;
};

// The results are four words for each lookup. A half lies in the low bits of its word.
std::shared_ptr<const host::Examiner> examiner_of_reads(ReadOracle oracle, std::vector<Lookup> lookups);

struct Write {
    Position position;
    // For write_imageh, each word holds a half.
    Colour colour;
    size_t item;
};

// The results are the whole image, with no gaps. No two writes go to one texel.
std::shared_ptr<const host::Examiner> examiner_of_writes(Image before, Type colour,
                                                         std::vector<Write> writes);

}  // namespace clcheck::images
