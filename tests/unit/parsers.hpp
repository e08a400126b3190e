#pragma once

#include <string>
#include <vector>

// Feeds bytes to the parsers that clcheck has of its own: for a property test, and for libFuzzer.
namespace clcheck {

struct Parser {
    std::string name;
    std::string sample;
    // May throw UserError. Any other exception is a fault, and so is a broken round trip, which throws one.
    void (*read)(const std::string& bytes);
};

const std::vector<Parser>& parsers();

}  // namespace clcheck
