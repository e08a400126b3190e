// The functions and the statements of one program.
#include "test_conformance/rich_programs/generate.hpp"

#include <algorithm>

#include "harness/base/text.hpp"

namespace clcheck::rich {
namespace {

constexpr int deepest_nesting = 4;
// A statement runs at most so often, and a call runs at most so many statements.
constexpr size_t most_repeats = 48;
constexpr size_t most_work_of_a_call = 400;
// Counted after inlining. A driver that copies code for each barrier needs exponential time.
constexpr int most_barriers = 10;

// What is known of a point in the text. The work-items that run a uniform point are all of a group or none.
struct Scope {
    bool is_uniform = true;
    int depth = 0;
    size_t repeats = 1;
    // Those that may be taken from here.
    Block jumps{};

    Scope enclosed() const { return {is_uniform, depth, repeats}; }
    // If only some work-items left a uniform construct, the rest of it would not be uniform.
    Scope inner(bool stays_uniform) const {
        return {stays_uniform, depth + 1, repeats, stays_uniform == is_uniform ? jumps : Block()};
    }
    void allow(Statement::Kind kind) {
        std::erase_if(jumps, [&](const Statement& jump) { return jump.kind == kind; });
        jumps.push_back({kind});
    }
};

// What a caller must know of a function.
struct Traits {
    bool is_uniform = false;
    bool shares = false;
    int barriers = 0;
    size_t work = 0;
};

class Generator {
  public:
    Generator(const Recipe& recipe, Random random)
        : random_(random), mix_(recipe, random_), chooser_(tree_, random_, recipe.has_longs) {
        add_data(tree_, recipe, mix_, chooser_, random_);
        arrays_ = chooser_.visible;
        data_types_ = tree_.types.size();
    }

    Tree program() {
        for (unsigned count = std::min((mix_[Feature::Call] + 1) / 2, 3U); count > 0; --count)
            add_function(false);
        add_function(true);
        tidy(tree_);
        for (Function& function : tree_.functions) {
            for_each_statement(function.body,
                               [&](Statement& each) { each.number = tree_.statement_count++; });
            for_each_root(tree_, function, [&](Expression& root, bool /*is_target*/) {
                for_each_part(root, [&](Expression& part) { part.number = tree_.expression_count++; });
            });
        }
        return std::move(tree_);
    }

  private:
    using Kind = Statement::Kind;
    using Access = Chooser::Access;

    size_t declare(Variable variable, std::vector<size_t>& list) {
        variable.name += std::to_string(tree_.variables.size());
        list.push_back(tree_.variables.size());
        if (!variable.is_counter) chooser_.visible.push_back(list.back());
        tree_.variables.push_back(std::move(variable));
        return list.back();
    }

    void declare_local(TypeId type, bool is_uniform = false, bool is_volatile = false) {
        const bool is_pointer = tree_.types[type].kind == DataType::Kind::Pointer;
        declare({.name = is_pointer ? "p" : "v",
                 .type = type,
                 .is_uniform = is_uniform,
                 .is_volatile = is_volatile,
                 .initial = is_uniform ? chooser_.integer(1, true) : chooser_.value(type, 1)},
                function_.locals);
    }

    // The input and the shared arrays have types too, which no private variable can have.
    bool is_private_type(TypeId type) const {
        return tree_.types[type].size > 0 && tree_.types[type].length < largest_group;
    }

    // One that can be assigned, passed and returned.
    TypeId value_type() {
        if (data_types_ == integer_types.size()) return uint_id;
        const TypeId type = integer_types.size() + random_.below(data_types_ - integer_types.size());
        return tree_.types[type].kind == DataType::Kind::Array ? chooser_.integer_type() : type;
    }

    void declare_locals() {
        for (int count = random_.between(1, 2); count > 0 && traits_.is_uniform; --count)
            declare_local(uint_id, true);
        for (int count = random_.between(2, 3); count > 0; --count) declare_local(uint_id);
        declare_local(chooser_.integer_type(), false, mix_[Feature::Volatile] > 0);
        for (TypeId id = integer_types.size(); id < data_types_; ++id) {
            const DataType type = tree_.types[id];
            if (type.kind == DataType::Kind::Pointer && type.space == Space::Private)
                declare_local(type.parts[0]);
            if (is_private_type(id) && (type.kind != DataType::Kind::Array || random_.one_in(2)))
                declare_local(id);
        }
    }

