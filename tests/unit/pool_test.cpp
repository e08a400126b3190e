#include "harness/supervisor/pool.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <latch>
#include <thread>

namespace clcheck {
namespace {

constexpr size_t workers = 8;

// What the workers of one pool share.
struct Driver {
    explicit Driver(const char* type) { inventory.devices.emplace_back().type = type; }

    Inventory inventory;
    std::atomic<size_t> started = 0;
    // Called in each start, with its number from 1.
    std::function<void(size_t)> starting = [](size_t) {};
};

class FakeWorker : public Worker {
  public:
    explicit FakeWorker(Driver& driver) : driver_(driver) {}

    const Inventory& open() override {
        driver_.starting(++driver_.started);
        return driver_.inventory;
    }
    Attempt attempt(const Request& /*request*/, double /*timeout*/) override { return {}; }

  private:
    Driver& driver_;
};

// Each task waits for all the others, so it takes as many workers.
void run_together(Driver& driver, size_t tasks) {
    let_workers_run();
    {
        Pool pool(workers, [&] { return std::make_unique<FakeWorker>(driver); });
        pool.inventory();
        std::latch all(static_cast<std::ptrdiff_t>(tasks));
        pool.run(
            tasks, [&](size_t, Pool::Seat&) { all.arrive_and_wait(); }, [] {});
    }
    let_workers_run();
}

TEST(Pool, StartsNoFurtherWorkerWithoutWork) {
    Driver driver("CPU");
    run_together(driver, 0);
    EXPECT_LE(driver.started, 2U);
}

TEST(Pool, OpensAGpuInTwoProcessesAtATime) {
    Driver driver("GPU");
    std::atomic<size_t> opening = 0;
    driver.starting = [&](size_t) {
        EXPECT_LE(++opening, 2U);
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
        --opening;
    };
    run_together(driver, workers);
    EXPECT_EQ(driver.started, workers);
}

TEST(Pool, StartsTheWorkersOfACpuSideBySide) {
    Driver driver("CPU");
    std::latch later_ones(workers - 2);
    driver.starting = [&](size_t number) {
        if (number > 2) later_ones.arrive_and_wait();
    };
    run_together(driver, workers);
    EXPECT_EQ(driver.started, workers);
}

}  // namespace
}  // namespace clcheck
