#pragma once

#include <link.h>

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clcheck {

// The names in a library of this machine's word size. Any other file has none. But for `needed`, it allocates
// nothing, so a signal handler can use it.
class ElfFile {
  public:
    explicit ElfFile(const char* path);
    ElfFile(const ElfFile&) = delete;
    ElfFile& operator=(const ElfFile&) = delete;
    ~ElfFile();

    bool exports(std::string_view name) const;
    bool mentions(std::string_view name) const {
        return std::string_view(bytes_.data(), bytes_.size()).find(name) != std::string_view::npos;
    }
    // The function that holds an address, which counts from where the file is loaded. Empty if there is none.
    std::string_view function_at(uintptr_t address) const;
    // The libraries that it is linked with.
    std::vector<std::string> needed() const;

  private:
    using Section = ElfW(Shdr);

    template <typename Entry>
    std::span<const Entry> entries(size_t offset, size_t bytes) const;
    std::span<const Section> sections() const;
    std::string_view name_in(const Section& table, size_t place) const;

    std::span<const char> bytes_;
};

}  // namespace clcheck
