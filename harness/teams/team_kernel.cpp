#include "harness/teams/team_kernel.hpp"

#include <algorithm>

#include "harness/base/profile.hpp"
#include "harness/base/text.hpp"

namespace clcheck {
namespace {

// Each may use those before it. Which work-items form a sub-group is the driver's choice, so their data is
// laid out in the order of their own ids.
constexpr std::array<std::pair<std::string_view, std::string_view>, 7> ids = {{
    {"lid", "get_local_id(0) + get_local_size(0) * (get_local_id(1) + get_local_size(1) * get_local_id(2))"},
    {"size", "get_local_size(0) * get_local_size(1) * get_local_size(2)"},
    {"group",
     "get_group_id(0) + get_num_groups(0) * (get_group_id(1) + get_num_groups(1) * get_group_id(2))"},
    {"gid", "group * size + lid"},
    {"lane", "get_sub_group_local_id()"},
    {"slot", "get_sub_group_id() * get_max_sub_group_size() + lane"},
    {"place", "group * size + slot"},
}};
// The rest need sub-groups.
constexpr size_t ids_of_every_team = 4;

// Only those in use: even an idle call changes what a compiler makes of the later ones.
std::string with_ids(std::string statements, bool has_sub_groups) {
    if (has_sub_groups)
        statements.insert(0, "if (gid == 0) *(global uint*)out = get_max_sub_group_size();\n");
    for (size_t index = has_sub_groups ? ids.size() : ids_of_every_team; index-- > 0;) {
        const auto& [name, value] = ids[index];
        if (has_word(statements, name)) statements.insert(0, text("const uint {} = {};\n", name, value));
    }
    return statements;
}

}  // namespace

bool TeamKernel::has_room_for(const Script& script) const {
    // What every device of the profile allows.
    const size_t most_constants = context_.device.embedded ? 4 : 8;
    return constants_ + script.constants <= most_constants && !script.shapes &&
           !parts_.front().script.shapes && (script.turns == 0) == (parts_.front().script.turns == 0) &&
           local_bytes_ + aligned(script.local_bytes) <= local_budget(context_.device);
}

std::string TeamKernel::resolve(std::string_view code) {
    const size_t part = parts_.size() - 1;
    std::string resolved;
    for (size_t at = code.find('$'); at != std::string_view::npos; at = code.find('$')) {
        resolved += code.substr(0, at);
        code.remove_prefix(at + 1);
        const size_t digits = code.find_first_not_of("abcdefghijklmnopqrstuvwxyz");
        const std::string_view word = code.substr(0, digits);
        if (word != "in" && word != "out") {
            resolved += text("p{}_", parts_[part].member);
            continue;
        }
        size_t length = 0;
        const Slot slot{part, word == "out", std::stoul(std::string(code.substr(digits, 4)), &length)};
        code.remove_prefix(digits + length);
        if (std::ranges::find(slots_, slot) == slots_.end()) slots_.push_back(slot);
        resolved += text("({} + at[{}])", word, std::ranges::find(slots_, slot) - slots_.begin());
    }
    return resolved.append(code);
}

std::string TeamKernel::add(size_t member, const std::string& id, Script added) {
    Script& script = parts_.emplace_back(Part{member, id, std::move(added)}).script;
    local_bytes_ += aligned(script.local_bytes);
    constants_ += script.constants;
    for (std::string* code : {&script.declarations, &script.locals, &script.local_argument})
        *code = resolve(trim(*code));
    std::string excerpt;
    for (const std::string& lines : {script.declarations, script.locals})
        excerpt += lines.empty() ? "" : lines + "\n";
    for (std::string& phase : script.phases) {
        if (phase.empty()) continue;
        phase = text("{}{{  // {}\n{}}}\n", script.turns == 0 ? "" : text("if (member == {}) ", member), id,
                     indent(resolve(trim(phase)), "    "));
        excerpt += phase;
    }
    return excerpt;
}

std::string TeamKernel::source() const {
    std::string declarations;
    std::string locals;
    std::vector<std::string> phases;
    for (const auto& [member, id, script] : parts_) {
        if (!script.declarations.empty()) declarations += script.declarations + "\n";
        if (!script.locals.empty()) locals += "\n" + script.locals;
        phases.resize(std::max(phases.size(), script.phases.size()));
        for (size_t phase = 0; phase < script.phases.size(); ++phase) phases[phase] += script.phases[phase];
    }
    const std::string& argument = parts_.front().script.local_argument;
    return text(
        "{}kernel void {}(global const uchar* in, global uchar* out, global const uint* at, uint turn, uint "
        "member{}) {{{}\n{}}}\n",
        declarations, name_, argument.empty() ? "" : ", " + argument, replace_all(locals, "\n", "\n    "),
        indent(with_ids(join(phases, "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);\n"),
                        team_->has_sub_groups),
               "    "));
}

Trial TeamKernel::trial(const Stage::Setting& setting, const Part* only) const {
    Trial trial;
    const Bytes word(sizeof(uint32_t));
    trial.input(word);
    trial.append_input(trial.output(), word);
    Column table(Type::UInt, slots_.size() + 1);
    size_t local_bytes = 0;
    for (size_t part = 0; part < parts_.size(); ++part) {
        if (only != nullptr && only != &parts_[part]) continue;
        Stage stage(setting, parts_[part].id, parts_[part].member, trial);
        timed_as(Activity::References, [&] { parts_[part].script.fill(stage); });
        local_bytes = stage.local_bytes;
        for (size_t entry = 0; entry < slots_.size(); ++entry) {
            const Slot& slot = slots_[entry];
            if (slot.part == part)
                table.set(entry,
                          (slot.is_output ? stage.output_offsets : stage.input_offsets).at(slot.index));
        }
    }
    const Shape& shape = setting.shape;
    trial.launches = {{name_,
                       {Stage::inputs, Stage::outputs, trial.input(table.bytes()), by_value(setting.round),
                        by_value(only == nullptr ? 0 : only->member)},
                       shape.global,
                       shape.local,
                       shape.offset}};
    if (local_bytes > 0) trial.launches.front().arguments.emplace_back(LocalBytes{local_bytes});
    return trial;
}

void TeamKernel::launch(const Shape& shape, size_t round, const Part* only, Runner& runner) const {
    if (!context_.focus.steps.holds(round)) return;
    if (!team_->has_sub_groups) return runner.run(trial({context_, shape, round, 0}, only));
    // The size is fixed for a kernel and a shape, and no script's memory depends on it.
    const std::vector<Bytes> probed = runner.observe(trial({context_, shape, round, 1}, only));
    const auto size = static_cast<uint32_t>(load_bits(probed.at(Stage::outputs.index).data(), 4));
    std::set<uint32_t> sizes = {size};
    if (runner.is_for_any_device()) {
        // Hardware has powers of two, and a CPU may take a row of the group or all of it.
        sizes.insert({1, 2, 4, 8, 16, 32, 64, 128});
        uint32_t items = 1;
        for (const size_t extent : shape.local) sizes.insert(items *= static_cast<uint32_t>(extent));
    }
    for (const uint32_t each : sizes) {
        Trial sized = trial({context_, shape, round, std::clamp<size_t>(each, 1, 1 << 16)}, only);
        sized.premise = {Stage::outputs.index, each};
        runner.run(sized);
    }
}

void TeamKernel::run(Runner& runner) const {
    const Script& first = parts_.front().script;
    const std::vector<Shape> shapes =
        (first.shapes ? first.shapes : team_->shapes)({context_, runner.group_limit(name_)});
    for (const Part& part : parts_) {
        for (size_t round = 0; round < part.script.turns; ++round) launch(shapes.at(0), round, &part, runner);
    }
    for (size_t round = 0; round < shapes.size() && first.turns == 0; ++round)
        launch(shapes[round], round, nullptr, runner);
}

}  // namespace clcheck
