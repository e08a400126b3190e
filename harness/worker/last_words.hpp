#pragma once

#include <array>
#include <csignal>
#include <string_view>

// What a worker tells of its own death.
namespace clcheck {

// A worker that gets one of these on its own thread, or from another process, exits with the code plus the
// signal's number. So one that dies of the signal itself has had it from the driver.
inline constexpr std::array fatal_signals = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGSYS};
constexpr int own_thread_code = 192;

// Before that, it writes a line to stderr for each frame of the driver's stack, from the innermost: this
// mark, the library and the offset, and after a tab the function's symbol, if it has one.
constexpr std::string_view frame_mark = "clcheck's worker died in ";

void prepare_last_words();

}  // namespace clcheck
