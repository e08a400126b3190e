find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_library(clcheck::dependencies INTERFACE IMPORTED)
target_link_libraries(clcheck::dependencies INTERFACE OpenCL::OpenCL Threads::Threads)
# A driver may need a newer libstdc++ than the system's, and cannot load into a process that holds the old one.
target_link_options(clcheck::dependencies INTERFACE -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL)
