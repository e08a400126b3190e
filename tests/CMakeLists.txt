find_package(GTest REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(TEST_RE2 REQUIRED IMPORTED_TARGET re2)
pkg_check_modules(TEST_MPFR REQUIRED IMPORTED_TARGET mpfr gmp)
# By its own folder: the system's libblas may be OpenBLAS, which is no reference.
find_library(REFERENCE_BLAS blas PATHS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/blas NO_DEFAULT_PATH REQUIRED)

file(GLOB layer_sources CONFIGURE_DEPENDS fault_layer/*.cpp)
find_package(Python3 REQUIRED)
list(TRANSFORM OpenCL_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE opencl_includes)
# Written while configuring, because clang-tidy needs it and builds nothing.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS fault_layer/list_api.py)
execute_process(COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/fault_layer/list_api.py
  ${CMAKE_CURRENT_BINARY_DIR}/opencl_api.new ${CMAKE_CXX_COMPILER} ${opencl_includes} COMMAND_ERROR_IS_FATAL ANY)
configure_file(${CMAKE_CURRENT_BINARY_DIR}/opencl_api.new opencl_api.inc COPYONLY)
add_library(fault_layer MODULE ${layer_sources})
target_include_directories(fault_layer PRIVATE ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR} ${OpenCL_INCLUDE_DIRS})
target_link_libraries(fault_layer PRIVATE PkgConfig::TEST_RE2 nlohmann_json::nlohmann_json)
target_compile_options(fault_layer PRIVATE -O0)

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit_tests ${unit_sources})
target_link_libraries(unit_tests PRIVATE clcheck_suites GTest::gtest_main PkgConfig::TEST_MPFR ${REFERENCE_BLAS})
set_source_files_properties(unit/parsers.cpp PROPERTIES COMPILE_DEFINITIONS CLCHECK_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
set_source_files_properties(unit/shipped_bugs_test.cpp PROPERTIES COMPILE_DEFINITIONS CLCHECK_KNOWN_BUGS="${PROJECT_SOURCE_DIR}/known_bugs")
# The validator reads every generated sequence, which takes too long without optimisation.
file(GLOB validator_sources CONFIGURE_DEPENDS unit/validator/*.cpp)
add_library(validator STATIC ${validator_sources})
target_link_libraries(validator PRIVATE clcheck_harness)
target_compile_options(validator PRIVATE -O1)
set_target_properties(validator PROPERTIES UNITY_BUILD ON)
target_link_libraries(unit_tests PRIVATE validator)

# Needs Clang; docs/architecture.md has the commands.
add_executable(fuzz_parsers EXCLUDE_FROM_ALL unit/parsers.cpp)
target_link_libraries(fuzz_parsers PRIVATE clcheck_harness)
target_link_options(fuzz_parsers PRIVATE -fsanitize=fuzzer)

# The code that these tests call, once more and under UBSan. What is not listed comes from the libraries.
set(sanitized harness/values harness/rows tests/oracle)
foreach(suite common conversions geometric idioms integer math operators programs relational rich_programs vectors)
  list(APPEND sanitized test_conformance/${suite})
endforeach()
list(TRANSFORM sanitized REPLACE .+ ${PROJECT_SOURCE_DIR}/\\0/*.cpp)
file(GLOB oracle_sources CONFIGURE_DEPENDS ${sanitized})
add_executable(oracle_tests ${oracle_sources})
target_link_libraries(oracle_tests PRIVATE clcheck_suites GTest::gtest_main PkgConfig::TEST_MPFR)
set(sanitizer -fsanitize=undefined,float-cast-overflow -fno-sanitize-recover=all)
target_compile_options(oracle_tests PRIVATE ${sanitizer})
target_link_options(oracle_tests PRIVATE ${sanitizer} LINKER:--export-dynamic-symbol=host_*)

include(GoogleTest)
foreach(target unit_tests oracle_tests)
  # Optimising the tests costs more time than it saves.
  target_compile_options(${target} PRIVATE -O0)
  target_precompile_headers(${target} PRIVATE ${common_headers} <gtest/gtest.h>)
  gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endforeach()
