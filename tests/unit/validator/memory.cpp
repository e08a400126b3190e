// Objects and allocations, and who may touch them when.
#include <algorithm>

#include "harness/base/text.hpp"
#include "harness/images/format.hpp"
#include "tests/unit/validator/validator.hpp"

namespace clcheck::validator {
namespace {

using Kind = Thing::Kind;

constexpr Word kernel_flags = CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;
constexpr Word host_flags = CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS;

// `fields` are those of a cl_image_desc.
void lay_out(Thing& image, const std::vector<Word>& fields, Word texel_bytes) {
    const Word type = fields[0];
    const bool has_rows =
        type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY || type == CL_MEM_OBJECT_IMAGE3D;
    image.extent = {fields[1], has_rows ? fields[2] : 1, type == CL_MEM_OBJECT_IMAGE3D ? fields[3] : 1};
    const Word row = fields[5] != 0 ? fields[5] : fields[1] * texel_bytes;
    const Word slice = fields[6] != 0 ? fields[6] : row * image.extent[1];
    image.steps = {texel_bytes, row, slice};
    if (type == CL_MEM_OBJECT_IMAGE2D_ARRAY) image.extent[2] = fields[4];
    image.size = slice * image.extent[2];
    if (type != CL_MEM_OBJECT_IMAGE1D_ARRAY) return;
    image.has_layers_as_rows = true;
    image.extent[1] = fields[4];
    image.steps[1] = slice;
    image.size = slice * fields[4];
}

}  // namespace

Range Rows::span() const {
    return {start, start + (counts[2] - 1) * slice_pitch + (counts[1] - 1) * row_pitch + counts[0]};
}

bool Rows::meets(const Rows& other) const {
    if (!span().meets(other.span())) return false;
    const auto row = [](const Rows& rows, Word index) {
        const Word first =
            rows.start + index / rows.counts[1] * rows.slice_pitch + index % rows.counts[1] * rows.row_pitch;
        return Range{first, first + rows.counts[0]};
    };
    for (Word mine = 0, theirs = 0;
         mine < counts[1] * counts[2] && theirs < other.counts[1] * other.counts[2];) {
        if (row(*this, mine).meets(row(other, theirs))) return true;
        ++(row(*this, mine).begin < row(other, theirs).begin ? mine : theirs);
    }
    return false;
}

void Validator::create_memory_object(Word made) {
    Thing& object = thing(made);
    object.kind = has("image_desc") ? Kind::Image : Kind::Buffer;
    object.flags = argument("flags");
    object.size = argument("size");
    Word parent = argument("buffer");
    if (object.kind == Kind::Image) {
        const std::vector<Word> format = elements("image_format", 2, 4);
        const std::vector<Word> fields = elements("image_desc", sizeof(cl_image_desc) / sizeof(size_t));
        lay_out(object, fields, images::find_format(format.at(0), format.at(1))->bytes);
        parent = fields.back();
    } else if (parent != 0) {
        const std::vector<Word> region = elements("buffer_create_info", 2);
        object.origin = region.at(0);
        object.size = region.at(1);
    }
    const Word pointer = argument("host_ptr");
    if (parent != 0) {
        use_handle(parent, false);
        const Thing& owner = thing(parent);
        if (object.origin + object.size > owner.size) breach("bounds", "it ends after " + owner.name);
        for (const Word group : {kernel_flags, host_flags})
            object.flags |= (object.flags & group) == 0 ? owner.flags & group : 0;
        object.storage = owner.storage;
        object.origin += owner.origin;
    } else if ((object.flags & CL_MEM_USE_HOST_PTR) != 0) {
        const Range lent = at_address(pointer, row_of(0, object.size), false).rows.span();
        Thing& memory = thing(pointer);
        if (memory.kind == Kind::Host) host_access(pointer, object.size, true);
        for (const Word other : memory.borrowers) {
            if (thing(other).claim.meets(lent) && thing(other).references > 0)
                breach("host pointer", thing(other).name + " uses the same memory");
        }
        memory.borrowers.push_back(made);
        object.storage = base_of(pointer);
        object.origin = lent.begin;
    } else if (pointer != 0) {
        host_access(pointer, object.size, false);
    }
    // An image occupies all of the buffer that it is made from.
    object.claim = object.kind == Kind::Image && parent != 0
                       ? thing(parent).claim
                       : Range{object.origin, object.origin + object.size};
}

void Validator::use_handle(Word handle, bool changes) {
    if (handle == 0) return;
    Thing& object = thing(handle);
    if (object.references <= 0) breach("released", object.name + " is used after its last release");
    if (thread_.self == 0) return;
    bool is_noted = false;
    for (const Access& use : object.uses) {
        is_noted |= use.act == thread_.self && use.writes == changes;
        if ((changes || use.writes) && !thread_.complete.has(use.act))
            breach("threads", text("one thread changes {} while another uses it", object.name));
    }
    if (!is_noted) object.uses.push_back({thread_.self, {}, changes});
}

void Validator::release(Word handle) {
    Thing& object = thing(handle);
    if (!events_.contains(handle)) {
        thread_.has_blocked = true;
        for (const Act gate : thread_.open_gates)
            breach("open user event", text("{} is released with {} open", object.name, acts_[gate].name));
    }
    if (thread_.queues.contains(handle)) flush(handle);
    if (object.references == 1) use_handle(handle, true);
    if (--object.references != 0) return;
    for (const auto& [address, event] : events_in_callbacks_) {
        if (event == handle) breach("released", "a callback may still be completing " + object.name);
    }
    if (!object.is_memory_object()) return;
    for (const Mapping& mapping : thing(object.storage).mappings) {
        if (mapping.object == handle) breach("mapped", object.name + " is released while it is mapped");
    }
    for (const auto& [owner, buffer] : command_buffers_) {
        for (const CommandBuffer::Recorded& command : buffer.commands) {
            const auto needs = [&](const Touch& each) { return each.is_by_kernel && each.object == handle; };
            if (thing(owner).references > 0 && std::ranges::any_of(command.touches, needs))
                breach("released", text("{} is an argument in {}", object.name, thing(owner).name));
        }
    }
}

// By a command, or at once if that is 0.
void Validator::free_shared(Word address, Act by) {
    Thing& memory = thing(address);
    use_handle(address, true);
    const Acts& past = by == 0 ? thread_.complete : acts_[by].past;
    for (const Access& access : memory.accesses) {
        if (!past.has(access.act))
            breach("freed", text("{} may still use {}", acts_[access.act].name, memory.name));
    }
    if (!memory.mappings.empty()) breach("mapped", memory.name + " is freed while it is mapped");
    for (const Thing& object : things_) {
        if (object.storage == address && object.is_memory_object() && object.references > 0)
            breach("freed", text("{} still lies on {}", object.name, memory.name));
    }
    for (const Act gate : by == 0 ? thread_.open_gates : std::set<Act>())
        breach("open user event", text("{} is freed with {} open", memory.name, acts_[gate].name));
    memory.references = 0;
}

Touch Validator::at_address(Word address, Rows rows, bool writes) {
    const Thing& memory = thing(address);
    rows.start += offset_of(address);
    if (memory.kind == Kind::Other || memory.is_memory_object() || !memory.claim.holds(rows.span()))
        breach("bounds", text("bytes {} to {} are not in {}", rows.start, rows.span().end, memory.name));
    return {base_of(address), rows, writes};
}

Touch Validator::in_object(Word object, Rows rows, bool writes) {
    const Thing& target = thing(object);
    use_handle(object, false);
    if (!target.is_memory_object() || !Range{0, target.size}.holds(rows.span()))
        breach("bounds", text("bytes {} to {} are not in {}", rows.start, rows.span().end, target.name));
    rows.start += target.origin;
    return {object, rows, writes};
}

// For memory that is reached by its address, after that past.
void Validator::check_map_for_host(const Touch& touch, const Acts& past) {
    const Thing& memory = thing(touch.object);
    const Range range = touch.rows.span();
    const auto is_lent = [&](Word object) { return thing(object).claim.meets(range); };
    if (memory.kind == Kind::Fine ||
        (memory.kind == Kind::Host && std::ranges::none_of(memory.borrowers, is_lent)))
        return;
    for (const Mapping& mapping : thing(memory.storage).mappings) {
        if (base_of(mapping.address) == touch.object && mapping.rows.span().holds(range) &&
            past.has(mapping.map) && (mapping.writes || !touch.writes))
            return;
    }
    breach("unmapped", text("bytes {} to {} of {} are in no complete map for {}", range.begin, range.end,
                            memory.name, touch.writes ? "writing" : "reading"));
}

// An access replaces those before it that it covers: what conflicts with them conflicts with it.
void Validator::note_access(Thing& storage, const Access& access, bool is_by_host) {
    const Acts& past = is_by_host ? thread_.complete : acts_[access.act].past;
    std::erase_if(storage.accesses, [&](const Access& earlier) {
        if (!earlier.range.meets(access.range)) return false;
        if (past.has(earlier.act))
            return access.act != 0 && access.range.holds(earlier.range) && (access.writes || !earlier.writes);
        if (!access.writes && !earlier.writes) return false;
        if (is_by_host)
            breach("pending",
                   text("the host touches {}, which {} may be using", storage.name, acts_[earlier.act].name));
        if (!is_by_host) suspects_.push_back({earlier.act, access.act, storage.name});
        return false;
    });
    if (access.act != 0) storage.accesses.push_back(access);
}

void Validator::host_access(Word address, Word size, bool writes) {
    if (size == 0) return;
    const Touch touch = at_address(address, row_of(0, size), writes);
    use_handle(touch.object, false);
    check_map_for_host(touch, thread_.complete);
    note_access(thing(thing(address).storage), {thread_.self, touch.rows.span(), writes}, true);
}

// A command occupies the whole of a memory object or of coarse-grained memory, and else only its own bytes.
void Validator::command_access(Act act, const Touch& touch, bool is_of_a_map) {
    const Thing& object = thing(touch.object);
    Thing& storage = thing(object.storage);
    const bool is_whole = object.is_memory_object() || object.kind == Kind::Coarse;
    const Range range = is_whole ? object.claim : touch.rows.span();
    if (storage.kind == Kind::Coarse || storage.kind == Kind::Fine) use_handle(object.storage, false);
    if (!is_whole && !is_of_a_map) check_map_for_host(touch, acts_[act].past);
    const bool is_through_a_map = !is_whole && object.kind != Kind::Fine && !storage.borrowers.empty();
    for (const Mapping& mapping : storage.mappings) {
        if (is_of_a_map || is_through_a_map || object.kind == Kind::Window) break;
        if (thing(mapping.object).claim.meets(range) && (mapping.writes || touch.writes))
            breach("mapped", text("{} is used after {} has mapped it", object.name, acts_[mapping.map].name));
    }
    note_access(storage, {act, range, touch.writes}, false);
}

Word Validator::map(Act act, const Touch& touch) {
    const Thing& object = thing(touch.object);
    Thing& storage = thing(object.storage);
    for (const Mapping& other : storage.mappings) {
        if ((other.writes || touch.writes) && other.rows.meets(touch.rows))
            breach("mapped", text("it overlaps {}", acts_[other.map].name));
    }
    command_access(act, touch, true);
    Word base = object.storage;
    if (storage.is_memory_object()) {
        base = make("the map of " + step_, Kind::Window);
        thing(base).storage = object.storage;
        thing(base).claim = touch.rows.span();
    }
    give("image_row_pitch", object.steps[1]);
    give("image_slice_pitch", object.steps[2]);
    storage.mappings.push_back({act, touch.object, touch.rows, touch.writes, base + touch.rows.start});
    return storage.mappings.back().address;
}

void Validator::unmap(Act act) {
    const Word address = has("memobj") ? argument("mapped_ptr") : argument("svm_ptr");
    const Word object = has("memobj") ? argument("memobj") : base_of(address);
    std::vector<Mapping>& mappings = thing(thing(object).storage).mappings;
    const auto found = std::ranges::find_if(
        mappings, [&](const Mapping& each) { return each.address == address && each.object == object; });
    if (found == mappings.end()) return breach("unmapped", thing(object).name + " has no such map");
    if (!acts_[act].past.has(found->map)) suspects_.push_back({found->map, act, thing(object).name});
    command_access(act, {object, found->rows, found->writes}, true);
    mappings.erase(found);
}

}  // namespace clcheck::validator
