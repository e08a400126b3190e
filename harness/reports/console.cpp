#include "harness/reports/console.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <numeric>

#include "harness/base/text.hpp"
#include "harness/catalogue/group.hpp"
#include "harness/worker/capture.hpp"

namespace clcheck {
namespace {

constexpr double seconds_between_lines = 15;
constexpr size_t max_failures_as_they_come = 20;
constexpr size_t max_explained_causes = 25;
constexpr size_t max_named_cases = 4;

bool is_terminal() {
    const char* terminal = std::getenv("TERM");
    return isatty(STDOUT_FILENO) != 0 && (terminal == nullptr || std::string_view(terminal) != "dumb");
}

std::string coloured(std::string_view words, Status status) {
    const char* no_colour = std::getenv("NO_COLOR");
    if (!is_terminal() || (no_colour != nullptr && *no_colour != '\0')) return std::string(words);
    const int code = status == Status::Pass ? 32 : passes_gate(status) ? 33 : 31;
    return text("\x1b[1;{}m{}\x1b[0m", code, words);
}

std::string clock_time(double seconds) {
    const auto whole = static_cast<long>(seconds);
    return text("{}:{:02}", whole / 60, whole % 60);
}

void print_finding(const Finding& finding, bool in_full) {
    const Result& example = finding.example();
    print(text("\n{}: {} ({})\n", coloured(name_of(example.status), example.status), printable(finding.title),
               counted(finding.results.size(), "case")));
    if (in_full) print(indent(explain(example), "  "));
    const size_t first = in_full ? 1 : 0;
    const size_t end = std::min(finding.results.size(), first + max_named_cases);
    for (size_t index = first; index < end; ++index) {
        print(text("  {}{}\n", in_full ? "also " : "", printable(finding.results[index]->id)));
    }
    if (end < finding.results.size()) print(text("  and {} more\n", grouped(finding.results.size() - end)));
}

// Skips, and passes that the gate has something to say of.
void print_remarks(std::span<const Result> results) {
    std::map<std::pair<Status, std::string_view>, size_t> remarks;
    for (const Result& result : results) {
        const std::string& remark = result.note.empty() ? result.reason : result.note;
        if (result.status == Status::Pass && !remark.empty()) ++remarks[{result.status, remark}];
        if (result.status != Status::Skip || remark.empty()) continue;
        for (const std::string_view lack : split(remark, ';')) ++remarks[{result.status, trim(lack)}];
    }
    if (!remarks.empty()) print("\n");
    std::vector<std::pair<std::pair<Status, std::string_view>, size_t>> ordered(remarks.begin(),
                                                                                remarks.end());
    std::ranges::stable_sort(ordered, {},
                             [](const auto& each) { return std::pair(each.first.first, ~each.second); });
    for (const auto& [remark, count] : ordered) {
        print(text("{}: {} ({})\n", name_of(remark.first), printable(remark.second), counted(count, "case")));
    }
}

struct SuiteTotals {
    std::map<Status, size_t> cases;
    uint64_t values = 0;
    double seconds = 0;
};

void print_table(std::span<const Result> results) {
    std::map<std::string_view, SuiteTotals> suites;
    SuiteTotals all{{{Status::Pass, 0}, {Status::Skip, 0}, {Status::Fail, 0}}};
    for (const Result& result : results) {
        for (SuiteTotals* totals : {&suites[parts_of(result.id)[0]], &all}) {
            ++totals->cases[result.status];
            totals->values += result.values;
            totals->seconds += result.seconds;
        }
    }
    const auto print_row = [&](std::string_view name, const auto& cell, std::string_view values,
                               std::string_view seconds) {
        std::string row = text("{:<16}", printable(name));
        for (const auto& [status, count] : all.cases) {
            row += text("{:>{}}", cell(status), std::max<size_t>(name_of(status).size(), 7) + 2);
        }
        print(text("{}{:>16}{:>12}\n", row, values, seconds));
    };
    const auto print_totals = [&](std::string_view name, SuiteTotals totals) {
        print_row(
            name, [&](Status status) { return grouped(totals.cases[status]); }, grouped(totals.values),
            text("{:.1f}", totals.seconds));
    };
    print("\n");
    print_row(
        "suite", [](Status status) { return name_of(status); }, "values", "worker s");
    for (const auto& [name, totals] : suites) print_totals(name, totals);
    if (suites.size() > 1) print_totals("all", all);
}

}  // namespace

void print(std::string_view lines) {
    const std::lock_guard lock(stdout_mutex());
    std::fwrite(lines.data(), 1, lines.size(), stdout);
    std::fflush(stdout);
}

void print_warning(std::string_view message) {
    std::fputs(text("clcheck: {}\n", printable(message)).c_str(), stderr);
}

Progress::Progress(size_t cases, double cost) : cases_(cases), cost_(cost) {}

Progress::~Progress() { erase_bar(); }

void Progress::erase_bar() const {
    if (is_terminal()) print("\r\x1b[K");
}

std::string Progress::state() const {
    std::string line = text("{}/{} cases, {} failing, {}", grouped(cases_done_), grouped(cases_),
                            grouped(failures_), clock_time(running_.seconds()));
    // A run starts with its hangs and crashes, which say nothing about the rest.
    if (cost_done_ > cost_ / 5)
        line += text(", {} left", clock_time(running_.seconds() * std::max(0.0, cost_ / cost_done_ - 1)));
    return line;
}

void Progress::advance(std::span<const Result> results, double cost) {
    cases_done_ += results.size();
    cost_done_ += cost;
    for (const Result& result : results) {
        if (passes_gate(result.status) || ++failures_ > max_failures_as_they_come) continue;
        erase_bar();
        print(text("{} {}\n", coloured(name_of(result.status), result.status), result.id));
    }
}

void Progress::announce(const std::string& sighting) {
    if (++sightings_ > max_failures_as_they_come) return;
    erase_bar();
    print(text("Seen: {}\n", printable(sighting)));
}

void Progress::tick() {
    if (!is_terminal()) {
        if (since_line_.seconds() < seconds_between_lines) return;
        since_line_.lap();
        print(state() + "\n");
        return;
    }
    constexpr size_t bar_width = 24;
    const auto filled = static_cast<size_t>(bar_width * std::min(1.0, cost_done_ / std::max(cost_, 1e-9)));
    std::string line = text("[{:<{}}] {}", std::string(filled, '#'), bar_width, state());
    winsize window{};
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0)
        line = line.substr(0, window.ws_col - 1);
    print("\r" + line + "\x1b[K");
}

