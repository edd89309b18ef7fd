// Stores what a function changed in the element that it took by reference.
#pragma once

#include <rill/codegen/element_access.hpp>

namespace rill::detail {

template <class Traced>
bool same_symbols(const Traced& a, const Traced& b) {
    std::vector<tagged_node> first, second;
    for_each_symbol(a, [&](const symbol& each) { first.push_back(each.identity()); });
    for_each_symbol(b, [&](const symbol& each) { second.push_back(each.identity()); });
    return first == second;
}

/// A view that is made of others has a `write_back` of its own, so that only the parts that changed are written.
template <view V, class Traced>
void write_back(const V& target, const position& at, const Traced& before, const Traced& after) {
    if (same_symbols(before, after)) return;
    if constexpr (requires { target.write_back(at, before, after); }) target.write_back(at, before, after);
    else if constexpr (V::writable) target.write(at, after);
    else refuse("for_each's function changed an element of a range that is read-only");
}

} // namespace rill::detail
