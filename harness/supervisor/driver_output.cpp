#include "harness/supervisor/driver_output.hpp"

#include <cxxabi.h>

#include <memory>
#include <utility>

#include "harness/base/text.hpp"
#include "harness/supervisor/sanitizers.hpp"
#include "harness/worker/last_words.hpp"

namespace clcheck {
namespace {

constexpr size_t kept_output_bytes = 4096;
constexpr size_t most_pending_bytes = size_t{1} << 20;
constexpr size_t most_reports = 256;

std::string demangled(const std::string& symbol) {
    const std::unique_ptr<char, void (*)(void*)> name(
        symbol.starts_with("_Z") ? abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr) : nullptr,
        std::free);
    return name ? name.get() : symbol;
}

// "function (libdriver.so+0x1a2b)".
std::string frame_from(std::string_view line) {
    const size_t tab = std::min(line.find('\t'), line.size());
    const std::string place = replace_all(line.substr(0, tab), "generated code+0x0", "generated code");
    const std::string symbol(trim(line.substr(tab)));
    return printable(symbol.empty() ? place : text("{} ({})", shortened(demangled(symbol), 200), place));
}

}  // namespace

void DriverOutput::add(std::string_view more) {
    text_ += more;
    if (text_.size() <= most_pending_bytes) return;
    find_reports();
    text_.erase(0, text_.size() - most_pending_bytes / 16);
}

void DriverOutput::find_reports() {
    for (Report& report : reports_in(text_)) {
        if (reports_.size() < most_reports &&
            std::ranges::count(reports_, report.signature, &Report::signature) == 0)
            reports_.push_back(std::move(report));
    }
}

std::string DriverOutput::take_text() {
    if (text_.empty()) return {};
    find_reports();
    std::string rest;
    for (const std::string_view line : split(text_, '\n')) {
        const size_t mark = line.find(frame_mark);
        if (mark != std::string_view::npos)
            stack_.push_back(frame_from(line.substr(mark + frame_mark.size())));
        if (mark != 0) rest.append(line.substr(0, mark)) += '\n';
    }
    text_.clear();
    const std::string_view trimmed = trim(rest);
    return printable(trimmed.substr(trimmed.size() - std::min(trimmed.size(), kept_output_bytes)));
}

std::vector<std::string> DriverOutput::take_stack() { return std::exchange(stack_, {}); }
std::vector<Report> DriverOutput::take_reports() { return std::exchange(reports_, {}); }

}  // namespace clcheck
