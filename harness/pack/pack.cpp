#include "harness/pack/pack.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "harness/base/error.hpp"
#include "harness/base/text.hpp"
#include "harness/steps/step.hpp"

namespace clcheck {
namespace {

constexpr double block_cost = 288;
constexpr double smallest_pack_cost = 12;

// A fixed rule and no timing, so that a run can be repeated.
double pack_cost_for(const Capabilities& device) {
    return needs_small_kernels(device) ? smallest_pack_cost : 96;
}

std::vector<Pack> split_evenly(const Pack& whole, const Catalogue& catalogue, double max_cost) {
    const double total = cost_of(whole, catalogue) / catalogue.group(whole.group).weight;
    const double share = total / std::ceil(total / max_cost);
    std::vector<Pack> packs;
    double spent = 0;
    double end = 0;
    for (const uint32_t member : whole.members) {
        const double cost = catalogue[{whole.group, member}].cost;
        if (spent + cost / 2 > end) packs.push_back({whole.group, {}});
        while (spent + cost / 2 > end) end += share;
        packs.back().members.push_back(member);
        spent += cost;
    }
    return packs;
}

}  // namespace

double cost_of(const Pack& pack, const Catalogue& catalogue) {
    double cost = 0;
    for (const uint32_t member : pack.members) cost += catalogue[{pack.group, member}].cost;
    return cost * catalogue.group(pack.group).weight;
}

std::string member_ranges(const Pack& pack) {
    std::vector<std::string> ranges;
    const std::vector<uint32_t>& members = pack.members;
    for (size_t first = 0, last = 0; first < members.size(); first = ++last) {
        while (last + 1 < members.size() && members[last + 1] == members[last] + 1) ++last;
        ranges.push_back(first == last ? text("{}", members[first])
                                       : text("{}-{}", members[first], members[last]));
    }
    return join(ranges, ",");
}

Pack pack_with(CaseRef member, std::string_view ranges, const Catalogue& catalogue) {
    const auto number = [&](std::string_view digits) {
        uint32_t value = 0;
        const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
        if (error != std::errc() || end != digits.end() ||
            value >= catalogue.group(member.group).cases.size()) {
            throw UserError(text("--pack-with {} names no pack of this case; copy it from a rerun command",
                                 printable(ranges)));
        }
        return value;
    };
    std::set<uint32_t> members = {member.member};
    for (const std::string_view range : split(ranges, ',')) {
        const uint32_t last = number(range.substr(range.find('-') + 1));
        for (uint32_t each = number(range.substr(0, range.find('-'))); each <= last; ++each)
            members.insert(each);
    }
    return {member.group, {members.begin(), members.end()}};
}

std::vector<Pack> blocks_of(const std::vector<CaseRef>& selection, const Catalogue& catalogue) {
    std::vector<Pack> groups;
    for (const CaseRef place : selection) {
        if (groups.empty() || groups.back().group != place.group) groups.push_back({place.group, {}});
        groups.back().members.push_back(place.member);
    }
    std::vector<Pack> blocks;
    for (const Pack& group : groups)
        std::ranges::move(split_evenly(group, catalogue, block_cost), std::back_inserter(blocks));
    return blocks;
}

std::vector<Pack> packs_of(const Pack& block, const Catalogue& catalogue, const Capabilities& device,
                           size_t max_cases) {
    if (max_cases == 0) return split_evenly(block, catalogue, pack_cost_for(device));
    std::vector<Pack> packs;
    for (const uint32_t member : block.members) {
        if (packs.empty() || packs.back().members.size() == max_cases) packs.push_back({block.group, {}});
        packs.back().members.push_back(member);
    }
    return packs;
}

size_t most_packs_of(const Pack& block, const Catalogue& catalogue) {
    return split_evenly(block, catalogue, smallest_pack_cost).size();
}

Pack shrink(Pack pack, const std::function<bool(const Pack&)>& still_fails) {
    for (size_t length = (pack.members.size() + 1) / 2; length > 0; length /= 2) {
        for (size_t first = 0; first < pack.members.size();) {
            Pack rest = pack;
            const auto dropped = rest.members.begin() + static_cast<ptrdiff_t>(first);
            rest.members.erase(
                dropped, dropped + static_cast<ptrdiff_t>(std::min(length, rest.members.size() - first)));
            if (!rest.members.empty() && still_fails(rest)) {
                pack = std::move(rest);
            } else {
                first += length;
            }
        }
    }
    return pack;
}

std::vector<Pack> shard_of(std::vector<Pack> blocks, Shard shard, const Catalogue& catalogue) {
    const auto cost = [&](const Pack& block) {
        return std::lround(cost_of(block, catalogue)) + cost_of_a_program;
    };
    std::ranges::stable_sort(blocks, std::greater(), cost);
    std::vector<long> loads(shard.count);
    std::vector<Pack> own;
    for (Pack& block : blocks) {
        const auto lightest = std::ranges::min_element(loads);
        *lightest += cost(block);
        if (lightest - loads.begin() + 1 == shard.index) own.push_back(std::move(block));
    }
    return own;
}

std::vector<CaseRef> cases_in(const std::vector<Pack>& packs) {
    std::vector<CaseRef> cases;
    for (const Pack& pack : packs) {
        for (const uint32_t member : pack.members) cases.push_back({pack.group, member});
    }
    std::ranges::sort(cases);
    return cases;
}

}  // namespace clcheck
