#include "test_conformance/builds/specimen.hpp"

#include <algorithm>

namespace clcheck::builds {
namespace {

constexpr const char* fixed_kernels = R"(kernel void nothing(void) {}

kernel void put(global uint* out, uint value) {
    if (get_global_id(0) + get_global_id(1) + get_global_id(2) != 0) return;
    out[0] = value;
}

// Each launch appends what it was given to a log, whose first word counts the entries.
kernel void gather(global uint* log, uint value, global const uint* plain, constant uint* fixed) {
    global uint* entry = log + 1 + 3 * (log[0] % 64);
    log[0] += 1;
    entry[0] = value;
    entry[1] = plain ? plain[0] : NULL_MARK;
    entry[2] = fixed ? fixed[0] : NULL_MARK;
}

kernel void twice(global uint* one, global uint* other) {
    one[0] = 5;
    other[0] += 1;
    one[1] = one[0];
}

// Adds one more than its place, modulo 251, to each work-item's byte.
kernel void tally(global uchar* out, uint capacity) {
    size_t at = (get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0);
    out[at < capacity ? at : capacity] += 1 + at % 251;
}

// Fills four local arrays, and counts the elements that another work-item still finds.
kernel void scratch(global uint* out, local uchar* bytes, local uint4* quads, local uint* words, uint4 counts) {
    local uint own[OWN_WORDS];
    uint me = get_local_id(0), step = get_local_size(0), salt = counts.w + get_group_id(0), found = 0;
    for (uint i = me; i < OWN_WORDS; i += step) own[i] = salt + i;
    for (uint i = me; i < counts.x; i += step) bytes[i] = salt + 3 * i;
    for (uint i = me; i < counts.y; i += step) quads[i] = salt + 5 * i + 1000;
    for (uint i = me; i < counts.z; i += step) words[i] = salt + 7 * i + 2000;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = 0; i < OWN_WORDS; ++i) found += own[i] == salt + i;
    for (uint i = 0; i < counts.x; ++i) found += bytes[i] == (uchar)(salt + 3 * i);
    for (uint i = 0; i < counts.y; ++i) found += all(quads[i] == salt + 5 * i + 1000);
    for (uint i = 0; i < counts.z; ++i) found += words[i] == salt + 7 * i + 2000;
    out[get_global_id(0)] = found;
}

kernel __attribute__((vec_type_hint(float4))) __attribute__((work_group_size_hint(1,1,1)))
void hinted(global uint* out) {}
)";

constexpr const char* structs = R"(typedef struct { uchar a[3]; } three_bytes;
typedef struct { uchar a; uint b; ushort c; } padded;
typedef struct { uint a; uint4 b; } aligned_member;
typedef struct { padded a; uint b[5]; } nested;
typedef union { uint a[2]; uchar b[8]; } either;
)";

}  // namespace

std::string where_source() {
    return R"(#if __OPENCL_C_VERSION__ < 200
#define get_enqueued_local_size get_local_size
#endif
#define PLACE(n) (get_global_id(n) - get_global_offset(n))
#define NOTE(n) \
    items[1 + n] = get_work_dim() + 10 * (get_local_id(n) < get_local_size(n)) + \
                   100 * (PLACE(n) == get_group_id(n) * get_enqueued_local_size(n) + get_local_id(n)); \
    items[4 + 4 * n] = get_global_id(n); \
    items[5 + 4 * n] = get_global_id(n) >> 16 >> 16; \
    items[6 + 4 * n] = get_global_offset(n); \
    items[7 + 4 * n] = get_global_size(n); \
    groups[4 * n] = get_local_size(n); \
    groups[4 * n + 1] = get_local_id(n); \
    groups[4 * n + 2] = get_group_id(n); \
    groups[4 * n + 3] = get_num_groups(n);

// What does not depend on the local size goes to `items`, and the rest to `groups`.
void note_place(global uint* items, global uint* groups, uint capacity) {
    size_t at = (PLACE(2) * get_global_size(1) + PLACE(1)) * get_global_size(0) + PLACE(0);
    if (at > capacity) at = capacity;
    items += 16 * at;
    groups += 12 * at;
    items[0] += 1;
    NOTE(0) NOTE(1) NOTE(2)
}

kernel void where(global uint* items, global uint* groups, uint capacity) { note_place(items, groups, capacity); }
)";
}

size_t static_local_bytes(const Builder& b) { return b.capabilities().local_bytes >= 16384 ? 1024 : 64; }

