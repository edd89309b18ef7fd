// The storage of a `vector`. Every modifier that adds elements comes down to `replace`, which puts them in the place of
// some old ones.
#pragma once

#include <rill/algorithm/copy.hpp>
#include <rill/container/allocator.hpp>
#include <rill/container/buffer_container.hpp>

namespace rill::detail {

template <class T, class Allocator>
class growable_container : public buffer_container<T> {
public:
    /// How many elements it can hold without moving to another buffer.
    std::size_t capacity() const noexcept { return memory_ ? memory_->bytes / sizeof(T) : 0; }

    /// The most elements that its allocator can give.
    std::size_t max_size() const { return get_allocator().max_size(); }

    /// An allocator for its context.
    Allocator get_allocator() const { return Allocator(this->get_context()); }

protected:
    friend internals;
    using buffer_container<T>::memory_;
    using buffer_container<T>::size_;
    using buffer_container<T>::part;
    using buffer_container<T>::where;

    growable_container() { this->has_grown_ = std::make_shared<bool>(); }

    /// Also notes the size in the memory, where the views and iterators read it.
    void set_size(std::size_t count) noexcept {
        size_ = count;
        if (!memory_) return;
        memory_->spare_bytes = memory_->bytes - count * sizeof(T);
        memory_->guards_spare_bytes = true;
    }

    /// Takes the memory of `other`, which is about to be destroyed. Views of the old memory are refused afterwards.
    void take_over(growable_container& other) noexcept {
        this->swap_memory(other);
        if (other.memory_) other.memory_->is_abandoned = true;
        *other.has_grown_ = true;
    }

    /// Becomes a copy of `elements` in their context. It keeps its memory if that is in the same context and large
    /// enough.
    void assign_with_context(const buffer_view<const T>& elements) {
        const shared_storage& theirs = elements.window().memory;
        if (!theirs) {
            set_size(0);
        } else if (memory_ && memory_->home == theirs->home) {
            replace_with_range(everything(), elements, {});
        } else {
            growable_container made;
            made.replace_with_range({}, elements, {});
            take_over(made);
        }
    }

    /// The elements from `first` up to `last`, which new ones are to replace. An insertion replaces none.
    struct gap {
        std::size_t first, last;
    };

    gap everything() const { return {0, size_}; }
    gap at_end() const { return {size_, size_}; }

    gap gap_between(const view_iterator<buffer_view<const T>>& first,
                    const view_iterator<buffer_view<const T>>& last) const {
        if (!same_range(first.whole(), this->as_view()) || !same_range(last.whole(), this->as_view()))
            refuse(
                "the position is not an iterator of this vector, or is from before the vector moved to a new buffer");
        const std::ptrdiff_t from = first - this->cbegin(), to = last - this->cbegin();
        for (const std::ptrdiff_t index : {from, to})
            if (index < 0 || std::cmp_greater(index, size_))
                refuse("the position is at ", index, ", outside the vector of ", size_, " elements");
        if (to < from) refuse("first is at ", from, ", after last at ", to);
        return {static_cast<std::size_t>(from), static_cast<std::size_t>(to)};
    }

    void remove(gap old, optional_queue queue) {
        const std::size_t after = size_ - old.last;
        if (old.first != old.last) copy_elements(part(old.last, after), part(old.first, after), queue);
        set_size(old.first + after);
    }

    /// Moves to a buffer for exactly `room` elements.
    void reallocate(std::size_t room, optional_queue queue) {
        rebuild(room, at_end(), 0, where(queue), [](const auto&) {});
    }

    void replace_with_defaults(gap old, std::size_t count, optional_queue queue) {
        if constexpr (std::is_trivially_default_constructible_v<T>) {
            const target on = where(queue);
            replace(old, count, on, [&](const buffer_view<T>& added) {
                on.zero(*added.window().memory, added.window().offset * sizeof(T), count * sizeof(T));
            });
        } else {
            replace_with_copies(old, count, T{}, queue);
        }
    }

