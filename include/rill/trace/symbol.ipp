#pragma once

#include <rill/trace/symbol.hpp>

namespace rill::detail {

RILL_BODY node symbol::use(const device_type* type) const {
    recorder& tape = recorder::active();
    return is_known() ? tape.emit_number({known_, type, known_ == 0}) : tape.untag(snapshot());
}

RILL_BODY void symbol::bind(node value, bool is_place) {
    value_ = recorder::active().tag(value);
    is_place_ = is_place;
}

RILL_BODY void symbol::assign(node value) {
    recorder& tape = recorder::active();
    if (is_lost_column_)
        tape.fail("for_each's function changed a copy of a zip's tuple, which changes none of the zipped ranges. "
                  "Take the tuple, and its members, as `auto&`; for a value of your own, copy one member");
    if (is_place_) {
        tape.note_effect(place());
        tape.emit(op::store, nullptr, place(), value);
    } else if (born_in_ == tape.innermost_block()) {
        value_ = tape.tag(value);
    } else {
        tape.fail("a device function or loop body assigned to a traced variable from outside it. Return the value, "
                  "or make it part of the while_loop's state");
    }
}

RILL_BODY void symbol::assign_known(std::uint64_t bits) {
    known_ = bits;
    value_ = {};
}

RILL_BODY node symbol::place() const {
    if (!is_place_) refuse("an atomic operation needs an element of a span, such as s[i], not a copy of one");
    return recorder::active().untag(value_);
}

RILL_BODY tagged_node symbol::current_block() {
    const recorder* tape = recorder::active_or_null();
    return tape ? tape->innermost_block() : tagged_node{};
}

RILL_BODY tagged_node symbol::snapshot() const {
    if (!is_place_) return value_;
    recorder& tape = recorder::active();
    const node from = place();
    return tape.tag(tape.emit(op::load, tape[from].type, from));
}

} // namespace rill::detail
