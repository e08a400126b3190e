#include "test_conformance/language/family.hpp"

#include <algorithm>

#include "harness/base/profile.hpp"
#include "harness/base/text.hpp"
#include "harness/teams/stage.hpp"
#include "harness/worker/build.hpp"
#include "test_conformance/language/machine.hpp"
#include "test_conformance/suites.hpp"

namespace clcheck::forms {
namespace {

constexpr unsigned seeded_draws = 3;
constexpr unsigned first_edition = 3;
constexpr size_t least_after_refusal = 16;

// PoCL compiles a kernel anew for each size of group, which would double the time of `quick`.
size_t launches_of(const Form& form, const Context& context) {
    return context.device.platform == "Portable Computing Language" && context.level < Level::Full
               ? 1
               : form.launches.size();
}

Shape shape_of(const Form& form, size_t step, const Limits& limits) {
    return limits.grid({form.groups, 1}, form.launches[step]);
}

bool fits_local_memory(const Form& form, size_t items, const Capabilities& device) {
    size_t bytes = 0;
    for (const Object& object : form.objects) {
        if (object.space == Space::Local) bytes += aligned(object.size + object.size_per_item * items);
    }
    return bytes <= local_budget(device);
}

// Words that the kernel leaves as they were must stay so, but do not count as results.
BufferHandle add_result(Trial& trial, const Object& object, const Contents& contents, const Shape& shape) {
    auto expectation = std::make_shared<Expectation>(Type::UInt, contents.after.size() / 4);
    for (size_t index = 0; index < expectation->counts.size(); ++index) {
        expectation->poison.set(index, load_bits(&contents.before[4 * index], 4));
        expectation->likely.set(index, load_bits(&contents.after[4 * index], 4));
        expectation->counts[index] = expectation->likely[index].bits != expectation->poison[index].bits;
    }
    expectation->allowed = [words = expectation->likely](size_t index) {
        return Allowed::bits(words[index]);
    };
    const BufferHandle buffer = trial.output(std::move(expectation), "");
    trial.checks.back().origin = [object, sizes = shape.name()](size_t index) {
        return Origin{
            text("{}[{}] of work-item {}; {}", object.name, index, 4 * index / object.size_per_item, sizes)};
    };
    return buffer;
}

Argument add_argument(Trial& trial, const Object& object, const Contents& contents, const Shape& shape) {
    if (object.space == Space::Private) return object.content;
    if (object.space == Space::Local) return LocalBytes{contents.before.size()};
    if (object.role == Object::Role::Input) return trial.input(contents.before);
    if (object.role == Object::Role::Scratch) return trial.scratch(contents.before.size());
    return add_result(trial, object, contents, shape);
}

Trial trial_of(const Form& form, const std::string& kernel, const Shape& shape) {
    const std::vector<Contents> contents = run_on_host(form, shape.group_size());
    Trial trial;
    Launch only{kernel, {}, shape.global, shape.local};
    std::vector<std::optional<Argument>> made(form.objects.size());
    for (const Parameter& parameter : form.parameters) {
        const size_t index = parameter.object;
        // Null is either a pointer to a null handle, or no pointer, which is how local memory is set too.
        if (index == 0 && only.arguments.size() % 2 == 0) made[0] = Bytes(sizeof(void*));
        if (index == 0 && only.arguments.size() % 2 == 1) made[0] = LocalBytes{sizeof(void*)};
        if (!made[index]) made[index] = add_argument(trial, form.objects[index], contents[index], shape);
        only.arguments.push_back(*made[index]);
    }
    trial.launches = {only};
    return trial;
}

// A device may refuse a launch for want of resources, such as private memory. It then gets smaller groups.
void launch(const Form& form, size_t member, size_t step, const Context& context, Runner& runner) {
    const std::string kernel = text("p{}_check", member);
    for (size_t limit = runner.group_limit(kernel);;) {
        const Shape shape = shape_of(form, step, {context, limit});
        Trial trial = timed_as(Activity::References, [&] { return trial_of(form, kernel, shape); });
        trial.assign(member, step);
        try {
            return runner.run(trial);
        } catch (const ApiFailure& failure) {
            limit = shape.group_size() / 2;
            if (!is_lack_of_resources(failure.code) || limit < least_after_refusal) throw;
        }
    }
}

// Whether the form is defined, at the group sizes that it is likely to get, and has a result to judge.
bool is_sound(const Form& form, const Context& context) {
    const Limits limits{context, std::min<size_t>(context.device.max_group_size, 128)};
    try {
        bool has_result = false;
        for (size_t step = 0; step < form.launches.size(); ++step) {
            const Trial trial = trial_of(form, "", shape_of(form, step, limits));
            for (const Check& check : trial.checks)
                has_result |= std::ranges::count(check.expectation->counts, 1) > 0;
        }
        return has_result;
    } catch (const Undefined&) {
        return false;
    }
}

Level level_of(std::string_view fixed_id, const Levels& levels) {
    const auto is_named = [&](std::string_view end) { return fixed_id.ends_with(end); };
    if (is_named(levels.in_smoke)) return Level::Smoke;
    return std::ranges::any_of(levels.only_in_full, is_named) ? Level::Full : Level::Quick;
}

class FamilyGroup : public Group {
  public:
    FamilyGroup(std::vector<Family> all, const Levels& levels) : all_(std::move(all)) {
        for (uint32_t key = 0; key < all_.size(); ++key) {
            const Family& family = all_[key];
            names_.push_back({std::string(parts_of(family.id)[1])});
            for (unsigned draw = 0; draw < family.fixed + seeded_draws; ++draw) {
                const std::string id = draw == 0 ? family.id : text("{}_n{:02}", family.id, draw);
                const bool is_fixed = draw < family.fixed;
                if (!is_fixed) seeded_.insert(id);
                cases.push_back({id, is_fixed ? level_of(id, levels) : Level::Full, 8, key, first_edition});
            }
        }
    }

