#pragma once

#include <csignal>
#include <variant>

#include "harness/outcome/attempt.hpp"

// What the supervisor and a worker say to each other: a line of JSON a message, over a socket.
namespace clcheck {

// The worker's end of the socket.
constexpr int channel_descriptor = 3;

// A worker that gets one of these on its own thread, or from another process, exits with the code plus the
// signal's number. So one that dies of the signal itself has had it from the driver.
inline constexpr std::array fatal_signals = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGSYS};
constexpr int own_thread_code = 192;

struct GeneratedSource {
    std::string source;
};

struct Calling {
    std::string function;
};

// A UserError in the worker.
struct Refusal {
    std::string message;
};

// The supervisor sends a DeviceChoice, which an Inventory answers, and then Requests, which Attempts answer.
// Last comes Phase::Exit, which an empty Attempt answers when everything is released.
using Message =
    std::variant<DeviceChoice, Request, Inventory, Phase, GeneratedSource, Attempt, Refusal, Calling, Result>;

// With its line end.
std::string encode(const Message& message);
// Empty for anything that is no message: a driver can write where it should not.
std::optional<Message> decode(std::string_view line);

// The life of a worker process. It ends with the socket, or with the supervisor.
[[noreturn]] void serve(const Catalogue& catalogue);

}  // namespace clcheck
