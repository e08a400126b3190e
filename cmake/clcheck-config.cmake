# For find_package(clcheck): the targets clcheck::harness and clcheck::suites, and clcheck_embed().
if(NOT TARGET clcheck::harness)
  include("${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake")
  include("${CMAKE_CURRENT_LIST_DIR}/embed.cmake")
  include("${CMAKE_CURRENT_LIST_DIR}/clcheck-targets.cmake")
endif()
