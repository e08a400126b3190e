// Runs each statement for all work-items of a group before the next. A program without races gives the same
// in any other order.
#include <algorithm>

#include "test_conformance/rich_programs/arithmetic.hpp"

namespace clcheck::rich {
namespace {

// Generated loops stay below it. A cut that loosens a bound may not.
constexpr size_t most_turns = 100;

// How a cell is used. Any other use is the name of an atomic function whose updates commute.
constexpr std::string_view reading = "read";
constexpr std::string_view writing = "write";

// What has happened to an element of a shared array since the last barrier with its fence.
struct Cell {
    static constexpr size_t several = SIZE_MAX;

    size_t period = 0;
    size_t item = 0;
    std::string_view use{};
    std::optional<size_t> group{};
};

struct Memory {
    // Nothing is at 0, the null pointer.
    Bytes bytes{0};
    // These two are by byte.
    std::vector<bool> is_set{false};
    std::vector<size_t> cell_of{0};
    std::vector<Cell> cells{};
    size_t period = 1;
};

struct Location {
    Space space;
    size_t offset;
};

class Machine {
  public:
    explicit Machine(const Tree& tree)
        : first_values(tree.expression_count), tree_(tree), offsets_(tree.variables.size()) {
        for (const size_t array : tree.functions.back().arrays) allocate(array);
        // No function calls itself, so each variable needs just one place.
        for (size_t variable = 0; variable < offsets_.size(); ++variable) {
            if (tree.variables[variable].space != Space::Private) continue;
            offsets_[variable] = private_size_;
            private_size_ += tree.types[tree.variables[variable].type].size;
        }
        memory(Space::Private).bytes.resize(private_size_ * tree.grid.group_size());
    }

    void run_group(size_t group) {
        group_ = group;
        Memory& local = memory(Space::Local);
        local.is_set.assign(local.is_set.size(), false);
        local.cells.assign(local.cells.size(), {});
        awaited_.assign(tree_.grid.group_size(), running);
        run(tree_.functions.back(), {Statement::Kind::Call}, end_of_kernel);
    }

    Column content_of(size_t array) {
        const Type type = integer_of(tree_.element_type(array));
        const uint8_t* start = &memory(Space::Global).bytes[offsets_[array]];
        Column column(type);
        for (size_t index = 0; index < tree_.grid.items(); ++index)
            column.push(load_bits(start + index * size_of(type), size_of(type)));
        return column;
    }

    std::vector<std::optional<uint64_t>> first_values;

  private:
    // A point in the text, which a work-item that has jumped waits for.
    using Point = uint64_t;
    static constexpr Point running = 0;
    static constexpr Point end_of_kernel = 1;
    static Point end_of(const Statement& statement) { return 4 * Point{statement.number} + 4; }
    // A case itself, the second arm of an `if`, or the end of a turn.
    static Point inside(const Statement& statement) { return end_of(statement) + 1; }
    static Point label_of(const Statement& statement) { return 4 * statement.value + 2; }

    struct Exits {
        const Function& function;
        const Statement& call;
        Point returning;
        Point breaking = running;
        Point continuing = running;
        // It is in a conditional that only some work-items have entered, or not all at one place.
        bool is_split = false;
    };

    Memory& memory(Space space) { return memories_.at(static_cast<size_t>(space)); }

    size_t length_of(TypeId array, Space space) const {
        if (tree_.types[array].length > 0) return tree_.types[array].length;
        return space == Space::Local ? tree_.grid.group_size() : tree_.grid.items();
    }

    void allocate(size_t array) {
        const Variable& variable = tree_.variables[array];
        Memory& own = memory(variable.space);
        const size_t size = tree_.types[tree_.element_type(array)].size;
        offsets_[array] = own.bytes.size();
        for (size_t index = 0; index < length_of(variable.type, variable.space); ++index) {
            const size_t start = own.bytes.size();
            own.bytes.resize(start + size);
            own.is_set.resize(start + size, !variable.content.empty());
            own.cell_of.resize(start + size, own.cells.size());
            own.cells.emplace_back();
            if (!variable.content.empty()) store_bits(&own.bytes[start], size, variable.content[index]);
        }
    }

