#include "harness/worker/capture.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>

namespace clcheck {
namespace {

constexpr off_t max_bytes = 64 << 10;

}  // namespace

std::mutex& stdout_mutex() {
    static std::mutex mutex;
    return mutex;
}

Capture::Capture()
    : file_(memfd_create("printf", MFD_CLOEXEC | MFD_ALLOW_SEALING)),
      saved_(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)) {
    std::fflush(stdout);
    if (!file_.is_open() || !saved_.is_open() || ftruncate(file_.number(), max_bytes) != 0 ||
        fcntl(file_.number(), F_ADD_SEALS, F_SEAL_GROW) != 0 || dup2(file_.number(), STDOUT_FILENO) < 0)
        throw_file_error("capture", "stdout");
}

Capture::~Capture() {
    std::fflush(stdout);
    dup2(saved_.number(), STDOUT_FILENO);
    std::clearerr(stdout);
}

std::string Capture::content() const {
    std::fflush(stdout);
    std::string written(static_cast<size_t>(lseek(file_.number(), 0, SEEK_CUR)), '\0');
    if (pread(file_.number(), written.data(), written.size(), 0) < 0) throw_file_error("read", "stdout");
    return written;
}

}  // namespace clcheck
