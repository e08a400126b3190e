#include "harness/catalogue/procedure.hpp"

#include <algorithm>
#include <map>

#include "harness/base/profile.hpp"
#include "harness/base/text.hpp"

namespace clcheck {
namespace {

class ProcedureGroup : public Group {
  public:
    explicit ProcedureGroup(std::vector<Procedure> procedures) : procedures_(std::move(procedures)) {
        for (const Procedure& procedure : procedures_) {
            cases.push_back(
                {procedure.id, procedure.level, procedure.cost, static_cast<uint32_t>(cases.size())});
        }
    }

    std::string lacks(const Case& member, const Capabilities& device) const override {
        const Procedure& procedure = procedures_[member.key];
        std::vector<std::string> reasons;
        reasons.reserve(procedure.types.size() + 1);
        for (const Type type : procedure.types) reasons.push_back(missing_type(type, device));
        reasons.push_back(all_unmet(procedure.requirements, device));
        return all_of_them(reasons);
    }

    Program program(std::span<const Case* const> members, const Context& context) const override {
        Program program;
        program.source = preamble(context.device);
        std::map<std::string, std::string> prefix_of_source;
        std::vector<std::pair<const Procedure*, std::string>> runs;
        for (const Case* member : members) {
            const Procedure& procedure = procedures_[member->key];
            const std::string source = procedure.source(context);
            const auto [entry, is_new] = prefix_of_source.emplace(source, text("p{}_", runs.size()));
            program.excerpts.push_back(replace_all(source, "$", entry->second));
            program.source += text("\n// {}\n{}", member->id, is_new ? program.excerpts.back() : "");
            runs.emplace_back(&procedure, entry->second);
        }
        program.run = [runs, context](Runner& runner) {
            for (size_t member = 0; member < runs.size(); ++member) {
                Session session(runner, context, member, runs[member].second);
                timed_as(Activity::References, [&] { runs[member].first->run(session); });
            }
        };
        return program;
    }

    std::vector<VectorType> scaffolding(const Case& member) const override {
        std::vector<VectorType> types = {{Type::Int}};
        for (const Type type : procedures_[member.key].types) types.push_back({type});
        return types;
    }

  private:
    std::vector<Procedure> procedures_;
};

}  // namespace

size_t Session::group_size(size_t wanted, std::initializer_list<std::string_view> kernels) {
    for (const std::string_view kernel : kernels) {
        wanted = std::min(wanted, runner_.group_limit(prefix_ + std::string(kernel)));
    }
    return wanted;
}

void Session::run(Trial trial) {
    const size_t step = trials_++;
    if (!context.focus.steps.holds(step)) return;
    trial.assign(member_, step);
    for (Launch& launch : trial.launches) launch.kernel.insert(0, prefix_);
    runner_.run(trial);
    switch_to(Activity::References);
}

void add_procedures(Catalogue& catalogue, const std::string& family, const Rule& rule,
                    std::vector<Procedure> procedures) {
    auto group = std::make_unique<ProcedureGroup>(std::move(procedures));
    group->families = {family};
    group->rule = rule;
    catalogue.add(std::move(group));
}

}  // namespace clcheck
