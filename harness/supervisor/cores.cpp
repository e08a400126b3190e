#include "harness/supervisor/cores.hpp"

#include <sched.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <sstream>

#include "harness/base/text.hpp"

namespace clcheck {
namespace {

// Version 2 of cgroups has both numbers in one file, and "max" for none. Version 1 has two files, and -1.
double quota_in(const Path& folder) {
    double quota = 0;
    double period = 0;
    if (!(std::ifstream(folder / "cpu.max") >> quota >> period)) {
        std::ifstream(folder / "cpu.cfs_quota_us") >> quota;
        std::ifstream(folder / "cpu.cfs_period_us") >> period;
    }
    return quota > 0 && period > 0 ? quota / period : HUGE_VAL;
}

}  // namespace

double cpu_quota(std::string_view membership, const Path& cgroups) {
    double least = HUGE_VAL;
    for (const std::string_view line : split(membership, '\n')) {
        const std::vector<std::string_view> fields = split(line, ':');
        if (fields.size() < 3 ||
            (!fields[1].empty() && std::ranges::count(split(fields[1], ','), "cpu") == 0))
            continue;
        // Each group above binds too, and a container may see its own as the root.
        Path folder = fields[1].empty() ? cgroups : cgroups / "cpu";
        least = std::min(least, quota_in(folder));
        for (const Path& part : Path(fields[2]).relative_path())
            least = std::min(least, quota_in(folder /= part));
    }
    return least;
}

unsigned usable_cores() {
    cpu_set_t cores;
    const int allowed = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
    std::ostringstream membership;
    membership << std::ifstream("/proc/self/cgroup").rdbuf();
    return static_cast<unsigned>(
        std::min<double>(allowed, std::ceil(cpu_quota(membership.str(), "/sys/fs/cgroup"))));
}

}  // namespace clcheck
