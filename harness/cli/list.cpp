#include "harness/base/error.hpp"
#include "harness/base/files.hpp"
#include "harness/base/text.hpp"
#include "harness/cli/commands.hpp"
#include "harness/reports/console.hpp"

namespace clcheck {

std::vector<CaseRef> selected_cases(CommandLine& command, const CaseIndex& index) {
    std::vector<Wish> wishes;
    for (const std::string& selector : command.run.selectors) wishes.push_back({selector});
    for (const std::string& path : command.caselists) {
        const std::vector<ListLine> lines = read_list(path);
        if (lines.empty()) throw UserError(text("{} names no case", path));
        for (const ListLine& line : lines) {
            // What follows a comma is a status, as in failures.csv.
            command.run.selectors.emplace_back(trim(split(line.text, ',').front()));
            wishes.push_back({command.run.selectors.back(), text("{}:{}", path, line.number)});
        }
    }
    return select_cases(index, wishes, command.run.exclusions, command.run.level);
}

ExitCode list_command(CommandLine command, const Catalogue& catalogue) {
    std::string ids;
    for (const CaseRef place : selected_cases(command, CaseIndex(catalogue)))
        ids.append(catalogue[place].id) += '\n';
    print(ids);
    return GatePassed;
}

}  // namespace clcheck
