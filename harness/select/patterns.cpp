#include "harness/select/patterns.hpp"

#include <re2/re2.h>

#include <algorithm>

#include "harness/base/error.hpp"
#include "harness/base/files.hpp"
#include "harness/base/text.hpp"

namespace clcheck {
namespace {

constexpr size_t max_expressions = 20000;
// One pass over an id serves this many expressions, and their automaton stays small.
constexpr size_t expressions_in_one = 500;

std::shared_ptr<const RE2> compile(const std::string& expression, const std::string& where) {
    RE2::Options options(RE2::Quiet);
    options.set_case_sensitive(false);
    options.set_never_capture(true);
    auto compiled = std::make_shared<const RE2>(expression, options);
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
            // It would never match, and a list that silently does nothing is worse than an error.
            if (line.text.find_first_of(" \t;\"") != std::string::npos ||
                (line.text.find(',') != std::string::npos && line.text.find('{') == std::string::npos)) {
                throw UserError(where +
                                ": no case id has a space, a comma, a semicolon or a quote; write one "
                                "regular expression a line");
            }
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

std::string Patterns::expression() const {
    std::vector<std::string> groups;
    groups.reserve(alternations_.size());
    for (const auto& each : alternations_) groups.push_back(text("(?:{})", each->pattern()));
    return join(groups, "|");
}

}  // namespace clcheck