    void note_use(Memory& own, size_t offset, std::string_view use) {
        Cell& cell = own.cells[own.cell_of[offset]];
        demand(cell.group.value_or(group_) == group_, "a race between groups");
        if (cell.period != own.period) cell = {own.period, item_, use, group_};
        if (cell.item == item_) {
            if (cell.use != use) cell.use = writing;
            return;
        }
        demand(cell.use == use && use != writing, "a race");
        cell.item = Cell::several;
    }

    uint8_t* touch(Location at, size_t size, std::string_view use) {
        Memory& own = memory(at.space);
        if (at.space == Space::Private) return &own.bytes[item_ * private_size_ + at.offset];
        if (at.space != Space::Input) note_use(own, at.offset, use);
        for (size_t offset = at.offset; offset < at.offset + size; ++offset) {
            demand(own.is_set[offset] || use == writing, "uninitialised memory is read");
            own.is_set[offset] = true;
        }
        return &own.bytes[at.offset];
    }

    Wide load(Location at, TypeId type, std::string_view use = reading) {
        const size_t size = tree_.types[type].size;
        return wrapped(type, load_bits(touch(at, size, use), size));
    }

    void store(Location at, TypeId type, Wide value, std::string_view use = writing) {
        const size_t size = tree_.types[type].size;
        store_bits(touch(at, size, use), size, static_cast<uint64_t>(value));
    }

    size_t offset_of(const DataType& whole, size_t index) const {
        size_t offset = 0;
        for (size_t before = 0; before < index && whole.kind != DataType::Kind::Union; ++before)
            offset += tree_.types[whole.part(before)].size;
        return offset;
    }

    Location followed(const Expression& pointer) {
        const auto offset = static_cast<size_t>(value_of(pointer));
        demand(offset != 0, "a null pointer is followed");
        return {tree_.types[pointer.type].space, offset};
    }

    Location location_of(const Expression& place) {
        using enum Expression::Kind;
        if (place.kind == Variable) return {tree_.variables[place.value].space, offsets_[place.value]};
        const Expression& whole = place.operands[0];
        if (place.kind == Dereference) return followed(whole);
        const Location start = location_of(whole);
        if (place.kind == Member)
            return {start.space, start.offset + offset_of(tree_.types[whole.type], place.value)};
        const Wide index = value_of(place.operands[1]);
        demand(index >= 0 && index < Wide{length_of(whole.type, start.space)}, "an index is out of bounds");
        return {start.space, start.offset + static_cast<size_t>(index) * tree_.types[place.type].size};
    }

    Wide computed(const Expression& whole) {
        using enum Expression::Kind;
        const Expressions& operands = whole.operands;
        const size_t size = tree_.grid.group_size();
        if (whole.kind == Literal) return whole.value;
        if (whole.kind == Id) return std::array{item_, group_ * size + item_, group_, size}.at(whole.value);
        if (whole.kind == Address) return location_of(operands[0]).offset;
        if (whole.kind < Address) return load(location_of(whole), whole.type);
        const Wide first = value_of(operands[0]);
        if (whole.kind == Cast) return wrapped(whole.type, first);
        if (whole.kind == Choice) return wrapped(whole.type, value_of(operands[first != 0 ? 1 : 2]));
        if (whole.symbol == "!") return first == 0;
        if (whole.kind == Unary) return fitted(whole.type, whole.symbol == "~" ? ~first : -first);
        if (whole.symbol == "&&") return first != 0 && value_of(operands[1]) != 0;
        if (whole.symbol == "||") return first != 0 || value_of(operands[1]) != 0;
        return combined(whole.symbol, operands[0].type, first, operands[1].type, value_of(operands[1]));
    }