void print_summary(std::span<const Result> results) {
    const std::vector<Finding> findings = findings_in(results);
    for (size_t index = 0; index < findings.size(); ++index) {
        const Status status = findings[index].example().status;
        print_finding(findings[index],
                      index < max_explained_causes && (!passes_gate(status) || status == Status::Warn));
    }
    print_remarks(results);
    print_table(results);
    print(text("\n{}\n", totals_of(results, findings)));
}

void print_profile(const Profile& profile) {
    constexpr std::array<std::string_view, 9> names = {"starting drivers",  "generating", "references",
                                                       "compiling offline", "building",   "first launches",
                                                       "launching",         "transfers",  "judging"};
    const double total = std::max(std::accumulate(profile.begin(), profile.end(), 0.0), 1e-9);
    std::string lines = text("\nThe workers' time, {:.1f} s in all:\n", total);
    for (size_t each = 0; each < names.size(); ++each)
        lines +=
            text("  {:<18}{:>9.1f} s{:>5.0f}%\n", names[each], profile[each], 100 * profile[each] / total);
    const double compiling = profile[static_cast<size_t>(Activity::Building)] +
                             profile[static_cast<size_t>(Activity::FirstLaunches)];
    print(lines + text("The driver's compiler, which may also run at a first launch, took at most {:.0f}%.\n",
                       100 * compiling / total));
}

}  // namespace clcheck
