// Rewrites a program for Mesa's compiler, which does not see that copying a struct reads its members. It drops a store
// to a member if another follows, even with such a copy between them. It keeps volatile stores.
#pragma once

#include <rill/emit/words.hpp>

namespace rill::detail {

/// Where the body starts of the struct or union that the token `keyword` defines, or zero if it only names one.
inline std::size_t body_after(const std::vector<std::string_view>& tokens, std::size_t keyword) {
    std::size_t names = 0, brackets = 0;
    for (std::size_t k = keyword + 1; k < tokens.size() && names < 2; ++k) {
        if (tokens[k] == "{") return k;
        if (tokens[k] == "(") ++brackets;
        else if (brackets > 0) brackets -= tokens[k] == ")";
        else if (tokens[k] != "__attribute__") names += is_identifier(tokens[k]) ? 1 : 2;
    }
    return 0;
}

/// `source`, with each member of each struct and union `volatile`.
[[gnu::cold]] inline std::string with_volatile_members(std::string_view source) {
    const std::vector<std::string_view> tokens = tokens_of(source);
    std::string result;
    std::size_t copied = 0, directive_end = 0, next_body = 0, open_bodies = 0;
    bool is_in_string = false, awaits_member = false;
    for (std::size_t k = 0; k < tokens.size(); ++k) {
        const std::string_view token = tokens[k];
        const auto at = static_cast<std::size_t>(token.data() - source.data());
        is_in_string ^= token == "\"";
        if (awaits_member && token == "#") directive_end = source.find('\n', at);
        if (is_in_string || at < directive_end) continue;

        if (awaits_member && is_identifier(token)) {
            const std::string_view declaration = source.substr(at, source.find_first_of("[{;", at) - at);
            const std::size_t place = at + (declaration.rfind('*') + 1); // a pointer is qualified after its star
            result.append(source.substr(copied, place - copied)).append("volatile ");
            copied = place;
        }
        if (token == "struct" || token == "union") next_body = body_after(tokens, k);
        const bool opens = k > 0 && k == next_body;
        if (opens) ++open_bodies;
        if (token == "}" && open_bodies > 0) --open_bodies;
        awaits_member = opens || (token == ";" && open_bodies > 0);
    }
    return result.append(source.substr(copied));
}

} // namespace rill::detail
