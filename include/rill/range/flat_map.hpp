// The view in which each element gives a number of outputs that it knows beforehand.
#pragma once

#include <rill/range/transform.hpp>
#include <rill/trace/control.hpp>
#include <rill/trace/math.hpp>

namespace rill {
namespace detail {

template <class Base, class Count, class F>
class flat_map_view : public view_base, public function_view<Base, F> {
    using counter = result_t<Count, value_t<Base>>;
    static_assert(std::integral<counter>, "rill: the count of views::flat_map must be an integer");
    using number = decltype(+counter{});

public:
    using value_type = result_t<F, value_t<Base>, number>;
    static_assert(!std::is_void_v<value_type>, "rill: the function of views::flat_map must return a value");
    static constexpr bool at_most_one = false, has_numbered_outputs = at_most_one_output<Base>;

    flat_map_view(Base base, const Count& count, const F& function)
        : function_view<Base, F>(std::move(base), function), count_(count) {}

    void emit(const position& at, const auto& sink) const {
        for_each_output(this->base_, at, [&](const auto& x) {
            const traced<number> count = count_of(x);
            const auto step = [&](const traced<number>& k) {
                in_block<void>({}, [&] { sink(detail::invoke(*this->function_, x, k)); });
                return k + fixed(number{1});
            };
            while_loop(
                traced<number>(), [&](const traced<number>& k) { return k < count; }, step);
        });
    }

    traced<std::uint64_t> count_at(const position& at) const {
        return fold_outputs<std::uint64_t>(this->base_, at, {}, [&](const auto&, const auto& x) {
            return cast<std::uint64_t>(rill::max(count_of(x), fixed(number{0})));
        });
    }

    void emit_one(const position& at, const traced<std::uint64_t>& k, const auto& sink) const {
        for_each_output(this->base_, at,
                        [&](const auto& x) { sink(detail::invoke(*this->function_, x, cast<number>(k))); });
    }

private:
    traced<number> count_of(const auto& x) const { return convert<number>(detail::invoke(*count_, x)); }

    function_box<Count> count_;
};

/// The number of outputs of each position of `In`.
template <numbered_outputs In>
struct output_counts : view_interface<output_counts<In>> {
    using value_type = std::uint64_t;
    static constexpr bool writable = false;

    const In& in;

    auto length() const { return source_size(in); }
    traced<std::uint64_t> read(const position& at) const { return in.count_at(at); }
};

/// A sum of counts that is too large for its type stays too large for any output.
inline constexpr auto add_counts = [](const auto& a, const auto& b) { return math::add_sat(a, b); };

struct make_flat_map {
    template <device_range R, function_object Count, function_object F>
    auto operator()(R&& range, const Count& count, const F& function) const {
        return flat_map_view<view_t<R>, Count, F>(view_of(range), count, function);
    }

    template <host_range R, class Count, class F>
    void operator()(R&&, Count&&, F&&) const = delete; // rill: this is host data. Copy it to a rill::vector

    template <function_object Count, function_object F>
    auto operator()(const Count& count, const F& function) const {
        return pipe{[=](const auto& range) { return make_flat_map{}(range, count, function); }};
    }
};

} // namespace detail

namespace views {

/// `flat_map(range, count, function)`: for each element `x` in turn, `function(x, k)` for each `k` from 0 up to
/// `count(x)`. `k` has the promoted type of the count, and a negative count gives no output. It has no size, and fuses
/// into what consumes it. A copy of it, also through `transform`, shares its work evenly however the counts differ.
inline constexpr detail::make_flat_map flat_map;

} // namespace views
} // namespace rill
