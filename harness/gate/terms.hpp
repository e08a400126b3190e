#pragma once

#include "harness/base/files.hpp"
#include "harness/gate/claims.hpp"
#include "harness/results/record.hpp"

namespace clcheck {

// What a baseline was recorded under. A baseline file keeps this in comments, which deqp-runner passes over.
struct Terms {
    Level level = Level::Quick;
    uint64_t seed = 1;
    unsigned edition = 1;
    Claims claims;
    // The cases of that level and edition that ran: `*` for all, else leading parts of ids in lower case.
    std::set<std::string> cases{};
    // As RunOptions::bulk. A file that does not say is from before there was any.
    std::optional<uint64_t> values = 0;

    bool covers(const Case& member) const;
    // Makes `cases` the shortest list that covers just these, of the level and the edition.
    void cover(const Catalogue& catalogue, const std::function<bool(const Case&)>& has_run);
};

// With no cases.
Terms terms_of(const RunRecord& record);

// Nothing if the file has none. Throws UserError, with the line, for one that is malformed.
std::optional<Terms> read_terms(const Path& baseline);

bool is_line_of_terms(std::string_view line);
std::vector<std::string> lines_of(const Terms& terms);

}  // namespace clcheck