Sizes required_size(const Builder& b) {
    const Capabilities& device = b.capabilities();
    const bool fits =
        device.max_group_size >= 6 && device.max_item_sizes.at(1) >= 2 && device.max_item_sizes.at(2) >= 3;
    return fits ? Sizes{1, 2, 3} : Sizes{1, 1, 1};
}

std::vector<ValueType> value_types(const Builder& b) {
    std::vector<ValueType> types = {{"three_bytes", 3, {{0, 3}}},
                                    {"padded", 12, {{0, 1}, {4, 6}}},
                                    {"aligned_member", 32, {{0, 4}, {16, 16}}},
                                    {"nested", 32, {{0, 1}, {4, 6}, {12, 20}}},
                                    {"either", 8, {{0, 8}}}};
    for (ValueType& type : types) type.is_struct = true;
    const auto add = [&](const char* scalar, size_t size, bool is_floating = false) {
        for (const size_t width : {1, 2, 3, 4, 8, 16}) {
            types.push_back({width == 1 ? scalar : text("{}{}", scalar, width),
                             size * (width == 3 ? 4 : width),
                             {{0, size * width}},
                             is_floating});
        }
    };
    add("char", 1);
    add("uchar", 1);
    add("short", 2);
    add("ushort", 2);
    add("int", 4);
    add("uint", 4);
    add("float", 4, true);
    if (b.capabilities().has(Type::Long)) add("long", 8);
    if (b.capabilities().has(Type::ULong)) add("ulong", 8);
    if (b.capabilities().has(Type::Double)) add("double", 8, true);
    return types;
}

std::vector<ValueType> fitting(const Builder& b, const std::vector<ValueType>& wanted) {
    std::vector<ValueType> types;
    size_t end = 8;
    for (const ValueType& type : wanted) {
        // A driver may give each argument its natural alignment, and at least 8 bytes.
        const size_t room = std::max<size_t>(8, std::bit_ceil(type.size));
        const size_t next = (end + room - 1) / room * room + room;
        if (next > std::min<uint64_t>(b.capabilities().parameter_bytes, 1024)) continue;
        end = next;
        types.push_back(type);
    }
    return types;
}

std::vector<ValueType> sample_types(const Builder& b, bool are_structs) {
    const std::vector<ValueType> all = value_types(b);
    std::vector<ValueType> wanted;
    // Narrow and wide ones alternate.
    for (const std::string_view name :
         split(are_structs ? "three_bytes padded uchar aligned_member nested short either"
                           : "char int4 long ushort float3 uchar3 float uint16 short3 double uchar char2 "
                             "ulong3 float2 short8 "
                             "double2 int",
               ' ')) {
        if (const auto type = std::ranges::find(all, name, &ValueType::name); type != all.end())
            wanted.push_back(*type);
    }
    return fitting(b, wanted);
}

std::string values_source(const Builder& b, const std::vector<ValueType>& types) {
    std::string parameters;
    std::string stores;
    for (size_t index = 0; index < types.size(); ++index) {
        parameters += text(",\n        {} a{}", types[index].name, index);
        stores += text("    *(global {}*)(out + {}) = a{};\n", types[index].name, index * slot_bytes, index);
    }
    return text("{}{}kernel void values(global uchar* out{}) {{\n{}}}\n",
                b.capabilities().has("cl_khr_fp64") ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" : "",
                structs, parameters, stores);
}

Value specimen(Builder& b) {
    const Sizes required = required_size(b);
    return b.program(
        text("#define NULL_MARK {}\n#define OWN_WORDS {}\n{}\n{}\n"
             "kernel __attribute__((reqd_work_group_size({},{},{})))\n"
             "void where_required(global uint* items, global uint* groups, uint capacity) {{\n"
             "    note_place(items, groups, capacity);\n}}\n",
             null_mark, static_local_bytes(b) / 4, fixed_kernels, where_source(), required[0], required[1],
             required[2]));
}

Names specimen_names() {
    return {"nothing", "put", "gather", "twice", "tally", "scratch", "hinted", "where", "where_required"};
}

Value specimen_kernel(Builder& b, const std::string& name) {
    return b.call("clCreateKernel", {specimen(b), name});
}

Value put_kernel(Builder& b, const Value& out, uint32_t value) {
    Value kernel = specimen_kernel(b, "put");
    b.set_argument(kernel, 0, "cl_mem", out);
    b.set_argument(kernel, 1, "cl_uint", value);
    return kernel;
}

}  // namespace clcheck::builds
