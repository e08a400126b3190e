#include "harness/select/patterns.hpp"

#include <re2/re2.h>
#include <re2/set.h>

#include <algorithm>

#include "harness/base/error.hpp"
#include "harness/base/files.hpp"
#include "harness/base/text.hpp"

namespace clcheck {
namespace {

constexpr size_t max_expressions = 20000;
// One pass over an id serves this many expressions, and their automaton stays small.
constexpr size_t expressions_in_one = 500;

RE2::Options searching() {
    RE2::Options options(RE2::Quiet);
    options.set_case_sensitive(false);
    options.set_never_capture(true);
    return options;
}

std::shared_ptr<const RE2> compile(const std::string& expression, const std::string& where) {
    auto compiled = std::make_shared<const RE2>(expression, searching());
    if (!compiled->ok())
        throw UserError(text("{}: not a regular expression: {}", where, shortened(compiled->error(), 200)));
    return compiled;
}

}  // namespace

Patterns Patterns::of(const std::string& expression, const std::string& where) {
    Patterns patterns;
    patterns.alternations_ = {compile(expression, where)};
    return patterns;
}

Patterns Patterns::read(const std::vector<std::string>& files) {
    Patterns patterns;
    for (const std::string& path : files) {
        const std::vector<ListLine> lines = read_list(path);
        if (lines.size() > max_expressions)
            throw UserError(text("{} has more than the limit of {} expressions", path, max_expressions));
        std::vector<std::string> batch;
        for (const ListLine& line : lines) {
            const std::string where = text("{}:{}", path, line.number);
            // A row of a table, and no expression. Spaces pass, as Mesa's lists have them in other suites'
            // names.
            if (line.text.find_first_of("\t;\"") != std::string::npos ||
                (line.text.find(',') != std::string::npos && line.text.find('{') == std::string::npos)) {
                throw UserError(where +
                                ": no case id has a tab, a comma, a semicolon or a quote; write one "
                                "regular expression a line");
            }
            patterns.lines_.push_back({where, line.text});
            compile(line.text, where);
            batch.push_back(text("(?:{})", line.text));
            if (batch.size() < expressions_in_one && &line != &lines.back()) continue;
            patterns.alternations_.push_back(compile(join(batch, "|"), where));
            batch.clear();
        }
    }
    return patterns;
}

bool Patterns::matches(std::string_view name) const {
    return std::ranges::any_of(alternations_, [&](const auto& each) {
        return RE2::PartialMatch({name.data(), name.size()}, *each);
    });
}

Patterns::Suspects Patterns::suspects_among(const std::vector<std::string_view>& names) const {
    Suspects suspects;
    RE2::Options options = searching();
    options.set_max_mem(64 << 20);
    for (size_t first = 0; first < lines_.size(); first += expressions_in_one) {
        std::vector<size_t> counts(std::min(expressions_in_one, lines_.size() - first));
        RE2::Set batch(options, RE2::UNANCHORED);
        for (size_t each = 0; each < counts.size(); ++each)
            batch.Add(lines_[first + each].expression, nullptr);
        if (!batch.Compile()) continue;
        std::vector<int> matching;
        for (const std::string_view name : names) {
            batch.Match({name.data(), name.size()}, &matching);
            for (const int each : matching) ++counts[static_cast<size_t>(each)];
        }
        for (size_t each = 0; each < counts.size(); ++each) {
            const std::string line =
                text("{}: {}", lines_[first + each].where, lines_[first + each].expression);
            if (counts[each] == 0) suspects.match_none.push_back(line);
            if (counts[each] == names.size()) suspects.match_all.push_back(line);
        }
    }
    return suspects;
}

}  // namespace clcheck
