#pragma once

#include <variant>

#include "harness/outcome/attempt.hpp"

// What the supervisor and a worker say to each other: a line of JSON a message, over a socket.
namespace clcheck {

// The argument that makes the executable a worker.
constexpr std::string_view worker_argument = "--serve-as-worker";

// The worker's end of the socket.
constexpr int channel_descriptor = 3;

struct GeneratedSource {
    std::string source;
};

struct Calling {
    std::string function;
};

// A file for --dump-kernels.
struct Dump {
    std::string name;
    std::string content;
};

// A UserError in the worker.
struct Refusal {
    std::string message;
};

// The supervisor sends a DeviceChoice, which an Inventory answers, and then Requests, which Attempts answer.
// Last comes Phase::Exit, which an empty Attempt answers when everything is released.
using Message = std::variant<DeviceChoice, Request, Inventory, Phase, GeneratedSource, Attempt, Refusal,
                             Calling, Result, Dump>;

// With its line end.
std::string encode(const Message& message);
// Empty for anything that is no message: a driver can write where it should not.
std::optional<Message> decode(std::string_view line);

// The life of a worker process. It ends with the socket, or with the supervisor.
[[noreturn]] void serve(const Catalogue& catalogue);

}  // namespace clcheck