    void declare_parameters() {
        if (traits_.is_uniform) declare({.name = "a", .is_uniform = true}, function_.parameters);
        for (int count = random_.between(1, 3); count > 0; --count)
            declare({"a", random_.one_in(3) ? chooser_.integer_type() : value_type()}, function_.parameters);
        function_.result_type = value_type();
        if (tree_.types[function_.result_type].has_pointer) function_.result_type = uint_id;
        function_.qualifier =
            random_.pick(std::array{"", "static ", "static inline ", "__attribute__((noinline)) "});
    }

    void add_function(bool is_kernel) {
        function_ = {};
        traits_ = {is_kernel || random_.one_in(2), is_kernel || !random_.one_in(3)};
        chooser_.visible = arrays_;
        chooser_.changed.clear();
        chooser_.is_in_kernel = is_kernel;
        chooser_.may_share = false;
        if (!is_kernel) declare_parameters();
        declare_locals();
        Block& body = function_.body;
        for (const size_t array : std::set(arrays_.begin(), arrays_.end())) {
            if (!is_kernel || tree_.variables[array].space != Space::Local) continue;
            body.push_back({Kind::Assign,
                            {chooser_.own_element(array)},
                            {chooser_.value(tree_.element_type(array), 1)}});
            chooser_.changed.insert(array);
        }
        chooser_.may_share = traits_.shares;
        Scope scope{traits_.is_uniform};
        scope.allow(Kind::Return);
        budget_ = is_kernel ? random_.between(16, 36) : random_.between(3, 8);
        while (budget_ > 0) add_statement(body, scope);
        for (const size_t variable : std::set(chooser_.changed)) add_observation(body, variable);
        if (mix_[Feature::Exit] > 0 && traits_.is_uniform) {
            // No barrier follows, so each work-item may return when it likes.
            scope.is_uniform = false;
            add_exit(body, scope);
            body.push_back(observation(chooser_.integer(1, false)));
        }
        if (!is_kernel) function_.result = {chooser_.value(function_.result_type, 2)};
        tree_.functions.push_back(std::move(function_));
        callees_.push_back(traits_);
    }

    Statement observation(const Expression& place) {
        return {Kind::Assign, {chooser_.own_element(output_array)}, {chooser_.digest(place)}, "+"};
    }

    void add_observation(Block& block, size_t index) {
        const Variable variable = tree_.variables[index];
        const DataType type = tree_.types[variable.type];
        if (variable.space == Space::Local && chooser_.is_in_kernel)
            block.push_back(observation(chooser_.own_element(index)));
        if (variable.space != Space::Private || type.kind == DataType::Kind::Pointer) return;
        if (type.length <= 4 || type.kind != DataType::Kind::Array)
            return block.push_back(observation(tree_.variable(index)));
        const Expression counter = tree_.variable(add_counter(false));
        Statement each = observation(tree_.element(tree_.variable(index), counter));
        each.operands = {operation("^", {each.operands[0], counter})};
        block.push_back({Kind::For, {counter}, {literal(type.length)}, "", 0, {each}});
    }

    size_t add_counter(bool is_uniform) {
        return declare({.name = "i", .type = int_id, .is_uniform = is_uniform, .is_counter = true},
                       function_.locals);
    }

    Block block_of(const Scope& scope, int most = 3) {
        Block block;
        add_statement(block, scope);
        for (int more = random_.between(0, most - 1); more > 0 && budget_ > 0; --more)
            add_statement(block, scope);
        return block;
    }

    static void append(Block& block, const Block& more) {
        block.insert(block.end(), more.begin(), more.end());
    }

    bool stays_uniform(const Scope& scope) { return scope.is_uniform && !random_.one_in(3); }

    bool add_assignment(Block& block, const Scope& scope) {
        const size_t variable = random_.pick(function_.locals);
        const bool is_uniform =
            scope.is_uniform && tree_.variables[variable].is_uniform && !tree_.variables[variable].is_counter;
        if (!is_uniform && random_.one_in(8)) {
            block.push_back(observation(chooser_.integer(0, false)));
            return true;
        }
        if (is_uniform) chooser_.changed.insert(variable);
        const Expression place =
            is_uniform ? tree_.variable(variable) : chooser_.place({Access::Write}, 1).value();
        const std::string_view symbol = random_.pick(std::array{"", "", "", "+", "+", "-", "^"});
        const Expression value = chooser_.integer(random_.between(0, 2), is_uniform);
        const bool may_overflow = symbol == "+" || symbol == "-";
        block.push_back(
            {Kind::Assign, {place}, {may_overflow ? without_sign(value, place.type) : value}, symbol});
        return true;
    }

