#include "harness/results/journal.hpp"

#include "harness/base/lines.hpp"
#include "harness/base/text.hpp"

namespace clcheck {
namespace {

std::string note_of(const Pack& pack, bool is_suspect) {
    return text("{} {} {}", is_suspect ? "case" : "pack", pack.group, member_ranges(pack));
}

}  // namespace

Journal::Journal(const Path& folder) : path_(folder / journal_file), log_(path_) {
    for_each_line(read_file(path_), [this](std::string_view note) {
        if (!note.empty()) earlier_.emplace(note);
    });
}

Journal::~Journal() { log_.roll_back(); }

size_t Journal::deaths(const Pack& pack, bool is_suspect) const {
    return earlier_.count(note_of(pack, is_suspect));
}

void Journal::starting(const Pack& pack, bool is_suspect) const {
    log_.append(note_of(pack, is_suspect) + "\n");
}

void Journal::close() const { std::filesystem::remove(path_); }

}  // namespace clcheck
