#pragma once

#include "harness/catalogue/group.hpp"

namespace clcheck {

// The text of a file under kernels/, which the build embeds.
std::string_view kernel_file(std::string_view name);

// What a procedure's host side works with.
class Session {
  public:
    Session(Runner& runner, const Context& context, size_t member, std::string prefix)
        : context(context), runner_(runner), member_(member), prefix_(std::move(prefix)) {}

    // The largest group that all these kernels can run with, and `wanted` at most.
    size_t group_size(size_t wanted, std::initializer_list<std::string_view> kernels);
    // Kernels go by their names without the `$`.
    void run(Trial trial);

    const Context& context;

  private:
    Runner& runner_;
    size_t member_;
    std::string prefix_;
    size_t trials_ = 0;
};

// A case with kernels and a host side of its own.
struct Procedure {
    std::string id;
    Level level = Level::Quick;
    float cost = 16;
    std::vector<Type> types{};
    std::vector<Requirement> requirements{};
    // Names at program scope start with `$`, which keeps the cases of a pack apart.
    // Cases with the same source share it.
    std::function<std::string(const Context&)> source;
    std::function<void(Session&)> run;
};

void add_procedures(Catalogue& catalogue, const std::string& family, const Rule& rule,
                    std::vector<Procedure> procedures);

}  // namespace clcheck
