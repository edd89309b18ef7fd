#pragma once

#include <rill/ir/kept_text.hpp>
#include <rill/trace/checks.hpp>

namespace rill::detail {

RILL_BODY node check_index(node index, std::size_t size, fault kind) {
    recorder& tape = recorder::active();
    if (tape.interval_of(index).high < size) return no_node;
    const node limit = tape.emit_number({size, type_of<std::size_t>(), false});
    return tape.emit_check(tape.emit(op::less, type_of<bool>(), index, limit), kind, index, limit);
}

RILL_BODY node safe_index(node index, std::size_t size, fault kind) {
    const node check = check_index(index, size, kind);
    if (check == no_node) return index;
    recorder& tape = recorder::active();
    const device_type* const type = type_of<std::size_t>();
    return tape.emit(op::select, type, check, index, tape.emit_number({0, type, true}));
}

RILL_BODY void check_expectation(node condition, std::string_view message) {
    recorder& tape = recorder::active();
    const node key = tape.emit_number({keep_text(message).key, type_of<std::uint64_t>(), true});
    tape.emit_check(condition, fault::expectation, key, key);
}

RILL_BODY void check_at_most(node value, node limit, fault kind) {
    recorder& tape = recorder::active();
    tape.emit_check(tape.emit(op::less_equal, type_of<bool>(), value, limit), kind, value, limit);
}

RILL_BODY void check_segment(node begin, node end, node limit) {
    for (const node each : {begin, end}) check_at_most(each, limit, fault::offset_outside);
    check_at_most(begin, end, fault::offsets_descend);
}

RILL_BODY node checks_so_far() {
    recorder& tape = recorder::active();
    const node holds = tape.emit_number({1, type_of<bool>(), true});
    return tape.emit_check(holds, fault::gather_index, holds, holds);
}

RILL_BODY node checked_divisor(node dividend, node divisor) {
    recorder& tape = recorder::active();
    const interval divisors = tape.interval_of(divisor);
    if (!divisors.holds(0) && !divisors.holds(-1)) return divisor;
    const device_type* const type = tape[divisor].type;
    const interval all = interval::of(type);
    const bool may_overflow = divisors.holds(-1) && tape.interval_of(dividend).holds(all.low);
    if (!divisors.holds(0) && !may_overflow) return divisor;

    const auto literal = [&](int128 value) {
        return tape.emit_number({static_cast<std::uint64_t>(value & (all.high - all.low)), type, true});
    };
    const auto differs = [&](node value, int128 from) {
        return tape.emit(op::not_equal, type_of<bool>(), value, literal(from));
    };
    node has_quotient = differs(divisor, 0);
    if (may_overflow) {
        const node is_not_lowest = differs(dividend, all.low);
        const node fits = tape.emit(op::bit_or, type_of<bool>(), is_not_lowest, differs(divisor, -1));
        has_quotient = tape.emit(op::bit_and, type_of<bool>(), has_quotient, fits);
    }
    const fault kind = divisors.low == 0 && divisors.high == 0 ? fault::zero_host_divisor : fault::division;
    const node holds = tape.emit_check(has_quotient, kind, divisor, divisor);
    return tape.emit(op::select, type, holds, divisor, literal(1));
}

RILL_BODY void check_count(node count, std::uint64_t most) {
    check_at_most(count, recorder::active().emit_number({most, type_of<std::size_t>(), true}), fault::count_overflow);
}

} // namespace rill::detail
