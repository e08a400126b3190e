#pragma once

#include "harness/base/files.hpp"
#include "harness/results/record.hpp"

namespace clcheck {

// One for each column. A selected case that no folder has a result for is Missing.
// Throws UserError, and says what differs, where folders of one column do not agree.
// A reproducer's path then starts with its folder's; one that leads out of the folder is dropped.
std::vector<RunResults> merge_folders(
    const std::vector<Path>& folders, void (*warn)(std::string_view) = [](std::string_view) {});

}  // namespace clcheck
