include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS clcheck)
install(PROGRAMS run_conformance.py TYPE BIN)
install(DIRECTORY plans known_bugs DESTINATION ${CMAKE_INSTALL_DATADIR}/clcheck)
install(DIRECTORY docs examples TYPE DOC USE_SOURCE_PERMISSIONS)
install(FILES README.md LICENSE TYPE DOC)
install(FILES packaging/clcheck.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES packaging/completion.sh DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME clcheck)

# Only what a suite needs is installed, so only that has to stay as it is.
set(headers ${CMAKE_INSTALL_INCLUDEDIR}/clcheck)
install(DIRECTORY harness/base harness/values harness/catalogue harness/steps harness/rows harness/teams
  DESTINATION ${headers}/harness FILES_MATCHING PATTERN *.hpp REGEX "/(json|lines|lock)\\.hpp$" EXCLUDE)
install(FILES harness/cli/main.hpp DESTINATION ${headers}/harness/cli)
install(FILES test_conformance/suites.hpp DESTINATION ${headers}/test_conformance)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/clcheck)
set_target_properties(clcheck_harness PROPERTIES EXPORT_NAME harness)
set_target_properties(clcheck_suites PROPERTIES EXPORT_NAME suites)
install(TARGETS clcheck_harness clcheck_suites EXPORT clcheck-targets INCLUDES DESTINATION ${headers})
install(EXPORT clcheck-targets NAMESPACE clcheck:: DESTINATION ${package})
write_basic_package_version_file(clcheck-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/clcheck-config.cmake cmake/dependencies.cmake cmake/embed.cmake
  ${PROJECT_BINARY_DIR}/clcheck-config-version.cmake DESTINATION ${package})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The clcheck project")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Checks an OpenCL driver's kernel language against the specification.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "python3 (>= 3.10)")
# No more than suggested: a driver that is being developed is no package, and must not get a neighbour unasked.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "pocl-opencl-icd | opencl-icd")
include(CPack)
