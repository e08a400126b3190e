#include <bit>

#include "harness/base/text.hpp"
#include "harness/judge/judge.hpp"

namespace clcheck {
namespace {

// The values that a place took, with the links between them.
class Graph {
  public:
    explicit Graph(size_t most_values) : table_(std::bit_ceil(2 * most_values)) {}

    struct Node {
        uint64_t value = 0;
        // How much more often it was stored than replaced.
        int64_t surplus = 0;
        // Zero for a free entry, else one more than the index of a node that it is linked with.
        size_t parent = 0;
    };

    size_t node(uint64_t value) {
        size_t at = (value * 0x9e3779b97f4a7c15 >> 32) % table_.size();
        while (table_[at].parent != 0 && table_[at].value != value) at = (at + 1) % table_.size();
        if (table_[at].parent == 0) table_[at] = {value, 0, at + 1};
        return at;
    }

    size_t root(size_t at) {
        while (table_[at].parent != at + 1) {
            table_[at].parent = table_[table_[at].parent - 1].parent;
            at = table_[at].parent - 1;
        }
        return at;
    }

    void link(uint64_t before, uint64_t after) {
        const size_t from = node(before);
        const size_t to = node(after);
        --table_[from].surplus;
        ++table_[to].surplus;
        table_[root(from)].parent = root(to) + 1;
    }

    const std::vector<Node>& nodes() const { return table_; }

  private:
    std::vector<Node> table_;
};

}  // namespace

// With one more link from the last value back to the first, a serial order is a round trip over all links.
// There is one if each value is left as often as it is reached, and all of them hang together.
std::string flaw_in(const Chain& chain, std::span<const uint8_t> memory) {
    const Type type = chain.first.type;
    const auto at = [&](size_t index) { return load_bits(&memory[index * size_of(type)], size_of(type)); };
    if (chain.last && *chain.last != at(0))
        return text("the place ends as {}, not {}", describe({type, at(0)}), describe({type, *chain.last}));
    Graph graph(2 * chain.links + 2);
    graph.link(at(0), chain.first.bits);
    for (size_t link = 0; link < chain.links; ++link) graph.link(at(2 * link + 1), at(2 * link + 2));
    const size_t start = graph.root(graph.node(chain.first.bits));
    for (const Graph::Node& node : graph.nodes()) {
        if (node.parent == 0) continue;
        if (node.surplus < 0)
            return text("{} was found more often than it was stored", describe({type, node.value}));
        if (graph.root(node.parent - 1) != start)
            return text("{} was found, but no update from the first value leads to it",
                        describe({type, node.value}));
    }
    return {};
}

}  // namespace clcheck
