#pragma once

#include "harness/base/files.hpp"

// Which files of a folder are clcheck's. It replaces and deletes no others.
namespace clcheck {

// Throws UserError if a file that clcheck would write is there and is someone else's.
void refuse_foreign_files(const Path& folder);

// Of a run or of a report. A note that there was no verdict is none.
bool holds_results(const Path& folder);

// Whether writing results into the folder may replace this file, or what this folder holds.
bool would_replace(const Path& folder, const Path& path);

// Removes an earlier run's or report's files, but for its note that there was no verdict.
void clear_results(const Path& folder);

// The first line of each Markdown file that clcheck writes.
constexpr std::string_view markdown_mark = "<!-- Written by clcheck. -->";

// Removes those.
void clear_markdown(const Path& folder);

// False if another program's file has that name.
bool may_write_markdown(const Path& file);

}  // namespace clcheck
