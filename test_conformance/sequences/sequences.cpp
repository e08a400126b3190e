#include "test_conformance/sequences/plays.hpp"
#include "test_conformance/suites.hpp"

namespace clcheck::sequences {
namespace {

size_t acts_in(const Play& play) {
    size_t count = 0;
    for (const Script& script : play.scripts) count += script.acts.size();
    return count;
}

void write_play(Builder& b, const Playbill& bill) {
    Play play = bill.draw(b);
    size_t drawn = 0;
    for (Script& script : play.scripts) {
        for (Act& act : script.acts) {
            act.number = drawn++;
            act.seed = b.random.bits();
        }
    }
    const bool is_steered = steer(b, play);
    if (is_steered) b.caveat = "steered around known bugs";
    if (!b.cuts.empty()) {
        apply_cuts(b, play, bill.most_acts);
        // A cut must not lead a new failure into a known one.
        steer(b, play);
    }
    if (acts_in(play) == 0) throw Lacks{is_steered ? b.caveat : "needs objects that its commands take"};
    perform(b, play);
}

std::vector<HostCase> cases_of(const std::vector<Playbill>& bills) {
    const Rule rule{api_link("execution-model-sync"),
                    "each command sees the effects of all that are ordered before it, and of none that are "
                    "ordered after it"};
    std::vector<HostCase> cases;
    cases.reserve(bills.size());
    for (const Playbill& bill : bills)
        cases.push_back(
            {bill.id, rule, [bill](Builder& b) { write_play(b, bill); }, bill.level, bill.cost, 3});
    return cases;
}

class Sequences : public HostGroup {
  public:
    Sequences(const std::vector<Playbill>& bills, bool follows_seed) : HostGroup(cases_of(bills)) {
        is_fuzzed = follows_seed;
        is_steered = true;
        weight = 2;
        for (const Playbill& bill : bills) most_acts_.push_back(bill.most_acts);
    }

    std::optional<uint32_t> next_cut(const Case& member, const Context& context,
                                     const std::set<uint32_t>& tried) const override {
        return next_cut_of(most_acts_[member.key], context.focus.cuts, tried);
    }

  private:
    std::vector<size_t> most_acts_;
};

}  // namespace
}  // namespace clcheck::sequences

void clcheck::add_sequences(Catalogue& catalogue) {
    using namespace sequences;
    catalogue.add(std::make_unique<Sequences>(random_plays(), true));
    for (const bool with_programs : {false, true})
        catalogue.add(std::make_unique<Sequences>(table_of_writers_and_readers(with_programs), false));
}