    // Of an integer or a pointer.
    Wide value_of(const Expression& whole) {
        const Wide value = computed(whole);
        if (!first_values[whole.number]) first_values[whole.number] = static_cast<uint64_t>(value);
        return value;
    }

    Bytes bytes_of(const Expression& whole, TypeId as) {
        const DataType& type = tree_.types[as];
        Bytes bytes(type.size);
        if (is_integer(as) || type.kind == DataType::Kind::Pointer) {
            store_bits(bytes.data(), type.size, static_cast<uint64_t>(value_of(whole)));
        } else if (whole.kind != Expression::Kind::List) {
            std::copy_n(touch(location_of(whole), type.size, reading), type.size, bytes.begin());
        } else {
            const size_t given = whole.operands.size();
            for (size_t index = 0; index < (type.kind == DataType::Kind::Vector ? type.length : given);
                 ++index)
                std::ranges::copy(bytes_of(whole.operands[index % given], type.part(index)),
                                  &bytes[offset_of(type, index)]);
        }
        return bytes;
    }

    void assign(const Expression& place, const Expression& value) {
        const Bytes bytes = bytes_of(value, place.type);
        std::ranges::copy(bytes, touch(location_of(place), bytes.size(), writing));
    }

    void run_assignment(const Statement& statement) {
        const Expression& place = statement.target[0];
        const Expression& value = statement.operands[0];
        if (statement.symbol.empty()) return assign(place, value);
        const Wide old = value_of(place);
        store(location_of(place), place.type,
              combined(statement.symbol, place.type, old, value.type, value_of(value)));
    }

    void run_atomic(const Statement& statement) {
        const Location at = followed(statement.operands[0]);
        std::vector<Wide> arguments;
        for (size_t index = 1; index < statement.operands.size(); ++index)
            arguments.push_back(wrapped(uint_id, value_of(statement.operands[index])));
        const bool commutes = statement.target.empty() && !statement.symbol.ends_with("xchg");
        const Wide old = load(at, uint_id, commutes ? statement.symbol : reading);
        store(at, uint_id, atomically_updated(statement.symbol, old, arguments),
              commutes ? statement.symbol : writing);
        for (const Expression& place : statement.target) store(location_of(place), place.type, old);
    }

    void give_result(const Exits& exits, const Expressions& result) {
        if (exits.call.target.empty()) return;
        const Expression& place = exits.call.target[0];
        if (!is_integer(place.type)) return assign(place, result[0]);
        store(location_of(place), place.type, wrapped(exits.function.result_type, value_of(result[0])));
    }

    size_t count_running() const { return static_cast<size_t>(std::ranges::count(awaited_, running)); }
    void reach(Point point) { std::ranges::replace(awaited_, point, running); }
    void jump(Point point) { std::ranges::replace(awaited_, running, point); }

    void for_each_running(const std::function<void()>& act) {
        for (item_ = 0; item_ < awaited_.size(); ++item_) {
            if (awaited_[item_] == running) act();
        }
    }

    void run(const Function& function, const Statement& call, Point end, bool is_split = false) {
        const Exits exits{function, call, end, running, running, is_split};
        for_each_running([&] {
            for (size_t index = 0; index < function.parameters.size(); ++index)
                assign(tree_.variable(function.parameters[index]), call.operands[index]);
            for (const size_t variable : function.locals)
                assign(tree_.variable(variable), tree_.variables[variable].initial);
        });
        run(function.body, exits);
        for_each_running([&] { give_result(exits, function.result); });
        reach(end);
    }

    void run_barrier(const Statement& barrier, const Exits& exits) {
        if (count_running() == 0) return;
        demand(count_running() == awaited_.size() && !exits.is_split, "a divergent barrier");
        if ((barrier.value & local_fence) != 0) ++memory(Space::Local).period;
        if ((barrier.value & global_fence) != 0) ++memory(Space::Global).period;
    }

