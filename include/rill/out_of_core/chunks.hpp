// The pipeline that passes a host range through the device, a chunk at a time.
#pragma once

#include <rill/algorithm/copy.hpp>
#include <rill/runtime/side_by_side.hpp>

#include <optional>
#include <span>

namespace rill::detail {

/// What `rill::streamed` gives. `R` is a reference, unless the range was a temporary.
template <class R>
struct streamed_range : streamed_base {
    using value_type = std::iter_value_t<decltype(std::begin(std::declval<R&>()))>;

    R elements;
    std::optional<std::size_t> budget;
};

template <streamed_input S>
using element_t = typename std::remove_cvref_t<S>::value_type;

template <streamed_input S>
using chunk_t = buffer_view<element_t<S>>;

/// Bytes of device memory that the work on one chunk takes.
struct chunk_needs {
    std::size_t per_element = 0, fixed = 0;

    chunk_needs operator+(chunk_needs more) const { return {per_element + more.per_element, fixed + more.fixed}; }
};

/// Takes elements off a host range: where they lie, or else gathered in an array that the next call reuses.
template <class I, class Sentinel>
class chunk_reader {
public:
    using value_type = std::iter_value_t<I>;
    static constexpr bool in_place = std::contiguous_iterator<I> && std::sized_sentinel_for<Sentinel, I>;

    chunk_reader(I first, Sentinel last) : first_(std::move(first)), last_(std::move(last)) {}

    std::span<const value_type> take(std::size_t most) {
        if constexpr (in_place) {
            const std::size_t count = std::min(most, static_cast<std::size_t>(last_ - first_));
            return {std::to_address(std::exchange(first_, advanced(first_, count))), count};
        } else {
            gathered_.clear();
            for (; gathered_.size() < most && first_ != last_; ++first_) gathered_.push_back(*first_);
            return {reinterpret_cast<const value_type*>(gathered_.data()), gathered_.size()};
        }
    }

private:
    I first_;
    Sentinel last_;
    std::vector<staged_t<value_type>> gathered_;
};

/// The most elements for which two chunks and `work` fit the budget, up to the size beyond which nothing is gained.
std::size_t chunk_size_for(std::size_t element_size, bool in_place, chunk_needs work,
                           std::optional<std::size_t> given_budget, const target& where);

/// One pass over a streamed range. Making it checks the budget, and reads nothing.
template <streamed_input S>
class chunk_pipeline {
public:
    chunk_pipeline(S& input, chunk_needs work, const target& where)
        : input_(input), where_(where),
          chunk_size_(chunk_size_for(sizeof(element), reader::in_place, work, input.budget, where)) {}

    /// Calls `step` with each chunk in order, on the caller's thread, while another thread uploads the next.
    template <class Step>
    void run(const Step& step) const {
        const call_scope call("");
        reader source(std::begin(input_.elements), std::end(input_.elements));
        std::span<const element> coming = source.take(chunk_size_);
        if (coming.empty()) return;
        chunk_t<S> current = scratch_view<element>(where_, coming.size());
        upload(coming.data(), current, where_.queue());

        if (coming = source.take(chunk_size_); !coming.empty()) {
            const command_queue second_queue(where_.home().get_context(), where_.queue().get_device());
            const target beside(second_queue, current.window().memory.get());
            chunk_t<S> next = scratch_view<element>(where_, coming.size());
            for (; !coming.empty(); coming = source.take(chunk_size_)) {
                next = slice(next, 0, coming.size());
                hand_over(current, where_);
                hand_over(next, beside);
                side_by_side(2, [&](std::size_t thread) {
                    if (thread == 0) step(std::as_const(current));
                    else upload(coming.data(), next, second_queue);
                });
                call_scope::current().first_position += current.size();
                std::swap(current, next);
            }
        }
        step(std::as_const(current));
    }

    /// The same for a `step` that gives a view of its results, which go to the host.
    template <class Out, class Step>
    Out run_into(Out out, const Step& step) const {
        if constexpr (reader::in_place && std::contiguous_iterator<Out>) require_not_ahead(std::to_address(out));
        run([&](const chunk_t<S>& chunk) { out = rill::copy(step(chunk), std::move(out), where_.queue()); });
        return out;
    }

private:
    using element = element_t<S>;
    using reader = chunk_reader<decltype(std::begin(std::declval<S&>().elements)),
                                decltype(std::end(std::declval<S&>().elements))>;

    /// Moves a chunk to another queue, which then waits for all the work on the old one. So it must be called before
    /// either queue is given more work.
    static void hand_over(const chunk_t<S>& chunk, const target& to) { to.follow(*chunk.window().memory); }

    void require_not_ahead(const void* out) const {
        const auto all = reader(std::begin(input_.elements), std::end(input_.elements)).take(unbounded);
        const auto ahead = reinterpret_cast<std::uintptr_t>(out) - reinterpret_cast<std::uintptr_t>(all.data());
        if (ahead > 0 && ahead < all.size_bytes())
            refuse_call("the output starts ", ahead,
                        " bytes into the input, and would overwrite what has yet to be read");
    }

    S& input_;
    const target& where_;
    std::size_t chunk_size_;
};

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/out_of_core/chunks.ipp>
#endif
