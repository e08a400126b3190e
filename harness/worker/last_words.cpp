#include "harness/worker/last_words.hpp"

#include <dlfcn.h>
#include <sys/uio.h>
#include <unistd.h>
#include <unwind.h>

#include <atomic>
#include <charconv>
#include <csetjmp>

#include "harness/worker/elf_file.hpp"
#include "harness/worker/native.hpp"

namespace clcheck {
namespace {

constexpr size_t most_shown_frames = 24;
constexpr size_t longest_symbol = 512;

// It is not on the stack, as a jump out of the unwinder must find it whole.
struct {
    std::array<uintptr_t, 64> addresses;
    size_t count;
    sigjmp_buf way_out;
} trace;

std::atomic<pid_t> dying_thread = 0;

_Unwind_Reason_Code note_frame(_Unwind_Context* context, void* /*unused*/) {
    int was_interrupted = 0;
    const uintptr_t address = _Unwind_GetIPInfo(context, &was_interrupted);
    // What lies above is this handler, and any of the driver's that passed the signal on.
    if (was_interrupted != 0) trace.count = 0;
    // A return address may lie past the end of its function.
    if (address != 0) trace.addresses[trace.count++] = address - (was_interrupted != 0 ? 0 : 1);
    return trace.count < trace.addresses.size() ? _URC_NO_REASON : _URC_END_OF_STACK;
}

void write_frame(std::string_view library, uintptr_t offset, std::string_view symbol) {
    std::array<char, 20> digits{};
    const char* end = std::to_chars(digits.begin(), digits.end(), offset, 16).ptr;
    const std::array<std::string_view, 7> parts = {
        frame_mark, library.substr(library.rfind('/') + 1), "+0x", {digits.data(), end},
        "\t",       symbol.substr(0, longest_symbol),       "\n"};
    std::array<iovec, parts.size()> pieces{};
    for (size_t each = 0; each < parts.size(); ++each)
        pieces[each] = {const_cast<char*>(parts[each].data()), parts[each].size()};
    [[maybe_unused]] const ssize_t written = writev(STDERR_FILENO, pieces.data(), pieces.size());
}

void write_frames() {
    Dl_info own{};
    dladdr(&trace, &own);
    for (size_t frame = 0; frame < std::min(trace.count, most_shown_frames); ++frame) {
        Dl_info found{};
        if (dladdr(native::pointer(static_cast<int64_t>(trace.addresses[frame])), &found) == 0) {
            write_frame("generated code", 0, "");
            continue;
        }
        if (found.dli_fbase == own.dli_fbase) return;
        const uintptr_t offset = trace.addresses[frame] - reinterpret_cast<uintptr_t>(found.dli_fbase);
        const ElfFile file(found.dli_fname);
        const std::string_view symbol = file.function_at(offset);
        // A driver may have removed the file of a kernel that it has loaded.
        write_frame(found.dli_fname, offset,
                    symbol.empty() && found.dli_sname != nullptr ? found.dli_sname : symbol);
    }
}

// A broken stack can make these fault in turn, and then the handler jumps back.
void tell_of_stack() {
    if (sigsetjmp(trace.way_out, 1) == 0) _Unwind_Backtrace(note_frame, nullptr);
    if (sigsetjmp(trace.way_out, 1) == 0) write_frames();
}

// clcheck has one thread here, so any other is the driver's, and its death is no error in clcheck.
void on_fatal_signal(int signal, siginfo_t* info, void* /*context*/) {
    pid_t first = 0;
    if (!dying_thread.compare_exchange_strong(first, gettid())) {
        if (first == gettid()) siglongjmp(trace.way_out, 1);
        // The threads of a kernel often fault together. The first ends the process, unless this one holds it
        // up.
        sleep(1);
    } else {
        tell_of_stack();
    }
    // kill() picks any thread, whichever has called it.
    if (info->si_code == SI_USER ? info->si_pid != getpid() : gettid() == getpid())
        _exit(own_thread_code + signal);
    std::signal(signal, SIG_DFL);
    raise(signal);
}

}  // namespace

void prepare_last_words() {
    struct sigaction action {};
    action.sa_flags = SA_SIGINFO | SA_NODEFER | SA_ONSTACK;
    action.sa_sigaction = on_fatal_signal;
    // For when the thread's own has overflowed.
    static std::array<char, size_t{256} << 10> spare_stack;
    const stack_t stack{spare_stack.data(), 0, spare_stack.size()};
    for (const int signal : fatal_signals) {
        // A sanitizer's report is worth more.
        struct sigaction before {};
        if (sigaction(signal, nullptr, &before) != 0 || before.sa_handler != SIG_DFL) continue;
        if (signal == SIGSEGV) sigaltstack(&stack, nullptr);
        sigaction(signal, &action, nullptr);
    }
}

}  // namespace clcheck
