// Turns a chain of keys into functions that give unsigned words, whose order is the chain's.
#pragma once

#include <rill/engine/chain_writer.hpp>
#include <rill/engine/plan_builder.hpp>

namespace rill::detail {

/// The most words that the keys of a chain may fill. A word holds whole keys, of up to 64 bits together.
inline constexpr std::size_t most_key_words = 4;

class key_words {
public:
    explicit key_words(const key_chain& chain) : chain_(chain) {
        std::size_t used = 0, widest = 8;
        for (std::size_t k = 0; k < chain.keys.size(); ++k) {
            if (k == 0 || used + width_of(k) > 64) firsts_.push_back(k), used = 0;
            widest = std::max(widest, used += width_of(k));
        }
        firsts_.push_back(chain.keys.size());
        type_ = word_of_size(std::bit_ceil(divide_up(widest, 8)));
    }

    std::size_t count() const { return firsts_.size() - 1; }
    const device_type* type() const { return type_; }

    /// Adds the function that gives an element's word `index`, of which the first is the most significant. An `element`
    /// that is its own key may come as plain bits.
    traced_function function(trace& traced, std::size_t index, const device_type* element) {
        trace_appender tape(traced);
        tape_ = &tape;
        traced.authors ^= index == 0 ? chain_.terms.authors : 0;
        const node block = tape.block(type_, [&] {
            key_reader read(chain_, tape, tape.emit({.code = op::parameter, .type = element}));
            node word = no_node;
            for (std::size_t k = firsts_[index]; k < firsts_[index + 1]; ++k) {
                const node part = tape.emit(op::cast, type_, ordered(chain_.keys[k], read));
                if (word != no_node) word = tape.emit(op::shift_left, type_, word, literal(type_, width_of(k)));
                word = word == no_node ? part : tape.emit(op::bit_or, type_, word, part);
            }
            return word;
        });
        traced.has_spans = traced.has_spans || chain_.terms.has_spans;
        return {block, type_};
    }

    /// The bits of a number that no other comes after, for a chain that is in plain order.
    std::uint64_t last_number() const {
        const device_type* const number = chain_.type_of(chain_.keys[0]);
        if (number->is_real()) return all_bits(number);
        const std::uint64_t least = number->kind == device_type::kinds::signed_integer ? sign_bit(number) : 0;
        return chain_.plain_order() == sort_order::descending ? least : least ^ all_bits(number);
    }

private:
    static std::uint64_t sign_bit(const device_type* number) { return std::uint64_t{1} << (8 * number->size - 1); }
    static std::uint64_t all_bits(const device_type* number) { return 2 * sign_bit(number) - 1; }

    std::size_t width_of(std::size_t key) const {
        const device_type* const number = chain_.type_of(chain_.keys[key]);
        return number->is_boolean() && chain_.keys.size() > 1 ? 1 : 8 * number->size;
    }

    node literal(const device_type* type, std::uint64_t bits) { return tape_->emit_number({bits, type, true}); }

    /// An unsigned number that ascends in the order wanted. Both zeros give the same one, and NaNs the highest.
    node ordered(const key_chain::key& key, key_reader& read) {
        trace_appender& tape = *tape_;
        const device_type *const number = chain_.type_of(key), *const bits = word_of_size(number->size);
        const bool descends = key.order == sort_order::descending;
        node value = tape.emit(number->is_real() ? op::reinterpret : op::cast, bits, read(key));
        if (number->is_boolean() && chain_.keys.size() > 1)
            return descends ? tape.emit(op::bit_xor, bits, value, literal(bits, 1)) : value;
        if (number->kind == device_type::kinds::signed_integer)
            value = tape.emit(op::bit_xor, bits, value, literal(bits, sign_bit(number)));
        if (!number->is_real()) return descends ? tape.emit(op::complement, bits, value) : value;

        const node sign = literal(bits, sign_bit(number));
        const node magnitude = tape.emit(op::bit_and, bits, value, literal(bits, sign_bit(number) - 1));
        const node is_early = tape.emit(descends ? op::less : op::greater_equal, type_of<bool>(), value, sign);
        const node early = tape.emit(op::subtract, bits, sign, magnitude);
        const node finite = tape.emit(op::select, bits, is_early, early, tape.emit(op::add, bits, sign, magnitude));
        const node infinity = literal(bits, sign_bit(number) - (std::uint64_t{1} << number->fraction_bits()));
        const node is_nan = tape.emit(op::greater, type_of<bool>(), magnitude, infinity);
        return tape.emit(op::select, bits, is_nan, literal(bits, all_bits(number)), finite);
    }

    const key_chain& chain_;
    std::vector<std::size_t> firsts_; ///< the first key of each word, and then the number of keys
    const device_type* type_;
    trace_appender* tape_ = nullptr;
};

} // namespace rill::detail
