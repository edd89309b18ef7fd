#pragma once

#include <rill/trace/symbol.hpp>

namespace rill::detail {

RILL_BODY node symbol::use(const device_type* type) const {
    recorder& tape = recorder::active();
    if (options_) {
        tape.untag(value_);
        node chosen = (*options_)[0]->use(type);
        for (std::size_t k = 1; k < options_->size(); ++k) {
            const node test = is_chosen(tape, k);
            chosen = tape.emit(op::select, type, test, (*options_)[k]->use(type), chosen);
        }
        return chosen;
    }
    if (is_place_) return tape.emit(op::load, type, tape.untag(value_));
    const recorder::loops_seen loops = tape.loops_since(born_);
    if (loops.first == no_node) return first_value(tape, type);
    if (turn_ == loops.latest_turn) return latest_;
    const node loaded = tape.emit(op::load, type, variable(tape, loops.first, type));
    if (born_.block == tape.innermost_block()) latest_ = loaded, turn_ = loops.latest_turn;
    return loaded;
}

RILL_BODY void symbol::bind(node value, bool is_place) {
    value_ = recorder::active().tag(value);
    is_place_ = is_place;
}

RILL_BODY void symbol::bind_choice(std::vector<symbol*> options, node index) {
    if (const node cell = chosen_cell(options, index); cell != no_node) return bind(cell, true);
    bind(index, false);
    options_ = &(recorder::active().keep<std::vector<symbol*>>() = std::move(options));
}

RILL_BODY void symbol::assign(node value) {
    recorder& tape = recorder::active();
    if (is_lost_column_)
        tape.fail("for_each's function changed a copy of a zip's tuple, which changes none of the zipped ranges. "
                  "Take the tuple, and its members, as `auto&`; for a value of your own, copy one member. "
                  "The elements of a row of a zip are always copies, and rill::transform writes them");
    const device_type* const type = tape[value].type;
    if (options_) {
        tape.untag(value_);
        for (std::size_t k = 0; k < options_->size(); ++k) {
            symbol& option = *(*options_)[k];
            const node test = is_chosen(tape, k);
            option.assign(tape.emit(op::select, type, test, value, option.use(type)));
        }
    } else if (is_place_) {
        const node place = tape.untag(value_);
        if (tape.recorded().element_under(place)) tape.note_effect(place);
        tape.emit(op::store, nullptr, place, value);
    } else if (born_.block != tape.innermost_block()) {
        tape.fail(
            "a function that is given to an algorithm or to while_loop assigned to a traced variable from outside it. "
            "Return the value, or write the loop as `for (auto i : rill::loop(n))`");
    } else if (const recorder::loops_seen loops = tape.loops_since(born_); loops.first != no_node) {
        tape.emit(op::store, nullptr, variable(tape, loops.first, type), value);
        latest_ = value, turn_ = loops.latest_turn, has_changed_as_variable_ = true;
    } else {
        value_ = tape.tag(value);
    }
}

RILL_BODY void symbol::assign_known(std::uint64_t bits) {
    known_ = bits;
    value_ = {};
}

RILL_BODY node symbol::element() const {
    recorder& tape = recorder::active();
    if (!is_place_ || !tape.recorded().element_under(tape.untag(value_)))
        refuse("an atomic operation needs an element of a span, such as s[i], not a copy of one");
    return value_.index;
}

RILL_BODY void symbol::assume_changed() {
    is_assumed_changed_ = recorder::active().loops_since(born_).first != no_node;
}

RILL_BODY tagged_node symbol::snapshot(const device_type* (*type)()) const {
    const recorder* const tape = recorder::active_or_null();
    if (!is_place_ && !options_ && (!tape || tape->loops_since(born_).first == no_node)) return value_;
    const node value = use(type());
    return recorder::active().tag(value);
}

RILL_BODY node symbol::first_value(recorder& tape, const device_type* type) const {
    return is_known() ? tape.emit_number({known_, type, known_ == 0}) : tape.untag(value_);
}

RILL_BODY node symbol::variable(recorder& tape, node loop, const device_type* type) const {
    const std::uint64_t name = std::uint64_t{born_.before} << 32 | born_.ordinal;
    return tape.emit({op::carried, loop, first_value(tape, type), no_node, type, name});
}

RILL_BODY node symbol::is_chosen(recorder& tape, std::size_t option) const {
    const node number = tape.emit_number({option, type_of<std::size_t>(), true});
    return tape.emit(op::equal, type_of<bool>(), value_.index, number);
}

RILL_BODY node symbol::chosen_cell(const std::vector<symbol*>& options, node index) {
    recorder& tape = recorder::active();
    if (options.size() < 2 || !options[0]->is_place_ || !options[1]->is_place_) return no_node;
    instruction first = tape[tape.untag(options[0]->value_)];
    const std::uint64_t stride = tape[tape.untag(options[1]->value_)].detail - first.detail;
    if (first.code != op::cell) return no_node;
    const device_type* const size = type_of<std::size_t>();
    if (stride != 1) index = tape.emit(op::multiply, size, index, tape.emit_number({stride, size, true}));
    first.b = first.b == no_node ? index : tape.emit(op::add, size, first.b, index);
    return tape.emit(first);
}

RILL_BODY void place_in_tables(const std::vector<typed_symbol>& symbols) {
    recorder& tape = recorder::active();
    std::vector<const device_type*> placed;
    for (const typed_symbol& first : symbols) {
        if (contains(placed, first.type)) continue;
        placed.push_back(first.type);
        const std::size_t count = count_where(symbols, [&](const auto& each) { return each.type == first.type; });
        instruction cell{op::cell, tape.emit({.code = op::table, .type = first.type, .detail = count})};
        cell.type = first.type;
        for (const typed_symbol& each : symbols)
            if (each.type == first.type) each.value->bind(tape.emit(cell), true), ++cell.detail;
    }
}

} // namespace rill::detail
