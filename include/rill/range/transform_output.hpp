// An output that runs a function on what is written to it.
#pragma once

#include <rill/range/adaptor.hpp>

namespace rill {
namespace detail {

template <class T, class Base, class F>
class transform_output_view : public view_interface<transform_output_view<T, Base, F>> {
public:
    using value_type = T;
    static constexpr bool writable = true;

    transform_output_view() = default;
    transform_output_view(Base base, const F& function) : base_(std::move(base)), function_(function) {}

    auto length() const { return length_of(base_); }
    std::ptrdiff_t start() const { return start_of(base_); }

    /// It is traced only to learn which memory the view is made of. A kernel that would run it is refused.
    traced_t<T> read(const position& at) const {
        recorder::active().forbid_running("a transform_output can only be written. Read the range under it");
        base_.read(at);
        return blank<T>();
    }

    void write(const position& at, const auto& value) const {
        write_converted(base_, at, detail::invoke(*function_, convert<T>(value)));
    }

private:
    Base base_;
    function_box<F> function_;
};

} // namespace detail

namespace views {

/// An output that takes `T`s, and stores `function(x)` of each in `range`.
template <class T, detail::writable_indexed_range R, detail::function_object F>
auto transform_output(R&& range, const F& function) {
    using checked [[maybe_unused]] = detail::result_t<F, T>;
    return detail::transform_output_view<T, detail::view_t<R>, F>(detail::view_of(range), function);
}

} // namespace views
} // namespace rill
