#pragma once

#include "harness/base/profile.hpp"
#include "harness/base/stopwatch.hpp"
#include "harness/reports/findings.hpp"

namespace clcheck {

void print(std::string_view lines);
void print_warning(std::string_view message);

// A bar with the time left on a terminal; elsewhere a plain line now and then. Not thread-safe.
class Progress {
  public:
    Progress(size_t cases, double cost);
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress();

    void advance(std::span<const Result> results, double cost);
    // Of trouble that has no result yet.
    void announce(const std::string& sighting);
    void tick();

  private:
    std::string state() const;
    void erase_bar() const;

    size_t cases_;
    double cost_;
    size_t cases_done_ = 0;
    double cost_done_ = 0;
    size_t failures_ = 0;
    size_t sightings_ = 0;
    Stopwatch running_;
    Stopwatch since_line_;
};

// The failures by cause, a table of the suites, and the verdict.
void print_summary(std::span<const Result> results);

// Where the workers' time went.
void print_profile(const Profile& profile);

}  // namespace clcheck