    Point entry_of(const Statement& conditional) {
        const Wide value = value_of(conditional.operands[0]);
        if (conditional.kind == Statement::Kind::If) return value != 0 ? running : inside(conditional);
        Point entry = end_of(conditional);
        for (const Statement& each : conditional.body) {
            if (each.kind == Statement::Kind::Case && Wide{each.value} == value) return inside(each);
            if (each.kind == Statement::Kind::Default) entry = inside(each);
        }
        return entry;
    }

    // The arms are walked even if nobody enters them, since a work-item may wait for a label there.
    void run_conditional(const Statement& conditional, Exits exits) {
        for_each_running([&] { awaited_[item_] = entry_of(conditional); });
        exits.is_split |= std::ranges::count(awaited_, awaited_[0]) != std::ssize(awaited_);
        if (conditional.kind == Statement::Kind::Switch) exits.breaking = end_of(conditional);
        run(conditional.body, exits);
        jump(end_of(conditional));
        reach(inside(conditional));
        run(conditional.otherwise, exits);
        reach(end_of(conditional));
    }

    void run_loop(const Statement& loop, Exits exits) {
        using enum Statement::Kind;
        const Expression& counter = loop.target[0];
        const Expression& bound = loop.operands[0];
        const auto count = [&] { store(location_of(counter), counter.type, value_of(counter) + 1); };
        const auto test = [&] {
            if (combined("<", counter.type, value_of(counter), bound.type, value_of(bound)) == 0)
                awaited_[item_] = end_of(loop);
        };
        exits.breaking = end_of(loop);
        exits.continuing = inside(loop);
        if (loop.kind == For) for_each_running([&] { store(location_of(counter), counter.type, 0); });
        for (size_t turn = 0; count_running() > 0; ++turn) {
            demand(turn < most_turns, "a long loop");
            if (loop.kind != Do) for_each_running(test);
            run(loop.body, exits);
            reach(inside(loop));
            for_each_running(count);
            if (loop.kind == Do) for_each_running(test);
        }
        reach(end_of(loop));
    }

    void run(const Statement& statement, const Exits& exits) {
        using enum Statement::Kind;
        switch (statement.kind) {
            case Assign:
                return for_each_running([&] { run_assignment(statement); });
            case Atomic:
                return for_each_running([&] { run_atomic(statement); });
            case Call:
                return run(tree_.functions[statement.value], statement, end_of(statement), exits.is_split);
            case Barrier:
                return run_barrier(statement, exits);
            case Break:
                return jump(exits.breaking);
            case Continue:
                return jump(exits.continuing);
            case Return:
                for_each_running([&] { give_result(exits, statement.operands); });
                return jump(exits.returning);
            case Goto:
                return jump(label_of(statement));
            case Label:
                return reach(label_of(statement));
            case Case:
            case Default:
                return reach(inside(statement));
            default:
                return statement.is_loop() ? run_loop(statement, exits) : run_conditional(statement, exits);
        }
    }

    void run(const Block& block, const Exits& exits) {
        for (const Statement& statement : block) run(statement, exits);
    }

    const Tree& tree_;
    std::array<Memory, 4> memories_;
    // By variable, in its space.
    std::vector<size_t> offsets_;
    size_t private_size_ = 1;
    size_t group_ = 0;
    size_t item_ = 0;
    // By work-item.
    std::vector<Point> awaited_;
};

}  // namespace

Outcome outcome_of(const Tree& tree) {
    Machine machine(tree);
    Outcome outcome;
    try {
        for (size_t group = 0; group < tree.grid.groups; ++group) machine.run_group(group);
    } catch (const Undefined& undefined) {
        outcome.flaw = undefined.why;
    }
    for (const size_t array : tree.functions.back().arrays) {
        if (tree.variables[array].space == Space::Global)
            outcome.arrays.emplace(array, machine.content_of(array));
    }
    outcome.first_values = std::move(machine.first_values);
    return outcome;
}

}  // namespace clcheck::rich
