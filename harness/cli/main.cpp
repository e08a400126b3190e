#include "harness/cli/main.hpp"

#include <sched.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <csignal>

#include "harness/base/error.hpp"
#include "harness/base/text.hpp"
#include "harness/cli/commands.hpp"
#include "harness/reports/console.hpp"
#include "harness/supervisor/child.hpp"
#include "harness/supervisor/worker.hpp"
#include "harness/worker/protocol.hpp"

namespace clcheck {
namespace {

constexpr unsigned max_jobs = 256;

unsigned usable_cores() {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? std::min<unsigned>(CPU_COUNT(&cores), max_jobs)
                                                           : 1;
}

// CLI11 would take -1 for a huge number and 010 for 8.
CLI::Validator whole_number(uint64_t low, uint64_t high) {
    const auto check = [=](std::string& digits) {
        uint64_t value = 0;
        const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
        if (error != std::errc() || *end != '\0' || value < low || value > high) {
            return text("'{}' is not a whole number from {} to {}", digits, low, high);
        }
        digits = std::to_string(value);
        return std::string();
    };
    return {check, ""};
}

void add_selection_options(CLI::App& app, CommandLine& command) {
    RunOptions& run = command.run;
    app.add_option("selector", run.selectors, "Consecutive parts of case ids, with * and ?; none means all")
        ->type_name("");
    const auto set_level = [&run](const std::string& name) {
        run.level = static_cast<Level>(std::ranges::find(level_names, name) - level_names.begin());
    };
    app.add_option_function<std::string>("--level", set_level, "How much to test (quick)")
        ->transform(
            CLI::IsMember(std::vector<std::string>(level_names.begin(), level_names.end()), CLI::ignore_case))
        ->type_name("");
    app.add_option("--caselist", command.caselists, "Also select the ids or selectors in a file, one a line")
        ->type_name("FILE")
        ->allow_extra_args(false);
    app.add_option("--exclude", run.exclusions, "Leave out what a selector matches")
        ->type_name("SELECTOR")
        ->allow_extra_args(false);
}

void add_run_options(CLI::App& app, CommandLine& command) {
    RunOptions& run = command.run;
    add_selection_options(app, command);
    app.add_option("--device", run.device, "The device (the first GPU, else the first device)")
        ->type_name("INDEX|TYPE|NAME_PART");
    app.add_option("-j,--jobs", run.jobs, "Worker processes (one for each core)")
        ->type_name("N")
        ->transform(whole_number(1, max_jobs));
    app.add_option("--seed", run.seed, "Seed of the random inputs (1)")
        ->type_name("N")
        ->transform(whole_number(0, UINT64_MAX));
    const auto is_duration = [](const std::string& written) {
        const double seconds = std::strtod(written.c_str(), nullptr);
        return seconds > 0 && seconds <= 1e6
                   ? ""
                   : text("'{}' is not a number of seconds above 0 and up to 1000000", written);
    };
    app.add_option("--timeout", run.timeout, "How long a driver may go without progress (30)")
        ->type_name("SECONDS")
        ->check(is_duration);
    app.add_option("--out", command.out, "Write results and reports into this folder")->type_name("DIR");
    app.add_flag("--overwrite", command.overwrite, "Replace the results that --out holds")->needs("--out");

    CLI::App& debugging = *app.add_option_group("Debugging a driver");
    debugging.add_flag("--in-process", run.in_process,
                       "Load the driver into this process, for gdb, valgrind and sanitizers");
    debugging.add_option("--dump-kernels", run.dump_kernels, "Save the source of every program")
        ->type_name("DIR");
    debugging.add_option("--pack", run.pack, "At most so many cases in a program")
        ->type_name("N")
        ->transform(whole_number(1, 100000));
    debugging
        .add_option("--pack-with", run.pack_with,
                    "Build the one selected case in the pack that a result names")
        ->type_name("RANGES");
    debugging.add_flag("--driver-cache", run.driver_cache, "Keep the driver's kernel cache");
    debugging.add_flag("--fail-fast", run.fail_fast, "Stop at the first failure");
    debugging.add_option("--repeat", run.repeat, "Run every pack so many times")
        ->type_name("N")
        ->transform(whole_number(1, 1000000));
}

int dispatch(std::vector<std::string> arguments, CommandLine command, Catalogue (*make_catalogue)()) {
    CLI::App app(
        "Checks an OpenCL driver's kernel language against the specification. It is no Khronos "
        "certification.",
        "clcheck");
    app.set_version_flag("--version", text("clcheck {}", clcheck_version()));
    app.set_help_flag();
    app.set_help_all_flag("-h,--help", "Print this help and exit");
    app.require_subcommand(1);
    CLI::App& run = *app.add_subcommand("run", "Run cases; the default command");
    add_run_options(run, command);
    CLI::App& list = *app.add_subcommand("list", "Print case ids; needs no driver");
    add_selection_options(list, command);
    app.add_subcommand("devices", "Print platforms, devices and their capabilities");

    const auto is_first = [&](std::string_view word) {
        return !arguments.empty() && arguments.front() == word;
    };
    const auto named = app.get_subcommands([&](const CLI::App* each) { return is_first(each->get_name()); });
    if (named.empty() && !is_first("-h") && !is_first("--help") && !is_first("--version")) {
        arguments.insert(arguments.begin(), "run");
    }
    try {
        std::ranges::reverse(arguments);
        app.parse(arguments);
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        throw UserError(text("{}\nSee clcheck --help", error.what()));
    }
    if (run.parsed()) return run_command(command, make_catalogue());
    if (list.parsed()) return list_command(command, make_catalogue());
    return devices_command(command);
}

}  // namespace

int run_main(int argc, char** argv, Catalogue (*make_catalogue)()) {
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    if (arguments.size() == 1 && arguments.front() == worker_argument) serve(make_catalogue());
    CommandLine command;
    command.executable = argv[0];
    command.run.jobs = usable_cores();
    try {
        return dispatch(arguments, command, make_catalogue);
    } catch (const Stopped&) {
        return Interrupted;
    } catch (const UserError& error) {
        print_warning(error.what());
    } catch (const std::filesystem::filesystem_error& error) {
        print_warning(error.what());
    } catch (const std::exception& error) {
        print_warning(text("an error in clcheck: {}", error.what()));
    }
    return NoVerdict;
}

}  // namespace clcheck
