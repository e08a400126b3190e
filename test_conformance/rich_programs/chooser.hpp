#pragma once

#include <set>

#include "harness/values/random.hpp"
#include "test_conformance/rich_programs/tree.hpp"

namespace clcheck::rich {

// Who may use which elements of a shared array, from one barrier to another.
struct Sharing {
    enum class Mode : uint8_t {
        // Each work-item has the element with its id.
        Own,
        // Each has the element `index` of its group.
        Moved,
        // All read any element of their group.
        Read,
        // One work-item has them all.
        Sole,
        // All update any element of their group with the atomic function `update`.
        Updated,
    };

    Mode mode = Mode::Own;
    Expression index{};
    std::string_view update{};
};

// Chooses random expressions that are defined whatever the variables hold. A `uniform` one has the same value
// in all work-items of a group.
class Chooser {
  public:
    // To Update is to store through an address.
    enum class Access : uint8_t { Read, Write, Address, Update };
    struct Want {
        Access access;
        // Without it, any integer.
        std::optional<TypeId> type{};
        std::optional<Space> space{};
        bool is_uniform = false;
    };

    Chooser(Tree& tree, Random& random, bool has_longs)
        : tree_(tree), random_(random), has_longs_(has_longs) {}

    TypeId integer_type();
    Expression integer(int depth, bool uniform);
    Expression condition(bool uniform);
    // From 0 to `bound` - 1.
    Expression below(uint64_t bound, int depth, bool uniform);
    Expression value(TypeId type, int depth);
    std::optional<Expression> place(const Want& want, int depth);
    Expression address_of(Expression place, Space space);
    // The element of a shared array that its Sharing lets a work-item use.
    Expression shared_element(size_t array, int depth, bool uniform);
    Expression own_element(size_t array) const;
    // A uint that depends on the integers in that place.
    Expression digest(const Expression& place);

    // The variables in scope. One that is listed several times is chosen more often.
    std::vector<size_t> visible;
    // The shared arrays that are not in the mode Own.
    std::map<size_t, Sharing> lent;
    // Whether the code at hand may read and write shared arrays.
    bool may_share = false;
    bool is_in_kernel = false;
    // The variables that were stored to, or whose address was taken.
    std::set<size_t> changed;

  private:
    Expression constant();
    Expression leaf(int depth, bool uniform);
    Expression arithmetic(int depth, bool uniform);
    Expression comparison(bool uniform);
    Expression input_element(int depth, bool uniform);
    bool admits(size_t variable, const Want& want) const;
    bool leads_to(TypeId type, Space space, const Want& want) const;
    void collect_integers(const Expression& place, Expressions& integers);

    Tree& tree_;
    Random& random_;
    bool has_longs_;
};

// The operand, cast if its type and `other` would make a signed operation.
Expression without_sign(Expression operand, TypeId other = int_id);

}  // namespace clcheck::rich