    const std::vector<std::string>& families_of(const Case& member) const override {
        return names_[member.key];
    }
    std::vector<VectorType> scaffolding(const Case& /*member*/) const override { return {{Type::UInt}}; }

    std::string lacks(const Case& member, const Capabilities& device) const override {
        if (device.is_cxx) return "needs OpenCL C, as C++ has other rules for these constructs";
        const auto own = all_[member.key].lacks;
        return own == nullptr ? "" : own(device);
    }

    Program program(std::span<const Case* const> members, const Context& context) const override {
        Program program;
        program.source = preamble(context.device);
        auto drawn = std::make_shared<std::vector<Form>>();
        for (const Case* member : members) {
            const std::string prefix = text("p{}_", drawn->size());
            drawn->push_back(form_of(*member, context));
            program.excerpts.push_back(replace_all(source_of(drawn->back()), "$", prefix));
            program.source += text("\n// {}\n{}", member->id, program.excerpts.back());
        }
        program.run = [drawn, context](Runner& runner) {
            for (size_t member = 0; member < drawn->size(); ++member) {
                const Form& form = (*drawn)[member];
                for (size_t step = 0; step < launches_of(form, context); ++step) {
                    if (context.focus.steps.holds(step)) launch(form, member, step, context, runner);
                }
            }
        };
        return program;
    }

    std::optional<uint32_t> next_cut(const Case& member, const Context& context,
                                     const std::set<uint32_t>& tried) const override {
        const Form form = form_of(member, context);
        const std::string source = source_of(form);
        for (const uint32_t cut : cuts_of(form)) {
            if (tried.contains(cut)) continue;
            Form smaller = form;
            apply_cut(smaller, cut);
            if (source_of(smaller) != source && is_sound(smaller, context)) return cut;
        }
        return std::nullopt;
    }

  private:
    Form form_of(const Case& member, const Context& context) const {
        const Random random(seeded_.contains(member.id) ? context.seed : 0, member.id);
        for (size_t most_items = 64;; most_items /= 2) {
            Author author(context.device, random, most_items);
            all_[member.key].write(author);
            author.report();
            author.random.shuffle(author.form.parameters);
            Form form = author.finish();
            if (most_items > 1 && !fits_local_memory(form, most_items, context.device)) continue;
            for (const uint32_t cut : context.focus.cuts) apply_cut(form, cut);
            return form;
        }
    }

    std::vector<Family> all_;
    std::vector<std::vector<std::string>> names_;
    std::set<std::string> seeded_;
};

}  // namespace

void add_families(Catalogue& catalogue, const Rule& rule, std::vector<Family> families,
                  const Levels& levels) {
    auto group = std::make_unique<FamilyGroup>(std::move(families), levels);
    group->rule = rule;
    catalogue.add(std::move(group));
}

}  // namespace clcheck::forms

namespace clcheck {

void add_language(Catalogue& catalogue) {
    using namespace forms;
    for (const auto add : {add_control_flow, add_kernel_arguments, add_calls, add_private_data, add_aliasing,
                           add_value_sources})
        add(catalogue);
}

}  // namespace clcheck
