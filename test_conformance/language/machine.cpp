#include "test_conformance/language/machine.hpp"

#include <algorithm>
#include <map>

#include "harness/base/text.hpp"
#include "harness/values/random.hpp"

namespace clcheck::forms {
namespace {

// Who has touched a byte of shared memory, and between which barriers.
struct Touch {
    static constexpr uint32_t nobody = UINT32_MAX;
    static constexpr uint32_t several = UINT32_MAX - 1;

    uint32_t item = nobody;
    uint32_t phase = 0;
};

struct Memory {
    Bytes bytes;
    std::vector<uint8_t> has_value;
    std::vector<Touch> written;
    std::vector<Touch> read;
};

struct WorkItem {
    size_t next = 0;
    std::vector<size_t> callers;
    // The value of the barrier that it waits at.
    uint32_t turns = 0;
    bool has_ended = false;

    bool operator==(const WorkItem&) const = default;
};

// Runs each work-item of a group up to its next barrier, and then the next work-item.
class Machine {
  public:
    Machine(const Form& form, size_t size) : form_(form), size_(static_cast<uint32_t>(size)) {
        for (const Definition& definition : form.definitions) {
            for (const Line& line : definition.lines) {
                for (const Step& step : line.steps) {
                    if (step.kind == Step::Kind::Label) labels_[step.number] = steps_.size();
                    steps_.push_back(&step);
                }
            }
        }
        for (const Step* step : steps_) {
            const bool leads_away = step->kind == Step::Kind::Jump || step->kind == Step::Kind::Call;
            if (leads_away && !labels_.contains(step->number)) throw Undefined("a jump has no target");
        }
    }

    std::vector<Contents> run() {
        std::vector<Contents> contents;
        for (const Object& object : form_.objects) {
            memory_.push_back(fresh(object));
            contents.push_back({object.space == Space::Private ? Bytes() : memory_.back().bytes, {}});
        }
        for (group_ = 0; group_ < form_.groups; ++group_) {
            for (size_t index = 0; index < memory_.size() && group_ > 0; ++index) {
                if (form_.objects[index].space <= Space::Local) memory_[index] = fresh(form_.objects[index]);
            }
            run_group();
        }
        for (size_t index = 0; index < memory_.size(); ++index) {
            if (form_.objects[index].space != Space::Private) contents[index].after = memory_[index].bytes;
        }
        return contents;
    }

  private:
    struct Range {
        uint8_t* bytes;
        uint8_t* has_value;
    };
    enum class Access : uint8_t { Read, Write };

    Memory fresh(const Object& object) const {
        Memory memory;
        if (object.space == Space::Private) {
            for (size_t item = 0; item < size_; ++item)
                memory.bytes.insert(memory.bytes.end(), object.content.begin(), object.content.end());
            memory.bytes.resize(object.size * size_);
        } else {
            const size_t sharers = object.space == Space::Local ? size_ : size_ * form_.groups;
            memory.bytes.resize(object.size + object.size_per_item * sharers);
            memory.written.resize(memory.bytes.size());
            memory.read.resize(memory.bytes.size());
        }
        const bool has_noise = object.role != Object::Role::Scratch;
        Random random(form_.seed, object.name);
        for (size_t at = 0; at < memory.bytes.size() && has_noise; ++at)
            memory.bytes[at] = static_cast<uint8_t>(random.bits());
        memory.has_value.assign(memory.bytes.size(), has_noise || !object.content.empty() ? 1 : 0);
        return memory;
    }

    uint32_t global_id() const { return group_ * size_ + local_id_; }

    bool races_with(const Touch& touch, uint32_t phase) const {
        if (touch.item == Touch::nobody || touch.item == global_id()) return false;
        return touch.phase == phase || touch.phase < first_phase_;
    }

    void note_touch(Memory& memory, size_t at, Access access, const Object& object) const {
        const uint32_t phase = object.space == Space::Local ? local_phase_ : global_phase_;
        Touch& read = memory.read[at];
        if (races_with(memory.written[at], phase) || (access == Access::Write && races_with(read, phase)))
            throw Undefined("a race on " + object.name);
        if (access == Access::Write) {
            memory.written[at] = {global_id(), phase};
        } else {
            read = races_with(read, phase) ? Touch{Touch::several, read.phase} : Touch{global_id(), phase};
        }
    }

    Range reach(uint32_t address, size_t size, Access access) {
        const Object& object = form_.objects.at(address >> offset_bits);
        Memory& memory = memory_[address >> offset_bits];
        const bool is_private = object.space == Space::Private;
        size_t offset = address & low_bits(offset_bits);
        if (offset + size > (is_private ? object.size : memory.bytes.size()))
            throw Undefined("an access outside " + object.name);
        if (is_private) offset += local_id_ * object.size;
        for (size_t at = offset; at < offset + size && !is_private; ++at)
            note_touch(memory, at, access, object);
        return {&memory.bytes[offset], &memory.has_value[offset]};
    }

