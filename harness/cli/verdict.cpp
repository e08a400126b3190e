#include "harness/cli/verdict.hpp"

#include "harness/base/error.hpp"
#include "harness/base/text.hpp"
#include "harness/reports/console.hpp"
#include "harness/supervisor/shortage.hpp"

namespace clcheck {

ExitCode close_with_verdict(std::span<const RunResults> columns, bool may_be_empty) {
    size_t judged = 0;
    size_t failed = 0;
    size_t uncompiled = 0;
    bool has_empty_column = false;
    for (const RunResults& column : columns) {
        const size_t before = judged;
        for (const Result& result : column.results) {
            if (result.status == Status::Missing &&
                (result.reason.starts_with(own_error) || result.reason.starts_with(shortage_error))) {
                throw UserError(text("no verdict for {}: {}", result.id, result.reason));
            }
            if (result.status == Status::Missing && result.reason.starts_with(offline_error)) {
                ++uncompiled;
                continue;
            }
            judged += result.status == Status::Skip ? 0 : 1;
            failed += passes_gate(result.status) ? 0 : 1;
        }
        has_empty_column |= judged == before;
        judged += column.record.lost_claims.size();
        failed += column.record.lost_claims.size();
    }
    if (failed > 0) {
        print(text("FAILED {} of {} tests.\n", failed, judged));
        return GateFailed;
    }
    if (uncompiled > 0)
        throw UserError(
            text("no verdict for {}: {}. Leave them out with --skips, or give another --offline-compiler",
                 counted(uncompiled, "case"), offline_error));
    if (has_empty_column && !may_be_empty)
        throw UserError("no case was executed: every selected one was skipped");
    print(text("PASSED {0} of {0} tests.\n", judged));
    return GatePassed;
}

}  // namespace clcheck
