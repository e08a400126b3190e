#include "tests/fault_layer/scheduler.hpp"

#include <algorithm>
#include <deque>
#include <memory>
#include <mutex>
#include <random>
#include <thread>

#include "tests/fault_layer/later.hpp"
#include "tests/fault_layer/stored_command.hpp"

namespace fault_layer {
namespace {

// Commands are numbered from 1, in the order of their calls.
using Number = size_t;

struct Command {
    Word queue = 0;
    std::function<void()> run{};
    // The program gets a user event, if it asks for an event.
    cl_event event = nullptr;
    std::set<Number> earlier{};
    std::vector<Number> later{};
    // The rest of its wait list: the program's own user events, and events that were complete.
    std::vector<cl_event> gates{};
    // The program waits for it, or for one that comes after it.
    bool is_needed = false;
};

struct Queue {
    // Each command that has not run is one of these, or comes before one.
    std::set<Number> pending;
    // Whatever is enqueued next comes after it.
    Number fence = 0;
    Number last_flushed = 0;
};

bool is_complete(cl_event event) {
    cl_int status = CL_QUEUED;
    driver.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
    return status <= CL_COMPLETE;
}

// The real driver's queues are always empty, apart from the one command that is running.
class Scheduler {
  public:
    explicit Scheduler(const Fault& fault) : order_(fault.order), random_(fault.seed) {}

    void take(Call& call) {
        const std::string& name = call.function.name;
        std::unique_lock lock(mutex_);
        follow_kernel(call);
        std::set<Number> awaited;
        if (name.starts_with("clEnqueue")) {
            enqueue(call);
            if (call.is_blocking()) awaited = {newest_};
        }
        if (call.flushes_its_queue()) queues_[call.arguments[0]].last_flushed = newest_;
        if (name == "clFinish") awaited = queues_[call.arguments[0]].pending;
        for (const Word event : call.awaited_events()) {
            const Number number = number_of(event);
            if (number == 0) continue;
            awaited.insert(number);
            queues_[commands_.at(number).queue].last_flushed = newest_;
        }
        if (name == "clSetEventCallback" || name == "clGetEventInfo") watch(number_of(call.arguments[0]));
        if (name.starts_with("clRelease")) release(call);
        if (name == "clCreateCommandBufferKHR") {
            call.make();
            if (call.result != 0) homes_[call.result] = *as<const Word*>(call.get("queues"));
        }
        for (const Number each : awaited) need(each);
        for (const Number each : awaited) {
            while (commands_.contains(each)) {
                if (run_one()) continue;
                // Another thread may yet flush a queue or complete a user event.
                lock.unlock();
                std::this_thread::sleep_for(std::chrono::microseconds(200));
                lock.lock();
            }
        }
    }

  private:
    Number number_of(Word event) const { return numbers_.contains(event) ? numbers_.at(event) : 0; }

    Word queue_of(const Call& call) {
        if (call.function.find("command_queue")) return call.get("command_queue");
        return call.get("queues") != 0 ? *as<const Word*>(call.get("queues"))
                                       : homes_[call.get("command_buffer")];
    }