    uint32_t evaluate(const Value& value) {
        const std::vector<Value>& operands = value.operands;
        switch (value.kind) {
            case Value::Kind::Number:
                return value.number;
            case Value::Kind::Id:
                return std::array{global_id(), local_id_, size_, group_}.at(value.number);
            case Value::Kind::Operator:
                return operate(value.number, evaluate(operands[0]), evaluate(operands[1]));
            case Value::Kind::Choice:
                return evaluate(operands[evaluate(operands[0]) != 0 ? 1 : 2]);
            default:
                const auto type = static_cast<Type>(value.number);
                const Range from = reach(evaluate(operands[0]), size_of(type), Access::Read);
                if (value.kind == Value::Kind::Load &&
                    std::count(from.has_value, from.has_value + size_of(type), 0) > 0)
                    throw Undefined(value.code + " has no value");
                return loaded_number(type, load_bits(from.bytes, size_of(type)));
        }
    }

    void store(Type type, uint32_t number, uint32_t address) {
        const Range to = reach(address, size_of(type), Access::Write);
        store_bits(to.bytes, size_of(type), stored_bits(type, number));
        std::fill_n(to.has_value, size_of(type), 1);
    }

    void copy(size_t size, uint32_t source, uint32_t address) {
        if (source != address && std::max(source, address) - std::min(source, address) < size)
            throw Undefined("an assignment's sides overlap in part");
        const Range from = reach(source, size, Access::Read);
        if (std::count(from.has_value, from.has_value + size, 1) == 0) throw Undefined("a copy of no value");
        const Range to = reach(address, size, Access::Write);
        std::memmove(to.bytes, from.bytes, size);
        std::memmove(to.has_value, from.has_value, size);
    }

    // Gives the fences of the barrier that the work-item stops at.
    uint32_t advance(WorkItem& item) {
        constexpr size_t most_steps = 1 << 20;
        for (size_t taken = 0; taken < most_steps; ++taken) {
            const Step& step = *steps_.at(item.next++);
            const uint32_t value = evaluate(step.value);
            switch (step.kind) {
                case Step::Kind::Store:
                    store(static_cast<Type>(step.number), value, evaluate(step.address));
                    break;
                case Step::Kind::Copy:
                    copy(step.number, value, evaluate(step.address));
                    break;
                case Step::Kind::Forget:
                    std::fill_n(reach(evaluate(step.address), step.number, Access::Write).has_value,
                                step.number, 0);
                    break;
                case Step::Kind::Label:
                    break;
                case Step::Kind::Call:
                    item.callers.push_back(item.next);
                    [[fallthrough]];
                case Step::Kind::Jump:
                    if (value != 0) item.next = labels_[step.number];
                    break;
                case Step::Kind::Return:
                    if (item.callers.empty()) {
                        item = {0, {}, 0, true};
                        return 0;
                    }
                    item.next = item.callers.back();
                    item.callers.pop_back();
                    break;
                case Step::Kind::Barrier:
                    item.turns = value;
                    return step.number;
            }
        }
        throw Undefined("a loop does not end");
    }

    void run_group() {
        first_phase_ = local_phase_ = global_phase_ = std::max(local_phase_, global_phase_) + 1;
        std::vector<WorkItem> items(size_, {labels_.at(0), {}});
        while (!items.front().has_ended) {
            uint32_t fences = 0;
            for (local_id_ = 0; local_id_ < size_; ++local_id_) {
                fences = advance(items[local_id_]);
                if (items[local_id_] != items.front()) throw Undefined("work-items part at a barrier");
            }
            if ((fences & local_fence) != 0) ++local_phase_;
            if ((fences & global_fence) != 0) ++global_phase_;
        }
    }

    const Form& form_;
    uint32_t size_;
    std::vector<const Step*> steps_;
    std::map<uint32_t, size_t> labels_;
    std::vector<Memory> memory_;
    uint32_t group_ = 0;
    uint32_t local_id_ = 0;
    // A barrier starts a new phase of the memory that it fences. Those before the first are other groups'.
    uint32_t first_phase_ = 0;
    uint32_t local_phase_ = 0;
    uint32_t global_phase_ = 0;
};

}  // namespace

std::vector<Contents> run_on_host(const Form& form, size_t group_size) {
    return Machine(form, group_size).run();
}

}  // namespace clcheck::forms