    bool add_copy(Block& block) {
        const TypeId type = value_type();
        const std::optional<Expression> place = chooser_.place({Access::Write, type}, 1);
        if (place) block.push_back({Kind::Assign, {*place}, {chooser_.value(type, 2)}});
        return place.has_value();
    }

    bool add_branch(Block& block, const Scope& scope) {
        const Scope inner = scope.inner(stays_uniform(scope));
        block.push_back({.kind = Kind::If,
                         .operands = {chooser_.condition(inner.is_uniform)},
                         .body = block_of(inner),
                         .otherwise = random_.one_in(2) ? block_of(inner) : Block()});
        return true;
    }

    bool add_switch(Block& block, const Scope& scope) {
        Scope inner = scope.inner(stays_uniform(scope));
        inner.allow(Kind::Break);
        const uint64_t range = random_.pick(std::array{2, 3, 3, 4, 4, 5, 8});
        Statement whole{Kind::Switch,
                        {},
                        {random_.one_in(5) ? chooser_.integer(0, inner.is_uniform)
                                           : chooser_.below(range, 0, inner.is_uniform)}};
        Block labels;
        for (uint64_t value = 0; value < range; ++value)
            labels.push_back({.kind = Kind::Case, .value = value});
        random_.shuffle(labels);
        if (range > 4 || random_.one_in(2))
            labels.resize(std::min<size_t>(range, random_.between(2, 4)), {Kind::Default});
        if (random_.one_in(2)) labels[random_.below(labels.size())] = {Kind::Default};
        for (const Statement& label : labels) {
            whole.body.push_back(label);
            if (!random_.one_in(8)) append(whole.body, block_of(inner, 2));
            if (!random_.one_in(4)) whole.body.push_back({Kind::Break});
        }
        block.push_back(std::move(whole));
        return true;
    }

    bool add_loop(Block& block, const Scope& scope, Feature form) {
        const bool is_ragged = form == Feature::RaggedLoop;
        const uint64_t least = is_ragged ? random_.between(1, 2) : random_.pick(std::array{0, 1, 1, 2, 2, 9});
        Scope inner = scope.inner(!is_ragged && stays_uniform(scope));
        inner.repeats *= least + 3;
        if (inner.repeats > most_repeats || (is_ragged && !may_wait(scope, 1))) return false;
        Expression bound =
            random_.one_in(4) && !is_ragged ? literal(least + 2) : chooser_.below(4, 0, inner.is_uniform);
        if (least > 0 && (is_ragged || bound.kind != Expression::Kind::Literal))
            bound = operation("+", {bound, literal(least)});
        const size_t counter = add_counter(inner.is_uniform);
        Statement loop{form == Feature::Do ? Kind::Do : Kind::For, {tree_.variable(counter)}, {bound}};
        if (loop.kind == Kind::Do) block.push_back({Kind::Assign, loop.target, {literal(0)}});
        chooser_.visible.insert(chooser_.visible.end(), 2, counter);
        if (is_ragged) {
            const Scope together{true, inner.depth + 1, inner.repeats};
            Statement first_turns{Kind::If, {}, {operation("<", {loop.target[0], literal(least)})}};
            if (!add_exchange(first_turns.body, together)) add_barrier(first_turns.body, together);
            loop.body = block_of(inner, 2);
            loop.body.insert(random_.one_in(2) ? loop.body.begin() : loop.body.end(), first_turns);
        } else {
            inner.allow(Kind::Break);
            inner.allow(Kind::Continue);
            loop.body = block_of(inner, 4);
        }
        std::erase(chooser_.visible, counter);
        block.push_back(std::move(loop));
        return true;
    }

    Statement conditional_jump(Statement jump, const Scope& scope) {
        Expression condition = chooser_.condition(scope.is_uniform);
        if (jump.kind == Kind::Return && !chooser_.is_in_kernel)
            jump.operands = {chooser_.value(function_.result_type, 1)};
        // Some group must come to the end, where the results are stored.
        if (jump.kind == Kind::Return && chooser_.is_in_kernel && scope.is_uniform)
            condition = operation("&&", {operation("==", {work_item(Id::Group), literal(1)}), condition});
        Block body = random_.one_in(3) ? block_of(scope.inner(scope.is_uniform), 2) : Block();
        body.push_back(std::move(jump));
        return {.kind = Kind::If, .operands = {condition}, .body = body};
    }

