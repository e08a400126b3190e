#include <algorithm>
#include <numeric>

#include "harness/base/text.hpp"
#include "harness/rows/row.hpp"
#include "test_conformance/suites.hpp"
#include "test_conformance/vectors/layout.hpp"

namespace clcheck {
namespace {

// Lanes of a vector. The fourth of three is there, but undefined.
using Lanes = std::vector<unsigned>;

// How a row names some lanes of its first argument.
struct Selection {
    std::string suffix;
    Lanes lanes;
};
using Select = std::function<Selection(const Overload&)>;

RowBuilder add_moves(Suite& suite, const std::string& name, const std::string& signature = {}) {
    return suite.builtin(name, signature).over(all_types, vector_widths).mixes_lanes().moves_bits();
}

// For each lane of the result, the place in the tuple that it is a copy of. A place past the end is
// undefined.
using Sources = std::function<Lanes(const Overload&)>;

RowBuilder& copying(RowBuilder& row, Sources sources) {
    // The reference asks for each lane, so the last answer is kept.
    const auto remembered = [sources, asked = static_cast<const Overload*>(nullptr),
                             answer = Lanes()](const Query& query) mutable {
        if (asked != &query.overload) answer = sources(query.overload);
        asked = &query.overload;
        return answer[query.lane];
    };
    return row
        .exactly([source = std::function(remembered)](const Query& query) {
            const unsigned place = source(query);
            return place < query.arguments.size() ? Allowed::copy_of(query.arguments[place])
                                                  : Allowed::anything(query.type());
        })
        .in_batches([sources](Batch& batch) {
            const Lanes places = sources(batch.overload);
            size_t arity = 0;
            for (const VectorType type : batch.overload.parameters) arity += type.width;
            for (unsigned lane = 0; lane < batch.lanes(); ++lane) {
                if (places[lane] < arity) {
                    batch.fill(lane, [from = batch.slot(places[lane])](size_t tuple) { return from[tuple]; });
                } else {
                    batch.fill(lane, [](size_t) { return std::nullopt; });
                }
            }
        });
}

Lanes in_order(const Overload& overload) {
    Lanes lanes(overload.results.front().width);
    std::iota(lanes.begin(), lanes.end(), 0);
    return lanes;
}

void reading(RowBuilder& row, const Select& select) {
    copying(row, [select](const Overload& overload) {
        return select(overload).lanes;
    }).written([select](const Overload& overload) {
          return Code{"$0." + select(overload).suffix};
      }).gives("the lanes that it names");
}

// The target is a variable, or what the overload's pointer points at.
void writing(RowBuilder& row, const Select& select) {
    const auto sources = [select](const Overload& overload) {
        Lanes places = in_order(overload);
        unsigned next = overload.gentype.width;
        for (const unsigned lane : select(overload).lanes) {
            if (lane < places.size()) places[lane] = next;
            ++next;
        }
        return places;
    };
    copying(row, sources)
        .written([select](const Overload& overload) {
            const std::string suffix = select(overload).suffix;
            return overload.pointer_space ? Code{"*$p", text("*$p = $0;\n(*$p).{} = $1;", suffix)}
                                          : Code{"v", text("$T v = $0;\nv.{} = $1;", suffix)};
        })
        .gives("new values to the lanes that it names, and leaves the others");
}

// Lanes that differ from overload to overload, but not with the seed: they are part of what an id means.
Selection scattered(const Overload& overload, unsigned count, bool may_repeat, std::string_view letters) {
    const unsigned width = overload.gentype.width;
    // Overloads that differ only in their address space share their results.
    Random random(count, overload.gentype.name() + (may_repeat ? "" : " as a target"));
    Selection selection{"", Lanes(width)};
    std::iota(selection.lanes.begin(), selection.lanes.end(), 0);
    random.shuffle(selection.lanes);
    while (selection.lanes.size() < count)
        selection.lanes.push_back(static_cast<unsigned>(random.below(width)));
    selection.lanes.resize(count);
    if (may_repeat && count > 2) selection.lanes.back() = selection.lanes.front();
    if (width > letters.size() || (letters == "xyzw" && random.one_in(2))) {
        selection.suffix = random.one_in(2) ? "s" : "S";
        letters = random.one_in(2) ? "0123456789abcdef" : "0123456789ABCDEF";
    }
    for (const unsigned lane : selection.lanes) selection.suffix += letters[lane];
    return selection;
}

Select any_lanes(std::string_view letters) {
    return [letters](const Overload& overload) {
        return scattered(overload, overload.results.front().width, true, letters);
    };
}

Selection distinct_lanes(const Overload& overload) {
    return scattered(overload, overload.parameters[1].width, false, "xyzw");
}

void add_swizzles(Suite& suite) {
    RowBuilder values = add_moves(suite, "swizzle$n");
    RowBuilder colours =
        add_moves(suite, "swizzle$n_rgba").over(all_types, {2, 3, 4}).needs({.core_since = 300});
    RowBuilder targets = add_moves(suite, "assign_swizzle");
    for (const unsigned count : all_widths) {
        values.also(text("gentype{}(gentype)", count));
        if (count == 1 || count == 4) colours.also(text("gentype{}(gentype)", count));
        std::vector<unsigned> wide_enough = vector_widths;
        std::erase_if(wide_enough, [count](unsigned width) { return width < count; });
        targets.also(text("gentype(gentype, gentype{})", count), {}, wide_enough);
    }
    reading(values, any_lanes("xyzw"));
    reading(colours, any_lanes("rgba"));
    writing(targets, distinct_lanes);
    RowBuilder stores = add_moves(suite, "store_swizzle", "gentype(gentype, halved, gentype*)");
    writing(stores, distinct_lanes);

    RowBuilder components = add_moves(suite, "components", "gentype(gentype)");
    components.gives("each lane by its index").written([](const Overload& overload) {
        std::vector<std::string> reversed;
        for (unsigned lane = overload.gentype.width; lane-- > 0;) reversed.push_back(text("v.s{:x}", lane));
        return Code{text("($T)({})", join(reversed, ", ")), "const $T v = $0;"};
    });
    copying(components, [](const Overload& overload) {
        Lanes lanes = in_order(overload);
        std::ranges::reverse(lanes);
        return lanes;
    });
}

// Each of `path` takes half of what is left.
Select halves(const std::string& path) {
    return [path](const Overload& overload) {
        Lanes lanes(overload.gentype.padded_width());
        std::iota(lanes.begin(), lanes.end(), 0);
        for (const std::string_view half : split(path, '.')) {
            const size_t count = lanes.size() / 2;
            const size_t first = half == "hi" ? count : half == "odd" ? 1 : 0;
            const size_t step = half == "even" || half == "odd" ? 2 : 1;
            for (size_t index = 0; index < count; ++index) lanes[index] = lanes[first + step * index];
            lanes.resize(count);
        }
        return Selection{path, lanes};
    };
}

void add_halves(Suite& suite) {
    for (const std::string half : {"lo", "hi", "even", "odd"}) {
        RowBuilder values = add_moves(suite, half, "halved(gentype)");
        reading(values, halves(half));
        RowBuilder targets = add_moves(suite, "assign_" + half, "gentype(gentype, halved)");
        writing(targets, halves(half));
    }
    RowBuilder values = add_moves(suite, "hi_even");
    RowBuilder targets = add_moves(suite, "assign_odd_lo");
    for (const unsigned width : {4U, 8U, 16U}) {
        values.also(text("gentype{}(gentype)", width / 4), {}, {width});
        targets.also(text("gentype(gentype, gentype{})", width / 4), {}, {width});
    }
    reading(values, halves("hi.even"));
    writing(targets, halves("odd.lo"));
}

void add_literals(Suite& suite) {
    RowBuilder parts = add_moves(suite, "compose$n")
                           .gives("the lanes of its parts, in order")
                           .written([](const Overload& overload) {
                               std::vector<std::string> operands;
                               for (size_t index = 0; index < overload.parameters.size(); ++index)
                                   operands.push_back(text("${}", index));
                               return Code{text("($R)({})", join(operands, ", "))};
                           });
    copying(parts, in_order);
    for (const Lanes& widths : std::vector<Lanes>{{1, 1},
                                                  {1, 2},
                                                  {2, 1},
                                                  {1, 1, 1},
                                                  {2, 2},
                                                  {1, 3},
                                                  {3, 1},
                                                  {1, 2, 1},
                                                  {4, 4},
                                                  {3, 2, 3},
                                                  {1, 4, 3},
                                                  {8, 8},
                                                  {3, 8, 1, 4}}) {
        std::vector<std::string> operands;
        for (const unsigned width : widths) operands.push_back(text("gentype{}", width));
        parts.also(text("gentype({})", join(operands, ", ")), {},
                   {std::reduce(widths.begin(), widths.end())});
    }
    add_moves(suite, "splat$n", "gentype(sgentype)")
        .written("($R)($0)")
        .gives("the scalar in every lane")
        .exactly([](Scalar x) { return Allowed::copy_of(x); });
}

void add_shuffles(Suite& suite) {
    for (const unsigned sources : {1U, 2U}) {
        RowBuilder row = add_moves(suite, sources == 1 ? "shuffle" : "shuffle2")
                             .over(all_types, {2, 4, 8, 16})
                             .costs(3)
                             .gives("the lanes that the low bits of the mask choose")
                             .drawing([](const Overload& overload, std::span<Scalar> tuple, Random& random) {
                                 for (Scalar& index : tuple.last(overload.results.front().width))
                                     index.bits = random.below(32);
                             })
                             .exactly([sources](const Query& query) {
                                 const unsigned lanes = sources * query.overload.gentype.width;
                                 return Allowed::copy_of(
                                     query.arguments[query.arguments[lanes + query.lane].bits % lanes]);
                             });
        row.in_batches([sources](Batch& batch) {
            const size_t width = batch.overload.gentype.width;
            const std::array from = {batch.slot(0).values, batch.slot((sources - 1) * width).values};
            for (unsigned lane = 0; lane < batch.lanes(); ++lane) {
                batch.fill(lane, [=, mask = batch.slot(sources * width + lane)](size_t tuple) {
                    return from[(mask[tuple] & width) != 0 ? 1 : 0]
                               [tuple * width + (mask[tuple] & (width - 1))];
                });
            }
        });
        for (const unsigned width : {2U, 4U, 8U, 16U})
            row.also(text("gentype{0}(gentype, {1}ugentype{0})", width, sources == 1 ? "" : "gentype, "));
    }
}

void add_structs(Suite& suite) {
    add_moves(suite, "struct_member", "gentype(gentype, gentype, uchar)")
        .over(all_types)
        .written("pick_$T(pair, $2 & 1).member", "const holder_$T pair[2] = {{1, $0, 2}, {3, $1, 4}};",
                 "typedef struct { char before; $T member; short after; } holder_$T;\n"
                 "holder_$T pick_$T(const holder_$T* pair, int index) { return pair[index]; }")
        .gives("the member that was stored")
        .exactly([](const Query& query) {
            return Allowed::copy_of(
                query.arguments[query.arguments.back().bits % 2 * query.overload.gentype.width + query.lane]);
        })
        .in_batches([](Batch& batch) {
            const size_t width = batch.lanes();
            for (unsigned lane = 0; lane < width; ++lane) {
                const std::array slots = {batch.slot(lane), batch.slot(width + lane), batch.slot(2 * width)};
                batch.fill(lane, [slots](size_t tuple) { return slots[slots[2][tuple] % 2][tuple]; });
            }
        });
}

}  // namespace

void add_vectors(Catalogue& catalogue) {
    Suite suite("vectors");
    suite.section("vector-components");
    add_swizzles(suite);
    add_halves(suite);
    suite.section("vector-literals");
    add_literals(suite);
    suite.section("miscellaneous-vector-functions");
    add_shuffles(suite);
    suite.section("alignment-of-types");
    add_structs(suite);
    suite.add_to(catalogue);
    add_layouts(catalogue);
}

}  // namespace clcheck
