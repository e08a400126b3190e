#include "harness/worker/elf_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>

#include "harness/base/files.hpp"

namespace clcheck {

ElfFile::ElfFile(const char* path) {
    const Descriptor file(open(path, O_RDONLY | O_CLOEXEC));
    const auto size = static_cast<size_t>(lseek(file.number(), 0, SEEK_END));
    const void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.number(), 0);
    if (start != MAP_FAILED) bytes_ = {static_cast<const char*>(start), size};
}

ElfFile::~ElfFile() {
    if (!bytes_.empty()) munmap(const_cast<char*>(bytes_.data()), bytes_.size());
}

template <typename Entry>
std::span<const Entry> ElfFile::entries(size_t offset, size_t bytes) const {
    if (offset > bytes_.size() || bytes > bytes_.size() - offset || offset % alignof(Entry) != 0) return {};
    return {reinterpret_cast<const Entry*>(bytes_.data() + offset), bytes / sizeof(Entry)};
}

std::span<const ElfFile::Section> ElfFile::sections() const {
    const auto header = entries<ElfW(Ehdr)>(0, sizeof(ElfW(Ehdr)));
    if (header.empty() || std::memcmp(header[0].e_ident, ELFMAG, SELFMAG) != 0 ||
        header[0].e_shentsize != sizeof(Section))
        return {};
    return entries<Section>(header[0].e_shoff, header[0].e_shnum * sizeof(Section));
}

std::string_view ElfFile::name_in(const Section& table, size_t place) const {
    if (table.sh_link >= sections().size()) return {};
    const Section& strings = sections()[table.sh_link];
    const auto letters = entries<char>(strings.sh_offset, strings.sh_size);
    if (place >= letters.size()) return {};
    return {&letters[place], strnlen(&letters[place], letters.size() - place)};
}

bool ElfFile::exports(std::string_view name) const {
    for (const Section& table : sections()) {
        if (table.sh_type != SHT_DYNSYM) continue;
        for (const ElfW(Sym) & symbol : entries<ElfW(Sym)>(table.sh_offset, table.sh_size)) {
            if (symbol.st_shndx != SHN_UNDEF && name_in(table, symbol.st_name) == name) return true;
        }
    }
    return false;
}

std::string_view ElfFile::function_at(uintptr_t address) const {
    for (const Section& table : sections()) {
        if (table.sh_type != SHT_SYMTAB && table.sh_type != SHT_DYNSYM) continue;
        for (const ElfW(Sym) & symbol : entries<ElfW(Sym)>(table.sh_offset, table.sh_size)) {
            if (ELF64_ST_TYPE(symbol.st_info) == STT_FUNC && address - symbol.st_value < symbol.st_size)
                return name_in(table, symbol.st_name);
        }
    }
    return {};
}

std::vector<std::string> ElfFile::needed() const {
    std::vector<std::string> names;
    for (const Section& table : sections()) {
        if (table.sh_type != SHT_DYNAMIC) continue;
        for (const ElfW(Dyn) & entry : entries<ElfW(Dyn)>(table.sh_offset, table.sh_size)) {
            if (entry.d_tag == DT_NEEDED) names.emplace_back(name_in(table, entry.d_un.d_val));
        }
    }
    return names;
}

}  // namespace clcheck
