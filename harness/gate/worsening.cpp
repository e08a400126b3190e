#include "harness/gate/worsening.hpp"

#include "harness/base/text.hpp"

namespace clcheck {

std::string worsening(const Result& before, const Result& now) {
    if (before.outcome != Status::Fail || now.outcome != Status::Fail) return {};
    if (now.wrong > before.wrong)
        return text("{} where there were {}", counted(now.wrong, "wrong value"), grouped(before.wrong));
    if (now.values == 0 && before.values > 0) return "no result at all where there were wrong ones";
    if (now.stray > before.stray) {
        return text("writes outside its results in {} where there were {}", counted(now.stray, "place"),
                    grouped(before.stray));
    }
    // Neither has an error that could grow.
    for (const auto& [count, what] :
         {std::pair(&Result::unwritten, "never written"), {&Result::not_finite, "wrongly NaN or infinite"}}) {
        if (before.*count && now.*count > before.*count) {
            return text("{} {} where there were {}", counted((now.*count).value_or(0), "value"), what,
                        grouped((before.*count).value_or(0)));
        }
    }
    if (now.worst_error && before.worst_error && now.worst_error->ulps > before.worst_error->ulps) {
        return text("an error of {:.4g} ulp where it was {:.4g}", now.worst_error->ulps,
                    before.worst_error->ulps);
    }
    return {};
}

}  // namespace clcheck
