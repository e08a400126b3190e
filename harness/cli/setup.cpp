#include "harness/cli/setup.hpp"

#include "harness/reports/console.hpp"

namespace clcheck {
namespace {

std::shared_ptr<Remote> remote_of(const RunOptions& options, const Catalogue& catalogue) {
    if (!options.is_launched()) return nullptr;
    return std::make_shared<Remote>(Remote::Options{options.launcher, options.worker, options.icd,
                                                    options.driver_cache, options.reconnect, print_warning},
                                    catalogue);
}

}  // namespace

// With a launcher, the library lies on its machine.
Setup::Setup(const RunOptions& options, const Catalogue& catalogue)
    : site{{}, remote_of(options, catalogue)},
      environment(options.driver_cache, site.remote ? "" : options.icd),
      icd(site.remote ? options.icd : environment.icd()) {
    site.variables = environment.for_workers();
    if (options.in_process) environment.load_here();
}

}  // namespace clcheck
