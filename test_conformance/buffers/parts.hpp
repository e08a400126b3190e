#pragma once

#include <array>

#include "test_conformance/objects/objects.hpp"

namespace clcheck::objects {

// The three groups of cl_mem_flags. A valid set of flags has one choice from each.
constexpr cl_mem_flags kernel_bits = CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;
constexpr cl_mem_flags host_bits = CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS;
constexpr cl_mem_flags storage_bits = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;
constexpr std::array<cl_mem_flags, 4> kernel_accesses = {0, CL_MEM_READ_WRITE, CL_MEM_READ_ONLY,
                                                         CL_MEM_WRITE_ONLY};
constexpr std::array<cl_mem_flags, 4> host_accesses = {0, CL_MEM_HOST_READ_ONLY, CL_MEM_HOST_WRITE_ONLY,
                                                       CL_MEM_HOST_NO_ACCESS};
constexpr std::array<cl_mem_flags, 5> storages = {0, CL_MEM_USE_HOST_PTR, CL_MEM_ALLOC_HOST_PTR,
                                                  CL_MEM_COPY_HOST_PTR,
                                                  CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR};

std::vector<cl_mem_flags> valid_memory_flags();
// Host memory if the flags ask for some, and else null.
Value host_memory_for(Builder& b, cl_mem_flags flags, size_t size);
// With noise that `b.content_of` gives, in any of the `storages` that can start with some.
Value buffer_in_any_storage(Builder& b, size_t size);
// Of 4,096 bytes.
Value small_image(Builder& b);

// The valid call of a transfer, behind an open user event. If a driver accepts a wild variant of it, that
// never runs, so the case fails and does not crash now and then.
MakeCall held_back(std::string_view function, MakeCall make);
// The errors that a command has for one of its buffers, of which the valid call needs all `size` bytes.
void add_errors_of_buffer(Described& command, std::string_view parameter, size_t size);
// For a command through which the host reads or writes `size` bytes of "buffer". `allowing` is the one
// CL_MEM_HOST_ flag that permits it.
void add_errors_of_host_access(Described& command, size_t size, cl_mem_flags allowing,
                               std::string_view prefix = "");
// `make` gives a call that can be told to block.
HostCase& add_blocking_behind_failure(Api& api, std::string_view function, const MakeCall& make);

void add_buffer_creation(Api& api);
void add_sub_buffers(Api& api);
void add_buffer_queries(Api& api);
void add_buffer_lifetimes(Api& api);
void add_transfer_errors(Api& api);
void add_rectangle_errors(Api& api);
void add_overlaps(Api& api);
void add_maps(Api& api);

}  // namespace clcheck::objects
