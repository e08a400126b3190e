#include "tests/fault_layer/history.hpp"

#include <atomic>
#include <map>
#include <mutex>

namespace fault_layer {
namespace {

std::mutex notes_mutex;
auto& notes = *new std::map<Word, std::map<std::string, Word>>;

}  // namespace

Word note_on(Word object, const std::string& name) {
    const std::lock_guard lock(notes_mutex);
    return notes[object][name];
}

void set_note(Word object, const std::string& name, Word value) {
    const std::lock_guard lock(notes_mutex);
    notes[object][name] = value;
}

Word thread_number() {
    static std::atomic<Word> threads = 0;
    thread_local const Word number = threads++;
    return number;
}

void remember(const Call& call) {
    thread_number();
    if (call.code() != CL_SUCCESS) return;
    std::vector<Word> flushed;
    if (call.flushes_its_queue()) flushed.push_back(call.arguments[0]);
    for (const Word event : call.awaited_events())
        driver.clGetEventInfo(as<cl_event>(event), CL_EVENT_COMMAND_QUEUE, sizeof(Word),
                              &flushed.emplace_back(), nullptr);
    const std::lock_guard lock(notes_mutex);
    if (call.function.name.starts_with("clCreate")) notes.erase(call.result);
    if (call.function.name.starts_with("clEnqueue")) ++notes[call.get("command_queue")]["unflushed"];
    for (const Word queue : flushed) notes[queue]["unflushed"] = 0;
}

}  // namespace fault_layer