    bool add_exit(Block& block, const Scope& scope) {
        if (scope.jumps.empty()) return false;
        // The innermost constructs come last.
        const size_t first = random_.below(scope.jumps.size());
        block.push_back(
            conditional_jump(scope.jumps[std::max(first, random_.below(scope.jumps.size()))], scope));
        return true;
    }

    bool add_goto(Block& block, const Scope& scope) {
        const Statement jump{.kind = Kind::Goto, .value = labels_++};
        const Statement label{.kind = Kind::Label, .value = jump.value};
        const Scope after = scope.inner(stays_uniform(scope));
        Scope before = after;
        before.jumps.push_back(jump);
        if (random_.one_in(2)) append(block, block_of(before, 1));
        block.push_back(conditional_jump(jump, before));
        append(block, block_of(before));
        if (!random_.one_in(4)) {
            block.push_back(label);
            return true;
        }
        Statement entered{
            .kind = Kind::If, .operands = {chooser_.condition(after.is_uniform)}, .body = block_of(after, 1)};
        entered.body.push_back(label);
        append(entered.body, block_of(after, 2));
        block.push_back(std::move(entered));
        return true;
    }

    // A private variable without an index: C leaves open whether a call comes before or after that.
    Expressions result_place(TypeId type) {
        std::vector<size_t> fitting = function_.locals;
        std::erase_if(fitting, [&](size_t index) {
            const Variable& variable = tree_.variables[index];
            return variable.is_uniform || variable.is_counter ||
                   (variable.type != type && !(is_integer(type) && is_integer(variable.type)));
        });
        if (fitting.empty() || random_.one_in(5)) return {};
        const size_t chosen = random_.pick(fitting);
        chooser_.changed.insert(chosen);
        return {tree_.variable(chosen)};
    }

    bool add_call(Block& block, const Scope& scope) {
        if (callees_.empty()) return false;
        const size_t index = random_.below(callees_.size());
        const Traits& callee = callees_[index];
        if ((callee.is_uniform && !may_wait(scope, callee.barriers)) ||
            (callee.shares && (!chooser_.may_share || !chooser_.lent.empty())) ||
            callee.work * scope.repeats > most_work_of_a_call)
            return false;
        traits_.barriers += callee.barriers;
        traits_.work += callee.work * scope.repeats;
        Statement call{
            .kind = Kind::Call, .target = result_place(tree_.functions[index].result_type), .value = index};
        for (const size_t parameter : tree_.functions[index].parameters) {
            const Variable& variable = tree_.variables[parameter];
            call.operands.push_back(variable.is_uniform ? chooser_.integer(1, true)
                                                        : chooser_.value(variable.type, 1));
        }
        block.push_back(std::move(call));
        return true;
    }

    bool may_wait(const Scope& scope, int barriers) const {
        return scope.is_uniform &&
               traits_.barriers + barriers <= most_barriers / (chooser_.is_in_kernel ? 1 : 3);
    }

    bool add_barrier(Block& block, const Scope& scope) {
        if (!may_wait(scope, 1)) return false;
        ++traits_.barriers;
        block.push_back({.kind = Kind::Barrier, .value = 1 + random_.below(local_fence | global_fence)});
        return true;
    }

    std::string_view commuting_update() {
        return random_.pick(std::array{"add", "sub", "inc", "dec", "min", "max", "and", "or", "xor"});
    }

    Statement atomic(std::string_view function, const Expression& place, Space space) {
        Statement update{Kind::Atomic, {}, {chooser_.address_of(place, space)}, function};
        if (function == "cmpxchg")
            update.operands.push_back(random_.one_in(2) ? place : chooser_.integer(0, false));
        if (function != "inc" && function != "dec") update.operands.push_back(chooser_.integer(1, false));
        return update;
    }

    bool add_atomic(Block& block) {
        for (const auto& [array, sharing] : chooser_.lent) {
            if (sharing.mode != Sharing::Mode::Updated) continue;
            block.push_back(atomic(sharing.update, chooser_.shared_element(array, 1, false),
                                   tree_.variables[array].space));
            return true;
        }
        // No other work-item uses the place, so the old value is known too.
        const Space space = random_.one_in(2) ? Space::Local : Space::Global;
        const std::optional<Expression> place = chooser_.place({Access::Update, uint_id, space}, 1);
        if (!place) return false;
        block.push_back(
            atomic(random_.one_in(3) ? random_.pick(std::array{"xchg", "cmpxchg"}) : commuting_update(),
                   *place, space));
        block.back().target = result_place(uint_id);
        return true;
    }

