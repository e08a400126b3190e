#pragma once

#include <map>

#include "harness/outcome/attempt.hpp"

namespace clcheck {

class OpenDevice;

namespace host {
class HostGroup;
}

// Loads the driver and runs packs on it. It lives in a worker process, or with --in-process in the only one.
class Engine {
  public:
    // Throws UserError if there is no such device, or clcheck cannot test it.
    Engine(const Catalogue& catalogue, const DeviceChoice& choice);
    ~Engine();

    const Inventory& inventory() const { return inventory_; }
    Attempt attempt(const Request& request, Observer& observer);

  private:
    void dump_calls(const host::HostGroup& group, const Request& request, Observer& observer);
    void run_pack(const Request& request, Observer& observer, Attempt& attempt);
    void run_translatable(const Request& request, Observer& observer, Attempt& attempt);
    void write_reproducer(const Request& request, const Program& program, Observer& observer,
                          Attempt& attempt);
    // The cause, if the loads and stores around this case's call are broken by themselves.
    std::string broken_scaffolding(const Group& group, const Case& member, Observer& observer);
    const std::string& canary_verdict(VectorType type, Observer& observer);

    const Catalogue& catalogue_;
    Inventory inventory_;
    std::unique_ptr<OpenDevice> device_;
    std::map<VectorType, std::string> canaries_;
};

}  // namespace clcheck
