// A function of two parameters as one expression, in which equal parts are one term and branches are selections.
#pragma once

#include <rill/ir/trace.hpp>

namespace rill::detail {

/// Its terms are instructions whose operands come before them, so any of them can be computed without branches.
class term_graph {
public:
    /// Which parameters a term depends on.
    enum sides : std::uint8_t { neither, first, second, both };

    /// `function` is one block that starts with its parameters.
    explicit term_graph(const trace& function) : function_(function), term_of_(function.instructions.size(), no_node) {
        if (function.instructions.size() <= most_terms) result_ = follow(1, false);
    }

    /// `no_node` if the function has loops or effects, is too long, or needs a branch to keep it from a fault.
    node result() const { return has_failed_ ? no_node : result_; }

    const std::vector<instruction>& terms() const { return terms_; }
    const instruction& operator[](node term) const { return terms_[term]; }
    sides sides_of(node term) const { return term == no_node ? neither : sides_[term]; }

    /// Whether `a` and `b` are the same expression, of the first and of the second parameter, or one term that depends
    /// on neither.
    bool mirrors(node a, node b) const {
        if (sides_of(a) != first || sides_of(b) != second) return a == b && sides_of(a) == neither;
        return forms_[a] == forms_[b];
    }

private:
    static constexpr std::size_t most_terms = 2048;

    /// The value of the paths from `at` to the end of their block.
    node follow(node at, bool is_guarded) {
        for (; !has_failed_; at = function_.after(at)) {
            const instruction& in = function_[at];
            if (in.code == op::yield) return term(in.b);
            if (in.code == op::fork) {
                const node if_true = follow(at + 1, true), if_false = follow(function_.end_of(at) + 1, true);
                has_failed_ = has_failed_ || if_true == no_node || if_false == no_node;
                return has_failed_ ? no_node : choice(term(in.a), if_true, if_false);
            }
            term_of_[at] = in.code == op::block ? follow(at + 1, is_guarded) : translated(in, is_guarded);
        }
        return no_node;
    }

    node term(node at) const { return at == no_node ? no_node : term_of_[at]; }

    node translated(const instruction& in, bool is_guarded) {
        const bool may_fail =
            in.code == op::element || (in.code == op::check && static_cast<fault>(in.detail) != fault::expectation);
        instruction same{in.code, term(in.a), term(in.b), term(in.c), in.type, in.detail};
        if (in.code == op::parameter) same.detail = terms_.size();
        if (in.code == op::number) same.detail = 2 * first_like(in.number_index());
        const std::size_t known = terms_.size();
        const node found = enter(same);
        if (may_fail ? is_guarded && found == known : in.code > op::builtin && in.code != op::load) has_failed_ = true;
        return found;
    }

    std::size_t first_like(std::size_t index) const {
        const number& own = function_.numbers[index];
        for (std::size_t k = 0;; ++k) {
            const number& other = function_.numbers[k];
            if (other.bits == own.bits && other.type == own.type && other.may_be_literal == own.may_be_literal)
                return k;
        }
    }

    /// The term for `condition ? if_true : if_false`. If both sides end in the same operation, the choice moves into
    /// its operands. So `key(a) < key(b)` is still one comparison when `key` has branches.
    node choice(node condition, node if_true, node if_false) {
        if (if_true == if_false || has_failed_) return if_true;
        const instruction a = terms_[if_true], b = terms_[if_false];
        const auto type_of_term = [&](node each) { return each == no_node ? nullptr : terms_[each].type; };
        const bool are_alike = a.code == b.code && a.code >= op::cast && a.code <= op::select && a.type == b.type &&
                               type_of_term(a.a) == type_of_term(b.a) && type_of_term(a.b) == type_of_term(b.b);
        if (!are_alike || sides_[condition] == both || sides_[if_true] != both || sides_[if_false] != both)
            return enter({op::select, condition, if_true, if_false, a.type});
        return enter(
            {a.code, choice(condition, a.a, b.a), choice(condition, a.b, b.b), choice(condition, a.c, b.c), a.type});
    }

    static node place_in(std::vector<instruction>& all, const instruction& wanted) {
        node at = 0;
        while (at < all.size() && std::memcmp(&all[at], &wanted, sizeof wanted) != 0) ++at;
        if (at == all.size()) all.push_back(wanted);
        return at;
    }

    node enter(const instruction& wanted) {
        has_failed_ = has_failed_ || ++entered_ > 2 * most_terms;
        const node at = place_in(terms_, wanted);
        if (at < sides_.size()) return at;
        const auto form = [&](node of) { return of == no_node ? no_node : forms_[of]; };
        if (wanted.code == op::parameter) {
            sides_.push_back(at == 0 ? first : second);
            forms_.push_back(place_in(known_forms_, {op::parameter}));
        } else {
            sides_.push_back(static_cast<sides>(sides_of(wanted.a) | sides_of(wanted.b) | sides_of(wanted.c)));
            forms_.push_back(place_in(known_forms_, {wanted.code, form(wanted.a), form(wanted.b), form(wanted.c),
                                                     wanted.type, wanted.detail}));
        }
        return at;
    }

    const trace& function_;
    std::vector<node> term_of_; ///< for each node of the function
    std::vector<instruction> terms_;
    std::vector<sides> sides_;
    std::vector<node> forms_; ///< equal for terms that differ only in which parameter they take
    std::vector<instruction> known_forms_;
    std::size_t entered_ = 0;
    node result_ = no_node;
    bool has_failed_ = false;
};

} // namespace rill::detail
