// Searches and erasures in the host's short lists. Each use of a standard algorithm takes many times as long to
// compile.
#pragma once

#include <cstddef>
#include <utility>

namespace rill::detail {

/// The iterator of the first element that passes `test`, or the end.
template <class List, class Test>
auto first_where(List& list, const Test& test) {
    auto at = list.begin();
    while (at != list.end() && !test(*at)) ++at;
    return at;
}

template <class List, class Test>
bool has_any(const List& list, const Test& test) {
    for (const auto& each : list)
        if (test(each)) return true;
    return false;
}

template <class List, class Test>
bool has_only(const List& list, const Test& test) {
    for (const auto& each : list)
        if (!test(each)) return false;
    return true;
}

template <class List, class Test>
std::size_t count_where(const List& list, const Test& test) {
    std::size_t count = 0;
    for (const auto& each : list)
        if (test(each)) ++count;
    return count;
}

/// Calls `test` once for each element, in order. Gives whether it has erased any.
template <class List, class Test>
bool erase_where(List& list, const Test& test) {
    std::size_t kept = 0;
    for (auto& each : list) {
        if (test(each)) continue;
        if (auto& place = list[kept++]; &place != &each) place = std::move(each);
    }
    const bool has_erased = kept < list.size();
    while (kept < list.size()) list.pop_back();
    return has_erased;
}

template <class List, class T>
bool erase_equal(List& list, const T& value) {
    return erase_where(list, [&](const auto& each) { return each == value; });
}

/// The index of the first element that equals `value`, or the size.
template <class List, class T>
std::size_t index_in(const List& list, const T& value) {
    std::size_t index = 0;
    while (index < list.size() && !(list.data()[index] == value)) ++index;
    return index;
}

template <class List, class T>
bool contains(const List& list, const T& value) {
    for (const auto& each : list)
        if (each == value) return true;
    return false;
}

} // namespace rill::detail
