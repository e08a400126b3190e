#pragma once

#include "harness/base/text.hpp"
#include "harness/run/pack_runner.hpp"
#include "tests/unit/support.hpp"

namespace clcheck {

// Eight cases that only a mock worker can run.
class MockGroup : public ListedGroup {
  public:
    static std::string id(uint32_t member) { return text("mock.clFinish.queue.n{}", member); }

    explicit MockGroup(bool host) {
        is_host = host;
        families = {"clFinish"};
        rule = {"anchor", "A rule."};
        for (uint32_t member = 0; member < 8; ++member) cases.push_back({.id = id(member), .key = member});
    }

    std::string doubt_about(const Case& member, const Capabilities&) const override {
        return doubted.contains(member.key) ? "the text is unclear" : "";
    }

    std::set<uint32_t> doubted;
};

// Plans and runs a MockGroup, with the real gate, on a driver that a test plays.
class MockRun {
  public:
    using Driver = std::function<Attempt(const Request&)>;

    explicit MockRun(bool host) {
        auto owned = std::make_unique<MockGroup>(host);
        group = owned.get();
        cases.add(std::move(owned));
        record.device = plain_device();
        record.device.platform = record.device.driver_version = "mock";
    }

    std::string file(const std::string& name, const std::string& content) const {
        write_file(folder_.path() / name, content);
        return folder_.path() / name;
    }

    // By member.
    std::vector<Result> run(const Driver& driver) {
        const CaseIndex index(cases);
        Gate gate(record.options.gate, index);
        gate.bind(record);
        const std::vector<Pack> blocks = {{0, {0, 1, 2, 3, 4, 5, 6, 7}}};
        const std::vector<CaseRef> all = cases_in(blocks);
        const Plan plan = plan_run(blocks, {cases, record, gate, {all.begin(), all.end()}, nullptr});
        Inquest inquest(cases, stand_ins_among(all, cases, record.device, gate));
        const PackRunner runner(cases, record, gate, "clcheck", inquest);
        std::vector<Result> results;
        const Driver logged = [&](const Request& request) {
            attempts.push_back(member_ranges(request.pack));
            return driver(request);
        };
        {
            let_workers_run();
            Pool pool(1, [&] { return std::make_unique<Player>(logged); });
            pool.run(
                plan.jobs.size(),
                [&](size_t job, Pool::Seat& seat) {
                    std::ranges::move(runner.run(plan.jobs[job], seat), std::back_inserter(results));
                },
                [] {});
        }
        let_workers_run();
        runner.bring_charges(results);
        std::ranges::sort(results, {}, &Result::id);
        return results;
    }

    Catalogue cases;
    MockGroup* group;
    RunRecord record;
    // The members of each.
    std::vector<std::string> attempts;

  private:
    class Player : public Worker {
      public:
        explicit Player(const Driver& driver) : driver_(driver) { inventory_.devices.emplace_back(); }
        const Inventory& open() override { return inventory_; }
        Attempt attempt(const Request& request, double /*timeout*/) override { return driver_(request); }

      private:
        const Driver& driver_;
        Inventory inventory_;
    };

    TemporaryFolder folder_;
};

// The members that do not pass.
inline std::map<uint32_t, Status> statuses_of(const std::vector<Result>& results) {
    std::map<uint32_t, Status> statuses;
    for (uint32_t member = 0; member < results.size(); ++member) {
        if (results[member].status != Status::Pass) statuses[member] = results[member].status;
    }
    return statuses;
}

}  // namespace clcheck
