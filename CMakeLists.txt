cmake_minimum_required(VERSION 3.22)
project(clcheck VERSION 0.1.0 DESCRIPTION "Conformance harness for OpenCL drivers" LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra)

option(CLCHECK_TESTS "Build clcheck's own tests" OFF)
option(CLCHECK_STANDALONE "Need only libc and an OpenCL library at run time, as a worker on a board does" OFF)

find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
include(cmake/dependencies.cmake)
include(cmake/embed.cmake)

file(GLOB_RECURSE harness_sources CONFIGURE_DEPENDS harness/*.cpp)
add_library(clcheck_harness STATIC ${harness_sources})
target_include_directories(clcheck_harness PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
file(GLOB_RECURSE harness_assets CONFIGURE_DEPENDS harness/*.c harness/*.h harness/*.sh harness/*.html harness/*.css harness/*.js)
clcheck_embed(clcheck_harness asset_file ${harness_assets})
target_compile_features(clcheck_harness PUBLIC cxx_std_20)
# A fused multiply-add would change a reference's rounding from one host to the next.
target_compile_options(clcheck_harness PUBLIC -ffp-contract=off)
# At -O2, GCC vectorises only loops of a known length.
set_source_files_properties(harness/rows/batch.cpp harness/rows/bulk_inputs.cpp harness/rows/sieve.cpp PROPERTIES
  COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
set_source_files_properties(harness/base/version.cpp PROPERTIES
  COMPILE_DEFINITIONS CLCHECK_VERSION="${PROJECT_VERSION}")
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=[^ ]*thread")
  target_compile_definitions(clcheck_harness PUBLIC CLCHECK_THREAD_SANITIZER)
endif()
target_link_libraries(clcheck_harness
  PUBLIC fmt::fmt-header-only clcheck::dependencies
  PRIVATE $<BUILD_INTERFACE:CLI11::CLI11> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

file(GLOB_RECURSE suite_sources CONFIGURE_DEPENDS test_conformance/*.cpp)
list(FILTER suite_sources EXCLUDE REGEX "/test_conformance/main\\.cpp$")
file(GLOB kernel_files CONFIGURE_DEPENDS kernels/*.cl)
add_library(clcheck_suites STATIC ${suite_sources})
clcheck_embed(clcheck_suites kernel_file ${kernel_files})
target_link_libraries(clcheck_suites PUBLIC clcheck_harness)

# Only other people's headers, so that a change to one of ours rebuilds no more than its users.
set(common_headers <algorithm> <array> <bit> <cmath> <cstring> <filesystem> <functional> <map> <memory> <mutex>
  <numeric> <optional> <set> <span> <string> <unordered_map> <variant> <vector> <fmt/core.h>)
target_precompile_headers(clcheck_harness PRIVATE ${common_headers})
target_precompile_headers(clcheck_suites PRIVATE ${common_headers})

# A file spends most of its time on the same library templates, so each of these folders is compiled as one. Their
# files' private names must therefore differ.
set_target_properties(clcheck_harness clcheck_suites PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
foreach(folder harness/base harness/catalogue harness/cli harness/gate harness/images harness/outcome harness/results
    harness/rows harness/run harness/supervisor test_conformance/buffers test_conformance/builds
    test_conformance/events test_conformance/image_objects test_conformance/images test_conformance/language
    test_conformance/language_units test_conformance/rich_programs test_conformance/sequences)
  file(GLOB files ${folder}/*.cpp)
  string(MAKE_C_IDENTIFIER ${folder} group)
  set_source_files_properties(${files} PROPERTIES UNITY_GROUP ${group})
endforeach()

add_executable(clcheck test_conformance/main.cpp)
target_link_libraries(clcheck PRIVATE clcheck_suites)

include(cmake/install.cmake)

if(CLCHECK_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
