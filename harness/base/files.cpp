#include "harness/base/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "harness/base/error.hpp"
#include "harness/base/lines.hpp"
#include "harness/base/text.hpp"

namespace clcheck {

void throw_file_error(std::string_view action, const Path& path) {
    throw UserError(text("cannot {} {}: {}", action, path.string(), std::generic_category().message(errno)));
}

std::string read_file(const Path& path, size_t max_bytes) {
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (!file.is_open()) throw_file_error("read", path);
    const auto refuse_above_limit = [&](size_t size) {
        if (size > max_bytes)
            throw UserError(text("{} is larger than the limit of {} MiB", path.string(), max_bytes >> 20));
    };
    if (std::filesystem::is_regular_file(path)) refuse_above_limit(std::filesystem::file_size(path));
    std::string content;
    std::array<char, 65536> block{};
    while (const ssize_t size = read(file.number(), block.data(), block.size())) {
        if (size < 0) throw_file_error("read", path);
        content.append(block.data(), static_cast<size_t>(size));
        refuse_above_limit(content.size());
    }
    return content;
}

void write_file(const Path& path, std::string_view content) {
    // Through a link, the file behind it is replaced; a device or a pipe cannot be replaced at all.
    struct stat old {};
    const bool exists = stat(path.c_str(), &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) {
        if (!Descriptor(open(path.c_str(), O_WRONLY | O_CLOEXEC)).write(content))
            throw_file_error("write", path);
        return;
    }
    const Path target = exists ? std::filesystem::canonical(path) : path;
    const Path draft = text("{}.{}.tmp", target.string(), getpid());
    const Descriptor file(open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
    if (!file.is_open()) throw_file_error("write", path);
    if (exists) fchmod(file.number(), old.st_mode);
    if (!file.write(content) || fdatasync(file.number()) != 0 || rename(draft.c_str(), target.c_str()) != 0) {
        const int cause = errno;
        unlink(draft.c_str());
        errno = cause;
        throw_file_error("write", path);
    }
}

void make_folder(const Path& path) {
    std::error_code error;
    std::filesystem::create_directories(path, error);
    if (error) throw UserError(text("cannot create the folder {}: {}", path.string(), error.message()));
}

std::string_view list_entry(std::string_view line) {
    constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
    if (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
    return trim(line.substr(0, line.find('#')));
}

std::vector<std::string_view> fields_of(std::string_view entry) {
    constexpr std::string_view separators = ",;|\t \"";
    std::vector<std::string_view> fields;
    for (size_t start = entry.find_first_not_of(separators); start != std::string_view::npos;) {
        const size_t end = entry.find_first_of(separators, start);
        fields.push_back(entry.substr(start, end - start));
        start = entry.find_first_not_of(separators, end);
    }
    return fields;
}

std::vector<ListLine> read_list(const Path& path) {
    constexpr size_t max_line_bytes = 4096;
    constexpr size_t max_entries = 4'000'000;
    std::vector<ListLine> lines;
    size_t number = 0;
    const auto refuse = [&](std::string_view why) {
        throw UserError(text("{}:{}: {}", path.string(), number, why));
    };
    for_each_line(read_file(path), [&](std::string_view written) {
        ++number;
        if (written.empty()) return;
        const std::string line = with_plain_spaces(written);
        if (line.find('\0') != std::string::npos) refuse("not UTF-8 text; save the file as UTF-8");
        if (trim(line).find('\r') != std::string_view::npos)
            refuse("lines end in CR alone; save with LF or CRLF");
        const std::string_view entry = list_entry(line);
        if (entry.empty()) return;
        if (entry.size() > max_line_bytes) refuse(text("longer than the limit of {} bytes", max_line_bytes));
        if (lines.size() == max_entries)
            refuse(text("more than the limit of {} entries", grouped(max_entries)));
        lines.push_back({number, std::string(entry)});
    });
    return lines;
}

Descriptor::Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
}

Descriptor::~Descriptor() {
    if (is_open()) close(number_);
}

bool Descriptor::write(std::string_view content) const {
    while (!content.empty()) {
        const ssize_t size = ::write(number_, content.data(), content.size());
        if (size < 0 && errno == EINTR) continue;
        if (size < 0) return false;
        content.remove_prefix(static_cast<size_t>(size));
    }
    return true;
}

TemporaryFolder::TemporaryFolder(const Path& parent) {
    std::string name = (parent / "clcheck-XXXXXX").string();
    if (mkdtemp(name.data()) == nullptr) throw_file_error("create a temporary folder in", parent);
    path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

}  // namespace clcheck
