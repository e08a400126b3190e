#include "harness/teams/team.hpp"

#include "harness/base/text.hpp"
#include "harness/teams/team_kernel.hpp"

namespace clcheck {
namespace {

constexpr size_t full_profile_local_bytes = 32 << 10;

class TeamGroup : public Group {
  public:
    explicit TeamGroup(Team team) : team_(std::move(team)) {
        is_fuzzed = team_.is_fuzzed;
        for (const Piece& piece : team_.pieces)
            cases.push_back({piece.id, piece.level, piece.cost, static_cast<uint32_t>(cases.size())});
    }

    const std::vector<std::string>& families_of(const Case& member) const override {
        return piece_of(member).topic->families;
    }
    const Rule& rule_of(const Case& member) const override { return piece_of(member).topic->rule; }
    std::vector<VectorType> scaffolding(const Case& member) const override {
        return {{piece_of(member).type}};
    }

    std::string lacks(const Case& member, const Capabilities& device) const override {
        const Piece& piece = piece_of(member);
        std::string reason =
            all_of_them({team_.has_sub_groups ? missing_sub_groups(device) : "",
                         piece.lacks ? piece.lacks(device) : "", missing_type(piece.type, device)});
        // Writing a script takes time, and each fits the least that the full profile allows.
        if (!reason.empty() || device.local_bytes >= full_profile_local_bytes) return reason;
        const size_t local_bytes = piece.write({device, Level::Smoke, 0}).local_bytes;
        return local_bytes <= device.local_bytes ? "" : text("needs {} bytes of local memory", local_bytes);
    }

    std::optional<uint32_t> next_cut(const Case& member, const Context& context,
                                     const std::set<uint32_t>& tried) const override {
        const Piece& piece = piece_of(member);
        return piece.next_cut ? piece.next_cut(context, tried) : std::nullopt;
    }

    Program program(std::span<const Case* const> members, const Context& context) const override {
        auto kernels = std::make_shared<std::vector<TeamKernel>>();
        Program program;
        for (const Case* member : members) {
            Script script = piece_of(*member).write(context);
            if (kernels->empty() || !kernels->back().has_room_for(script))
                kernels->emplace_back(text("check{}", kernels->size()), team_, context);
            program.excerpts.push_back(
                kernels->back().add(program.excerpts.size(), member->id, std::move(script)));
        }
        program.source = preamble(context.device);
        if (team_.has_sub_groups && context.device.has("cl_khr_subgroups"))
            program.source += "#pragma OPENCL EXTENSION cl_khr_subgroups : enable\n";
        for (const TeamKernel& kernel : *kernels) program.source += "\n" + kernel.source();
        program.run = [kernels](Runner& runner) {
            for (const TeamKernel& kernel : *kernels) kernel.run(runner);
        };
        return program;
    }

  private:
    const Piece& piece_of(const Case& member) const { return team_.pieces[member.key]; }

    Team team_;
};

}  // namespace

void add_team(Catalogue& catalogue, Team team) {
    catalogue.add(std::make_unique<TeamGroup>(std::move(team)));
}

std::shared_ptr<const Topic> topic(std::vector<std::string> families, std::string anchor,
                                   std::string statement) {
    return std::make_shared<const Topic>(
        Topic{std::move(families), {std::move(anchor), std::move(statement)}});
}

std::function<std::string(const Capabilities&)> needs(std::vector<Requirement> requirements) {
    return [requirements = std::move(requirements)](const Capabilities& device) {
        return first_unmet(requirements, device);
    };
}

std::string missing_sub_groups(const Capabilities& device) {
    return first_unmet({{{"cl_khr_subgroups", "__opencl_c_subgroups"}, 310}, {.core_since = 200}}, device);
}

std::string filled(std::string code,
                   std::initializer_list<std::pair<std::string_view, std::string_view>> words) {
    for (const auto& [name, value] : words) code = replace_all(code, name, value);
    return code;
}

bool has_word(std::string_view code, std::string_view word) {
    const auto is_in_name = [&](size_t at) {
        return at < code.size() &&
               (std::isalnum(static_cast<unsigned char>(code[at])) != 0 || code[at] == '_');
    };
    for (size_t at = code.find(word); at != std::string_view::npos; at = code.find(word, at + 1)) {
        if (!is_in_name(at - 1) && !is_in_name(at + word.size())) return true;
    }
    return false;
}

}  // namespace clcheck
