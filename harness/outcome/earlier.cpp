#include "harness/outcome/earlier.hpp"

#include "harness/base/error.hpp"
#include "harness/base/text.hpp"

namespace clcheck {

std::vector<std::string> names_of(const std::vector<Pack>& packs, const Catalogue& catalogue) {
    std::vector<std::string> names;
    for (const Pack& pack : packs) {
        const std::string& id = catalogue[{pack.group, pack.members.front()}].id;
        names.push_back(pack.members.size() == 1 ? id : text("{}:{}", id, member_ranges(pack)));
    }
    return names;
}

std::vector<Pack> packs_named(const std::vector<std::string>& names, const CaseIndex& index) {
    std::vector<Pack> packs;
    for (const std::string_view name : names) {
        const size_t colon = name.find(':');
        try {
            const CaseRef place = index.find(trim(name.substr(0, colon))).value();
            packs.push_back(colon == std::string_view::npos
                                ? Pack{place.group, {place.member}}
                                : pack_with(place, trim(name.substr(colon + 1)), index.catalogue()));
        } catch (const std::exception&) {
            throw UserError(
                text("--after {} names no case or pack; copy it from a rerun command", printable(name)));
        }
    }
    return packs;
}

}  // namespace clcheck