    Sharing sharing_for(size_t array) {
        using enum Sharing::Mode;
        if (mix_[Feature::Atomic] > 0 && tree_.element_type(array) == uint_id && random_.one_in(3))
            return {Updated, {}, commuting_update()};
        const Expression local = work_item(Id::Local);
        const Expression size = work_item(Id::Size);
        if (!random_.one_in(3)) return {random_.one_in(4) ? Sole : Read};
        if (random_.one_in(2)) return {Moved, operation("-", {operation("-", {size, literal(1)}), local})};
        return {Moved, operation("%", {operation("+", {local, literal(random_.between(1, 5))}), size})};
    }

    // Starts with a use of the array, so that the barriers are needed.
    Block lent_block(size_t array, const Scope& scope) {
        const Sharing::Mode mode = chooser_.lent.at(array).mode;
        const Scope inner = scope.enclosed().inner(mode != Sharing::Mode::Sole);
        Block block;
        if (mode == Sharing::Mode::Updated) {
            add_atomic(block);
        } else if (mode == Sharing::Mode::Read) {
            const Expression element = chooser_.shared_element(array, 1, false);
            const Expressions place = result_place(element.type);
            block.push_back(place.empty() ? observation(element) : Statement{Kind::Assign, place, {element}});
        } else {
            block.push_back({Kind::Assign,
                             {chooser_.shared_element(array, 1, false)},
                             {chooser_.value(tree_.element_type(array), 2)}});
        }
        if (random_.one_in(2)) append(block, block_of(inner));
        if (mode != Sharing::Mode::Sole) return block;
        const Expression leader =
            random_.one_in(2) ? literal(0) : operation("-", {work_item(Id::Size), literal(1)});
        return {
            {.kind = Kind::If, .operands = {operation("==", {work_item(Id::Local), leader})}, .body = block}};
    }

    bool add_exchange(Block& block, const Scope& scope) {
        const size_t array = random_.pick(arrays_);
        const Space space = tree_.variables[array].space;
        if (space == Space::Input || chooser_.lent.contains(array) || !chooser_.may_share ||
            !may_wait(scope, 2))
            return false;
        const uint64_t fence = space == Space::Local ? local_fence : global_fence;
        const Statement barrier{.kind = Kind::Barrier,
                                .value = random_.one_in(4) ? local_fence | global_fence : fence};
        block.push_back(barrier);
        ++traits_.barriers;
        do {
            ++traits_.barriers;
            chooser_.lent[array] = sharing_for(array);
            append(block, lent_block(array, scope));
            block.push_back(barrier);
        } while (random_.one_in(3) && may_wait(scope, 1));
        chooser_.lent.erase(array);
        return true;
    }

    bool tries_to_add(Feature feature, Block& block, const Scope& scope) {
        if (feature == Feature::Assignment) return add_assignment(block, scope);
        if (feature == Feature::Copy) return add_copy(block);
        if (feature == Feature::Call) return add_call(block, scope);
        if (feature == Feature::Barrier) return add_barrier(block, scope);
        if (feature == Feature::Atomic) return add_atomic(block);
        if (scope.depth >= deepest_nesting || budget_ <= 0) return false;
        if (feature == Feature::Branch) return add_branch(block, scope);
        if (feature == Feature::Switch) return add_switch(block, scope);
        if (feature == Feature::Goto) return add_goto(block, scope);
        if (feature == Feature::Exit) return add_exit(block, scope);
        return feature == Feature::Exchange ? add_exchange(block, scope) : add_loop(block, scope, feature);
    }

    void add_statement(Block& block, const Scope& scope) {
        --budget_;
        traits_.work += scope.repeats;
        std::vector<Feature> urn;
        for (size_t index = 0; index < statement_features; ++index)
            urn.insert(urn.end(), mix_[static_cast<Feature>(index)], static_cast<Feature>(index));
        while (!tries_to_add(random_.pick(urn), block, scope)) continue;
    }

    Random random_;
    const Mix mix_;
    Tree tree_;
    Chooser chooser_;
    // The input and the shared arrays, as Chooser::visible lists them.
    std::vector<size_t> arrays_;
    // So many types are for variables. Later ones are of addresses only.
    size_t data_types_ = 0;
    std::vector<Traits> callees_;
    uint64_t labels_ = 0;
    // Of the function at hand, with the number of statements that it is still to get.
    Function function_;
    Traits traits_;
    int budget_ = 0;
};

}  // namespace

Tree generate(const Recipe& recipe, Random random) { return Generator(recipe, random).program(); }

}  // namespace clcheck::rich
