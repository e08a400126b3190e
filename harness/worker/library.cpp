#include "harness/worker/library.hpp"

#include <link.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <span>

#include "harness/base/text.hpp"
#include "harness/catalogue/trial.hpp"

namespace clcheck {
namespace {

using Segment = ElfW(Phdr);

std::span<const uint8_t> bytes_of(const dl_phdr_info& object, const Segment& segment) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the dynamic linker gives addresses as integers.
    return {reinterpret_cast<const uint8_t*>(object.dlpi_addr + segment.p_vaddr), segment.p_filesz};
}

std::string build_id_in(std::span<const uint8_t> notes) {
    ElfW(Nhdr) note{};
    for (size_t at = 0; at + sizeof note <= notes.size(); at += aligned(note.n_descsz, 4)) {
        std::memcpy(&note, &notes[at], sizeof note);
        at += sizeof note + aligned(note.n_namesz, 4);
        if (note.n_type != NT_GNU_BUILD_ID || at + note.n_descsz > notes.size()) continue;
        std::string id;
        for (const uint8_t byte : notes.subspan(at, note.n_descsz)) id += text("{:02x}", byte);
        return id;
    }
    return {};
}

std::string identify(const dl_phdr_info& object) {
    const std::span segments(object.dlpi_phdr, object.dlpi_phnum);
    for (const Segment& segment : segments) {
        std::string id = segment.p_type == PT_NOTE ? build_id_in(bytes_of(object, segment)) : "";
        if (!id.empty()) return id;
    }
    uint64_t hash = 0;
    for (const Segment& segment : segments) {
        if (segment.p_type != PT_LOAD || (segment.p_flags & PF_X) == 0) continue;
        const std::span<const uint8_t> code = bytes_of(object, segment);
        for (size_t at = 0; at + 8 <= code.size(); at += 8)
            hash = std::rotl(hash ^ load_bits(&code[at], 8), 29) * 0x9e3779b97f4a7c15;
    }
    return text("code-{:016x}", hash);
}

}  // namespace

Library library_holding(const void* address) {
    struct Search {
        const uint8_t* address;
        Library library;
    } search{static_cast<const uint8_t*>(address), {}};
    const auto visit = [](dl_phdr_info* object, size_t, void* state) {
        auto& [wanted, library] = *static_cast<Search*>(state);
        for (const Segment& segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
            const std::span<const uint8_t> bytes = bytes_of(*object, segment);
            if (segment.p_type != PT_LOAD || wanted < bytes.data() || wanted >= bytes.data() + bytes.size())
                continue;
            std::error_code ignored;
            library = {std::filesystem::weakly_canonical(object->dlpi_name, ignored).string(),
                       identify(*object)};
            return 1;
        }
        return 0;
    };
    dl_iterate_phdr(visit, &search);
    return search.library;
}

}  // namespace clcheck
