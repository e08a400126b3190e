#include "harness/gate/regression.hpp"

#include "harness/base/text.hpp"
#include "harness/gate/worsening.hpp"

namespace clcheck {

bool have_same_inputs(const RunRecord& one, const RunRecord& other) {
    return one.options.seed == other.options.seed && one.options.level == other.options.level &&
           one.options.bulk() == other.options.bulk();
}

std::string other_device(const RunRecord& then, const RunRecord& now) {
    if (then.device.name == now.device.name && then.device.platform == now.device.platform) return {};
    return text("{} ({}), not {} ({})", then.device.name, then.device.platform, now.device.name,
                now.device.platform);
}

std::string regression(const Result& before, const RunRecord& then, const Result& now,
                       const RunRecord& today) {
    // Most cases have no bulk, whatever its size.
    const bool same_inputs = have_same_inputs(then, today) ||
                             (then.options.seed == today.options.seed &&
                              then.options.level == today.options.level && before.values == now.values);
    const bool has_other_bulk = then.options.bulk() != today.options.bulk();
    if (before.outcome <= Status::Warn && !before.warns_of_values() && now.warns_of_values()) {
        // An older clcheck left the values unjudged that warn now.
        const bool was_judged_less = then.options.edition < today.options.edition && same_inputs &&
                                     before.values != 0 && before.values < now.values;
        return was_judged_less || (has_other_bulk && now.is_flawed_in_bulk_only())
                   ? ""
                   : "it passed without a warning";
    }
    return same_inputs ? worsening(before, now) : "";
}

}  // namespace clcheck
