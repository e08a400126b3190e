#pragma once

#include "test_conformance/commands/commands.hpp"
#include "test_conformance/objects/objects.hpp"

// The suite of shared virtual memory (SVM).
namespace clcheck::svm {

using namespace commands;

// Those that need no program.
const std::vector<Command>& shared_commands();
// Launches that are given their memory as arguments, and through stored pointers.
const std::vector<Command>& shared_launches();

Value kernel_of(Builder& b, const std::string& program, const std::string& name);
// A kernel of the one program that all cases but those of atomics share.
Value kernel_named(Builder& b, const std::string& name);
// Of one work-item in each group, as some drivers compile anew for each local size.
Values launch_arguments(const Value& kernel, size_t items);

void add_allocations(Api& api);
void add_errors(Api& api);
void add_kernel_errors(Api& api);
void add_pointers(Api& api);
void add_host_atomics(Api& api);

}  // namespace clcheck::svm
