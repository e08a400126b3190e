// The features, the types and the shared arrays of one program.
#include "harness/base/text.hpp"
#include "test_conformance/rich_programs/generate.hpp"

namespace clcheck::rich {
namespace {

constexpr size_t largest_member = 32;
constexpr size_t most_items = largest_group * most_groups;

class DataMaker {
  public:
    DataMaker(Tree& tree, const Mix& mix, Chooser& chooser, Random& random)
        : tree_(tree), mix_(mix), chooser_(chooser), random_(random) {}

    void add_all() {
        add_array("out", Space::Global, uint_id, 0);
        add_array("in", Space::Input, uint_id, 2);
        for (unsigned index = 0; index < count_of(Feature::GlobalMemory); ++index)
            add_shared(text("g{}", index), Feature::GlobalMemory,
                       index == 0 ? uint_id : chooser_.integer_type());
        if (mix_[Feature::LocalMemory] > 0) add_shared("t0", Feature::LocalMemory, uint_id);
        for (unsigned round = 0; round < 2; ++round) {
            const size_t lanes = 2U << random_.below(3);
            if (round < count_of(Feature::Vector)) add_vector(chooser_.integer_type(), lanes);
            if (round < count_of(Feature::Union)) add_union();
            if (round < count_of(Feature::Pointer)) add_pointer();
            if (round < count_of(Feature::Struct)) add_struct();
            if (round < count_of(Feature::Array)) add_private_array();
        }
        if (count_of(Feature::Pointer) > 1) add_pointer();
        if (count_of(Feature::LocalMemory) > 1) {
            const TypeId element = part_type();
            const DataType& type = tree_.types[element];
            add_shared("t1", Feature::LocalMemory,
                       type.has_pointer || type.kind == DataType::Kind::Array ? uint_id : element);
        }
    }

  private:
    unsigned count_of(Feature feature) const { return mix_[feature] == 0 ? 0 : mix_[feature] < 4 ? 1 : 2; }

    void add_array(std::string name, Space space, TypeId element, unsigned weight) {
        Variable array{std::move(name),
                       tree_.add({DataType::Kind::Array, {element}, space == Space::Input ? most_items : 0}),
                       space};
        // Small values meet the cases of a switch.
        while (space != Space::Local && array.content.size() < most_items)
            array.content.push_back(random_.one_in(2) ? random_.below(8) : random_.bits());
        array.is_argument =
            space == Space::Local && is_integer(element) && !tree_.is_size_fixed && random_.one_in(2);
        chooser_.visible.insert(chooser_.visible.end(), weight, tree_.variables.size());
        tree_.variables.push_back(std::move(array));
    }

    void add_shared(std::string name, Feature feature, TypeId element) {
        const Space space = feature == Feature::LocalMemory ? Space::Local : Space::Global;
        add_array(std::move(name), space, element, 1 + mix_[feature] / 3);
        if (mix_[Feature::Pointer] > 0 && is_integer(element) && random_.one_in(2))
            tree_.add({DataType::Kind::Pointer, {element}, 0, space});
    }

    // An integer, or a small type that was made before.
    TypeId part_type() {
        const TypeId type = random_.below(tree_.types.size() + 8) / 2 + tree_.types.size() / 2;
        const bool fits = type < tree_.types.size() && !is_integer(type) && tree_.types[type].size > 0 &&
                          tree_.types[type].size <= largest_member;
        return fits ? type : chooser_.integer_type();
    }

    TypeId add_vector(TypeId element, size_t lanes) {
        return tree_.add({DataType::Kind::Vector, {element}, lanes});
    }

    void add_union() {
        const size_t size = 4U << random_.below(2);
        DataType type{DataType::Kind::Union};
        for (int members = random_.between(2, 4); members > 0; --members) {
            TypeId element = chooser_.integer_type();
            if (tree_.types[element].size > size) element = id_of(Type::UShort);
            const size_t length = size / tree_.types[element].size;
            if (length == 1) {
                type.parts.push_back(element);
            } else if (mix_[Feature::Vector] > 0 && random_.one_in(2)) {
                type.parts.push_back(add_vector(element, length));
            } else {
                type.parts.push_back(tree_.add({DataType::Kind::Array, {element}, length}));
            }
        }
        tree_.add(type);
    }

    void add_struct() {
        DataType type{.kind = DataType::Kind::Struct, .is_packed = random_.one_in(6)};
        for (int members = random_.between(2, 5); members > 0; --members) {
            TypeId member = type.is_packed ? chooser_.integer_type() : part_type();
            if (is_integer(member) && random_.one_in(4))
                member = tree_.add({DataType::Kind::Array, {member}, 2 + random_.below(3)});
            type.parts.push_back(member);
        }
        tree_.add(type);
    }

    void add_private_array() {
        const TypeId element = part_type();
        const bool is_long = is_integer(element) && random_.one_in(2);
        tree_.add({DataType::Kind::Array, {element}, 2 + random_.below(is_long ? 38 : 3)});
    }

    void add_pointer() {
        TypeId pointee = random_.one_in(2) ? tree_.types.size() - 1 : part_type();
        if (tree_.types[pointee].kind == DataType::Kind::Array) pointee = tree_.types[pointee].parts[0];
        if (tree_.types[pointee].kind == DataType::Kind::Array) pointee = uint_id;
        tree_.add({DataType::Kind::Pointer, {pointee}});
    }

    Tree& tree_;
    const Mix& mix_;
    Chooser& chooser_;
    Random& random_;
};

}  // namespace

Mix::Mix(const Recipe& recipe, Random& random) {
    for (unsigned& weight : weights_) weight = random.one_in(2) ? 0 : random.between(1, 2);
    for (const Feature feature : recipe.stressed) {
        if (!random.one_in(4)) weights_.at(static_cast<size_t>(feature)) = random.between(4, 9);
    }
    weights_[static_cast<size_t>(Feature::Assignment)] = random.between(10, 20);
}

void add_data(Tree& tree, const Recipe& recipe, const Mix& mix, Chooser& chooser, Random& random) {
    tree.is_size_fixed = recipe.is_size_fixed;
    tree.group_capacity = recipe.group_capacity;
    tree.has_constant_input = random.one_in(4);
    Grid& grid = tree.grid;
    grid.groups = random.between(2, most_groups);
    grid.width = random.pick(std::array{1, 2, 3, 4, 5, 7, 8, 8, 8, 12, 16, 16, 17, 32, 33, 64});
    if (random.one_in(5) && grid.width <= 16) grid.height = random.between(2, 3);
    if (grid.group_size() > tree.group_capacity) grid = {tree.group_capacity, 1, grid.groups};
    DataMaker(tree, mix, chooser, random).add_all();
}

}  // namespace clcheck::rich
