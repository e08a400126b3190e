#include "harness/gate/gate.hpp"

#include <algorithm>

namespace clcheck {

Gate::Gate(const GateOptions& options, const CaseIndex& index)
    : index_(index),
      skips_(Patterns::read(options.skips)),
      flakes_(Patterns::read(options.flakes)),
      known_(options.known, index),
      baseline_(options, index) {}

std::vector<std::string> Gate::bind(RunRecord& record) {
    std::vector<std::string> warnings = baseline_.bind(record);
    std::ranges::move(known_.bind(record.device), std::back_inserter(warnings));
    std::vector<std::string_view> ids;
    for (const auto& group : index_.catalogue().groups()) {
        for (const Case& each : group->cases) ids.emplace_back(each.id);
    }
    for (const auto& [option, patterns] : {std::pair("--skips", &skips_), {"--flakes", &flakes_}}) {
        const auto [match_none, match_all] = patterns->suspects_among(ids);
        std::ranges::move(warnings_of_unknown(option, match_none, "matches", "match"),
                          std::back_inserter(warnings));
        for (const std::string& line : match_all)
            warnings.push_back(line + " matches every case; is there a stray | in it?");
    }
    return warnings;
}

void Gate::apply(Result& result) const {
    result.status = result.outcome;
    result.note.clear();
    if (result.outcome == Status::Skip && !is_unsupported(result)) return;
    if (skips(result.id)) {
        result.status = Status::Skip;
        result.note = skipped_on_request;
        return;
    }
    if (!baseline_.apply(result)) known_.apply(result);
    // Neither the lack of a verdict nor a lost feature comes and goes.
    const bool ran = result.outcome != Status::Missing && result.outcome != Status::Skip;
    if (!passes_gate(result.status) && ran && flakes_.matches(result.id)) {
        result.status = Status::KnownFlake;
        result.note = "listed in --flakes";
    }
}

}  // namespace clcheck
