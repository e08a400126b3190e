#include "harness/cli/main.hpp"

#include "test_conformance/suites.hpp"

int main(int argc, char** argv) { return clcheck::run_main(argc, argv, clcheck::standard_catalogue); }
