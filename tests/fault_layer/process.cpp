#include "tests/fault_layer/process.hpp"

#include <unistd.h>

#include <csignal>
#include <thread>

namespace fault_layer {
namespace {

// Past the handlers that a driver's compiler may have installed.
void die_of(int signal) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

void flood() {
    const std::string block(32 << 10, '\xff');
    for (const int stream : {STDOUT_FILENO, STDERR_FILENO})
        std::ignore = write(stream, block.data(), block.size());
}

// As a driver does that uses a descriptor which it has not opened.
void scribble(const std::string& bytes) {
    constexpr int workers_channel = 3;
    std::ignore = write(workers_channel, bytes.data(), bytes.size());
}

void leak() {
    static std::vector<std::string> kept;
    kept.emplace_back(size_t{700} << 20, 'x');
}

// For longer than a known hang is waited for.
void dawdle(bool grows) {
    std::vector<std::string> kept;
    for (int step = 0; step < 65; ++step) {
        if (grows) kept.emplace_back(size_t{1} << 20, 'x');
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
    }
}

void harm_now(const Fault& fault) {
    if (fault.action == "scribble") scribble(fault.message);
    if (fault.action == "leak") leak();
    if (fault.action == "slow" || fault.action == "compile") dawdle(fault.action == "compile");
    if (fault.action == "close") closefrom(3);
    if (fault.action == "die-at-exit") std::atexit([] { die_of(SIGSEGV); });
    for (int block = 0; fault.action == "flood" && block < 4096; ++block) flood();
    while (fault.action == "endless-flood") flood();
    if (!fault.message.empty()) std::fprintf(stderr, "%s\n", fault.message.c_str());
    if (fault.action == "segfault") die_of(SIGSEGV);
    if (fault.action == "abort") die_of(SIGABRT);
    if (fault.action == "kill") std::raise(SIGKILL);
    if (fault.action == "exit") std::exit(0);
    // A thread that yields would get next to no CPU time on a busy machine.
    while (fault.action == "spin") std::chrono::steady_clock::now();
    while (fault.action == "hang") pause();
}

}  // namespace

void harm_process(const Fault& fault) {
    if (fault.delay_ms <= 0) return harm_now(fault);
    std::thread([&fault] {
        std::this_thread::sleep_for(std::chrono::milliseconds(fault.delay_ms));
        harm_now(fault);
    }).detach();
}

}  // namespace fault_layer
