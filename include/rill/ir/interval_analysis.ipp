#pragma once

#include <rill/ir/interval_analysis.hpp>

namespace rill::detail {

RILL_BODY interval interval::of(const device_type* type) {
    if (type->kind == device_type::kinds::boolean) return {0, 1};
    const int128 count = int128{1} << 8 * type->size;
    const bool is_signed = type->kind == device_type::kinds::signed_integer;
    return is_signed ? interval{-count / 2, count / 2 - 1} : interval{0, count - 1};
}

RILL_BODY interval interval_analysis::unwrapped(node at, int depth, const interval& all) const {
    const instruction& in = trace_[at];
    if (in.code == op::number) {
        const int128 value = all.value_with(trace_.numbers[in.number_index()].bits);
        return {value, value};
    }
    if (in.code == op::cast) return is_whole(trace_[in.a].type) ? (*this)(in.a, depth) : all;
    if (in.code == op::select) return side(in, true, depth).joined(side(in, false, depth));
    if (in.code == op::clamp) return {0, (*this)(in.b, depth).high};
    if (in.code == op::counter && !in.is_endless_counter()) {
        const int128 low = (*this)(in.a, depth).low;
        return {low, std::max(low, (*this)(in.b, depth).high - 1)};
    }
    if (in.code == op::given && in.a != no_node) return {0, std::max<int128>((*this)(in.a, depth).high - 1, 0)};
    if (in.code == op::block) return has_one_path(at) ? (*this)(trace_[last_of(at)].b, depth) : all;
    if (in.code < op::add || in.code > op::shift_right) return all;
    return combined(in.code, (*this)(in.a, depth), (*this)(in.b, depth), all);
}

RILL_BODY interval interval_analysis::combined(op code, const interval& a, const interval& b, const interval& all) {
    if (code == op::add) return {a.low + b.low, a.high + b.high};
    if (code == op::subtract) return {a.low - b.high, a.high - b.low};
    if (code == op::bit_and && (a.low >= 0 || b.low >= 0))
        return {0, std::min(a.low >= 0 ? a.high : all.high, b.low >= 0 ? b.high : all.high)};
    if (a.low < 0 || b.low < 0) return all;
    constexpr int128 safe_factor = int128{1} << 62;
    if (code == op::multiply && std::max(a.high, b.high) < safe_factor) return {a.low * b.low, a.high * b.high};
    if (code == op::divide && b.low > 0) return {a.low / b.high, a.high / b.low};
    if (code == op::remainder && b.low > 0) return {0, std::min(a.high, b.high - 1)};
    if (code == op::shift_right && b.high < 64 && all.high >> b.high > 0) return {a.low >> b.high, a.high >> b.low};
    return all;
}

RILL_BODY bool interval_analysis::has_one_path(node block) const {
    constexpr node most_instructions = 64;
    return last_of(block) - block <= most_instructions && !trace_.has(block, last_of(block), {op::fork});
}

RILL_BODY node interval_analysis::original(node at) const {
    for (; trace_[at].code == op::cast && is_whole(trace_[trace_[at].a].type); at = trace_[at].a)
        if (!interval::of(trace_[at].type).holds(interval::of(trace_[trace_[at].a].type))) break;
    return at;
}

RILL_BODY interval interval_analysis::side(const instruction& choice, bool holds, int depth) const {
    const node chosen = holds ? choice.b : choice.c;
    interval found = (*this)(chosen, depth);
    const instruction& test = trace_[choice.a];
    if (test.code != op::less || !is_whole(trace_[test.a].type)) return found;
    const node lesser = holds ? test.a : test.b, greater = holds ? test.b : test.a;
    if (original(chosen) == original(lesser)) found.high = std::min(found.high, (*this)(greater, depth).high);
    if (original(chosen) == original(greater)) found.low = std::max(found.low, (*this)(lesser, depth).low);
    if (const instruction& inner = trace_[chosen]; inner.code == op::select && original(inner.c) == original(greater))
        found.low = std::max(found.low, std::min((*this)(lesser, depth).low, (*this)(inner.b, depth).low));
    return found.low <= found.high ? found : (*this)(chosen, depth);
}

} // namespace rill::detail
