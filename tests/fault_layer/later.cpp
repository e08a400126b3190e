#include "tests/fault_layer/later.hpp"

#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>

namespace fault_layer {
namespace {

using Clock = std::chrono::steady_clock;

// One thread, so that destructor callbacks keep their order.
class Background {
  public:
    // Never destroyed. At exit it only stops, before the driver is taken down.
    static Background& instance() {
        static Background* const only = [] {
            auto* made = new Background;
            std::thread([made] { made->serve(); }).detach();
            std::atexit([] { instance().working_.lock(); });
            return made;
        }();
        return *only;
    }

    void post(long milliseconds, std::function<void()> task) {
        const std::lock_guard lock(mutex_);
        tasks_.emplace_back(Clock::now() + std::chrono::milliseconds(milliseconds), std::move(task));
        posted_.notify_one();
    }

  private:
    [[noreturn]] void serve() {
        for (;;) {
            std::unique_lock lock(mutex_);
            posted_.wait(lock, [&] { return !tasks_.empty(); });
            const auto [due, task] = std::move(tasks_.front());
            tasks_.pop_front();
            lock.unlock();
            std::this_thread::sleep_until(due);
            const std::lock_guard working(working_);
            task();
        }
    }

    std::mutex mutex_;
    std::recursive_mutex working_;
    std::condition_variable posted_;
    std::deque<std::pair<Clock::time_point, std::function<void()>>> tasks_;
};

struct Callback {
    const Fault* fault;
    Word function;
    Word user_data;
    // The driver has to keep a program alive for the callback of its build.
    bool is_of_a_build;
};

void deliver(const Fault& fault, const std::function<void()>& callback, const std::function<void()>& after) {
    if (fault.action == "delay-callback") {
        return Background::instance().post(fault.delay_ms, [=] {
            callback();
            after();
        });
    }
    if (fault.action != "drop-callback") callback();
    if (fault.action == "repeat-callback") callback();
    after();
}

void on_object(void* object, void* data) {
    const Callback callback = *std::unique_ptr<Callback>(static_cast<Callback*>(data));
    const bool keeps = callback.is_of_a_build && callback.fault->action == "delay-callback" &&
                       driver.clRetainProgram(static_cast<cl_program>(object)) == CL_SUCCESS;
    deliver(
        *callback.fault, [=] { as<void (*)(void*, Word)>(callback.function)(object, callback.user_data); },
        [=] {
            if (keeps) driver.clReleaseProgram(static_cast<cl_program>(object));
        });
}

void on_event(cl_event event, cl_int status, void* data) {
    // It is not freed, because a faulty driver underneath may call twice.
    const Callback callback = *static_cast<Callback*>(data);
    if (callback.fault->action == "callback-status") status = callback.fault->code;
    deliver(
        *callback.fault,
        [=] { as<void (*)(cl_event, cl_int, Word)>(callback.function)(event, status, callback.user_data); },
        [=] {
            if (callback.fault->action == "delay-callback") driver.clReleaseEvent(event);
        });
}

std::mutex mutex;
auto& postponed = *new std::vector<std::function<void()>>;
// For each queue, the user event that its unflushed commands wait for.
auto& gates = *new std::map<Word, cl_event>;

void complete(cl_event user_event) {
    driver.clSetUserEventStatus(user_event, CL_COMPLETE);
    driver.clReleaseEvent(user_event);
}

// The call, to be made later. The caller gets a user event in place of the command's own.
std::function<void()> put_off(Call& call, std::optional<size_t> uncopied) {
    const auto copy = std::make_shared<Call>(call);
    for (size_t index = 0; index < call.arguments.size(); ++index) {
        if (index != uncopied && call.function.parameters[index].name != "ptr") copy->capture(index);
    }
    call.answer_with(CL_SUCCESS);
    auto* wanted = call.function.find("event_wait_list") ? as<cl_event*>(call.get("event")) : nullptr;
    if (wanted == nullptr) return [copy] { copy->make(); };
    cl_event substitute = *wanted = user_event_for(call.get("command_queue"));
    driver.clRetainEvent(substitute);
    return [copy, substitute] {
        copy->make();
        if (copy->code() != CL_SUCCESS) return complete(substitute);
        cl_event real = *as<cl_event*>(copy->get("event"));
        driver.clSetEventCallback(
            real, CL_COMPLETE, [](cl_event, cl_int, void* data) { complete(static_cast<cl_event>(data)); },
            substitute);
        driver.clFlush(as<cl_command_queue>(copy->get("command_queue")));
        driver.clReleaseEvent(real);
    };
}

}  // namespace

cl_event user_event_for(Word queue) {
    cl_context context = nullptr;
    driver.clGetCommandQueueInfo(as<cl_command_queue>(queue), CL_QUEUE_CONTEXT, sizeof(cl_context), &context,
                                 nullptr);
    return context == nullptr ? nullptr : driver.clCreateUserEvent(context, nullptr);
}

void run_later(long milliseconds, std::function<void()> task) {
    Background::instance().post(milliseconds, std::move(task));
}

std::optional<size_t> callback_of(const Function& function) {
    const size_t data = function.find("user_data").value_or(0);
    if (data == 0) return std::nullopt;
    const size_t arity = function.parameters[data - 1].callback_arity;
    return arity == 2 || function.name == "clSetEventCallback" ? std::optional(data - 1) : std::nullopt;
}

void bend_callback(Call& call, const Fault& fault) {
    const size_t index = callback_of(call.function).value_or(0);
    if (call.arguments[index] == 0) return;
    const bool is_of_an_event = call.function.name == "clSetEventCallback";
    // Not in the callback, where some drivers hold the event's lock.
    if (is_of_an_event && fault.action == "delay-callback")
        driver.clRetainEvent(as<cl_event>(call.arguments[0]));
    const auto* callback = new Callback{&fault, call.arguments[index], call.arguments[index + 1],
                                        call.function.name.ends_with("Program")};
    call.arguments[index] =
        is_of_an_event ? reinterpret_cast<Word>(on_event) : reinterpret_cast<Word>(on_object);
    call.arguments[index + 1] = word_of(callback);
}

void defer(Call& call, long milliseconds) { run_later(milliseconds, put_off(call, std::nullopt)); }

void read_late(Call& call, size_t argument) {
    if (call.is_blocking()) return;
    auto task = put_off(call, argument);
    const std::lock_guard lock(mutex);
    postponed.push_back(std::move(task));
}

void catch_up() {
    std::unique_lock lock(mutex);
    const auto tasks = std::exchange(postponed, {});
    lock.unlock();
    for (const auto& task : tasks) task();
}

void hold(Call& call) {
    auto events = call.wait_list();
    // A marker or barrier without a list waits for all earlier commands, and with one it would not.
    if (!events || call.is_blocking() || (events->empty() && call.function.name.ends_with("WithWaitList")))
        return;
    const std::lock_guard lock(mutex);
    const Word queue = call.get("command_queue");
    if (!gates.contains(queue)) {
        cl_event gate = user_event_for(queue);
        if (gate == nullptr) return;
        gates[queue] = gate;
    }
    events->push_back(gates[queue]);
    call.set_wait_list(*events);
}

void flush_for(const Call& call) {
    const std::string& name = call.function.name;
    std::vector<cl_event> opened;
    {
        const std::lock_guard lock(mutex);
        std::erase_if(gates, [&](const auto& gate) {
            const bool opens =
                name == "clWaitForEvents" || (call.flushes_its_queue() && gate.first == call.arguments[0]);
            if (opens) opened.push_back(gate.second);
            return opens;
        });
    }
    for (cl_event gate : opened) complete(gate);
}

}  // namespace fault_layer
