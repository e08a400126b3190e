find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(PkgConfig REQUIRED)
add_library(clcheck::dependencies INTERFACE IMPORTED)
if(CLCHECK_STANDALONE)
  pkg_check_modules(CLCHECK_LIBRARIES REQUIRED re2 pugixml mpfr>=4.2)
  # Distributions have no static SLEEF.
  target_compile_definitions(clcheck::dependencies INTERFACE CLCHECK_WITHOUT_SLEEF)
else()
  pkg_check_modules(CLCHECK_LIBRARIES REQUIRED re2 pugixml)
  # These are C libraries, which no driver quarrels with.
  pkg_check_modules(CLCHECK_MATH REQUIRED IMPORTED_TARGET mpfr>=4.2 sleef)
  target_link_libraries(clcheck::dependencies INTERFACE PkgConfig::CLCHECK_MATH)
endif()
# By name: ALL would also hide a sanitizer's runtime, whose malloc the shared libraries must see.
set(clcheck_hidden_archives libclcheck_harness.a:libclcheck_suites.a:libstdc++.a:libgcc.a:libgcc_eh.a)
foreach(name IN LISTS CLCHECK_LIBRARIES_STATIC_LIBRARIES)
  if(NOT name MATCHES "^(m|pthread|rt|atomic)$")
    find_library(CLCHECK_${name}_LIBRARY NAMES lib${name}.a ${name}
      HINTS ${CLCHECK_LIBRARIES_STATIC_LIBRARY_DIRS} REQUIRED)
    target_link_libraries(clcheck::dependencies INTERFACE ${CLCHECK_${name}_LIBRARY})
    string(APPEND clcheck_hidden_archives :lib${name}.a)
  endif()
endforeach()
target_include_directories(clcheck::dependencies INTERFACE ${CLCHECK_LIBRARIES_INCLUDE_DIRS})
target_link_libraries(clcheck::dependencies INTERFACE OpenCL::OpenCL Threads::Threads ${CMAKE_DL_LIBS})
# A driver may need a newer libstdc++ than the system's, and cannot load into a process that holds the old one.
target_link_options(clcheck::dependencies INTERFACE
  -static-libstdc++ -static-libgcc LINKER:--exclude-libs,${clcheck_hidden_archives})
