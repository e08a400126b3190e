find_package(GTest REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(TEST_RE2 REQUIRED IMPORTED_TARGET re2)
pkg_check_modules(TEST_MPFR REQUIRED IMPORTED_TARGET mpfr)
# By its own folder: the system's libblas may be OpenBLAS, which is no reference.
find_library(REFERENCE_BLAS blas PATHS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/blas NO_DEFAULT_PATH REQUIRED)

file(GLOB layer_sources CONFIGURE_DEPENDS fault_layer/*.cpp)
add_library(fault_layer MODULE ${layer_sources})
target_include_directories(fault_layer PRIVATE ${PROJECT_SOURCE_DIR} ${OpenCL_INCLUDE_DIRS})
target_link_libraries(fault_layer PRIVATE PkgConfig::TEST_RE2 nlohmann_json::nlohmann_json)
target_link_options(fault_layer PRIVATE -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL)
target_compile_options(fault_layer PRIVATE -O0)

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
if(unit_sources)
  add_executable(unit_tests ${unit_sources})
  target_link_libraries(unit_tests PRIVATE clcheck_suites GTest::gtest_main PkgConfig::TEST_MPFR ${REFERENCE_BLAS})
  # Optimising the tests costs more time than it saves.
  target_compile_options(unit_tests PRIVATE -O0)
  include(GoogleTest)
  gtest_discover_tests(unit_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endif()