    void enqueue(Call& call) {
        const Word handle = queue_of(call);
        auto* const real = as<cl_command_queue>(handle);
        Queue& queue = queues_[handle];
        const std::vector<cl_event> waits = call.wait_list().value_or(std::vector<cl_event>());
        Command command{handle, store_command(call, real)};
        if (waits.empty() && call.function.name.ends_with("WithWaitList")) command.earlier = queue.pending;
        if (commands_.contains(queue.fence)) command.earlier.insert(queue.fence);
        for (cl_event event : waits) {
            if (const Number number = number_of(word_of(event))) {
                command.earlier.insert(number);
            } else {
                command.gates.push_back(event);
            }
        }
        const Number number = ++newest_;
        cl_command_queue_properties properties = 0;
        driver.clGetCommandQueueInfo(real, CL_QUEUE_PROPERTIES, sizeof properties, &properties, nullptr);
        if ((properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0 ||
            call.function.name == "clEnqueueBarrierWithWaitList")
            queue.fence = number;
        if (auto* wanted = as<cl_event*>(call.get("event"))) {
            command.event = *wanted = user_event_for(handle);
            numbers_[word_of(command.event)] = number;
        }
        for (const Number each : command.earlier) {
            commands_.at(each).later.push_back(number);
            queue.pending.erase(each);
        }
        if (command.earlier.empty()) ready_.insert(number);
        queue.pending.insert(number);
        commands_.emplace(number, std::move(command));
    }

    // Any earlier command may need the object, so the driver hears of the release after the last of them.
    void release(Call& call) {
        if (commands_.empty()) return;
        releases_.emplace_back(newest_, std::make_shared<Call>(call));
        call.answer_with(CL_SUCCESS);
    }

    void need(Number wanted) {
        for (std::vector<Number> left = {wanted}; !left.empty();) {
            const auto found = commands_.find(left.back());
            left.pop_back();
            if (found == commands_.end() || found->second.is_needed) continue;
            found->second.is_needed = true;
            ++needed_;
            left.insert(left.end(), found->second.earlier.begin(), found->second.earlier.end());
        }
    }

    // The program may now wait for the command without another call, so the layer's thread has to run it.
    void watch(Number number) {
        need(number);
        if (needed_ == 0 || is_watching_) return;
        is_watching_ = true;
        run_later(1, [this] {
            const std::lock_guard lock(mutex_);
            while (needed_ > 0 && run_one()) {
            }
            is_watching_ = false;
            watch(0);
        });
    }

    bool may_start(Number number) {
        const Command& command = commands_.at(number);
        return (command.is_needed || order_ != "needed") && number <= queues_[command.queue].last_flushed &&
               std::ranges::all_of(command.gates, is_complete);
    }

    bool run_one() {
        std::vector<Number> candidates;
        for (auto each = ready_.rbegin(); each != ready_.rend(); ++each) {
            if (!may_start(*each)) continue;
            candidates.push_back(*each);
            if (order_ != "random") break;
        }
        if (candidates.empty()) return false;
        const Number number = candidates[random_() % candidates.size()];
        const Command command = std::move(commands_.extract(number).mapped());
        ready_.erase(number);
        numbers_.erase(word_of(command.event));
        queues_[command.queue].pending.erase(number);
        needed_ -= command.is_needed ? 1 : 0;
        command.run();
        for (const Number each : command.later) {
            std::set<Number>& earlier = commands_.at(each).earlier;
            earlier.erase(number);
            if (earlier.empty()) ready_.insert(each);
        }
        if (command.event != nullptr) driver.clSetUserEventStatus(command.event, CL_COMPLETE);
        while (!releases_.empty() &&
               (commands_.empty() || commands_.begin()->first > releases_.front().first)) {
            const auto due = releases_.front().second;
            releases_.pop_front();
            due->make();
        }
        return true;
    }

    // The driver may run a callback, which may call the layer, within a call that the scheduler makes.
    std::recursive_mutex mutex_;
    std::string order_;
    std::mt19937 random_;
    Number newest_ = 0;
    // Those that have not run, and those of them that no other command holds back.
    std::map<Number, Command> commands_;
    std::set<Number> ready_;
    size_t needed_ = 0;
    bool is_watching_ = false;
    std::map<Word, Queue> queues_;
    // Of the events of commands that have not run.
    std::map<Word, Number> numbers_;
    // The queue of each command buffer.
    std::map<Word, Word> homes_;
    std::deque<std::pair<Number, std::shared_ptr<Call>>> releases_;
};

}  // namespace

bool concerns_scheduler(const Function& function) {
    const std::string& name = function.name;
    if (name.starts_with("clEnqueue")) return function.find("event_wait_list").has_value();
    return name.starts_with("clRelease") || name.starts_with("clSetKernel") || name == "clFlush" ||
           name == "clFinish" || name == "clWaitForEvents" || name == "clSetEventCallback" ||
           name == "clGetEventInfo" || name == "clCreateCommandBufferKHR";
}

void schedule(Call& call, const Fault& fault) {
    // Never destroyed, because the layer's thread may still need it while the process exits.
    static Scheduler& only = *new Scheduler(fault);
    only.take(call);
}

}  // namespace fault_layer
