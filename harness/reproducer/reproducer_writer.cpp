#include "harness/reproducer/reproducer_writer.hpp"

#include "harness/base/text.hpp"

namespace clcheck {
namespace {

constexpr size_t max_statement_bytes = size_t{24} << 20;

std::string hex_string(std::span<const uint8_t> bytes) {
    constexpr size_t bytes_a_line = 24;
    std::string literal = "\"";
    for (size_t index = 0; index < bytes.size(); ++index) {
        if (index > 0 && index % bytes_a_line == 0) literal += "\"\n        \"";
        literal += {'\\', 'x', "0123456789abcdef"[bytes[index] / 16], "0123456789abcdef"[bytes[index] % 16]};
    }
    return literal + "\"";
}

std::string sizes_or_null(const std::vector<size_t>& sizes) {
    std::vector<std::string> numbers;
    numbers.reserve(sizes.size());
    for (const size_t size : sizes) numbers.push_back(std::to_string(size));
    return sizes.empty() ? "NULL" : text("(size_t[]){{{}}}", join(numbers, ", "));
}

}  // namespace

std::string c_string(std::string_view bytes) {
    std::string literal = "\"";
    for (const char letter : bytes) {
        const auto code = static_cast<unsigned char>(letter);
        // Two question marks could start a trigraph.
        if (letter == '"' || letter == '\\' || (letter == '?' && literal.back() == '?')) literal += '\\';
        literal += letter == '\n'                ? "\\n"
                   : code < 0x20 || code >= 0x7f ? text("\\{:03o}", code)
                                                 : std::string(1, letter);
    }
    return literal + "\"";
}

void ReproducerWriter::write_launch(const Launch& launch) {
    statements_ += text("    select_kernel({});\n", c_string(launch.kernel));
    for (size_t index = 0; index < launch.arguments.size(); ++index) {
        const Argument& argument = launch.arguments[index];
        if (const auto* buffer = std::get_if<BufferHandle>(&argument)) {
            statements_ += text("    argument({}, sizeof(cl_mem), &buffers[{}]);\n", index, buffer->index);
        } else if (const auto* local = std::get_if<LocalBytes>(&argument)) {
            statements_ += text("    argument({}, {}, NULL);\n", index, local->size);
        } else {
            const auto& bytes = std::get<Bytes>(argument);
            statements_ += text("    argument({}, {}, {});\n", index, bytes.size(), hex_string(bytes));
        }
    }
    statements_ +=
        text("    launch({}, {}, {}, {}, {});\n", launch.queue, launch.global.size(),
             sizes_or_null(launch.offset), sizes_or_null(launch.global), sizes_or_null(launch.local));
}

void ReproducerWriter::write_check(const Check& check) {
    const unsigned size = size_of(check.expectation->likely.type());
    std::string ranges;
    size_t count = 0;
    for (size_t index = 0; index < check.count; ++index) {
        const Allowed allowed = check.expectation->allowed(check.first + index);
        for (const Allowed::Range& range : allowed.ranges()) {
            ranges += text("{}{{{}, {:#x}u, {:#x}u}},", count++ % 3 == 0 ? "\n            " : " ",
                           check.offset + index * size, range.low, range.high);
        }
    }
    statements_ += text("    {{\n        static const struct range allowed[] = {{{}\n        }};\n", ranges);
    statements_ += text("        expect({}, {}, allowed, {});\n    }}\n", check.buffer, size, count);
}

void ReproducerWriter::run(const Trial& trial) {
    const bool is_anothers = trial.printout && trial.printout->member != member_;
    if (statements_.size() > max_statement_bytes || is_anothers) return;
    statements_ += "\n";
    for (size_t index = 0; index < trial.buffers.size(); ++index) {
        const auto& [content, written] = trial.buffers[index];
        statements_ +=
            text("    {}({}, {}, {},\n        {});\n",
                 trial.at_page_ends.contains(index) ? "buffer_at_page_end" : "buffer", index,
                 written ? "CL_MEM_READ_WRITE" : "CL_MEM_READ_ONLY", content.size(), hex_string(content));
    }
    if (trial.printout) statements_ += "    capture_stdout();\n";
    for (const Launch& launch : trial.launches) write_launch(launch);
    for (size_t index = 0; index < trial.buffers.size(); ++index) {
        const auto& [content, written] = trial.buffers[index];
        if (written) statements_ += text("    read_back({}, {});\n", index, content.size());
    }
    write_expectations(trial);
}

void ReproducerWriter::write_expectations(const Trial& trial) {
    if (trial.printout) {
        statements_ += "    end_capture();\n";
        for (const auto& [pattern, likely, call] : trial.printout->parts)
            statements_ +=
                text("    expect_printed({}, {});\n", c_string("^(" + pattern + ")"), c_string(likely));
        statements_ += "    expect_printed(\"^$\", \"no more\");\n";
    }
    if (trial.premise)
        statements_ += text("    assume({}, {});\n", trial.premise->buffer, trial.premise->value);
    for (const Chain& chain : trial.chains) {
        if (chain.member != member_ || chain.doubt != nullptr) continue;
        const unsigned size = size_of(chain.first.type);
        statements_ += text("    expect_chain({}, {}, {}, {:#x}u, {});\n", chain.buffer, chain.offset, size,
                            chain.first.bits, chain.links);
        if (chain.last)
            statements_ += text("    expect({0}, {1}, &(struct range){{{2}, {3:#x}u, {3:#x}u}}, 1);\n",
                                chain.buffer, size, chain.offset, *chain.last);
    }
    for (const Check& check : trial.checks) {
        if (check.member == member_) write_check(check);
    }
    for (const Fence& fence : trial.fences) {
        if (fence.member == member_)
            statements_ +=
                text("    expect_unchanged({}, {}, {});\n", fence.buffer, fence.offset, fence.size);
    }
}

std::optional<std::string> ReproducerWriter::statements() const {
    return statements_.size() > max_statement_bytes ? std::nullopt : std::optional(statements_);
}

std::string reproducer_function(const Recipe& recipe, const std::string& statements) {
    const auto& [route, code, options] = recipe;
    std::string lines;
    if (route == "spir-v") {
        lines = "\n        " + hex_string({reinterpret_cast<const uint8_t*>(code.data()), code.size()});
    } else {
        for (const std::string_view line : split(trim(code), '\n'))
            lines += "\n    " + c_string(std::string(line) + "\n");
    }
    const std::string call = route == "spir-v"   ? "build_module(source, sizeof source - 1"
                             : route == "source" ? "build(source"
                                                 : text("build_through_{}(source", route);
    return text("static const char source[] ={};\n\nvoid run_case(void) {{\n    {}, {});\n{}}}\n", lines,
                call, c_string(options), statements);
}

}  // namespace clcheck
