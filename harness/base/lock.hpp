#pragma once

#include <memory>

#include "harness/base/files.hpp"

namespace clcheck {

// Says to other processes that a folder is in use, through a file in it. The system frees the lock when its
// process dies, so a file that is left behind blocks nobody.
class FolderLock {
  public:
    static constexpr const char* file_name = ".clcheck.lock";

    // Null if another process has the folder. Throws UserError if the folder cannot be written to.
    static std::unique_ptr<FolderLock> take(const Path& folder);

    FolderLock(Path path, Descriptor file) : path_(std::move(path)), file_(std::move(file)) {}
    ~FolderLock();

  private:
    Path path_;
    Descriptor file_;
};

}  // namespace clcheck
