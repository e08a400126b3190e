#include "harness/reports/causes.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "harness/base/text.hpp"
#include "harness/reports/clues.hpp"

namespace clcheck {
namespace {

// Sets of results that grow together.
class Partition {
  public:
    explicit Partition(size_t size) : parents_(size) { std::iota(parents_.begin(), parents_.end(), 0); }

    size_t root_of(size_t member) {
        while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
        return member;
    }
    void unite(size_t one, size_t other) { parents_[root_of(one)] = root_of(other); }

  private:
    std::vector<size_t> parents_;
};

// From the most frequent, and at most so many.
std::string commonest(const std::map<std::string, size_t>& counts, size_t most) {
    std::vector<std::pair<std::string, size_t>> ordered(counts.begin(), counts.end());
    std::ranges::stable_sort(ordered, std::greater(), &std::pair<std::string, size_t>::second);
    std::vector<std::string> named;
    for (const auto& [name, count] : std::span(ordered).first(std::min(most, ordered.size())))
        named.push_back(name);
    return join(named, ", ") +
           (ordered.size() > most && most > 1 ? text(" and {} more", ordered.size() - most) : "");
}

std::string title_of(const std::vector<const Clues*>& group) {
    std::map<std::string, size_t> subjects;
    std::map<std::string, size_t> faults;
    for (const Clues* clues : group) {
        if (!clues->subject.empty()) ++subjects[clues->subject];
        ++faults[clues->fault];
    }
    const std::string& peculiarity = group.front()->peculiarity;
    const bool needs_it = !peculiarity.empty() && std::ranges::all_of(group, [&](const Clues* clues) {
        return clues->peculiarity == peculiarity;
    });
    const std::string with = needs_it ? " with " + peculiarity : "";
    return subjects.empty() ? commonest(faults, 1) + (needs_it ? "," + with : "")
                            : text("{}{}: {}", commonest(subjects, 3), with, commonest(faults, 1));
}

// A title has to tell a cause from the others.
void tell_apart(std::vector<Finding>& findings) {
    std::map<std::string, size_t> uses;
    for (const Finding& finding : findings) ++uses[finding.title];
    for (Finding& finding : findings) {
        if (uses[finding.title] > 1)
            finding.title += ", as in " + std::ranges::min(finding.results, {}, &Result::id)->id;
    }
}

}  // namespace

std::vector<Finding> causes_of(const std::vector<const Result*>& results) {
    std::vector<Clues> clues;
    std::set<std::string> marks;
    for (const Result* result : results) {
        const Clues& own = clues.emplace_back(clues_in(*result));
        marks.insert(own.marks.begin(), own.marks.end());
    }
    Partition partition(results.size());
    std::map<std::string, size_t> first_with_mark;
    for (size_t each = 0; each < results.size(); ++each) {
        Clues& own = clues[each];
        if (!own.wider_mark.empty() && marks.contains(own.wider_mark)) own.marks = {own.wider_mark};
        for (const std::string& mark : own.marks)
            partition.unite(each, first_with_mark.emplace(mark, each).first->second);
    }
    std::map<size_t, std::pair<Finding, std::vector<const Clues*>>> groups;
    for (size_t each = 0; each < results.size(); ++each) {
        auto& [finding, own] = groups[partition.root_of(each)];
        finding.results.push_back(results[each]);
        own.push_back(&clues[each]);
    }
    std::vector<Finding> findings;
    for (auto& [root, group] : groups) {
        group.first.title = title_of(group.second);
        findings.push_back(std::move(group.first));
    }
    tell_apart(findings);
    return findings;
}

}  // namespace clcheck
