#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace clcheck {

using Path = std::filesystem::path;

// The most that a file written by a user may hold.
constexpr size_t max_list_bytes = size_t{128} << 20;

std::string read_file(const Path& path, size_t max_bytes = max_list_bytes);

// Readers see the old content or the new, never a part of it.
void write_file(const Path& path, std::string_view content);

// The text of a .c, .h, .sh, .html, .css or .js file under harness/, which the build embeds.
std::string_view asset_file(std::string_view name);

void make_folder(const Path& path);

// Names the action, the path and errno.
[[noreturn]] void throw_file_error(std::string_view action, const Path& path);

struct ListLine {
    size_t number;
    std::string text;
};

// A list with one entry a line. Comments, blank lines, spaces, CRLF and a BOM are dropped.
std::vector<ListLine> read_list(const Path& path);

// The entry on one line of such a list.
std::string_view list_entry(std::string_view line);

// An entry's fields, however a person or a spreadsheet has separated and quoted them.
std::vector<std::string_view> fields_of(std::string_view entry);

// Owns a file descriptor.
class Descriptor {
  public:
    explicit Descriptor(int number = -1) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept;
    Descriptor& operator=(Descriptor&& other) noexcept;
    ~Descriptor();

    int number() const { return number_; }
    bool is_open() const { return number_ >= 0; }
    // False, with errno set, unless all of it was written.
    bool write(std::string_view content) const;

  private:
    int number_;
};

// A new, empty folder that goes away with its owner.
class TemporaryFolder {
  public:
    explicit TemporaryFolder(const Path& parent = std::filesystem::temp_directory_path());
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    const Path& path() const { return path_; }

  private:
    Path path_;
};

}  // namespace clcheck
