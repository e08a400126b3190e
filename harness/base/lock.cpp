#include "harness/base/lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace clcheck {

std::unique_ptr<FolderLock> FolderLock::take(const Path& folder) {
    const Path path = folder / file_name;
    while (true) {
        Descriptor file(open(path.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666));
        if (!file.is_open()) throw_file_error("write into", folder);
        // A file system that has no locks must still take results.
        if (flock(file.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) return nullptr;
        struct stat locked {};
        struct stat named {};
        if (fstat(file.number(), &locked) != 0) throw_file_error("lock", folder);
        // The last owner may have removed the file after it was opened here.
        if (stat(path.c_str(), &named) == 0 && named.st_ino == locked.st_ino)
            return std::make_unique<FolderLock>(path, std::move(file));
    }
}

FolderLock::~FolderLock() { unlink(path_.c_str()); }

}  // namespace clcheck
