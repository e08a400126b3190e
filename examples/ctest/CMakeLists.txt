# What a driver's own project adds to have clcheck among its tests.
cmake_minimum_required(VERSION 3.22)
project(driver NONE)
enable_testing()

# In a real project, this is the target that builds the driver.
set(DRIVER libpocl.so.2 CACHE STRING "The driver's target or library")

find_package(clcheck REQUIRED COMPONENTS gate)
clcheck_add_gate(NAME clcheck DRIVER ${DRIVER} BASELINE ${CMAKE_CURRENT_BINARY_DIR}/fails.csv ARGS popcount --level smoke)
