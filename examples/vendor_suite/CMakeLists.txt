cmake_minimum_required(VERSION 3.22)
project(vendor_check LANGUAGES CXX)

find_package(clcheck REQUIRED)

add_executable(vendor_check main.cpp)
# With clcheck::harness alone, the executable has none of the standard suites.
target_link_libraries(vendor_check PRIVATE clcheck::suites)
