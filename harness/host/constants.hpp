#pragma once

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#include <CL/cl.h>

#include <cstdint>
#include <string>
#include <string_view>

// Of OpenCL 3.1, and of cl_khr_icd.
#ifndef CL_DEVICE_UUID
#define CL_DEVICE_UUID 0x106A
#endif
#ifndef CL_DRIVER_UUID
#define CL_DRIVER_UUID 0x106B
#endif
#ifndef CL_DEVICE_LUID_VALID
#define CL_DEVICE_LUID_VALID 0x106C
#endif
#ifndef CL_DEVICE_LUID
#define CL_DEVICE_LUID 0x106D
#endif
#ifndef CL_DEVICE_NODE_MASK
#define CL_DEVICE_NODE_MASK 0x106E
#endif
#ifndef CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES
#define CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES 0x1073
#endif
#ifndef CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT
#define CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT 0x1074
#endif
#ifndef CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED
#define CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED 0x1075
#endif
#ifndef CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS
#define CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS 0x12B9
#endif
#ifndef CL_DEVICE_SPIRV_EXTENSIONS
#define CL_DEVICE_SPIRV_EXTENSIONS 0x12BA
#endif
#ifndef CL_DEVICE_SPIRV_CAPABILITIES
#define CL_DEVICE_SPIRV_CAPABILITIES 0x12BB
#endif
#ifndef CL_PLATFORM_NOT_FOUND_KHR
#define CL_PLATFORM_NOT_FOUND_KHR -1001
#endif

namespace clcheck::host {

// "CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR" for a value of cl_mem_flags; empty if it has no name. Error codes
// have the type "error".
std::string constant_name(std::string_view type, int64_t value);

// Its name, or the number.
std::string code_name(int64_t code);

// The lines with which a C file defines those of the newer constants that it uses.
std::string newer_constants_in(std::string_view code);

// Of a C type of the API.
unsigned bytes_of_type(std::string_view type);
bool is_signed_type(std::string_view type);
bool is_pointer_type(std::string_view type);
// "size_t" for "const size_t*".
std::string_view pointee_of(std::string_view type);

// A kind of object that is retained and released.
struct Handle {
    std::string_view type;
    // As in clRetainMemObject and clReleaseMemObject.
    std::string_view noun;
    cl_int invalid;
};

// Null for any other type.
const Handle* handle_of(std::string_view type);

}  // namespace clcheck::host
