#include "harness/cli/main.hpp"

#include <CLI/CLI.hpp>
#include <charconv>
#include <csignal>

#include "harness/base/error.hpp"
#include "harness/base/text.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/output.hpp"
#include "harness/reports/console.hpp"
#include "harness/results/folder.hpp"
#include "harness/results/ownership.hpp"
#include "harness/supervisor/cores.hpp"
#include "harness/supervisor/keeper.hpp"
#include "harness/supervisor/shortage.hpp"
#include "harness/supervisor/worker.hpp"
#include "harness/worker/protocol.hpp"

namespace clcheck {
namespace {

constexpr unsigned max_jobs = 256;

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

// An unset variable in a script must not choose the default.
std::string is_not_empty(const std::string& value) {
    return trim(value).empty() ? "it is empty; is a variable unset?" : "";
}

// It may be repeated, and takes one value each time, so that a selector can follow it.
void add_list(CLI::App& app, const std::string& name, std::vector<std::string>& values,
              const std::string& type, const std::string& description) {
    app.add_option(name, values, description)->type_name(type)->allow_extra_args(false)->check(is_not_empty);
}

void add_selectors(CLI::App& app, RunOptions& run) {
    app.add_option("selector", run.selectors, "Consecutive parts of case ids, with * and ?; none means all")
        ->type_name("");
    add_list(app, "--exclude", run.exclusions, "SELECTOR", "Leave out what a selector matches");
}

void add_selection_options(CLI::App& app, CommandLine& command) {
    RunOptions& run = command.run;
    add_selectors(app, run);
    const auto set_level = [&run](const std::string& name) { run.level = level_named(name); };
    app.add_option_function<std::string>("--level", set_level, "How much to test (quick)")
        ->transform(
            CLI::IsMember(std::vector<std::string>(level_names.begin(), level_names.end()), CLI::ignore_case))
        ->type_name("");
    app.add_option("--edition", run.edition, "Only the cases that this edition had (the latest)")
        ->type_name("N")
        ->transform(whole_number(1, 1000000));
    add_list(app, "--caselist", command.caselists, "FILE",
             "Also select the ids or selectors in a file, one a line");
    const auto set_shard = [&run](const std::string& written) {
        std::vector<std::string> numbers;
        for (const std::string_view part : split(written, '/')) numbers.emplace_back(trim(part));
        const auto is_number = [](std::string& digits) {
            return whole_number(1, max_shards)(digits).empty();
        };
        if (numbers.size() != 2 || !std::ranges::all_of(numbers, is_number) ||
            std::stoi(numbers[0]) > std::stoi(numbers[1])) {
            throw CLI::ValidationError("--shard",
                                       text("'{}' is not I/N with 1 <= I <= N <= {}", written, max_shards));
        }
        run.shard = {static_cast<unsigned>(std::stoi(numbers[0])),
                     static_cast<unsigned>(std::stoi(numbers[1]))};
    };
    app.add_option_function<std::string>("--shard", set_shard, "Only this part of the cases, counted from 1")
        ->type_name("I/N");
}

void add_driver_options(CLI::App& app, CommandLine& command) {
    app.add_option("--icd", command.run.icd, "Load this driver and no other; it need not be installed")
        ->type_name("LIBRARY")
        ->check(is_not_empty);
    app.add_option("--launcher", command.run.launcher, "Start workers through this, such as ssh or valgrind")
        ->type_name("COMMAND")
        ->check(is_not_empty);
    app.add_option("--worker", command.run.worker, "The worker's executable, as the launcher sees it")
        ->type_name("PATH")
        ->check(is_not_empty);
}

void add_output_options(CLI::App& app, CommandLine& command) {
    app.add_option("--out", command.out, "Write results and reports into this folder")
        ->type_name("DIR")
        ->check(is_not_empty);
    app.add_flag("--overwrite", command.overwrite, "Replace the results that --out holds")->needs("--out");
}

void add_gate_options(CLI::App& command, GateOptions& gate) {
    CLI::App& app = *command.add_option_group("The gate");
    add_list(app, "--baseline", gate.baselines, "FILE|DIR",
             "Expected failures as id,Status lines, or an earlier results folder");
    add_list(app, "--skips", gate.skips, "FILE", "Do not run what these regular expressions match");
    add_list(app, "--flakes", gate.flakes, "FILE",
             "What these regular expressions match may change from run to run");
    add_list(app, "--known", gate.known, "PATH",
             "Known bugs of drivers: a file, or a folder such as known_bugs");
    app.add_flag("--update-baseline", gate.update_baseline,
                 "Rewrite the baseline files to expect these results");
    app.add_flag("--bisect")->description("Exit 125 where there is no verdict, for git bisect run");
}

CLI::Validator duration(std::string_view unit) {
    const auto check = [unit](const std::string& written) {
        const double amount = std::strtod(written.c_str(), nullptr);
        return amount > 0 && amount <= 1e6
                   ? ""
                   : text("'{}' is not a number of {} above 0 and up to 1000000", written, unit);
    };
    return {check, ""};
}

void add_route_options(CLI::App& command, RouteOptions& route) {
    CLI::App& app = *command.add_option_group("The route into the compiler");
    app.add_option("--std", route.language, "The language (the highest OpenCL C that the device lists)")
        ->transform(CLI::IsMember(language_names, CLI::ignore_case))
        ->type_name("");
    app.add_option("--route", route.route, "How a program is built (source)")
        ->transform(CLI::IsMember(route_names, CLI::ignore_case))
        ->type_name("");
    app.add_option("--build-options", route.build_options, "Further options for the compiler")
        ->type_name("OPTIONS");
    app.add_option("--offline-compiler", route.offline_compiler,
                   "What compiles to SPIR-V (Clang and llvm-spirv)")
        ->type_name("COMMAND")
        ->check(is_not_empty);
    app.add_option("--offline-cache", route.offline_cache, "Where its modules are kept (~/.cache/clcheck)")
        ->type_name("DIR")
        ->check(is_not_empty);
}

// Before the workers' environment hides the user's cache from the driver.
std::string default_offline_cache() {
    const char* cache = std::getenv("XDG_CACHE_HOME");
    const char* home = std::getenv("HOME");
    if (cache != nullptr && *cache != '\0') return Path(cache) / "clcheck";
    return Path(home == nullptr ? "." : home) / ".cache/clcheck";
}

// Those that `run` and `fuzz` share.
void add_device_options(CLI::App& app, CommandLine& command) {
    RunOptions& run = command.run;
    app.add_option("--device", run.device, "The device (the first GPU, else the first device)")
        ->type_name("INDEX|TYPE|NAME_PART")
        ->check(is_not_empty);
    app.add_option("-j,--jobs", run.jobs, "Worker processes (one for each core)")
        ->type_name("N")
        ->transform(whole_number(1, max_jobs));
    app.add_option("--seed", run.seed, "Seed of the random inputs (1)")
        ->type_name("N")
        ->transform(whole_number(0, UINT64_MAX));
    app.add_option("--timeout", run.timeout, "How long a driver may go without progress (30)")
        ->type_name("SECONDS")
        ->check(duration("seconds"));
    add_driver_options(app, command);
    app.add_option("--reconnect", run.reconnect, "How long to wait for a machine that went away (300)")
        ->type_name("SECONDS")
        ->check(duration("seconds"));
    const auto is_a_label = [](std::string& label) {
        label = trim(label);
        return label.size() > 100 || printable(label) != label || label.find('\n') != std::string::npos
                   ? "it must be one line of at most 100 bytes"
                   : is_not_empty(label);
    };
    app.add_option("--label", run.label, "Name this run's column, to keep it apart from other settings")
        ->type_name("TEXT")
        ->transform(CLI::Validator(is_a_label, ""));
    add_output_options(app, command);
    app.add_option("--repro-seconds", run.repro_seconds, "How long to spend on reproducers (60)")
        ->type_name("SECONDS")
        ->transform(whole_number(0, 1000000));
    app.add_flag("--profile", command.profile, "Print where the time went");
    add_route_options(app, run.route);
}

void add_fuzz_options(CLI::App& app, CommandLine& command) {
    app.add_option("--minutes", command.minutes, "How long to go on")
        ->type_name("N")
        ->check(duration("minutes"))
        ->required();
    add_selectors(app, command.run);
    add_device_options(app, command);
    app.get_option("--seed")->description("The first seed (from the clock)");
    add_list(app, "--known", command.run.gate.known, "PATH", "Known bugs of drivers");
    app.add_flag("--fail-fast", command.run.fail_fast, "Stop at the first failure");
}

void add_run_options(CLI::App& app, CommandLine& command) {
    RunOptions& run = command.run;
    add_selection_options(app, command);
    add_device_options(app, command);
    const auto set_values = [&run](uint64_t values) { run.values = values; };
    app.add_option_function<uint64_t>("--values", set_values,
                                      "Random inputs for each overload (1048576 in quick)")
        ->type_name("N")
        ->transform(whole_number(0, uint64_t{1} << 36));
    app.add_flag("--resume", command.resume, "Continue the run that --out holds")
        ->needs("--out")
        ->excludes("--overwrite");
    add_gate_options(app, run.gate);

    CLI::App& debugging = *app.add_option_group("Debugging a driver");
    debugging.add_flag("--in-process", run.in_process, "Load the driver into this process, for a debugger")
        ->excludes(app.get_option("--launcher"), app.get_option("--worker"));
    debugging
        .add_option("--dump-kernels", run.dump_kernels,
                    "Save the source of every program, and host cases as C")
        ->type_name("DIR")
        ->check(is_not_empty);
    debugging.add_option("--pack", run.pack, "At most so many cases in a program")
        ->type_name("N")
        ->transform(whole_number(1, 100000));
    debugging
        .add_option("--pack-with", run.pack_with,
                    "Build the one selected case in the pack that a result names")
        ->type_name("RANGES")
        ->check(is_not_empty);
    debugging
        .add_option("--after", run.after, "Run this pack in the same process before the one selected case")
        ->type_name("ID[:RANGES]")
        ->allow_extra_args(false)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
        ->check(is_not_empty);
    debugging.add_flag("--driver-cache", run.driver_cache, "Keep the driver's kernel cache");
    debugging.add_flag("--fail-fast", run.fail_fast, "Stop at the first failure");
    debugging.add_option("--repeat", run.repeat, "Run every pack so many times")
        ->type_name("N")
        ->transform(whole_number(1, 1000000));
}

// The defaults of a resumed run: what it was given the first time, but for how this process runs it.
RunOptions resumed_options(const Path& folder, const RunOptions& given) {
    RunOptions options = read_record(folder).options;
    options.edition = options.recorded_edition();
    options.jobs = given.jobs;
    options.route.offline_cache = given.route.offline_cache;
    options.in_process = false;
    options.fail_fast = false;
    return options;
}

// CLI11 would give `--icd=` the next argument for its value.
void spell_out_empty_values(std::vector<std::string>& arguments) {
    for (auto word = arguments.begin(); word != arguments.end(); ++word) {
        if (!word->starts_with("--") || word->find('=') != word->size() - 1) continue;
        word->pop_back();
        word = arguments.emplace(word + 1);
    }
}

// The results that a refused command line was to replace or continue must not stand for it.
void withdraw_verdict(const CLI::App& app, const std::string& why) {
    const auto given = [&](const char* name) {
        const CLI::Option* option = app.get_option_no_throw(name);
        return option == nullptr ? std::vector<std::string>() : option->results();
    };
    CommandLine command;
    command.overwrite = !given("--overwrite").empty() || !given("--resume").empty();
    if (!command.overwrite || given("--out").size() != 1 || !holds_results(given("--out").front())) return;
    command.out = given("--out").front();
    command.folders = given("folder");
    command.run.gate.baselines = given("--baseline");
    Output(command).say_no_verdict(why);
}

int dispatch(std::vector<std::string> arguments, CommandLine command, Catalogue (*make_catalogue)()) {
    CLI::App app("Checks an OpenCL driver against the specification. It is no Khronos certification.",
                 "clcheck");
    app.set_version_flag("--version", text("clcheck {}", clcheck_version()));
    app.set_help_flag();
    app.set_help_all_flag("-h,--help", "Print this help and exit");
    app.require_subcommand(1);
    CLI::App& run = *app.add_subcommand("run", "Run cases; the default command");
    add_run_options(run, command);
    CLI::App& fuzz = *app.add_subcommand("fuzz", "Run random programs and sequences with new seeds");
    add_fuzz_options(fuzz, command);
    CLI::App& list = *app.add_subcommand("list", "Print case ids; needs no driver");
    add_selection_options(list, command);
    add_driver_options(*app.add_subcommand("devices", "Print platforms, devices and their capabilities"),
                       command);
    CLI::App& report =
        *app.add_subcommand("report", "Merge runs or shards, apply the gate and write reports");
    report.add_option("folder", command.folders, "Results folders")
        ->type_name("")
        ->required()
        ->check(is_not_empty);
    add_output_options(report, command);
    report.get_option("--out")->required();
    add_gate_options(report, command.run.gate);
    CLI::App& diff = *app.add_subcommand("diff", "List what changed between two runs");
    diff.add_option("folder", command.folders, "The old results folder and the new one")
        ->type_name("")
        ->required()
        ->expected(2)
        ->check(is_not_empty);
    add_output_options(diff, command);

    const auto is_first = [&](std::string_view word) {
        return !arguments.empty() && arguments.front() == word;
    };
    const auto named = app.get_subcommands([&](const CLI::App* each) { return is_first(each->get_name()); });
    if (named.empty() && !is_first("-h") && !is_first("--help") && !is_first("--version")) {
        arguments.insert(arguments.begin(), "run");
    }
    spell_out_empty_values(arguments);
    try {
        std::ranges::reverse(arguments);
        app.parse(std::vector(arguments));
        if (command.resume && holds_a_run(command.out)) {
            command.run = resumed_options(command.out, command.run);
            app.parse(std::move(arguments));
        }
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        for (const CLI::App* chosen : app.get_subcommands()) withdraw_verdict(*chosen, error.what());
        throw UserError(text("{}\nSee clcheck --help", error.what()));
    }
    if (run.parsed() || fuzz.parsed()) command.run.gate = command.run.gate.for_label(command.run.label);
    if (run.parsed()) return run_command(command, make_catalogue());
    if (fuzz.parsed()) return fuzz_command(command, make_catalogue(), fuzz.count("--seed") > 0);
    if (list.parsed()) return list_command(command, make_catalogue());
    if (report.parsed()) return report_command(command, make_catalogue());
    return diff.parsed() ? diff_command(command) : devices_command(command, make_catalogue());
}

}  // namespace

int run_main(int argc, char** argv, Catalogue (*make_catalogue)()) {
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    if (arguments.size() == 1 && arguments.front() == worker_argument) serve(make_catalogue());
    if (arguments.size() == 1 && arguments.front() == keeper_argument) {
        keep_workers(make_catalogue());
        return 0;
    }
    // A limit on file sizes is a full disk by another name.
    std::signal(SIGXFSZ, [](int) {});
    CommandLine command;
    command.executable = argv[0];
    command.run.jobs = std::min(usable_cores(), max_jobs);
    command.run.route.offline_cache = default_offline_cache();
    try {
        return dispatch(arguments, command, make_catalogue);
    } catch (const Stopped&) {
        return Interrupted;
    } catch (const UserError& error) {
        print_warning(error.what());
    } catch (const std::filesystem::filesystem_error& error) {
        print_warning(error.what());
    } catch (const std::bad_alloc&) {
        print_warning("out of memory" + hints_of_shortage());
    } catch (const std::exception& error) {
        print_warning(text("{}{}", own_error, error.what()));
    }
    // Also where the command line is what is wrong.
    return std::ranges::find(arguments, "--bisect") != arguments.end() ? CannotBisect : NoVerdict;
}

}  // namespace clcheck
