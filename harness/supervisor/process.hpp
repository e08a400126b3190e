#pragma once

#include <optional>
#include <string>

#include "harness/supervisor/usage.hpp"

namespace clcheck {

// A process with a channel, on this machine or another. It is killed with this object, and whatever it
// started too.
class Process {
  public:
    struct Ending {
        std::string words;
        std::string signal{};
        std::optional<int> code{};
        bool is_on_drivers_thread = false;
        // Only the connection to it has ended for sure.
        bool is_lost = false;
    };

    struct Vitals {
        // Of its whole life.
        ThreadTimes times;
        size_t resident_bytes = 0;
    };

    virtual ~Process() = default;

    // If it is dead, `ending` says so.
    virtual void send(std::string_view line) = 0;
    // Waits for no longer than that, and appends what has come on the channel and on stdout and stderr. What
    // was written there before a message comes no later than the message. True if the channel had anything.
    virtual bool receive(std::string& channel, std::string& output, int milliseconds) = 0;
    virtual std::optional<Ending> ending() = 0;
    virtual Vitals vitals() = 0;
    virtual size_t resident_bytes() = 0;
    virtual Usage usage() = 0;
};

}  // namespace clcheck
