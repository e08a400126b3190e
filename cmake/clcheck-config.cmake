# find_package(clcheck) gives clcheck_add_gate() and the executable clcheck::clcheck. Unless only the component `gate`
# is asked for, it also gives what a suite needs: clcheck::harness, clcheck::suites and clcheck_embed().
include("${CMAKE_CURRENT_LIST_DIR}/clcheck-executable.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/gate.cmake")
if(NOT TARGET clcheck::harness AND NOT "${clcheck_FIND_COMPONENTS}" STREQUAL "gate")
  include("${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake")
  include("${CMAKE_CURRENT_LIST_DIR}/embed.cmake")
  include("${CMAKE_CURRENT_LIST_DIR}/clcheck-targets.cmake")
endif()
