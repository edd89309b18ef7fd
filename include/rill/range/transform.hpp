// Views that run a function on each element: `transform`, `filter` and `expand`.
#pragma once

#include <rill/range/adaptor.hpp>
#include <rill/range/inner_views.hpp>
#include <rill/range/outputs.hpp>
#include <rill/range/write_back.hpp>

namespace rill {
namespace detail {

/// What all views that run a function on the elements of `Base` share.
template <class Base, class F>
class function_view {
public:
    static constexpr bool writable = false;

    function_view() = default;
    function_view(Base base, const F& function) : base_(std::move(base)), function_(function) {}

    auto source_size() const { return detail::source_size(base_); }
    std::ptrdiff_t start() const { return start_of(base_); }

protected:
    Base base_;
    function_box<F> function_;
};

template <class Base, class F, class Result>
class transform_view : public view_interface<transform_view<Base, F, Result>>, public function_view<Base, F> {
public:
    static_assert(!std::is_void_v<Result>, "rill: the function of a transform must return a value");
    static_assert(!inner_range<Result>,
                  "rill: a function cannot return a row. Make a value of it, as rill::reduce(row) does");
    using value_type = Result;
    static constexpr bool at_most_one = at_most_one_output<Base>, has_numbered_outputs = numbered_outputs<Base>;

    using function_view<Base, F>::function_view;

    length_t<Base> length() const
        requires indexed_device_range<Base>
    {
        return length_of(this->base_);
    }

    auto read(const position& at) const { return detail::invoke(*this->function_, this->base_.read(at)); }

    void emit(const position& at, const auto& sink) const {
        for_each_output(this->base_, at, [&](const auto& x) { sink(detail::invoke(*this->function_, x)); });
    }

    auto count_at(const position& at) const { return this->base_.count_at(at); }

    void emit_one(const position& at, const traced<std::uint64_t>& k, const auto& sink) const {
        this->base_.emit_one(at, k, [&](const auto& x) { sink(detail::invoke(*this->function_, x)); });
    }
};

template <class Base, class Predicate>
class filter_view : public view_base, public function_view<Base, Predicate> {
public:
    using value_type = typename Base::value_type;
    static constexpr bool at_most_one = at_most_one_output<Base>;

    using function_view<Base, Predicate>::function_view;

    void emit(const position& at, const auto& sink) const {
        for_each_output(this->base_, at, [&](const auto& x) { if_then(holds(*this->function_, x), [&] { sink(x); }); });
    }

    void write_back(const position& at, const auto& before, const auto& after) const {
        detail::write_back(this->base_, at, before, after);
    }
};

/// What `expand` hands to its function. Unless `Converts`, a pushed value must become a `T` without loss.
template <class T, bool Converts>
class pusher {
public:
    template <class Sink>
    explicit pusher(const Sink* sink)
        : sink_(sink), call_([](const void* erased, const traced_t<T>& x) { (*static_cast<const Sink*>(erased))(x); }) {
    }

    template <class Value>
    void operator()(const Value& value) const {
        using pushed = host_t<Value>;
        static_assert(Converts || std::same_as<pushed, T> || (plain_number<pushed> && widens_to<pushed, T>),
                      "rill: this pushes another type than the input's. Name it, as in views::expand<T>(function)");
        const traced_t<T> converted = convert<T>(value);
        in_block<void>({}, [&] { call_(sink_, converted); });
    }

private:
    const void* sink_;
    void (*call_)(const void*, const traced_t<T>&);
};

/// For outputs that are only counted, whatever their types.
template <bool Converts>
class pusher<anything, Converts> {
public:
    template <class Sink>
    explicit pusher(const Sink* sink) : counter_(sink) {}

    void operator()(const auto&) const { counter_(true); }

private:
    pusher<bool, true> counter_;
};

template <class Base, class F, class T, bool Converts>
class expand_view : public view_base, public function_view<Base, F> {
public:
    using value_type = std::conditional_t<std::same_as<T, anything>, bool, T>;
    static constexpr bool at_most_one = false;

    using function_view<Base, F>::function_view;

    void emit(const position& at, const auto& sink) const {
        for_each_output(this->base_, at,
                        [&](const auto& x) { detail::invoke(*this->function_, x, pusher<T, Converts>(&sink)); });
    }
};

struct make_transform {
    template <device_range V, function_object F>
    auto operator()(const V& base, const F& function) const {
        return transform_view<V, F, result_t<F, value_t<V>>>(base, function);
    }

    template <inner_range R, function_object F>
    auto operator()(const R& base, const F& function) const {
        return inner_transform<R, F>(base, function);
    }
};

struct make_filter {
    template <device_range V, function_object Predicate>
    auto operator()(const V& base, const Predicate& predicate) const {
        static_assert(plain_number<result_t<Predicate, value_t<V>>>,
                      "rill: a predicate must return a bool or a number");
        return filter_view<V, Predicate>(base, predicate);
    }

    template <inner_range R, function_object Predicate>
    R operator()(const R& base, const Predicate&) const {
        static_assert(never<R>,
                      "rill: a row or span cannot be filtered. Transform it with rill::where, or loop over it");
        return base;
    }
};

template <class T>
struct make_expand {
    template <device_range V, function_object F>
    auto operator()(const V& base, const F& function) const {
        using pushed = std::conditional_t<std::is_void_v<T>, value_t<V>, T>;
        using push = pusher<pushed, !std::is_void_v<T>>;
        using checked [[maybe_unused]] = typename checked_call<F, const traced_t<value_t<V>>&, const push&>::type;
        return expand_view<V, F, pushed, !std::is_void_v<T>>(base, function);
    }
};

} // namespace detail

namespace views {

/// `transform(range, function)`. It has a size if `range` has one.
inline constexpr detail::adaptor<detail::make_transform> transform;

/// `filter(range, predicate)`: the elements for which it holds. It has no size, and fuses into what consumes it.
inline constexpr detail::adaptor<detail::make_filter> filter;

/// `expand(range, [](auto x, auto push) { ... })`: what each element pushes, in order. It has no size, and fuses into
/// what consumes it. Its elements have the type `T` if that is named, else the type of those of `range`.
template <class T = void, class... Args>
    requires detail::callable<detail::adaptor<detail::make_expand<T>>, Args...>
auto expand(Args&&... args) {
    return detail::adaptor<detail::make_expand<T>>{}(std::forward<Args>(args)...);
}

} // namespace views
} // namespace rill
