#pragma once

#include "test_conformance/language_units/forms.hpp"

namespace clcheck::language_units {

// A generated type.
struct Layout {
    enum class Kind : uint8_t { Number, Truth, Vector, Text, Pointer, Array, Struct, Union };

    bool is_aggregate() const { return kind >= Kind::Array; }
    const Layout& part(size_t index) const { return parts[kind == Kind::Array ? 0 : index]; }
    // What leads to that part: "[2]" or ".m2".
    std::string step(size_t index) const {
        return kind == Kind::Array ? text("[{}]", index) : text(".m{}", index);
    }
    // No device needs more.
    size_t most_bytes() const;
    size_t most_alignment() const;

    Kind kind;
    Type element = Type::UInt;
    // Of lanes, letters, elements or members.
    unsigned count = 1;
    std::vector<Layout> parts{};
    // Of a struct or union.
    std::string name{};
};

// Something that a pointer may be initialised with, and the value there.
struct Pointee {
    std::string address;
    uint32_t value;
};

// Draws types and their initialisers, and knows what each part of the object then holds.
class Filler {
  public:
    using Kinds = std::vector<Layout::Kind>;

    // A kind that is listed twice is drawn twice as often.
    Filler(Form& form, Kinds kinds) : form_(form), random_(form.random), kinds_(std::move(kinds)) {}

    // It has about so many scalars. Its structs and unions are declared in the form's first unit.
    Layout draw(Layout::Kind kind, unsigned scalars);
    Layout draw_aggregate(unsigned scalars) { return draw(draw_kind(true), scalars); }
    // `space` is empty, or an address space and a blank.
    std::string declaration(const Layout& layout, const std::string& name,
                            const std::string& space = "") const;
    // With `reaches_end` the last element is given, so that an array's size may be left out.
    std::string initialiser(const Layout& layout, const std::string& path = "", bool reaches_end = false);
    // For an object of which nothing is given.
    void omit(const Layout& layout, const std::string& path = "");
    // Probes what has been initialised or omitted, in the object of that name.
    void probe(const std::string& object);
    // Overwrites the same parts with other values, except for pointers.
    void spoil(const std::string& object);
    void forget() { leaves_.clear(); }

    // Values may come from the kernel's inputs.
    bool is_computed = false;
    // Of what pointers point to, as for `declaration`.
    std::string pointee_space;
    std::vector<Pointee> pointees;

  private:
    struct Leaf {
        std::string kind;
        std::string path;
        // Gives a uint; `@` is the leaf.
        std::string reading;
        uint32_t value;
        bool is_pointer = false;
    };

    Layout::Kind draw_kind(bool is_aggregate);
    std::string number(Type type, const std::string& path, bool is_lane);
    std::string truth(const std::string& path);
    std::string lanes(const Layout& layout, const std::string& path);
    std::string letters(const Layout& layout, const std::string& path);
    std::string pointer(const std::string& path);
    void add_pointer_leaf(const char* kind, const std::string& path, const std::string& reading,
                          uint32_t value);
    std::vector<size_t> choose_parts(const Layout& layout, const std::string& path, bool reaches_end);
    void add_entries(const Layout& layout, const std::string& path, const std::string& designator,
                     bool reaches_end, Names& entries);

    Form& form_;
    Random& random_;
    Kinds kinds_;
    std::vector<Leaf> leaves_;
};

}  // namespace clcheck::language_units
