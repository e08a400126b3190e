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
        const size_t before = wishes.size();
        for (const ListLine& line : read_list(path)) {
            const std::vector<std::string_view> fields = fields_of(line.text);
            if (fields.empty()) continue;
            // A status may follow, as in failures.csv.
            command.run.selectors.emplace_back(fields.size() == 1 || status_named(fields[1]) ? fields[0]
                                                                                             : line.text);
            wishes.push_back({command.run.selectors.back(), text("{}:{}", path, line.number)});
        }
        if (wishes.size() == before) throw UserError(text("{} names no case", path));
    }
    const unsigned latest = latest_edition(index.catalogue());
    if (command.run.edition == 0) command.run.edition = latest;
    if (command.run.edition > latest)
        throw UserError(text("--edition {}: the latest edition that this clcheck has is {}",
                             command.run.edition, latest));
    return select_cases(index, wishes, command.run.exclusions, command.run.level, command.run.edition);
}

ExitCode list_command(CommandLine command, const Catalogue& catalogue) {
    const std::vector<Pack> blocks = blocks_of(selected_cases(command, CaseIndex(catalogue)), catalogue);
    std::string ids;
    for (const CaseRef place : cases_in(shard_of(blocks, command.run.shard, catalogue)))
        ids.append(catalogue[place].id) += '\n';
    print(ids);
    return GatePassed;
}

}  // namespace clcheck