    void append_unwritten(std::size_t count, optional_queue queue) {
        replace(at_end(), count, where(queue), [](const buffer_view<T>&) {});
    }

    void replace_with_copies(gap old, std::size_t count, const T& value, optional_queue queue) {
        const target on = where(queue);
        replace(old, count, on, [&](const buffer_view<T>& added) { replicate(value, added, on.queue()); });
    }

    template <host_iterator I, class Sentinel>
    void replace_with_range(gap old, I first, Sentinel last, optional_queue queue) {
        with_host_array<T>(std::move(first), last, [&](const T* elements, std::size_t count) {
            if (!memory_ && count == 0 && !queue.get()) return; // so far it is tied to no context
            const target on = where(queue);
            replace(old, count, on, [&](const buffer_view<T>& added) { upload(elements, added, on.queue()); });
        });
    }

    template <host_range R>
    void replace_with_range(gap old, R& elements, optional_queue queue) {
        replace_with_range(old, std::begin(elements), std::end(elements), queue);
    }

    template <device_iterator I>
    void replace_with_range(gap old, const I& first, const I& last, optional_queue queue) {
        replace_with_range(old, between(first, last), queue);
    }

    /// `elements` may be made of this vector's own.
    template <device_range R>
    void replace_with_range(gap old, R&& elements, optional_queue queue) {
        const call_scope call("vector");
        const auto source = [&] {
            if constexpr (device_sized_range<R>) return settled(view_of(elements), queue);
            else return view_of(elements);
        }();
        const target on = memory_ ? where(queue) : target_of(source, queue);
        std::size_t count = 0;
        if constexpr (indexed_device_range<R>) count = finite(source.size());
        else count = run_count(source, on.queue());
        constexpr bool overlap_is_safe = contiguous_device_range<R> && std::same_as<value_t<R>, T>;
        replace(
            old, count, on, [&](const buffer_view<T>& added) { rill::copy(source, added.begin(), on.queue()); },
            overlap_is_safe);
    }

private:
    /// Replaces `old` by `count` new elements, which `write` puts into the view that it is given. `write` may read the
    /// old elements unless `may_overwrite` lets it write in their place. All memory is allocated before anything
    /// changes, so a failure loses none of the elements that are to stay.
    template <class Write>
    void replace(gap old, std::size_t count, const target& on, const Write& write, bool may_overwrite = true) {
        const std::size_t after = size_ - old.last, kept = old.first + after;
        const std::size_t size = kept + std::min(count, SIZE_MAX - kept); // a sum that would wrap is refused below
        if (!memory_ || size > capacity()) return rebuild(roomy(size), old, count, on, write);
        if (count == 0) return remove(old, on.queue());

        const scoped_value beyond_the_size(memory_->guards_spare_bytes, false);
        if (after == 0 && (may_overwrite || old.first == size_)) {
            write(part(old.first, count));
        } else {
            const auto staged = scratch_view<T>(on, count + after);
            write(slice(staged, 0, count));
            copy_elements(part(old.last, after), slice(staged, count, after), on.queue());
            copy_elements(staged, part(old.first, count + after), on.queue());
        }
        set_size(size);
    }

    /// Does what `replace` does, into a new buffer for `room` elements.
    template <class Write>
    void rebuild(std::size_t room, gap old, std::size_t count, const target& on, const Write& write) {
        const std::size_t after = size_ - old.last;
        growable_container made;
        made.memory_ = allocate_with<Allocator>(on.home(), room);
        made.set_size(old.first + count + after);
        if (count > 0) write(made.part(old.first, count));
        copy_elements(part(0, old.first), made.part(0, old.first), on.queue());
        copy_elements(part(old.last, after), made.part(old.first + count, after), on.queue());
        take_over(made);
    }

    /// The capacity for `size` elements. It grows by at least half, so that growing in small steps takes linear time.
    std::size_t roomy(std::size_t size) const {
        return capacity() == 0 ? size : std::max(size, std::min(capacity() + capacity() / 2, max_size()));
    }
};

} // namespace rill::detail
