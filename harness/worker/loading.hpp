#pragma once

#include <map>
#include <string>

// How a driver gets into a worker where the ICD loader cannot do it alone.
namespace clcheck {

using Variables = std::map<std::string, std::string>;

// What a worker must be started with to load this library: the runtime of its sanitizer has to come before
// all else, and a library that is no ICD has to stand in for the loader. `loader` are the variables that lead
// the loader to it.
Variables variables_to_load(const std::string& library, const Variables& loader);

struct Loading {
    // Where the library takes the loader's place.
    std::string api_library;
    // As an Inventory has it.
    std::string command_prefix;
};

// In the worker. It takes those variables out again, or the linker that a driver starts would inherit them.
Loading take_loading();

bool checks_leaks();

}  // namespace clcheck
