#pragma once

#include <rill/range/extent.hpp>
#include <rill/runtime/error_report.hpp>

namespace rill::detail {

RILL_BODY extent::extent(const access& cell, std::size_t most) : least_(0), most_(most) {
    std::optional<fault> check;
    if (cell.type->kind == device_type::kinds::signed_integer) check = fault::negative_count;
    term_ = std::make_shared<term>(term{kinds::cell, {}, {}, check, cell});
}

RILL_BODY extent::extent(kinds kind, const extent& a, const extent& b, std::optional<fault> check) {
    const bool falls_with_b = kind == kinds::difference || kind == kinds::quotient;
    least_ = computed(kind, a.least_, falls_with_b ? b.most_ : b.least_);
    most_ = computed(kind, a.most_, falls_with_b ? b.least_ : b.most_);
    if (a.term_ || b.term_) term_ = std::make_shared<term>(term{kind, a, b, check});
}

RILL_BODY std::size_t extent::computed(kinds kind, std::size_t a, std::size_t b) {
    switch (kind) {
    case kinds::sum: return a + std::min(b, SIZE_MAX - a);
    case kinds::difference: return minus(a, b);
    case kinds::product: return a > SIZE_MAX / std::max<std::size_t>(b, 1) ? SIZE_MAX : a * b;
    case kinds::quotient: return a / std::max<std::size_t>(b, 1);
    case kinds::lesser: return std::min(a, b);
    default: return std::max(a, b);
    }
}

RILL_BODY bool extent::is_within(const extent& other) const {
    if (most_ <= other.least_ || (term_ && term_ == other.term_)) return true;
    return term_ && term_->kind == kinds::lesser && (term_->a.is_within(other) || term_->b.is_within(other));
}

RILL_BODY extent extent::fitted_into(const extent& room, fault kind) const {
    return is_within(room) ? *this : extent(kinds::lesser, *this, room, kind);
}

RILL_BODY bool extent::has_checks() const {
    return term_ && (term_->check || term_->a.has_checks() || term_->b.has_checks());
}

RILL_BODY extent extent::unchecked() const {
    extent same = *this;
    if (has_checks())
        same.term_ =
            std::make_shared<term>(term{term_->kind, term_->a.unchecked(), term_->b.unchecked(), {}, term_->cell});
    return same;
}

RILL_BODY extent extent::with_room_for_one() const {
    extent same = *this;
    if (term_) same.most_ = std::max<std::size_t>(most_, 1);
    return same;
}

RILL_BODY const access* extent::plain_cell() const {
    return term_ && term_->kind == kinds::cell && term_->cell.type == type_of<std::size_t>() ? &term_->cell : nullptr;
}

RILL_BODY void extent::for_each_cell(const std::function<void(const access&)>& visit) const {
    if (!term_) return;
    if (term_->kind == kinds::cell) visit(term_->cell);
    term_->a.for_each_cell(visit);
    term_->b.for_each_cell(visit);
}

RILL_BODY std::vector<std::uint64_t> extent::numbers() const {
    struct {
        static node emit(op, const device_type*, node, node = no_node, node = no_node) { return 0; }
        static node emit_access(op, node, const access&) { return 0; }
        node emit_number(const number& value) { return all.push_back(value.bits), 0; }

        std::vector<std::uint64_t> all;
    } tape;
    tape.all.reserve(16);
    write(tape);
    return std::move(tape.all);
}

RILL_BODY const memory_handle* extent::memory() const {
    const memory_handle* found = nullptr;
    if (term_) for_each_cell([&](const access& cell) { found = cell.memory.get(); });
    return found;
}

RILL_BODY std::size_t extent::get(optional_queue queue) const {
    if (!term_) return most_;
    const auto refuse_for = [](fault kind, std::uint64_t value, std::uint64_t limit) {
        refuse_call(noted_fault{kind, value, limit, noted_fault::no_position}.what());
    };
    if (term_->kind != kinds::cell) {
        const std::size_t a = term_->a.get(queue), b = term_->b.get(queue);
        if (term_->check && a > b) refuse_for(*term_->check, a, b);
        return computed(term_->kind, a, b);
    }
    const access& cell = term_->cell;
    const std::size_t bytes = cell.type->size, spare_bits = 64 - 8 * bytes;
    std::uint64_t bits = 0;
    target(queue, cell.memory.get())
        .read(static_cast<storage&>(*cell.memory), static_cast<std::size_t>(cell.offset) * bytes, bytes, &bits);
    const std::int64_t signed_value = static_cast<std::int64_t>(bits << spare_bits) >> spare_bits;
    if (cell.type->kind != device_type::kinds::signed_integer || signed_value >= 0) return bits;
    if (term_->check) refuse_for(*term_->check, static_cast<std::uint64_t>(signed_value), 0);
    return 0;
}

RILL_BODY void extent::add_to(call_signature& signature) const {
    signature.add_words(most_, is_on_device());
    if (!term_) return;
    signature.add_words(term_->kind, term_->check.has_value(), term_->check.value_or(fault{}));
    if (term_->kind == kinds::cell) return signature.add(term_->cell);
    term_->a.add_to(signature);
    term_->b.add_to(signature);
}

} // namespace rill::detail
