// Where the ranges of a call live, and whether they share memory.
#pragma once

#include <rill/engine/overlap.hpp>
#include <rill/range/bounds.hpp>
#include <rill/range/outputs.hpp>
#include <rill/runtime/target.hpp>

namespace rill::detail {

/// A trace whose accesses are those that making the outputs of `range` needs.
template <view V>
trace accesses_of(const V& range) {
    recorder probe;
    probe.block(nullptr, {}, [&] { return for_each_output(raw_of(range), {}, [](const auto&) {}), no_node; });
    return probe.recorded();
}

/// Where a call on `range` runs.
template <view V>
target target_of(const V& range, optional_queue queue) {
    if constexpr (lies_in_buffer<V>) {
        return {queue, whole_of(range).window().memory.get()};
    } else {
        const memory_handle* const memory = accesses_of(range).first_memory();
        return {queue, memory ? memory : extent(source_size(range)).memory()};
    }
}

/// Adds what walking through `range` touches. The elements of a buffer need no tracing, so their type may be any.
template <access::uses Use, view V>
void add_accesses(const V& range, trace& all) {
    if constexpr (lies_in_buffer<V>) {
        const auto& [memory, offset, size] = whole_of(range).window();
        constexpr std::size_t bytes = sizeof(value_t<V>);
        all.accesses.push_back(memory_window<std::byte>{memory, offset * bytes, size * bytes}.anywhere(Use));
    } else if constexpr (!std::same_as<raw_t<V>, V>) {
        add_accesses<Use>(raw_of(range), all);
    } else if constexpr (!std::same_as<value_t<V>, anything>) {
        recorder probe;
        probe.block(nullptr, {}, [&] {
            const position at{{}, position::walks::in_order};
            if constexpr (Use == access::uses::read) range.read(at);
            else if constexpr (V::writable) range.write(at, blank<value_t<V>>());
            return no_node;
        });
        for (const access& each : probe.recorded().accesses)
            if (each.use == Use) all.accesses.push_back(each);
    }
}

/// Where a call on all of these runs: with the first that has memory.
template <view... V>
target target_among(optional_queue queue, const V&... ranges) {
    trace all;
    static_cast<void>(((add_accesses<access::uses::read>(ranges, all), all.first_memory()) || ...));
    return {queue, all.first_memory()};
}

/// What reading `in` and writing `out` touch.
template <view In, view Out>
trace accesses_of(const In& in, const Out& out) {
    trace both;
    add_accesses<access::uses::read>(in, both);
    add_accesses<access::uses::write>(out, both);
    return both;
}

/// Whether writing `out` may change `in`.
template <view In, view Out>
bool share_memory(const In& in, const Out& out) {
    if constexpr (contiguous_device_range<In> && contiguous_device_range<Out>) {
        const shared_storage &read = in.window().memory, &written = out.window().memory;
        if (in.size() == 0 || out.size() == 0 || !read->shares_allocation_with(*written)) return false;
    }
    return overlaps(accesses_of(in, out), capacity_of(in), capacity_of(out));
}

/// Refuses an output that shares memory with an input of another length.
template <view In, view Out>
void require_apart(const In& in, const Out& out, const char* complaint = "the output overlaps an input") {
    const trace both = accesses_of(in, out);
    require_columns_apart(both, capacity_of(out));
    const overlap found = overlap_of(both, capacity_of(in), capacity_of(out), false);
    if (found != overlap::none) refuse(complaint, " by ", found.bytes, " bytes");
}

/// Refuses an output whose columns ran into each other, which shows only once its size is known. One that is
/// on the device counts as the most that it may be.
template <view Out>
void require_columns_apart(const Out& out, const extent& outputs) {
    if constexpr (!lies_in_buffer<Out>) {
        const std::size_t count = std::min(outputs.most(), capacity_of(out));
        trace written;
        add_accesses<access::uses::write>(strided_view<Out>(out, 0, 1, count), written);
        require_columns_apart(written, count);
    }
}

/// Refuses two outputs that ran into each other, which shows only once their sizes are known.
template <view A, view B>
void require_outputs_apart(const A& a, const extent& a_outputs, const B& b, const extent& b_outputs) {
    const std::size_t a_count = std::min(a_outputs.most(), capacity_of(a));
    const std::size_t b_count = std::min(b_outputs.most(), capacity_of(b));
    require_columns_apart(a, a_count);
    require_columns_apart(b, b_count);
    if (!share_memory(a, b)) return;
    trace first, second;
    add_accesses<access::uses::write>(strided_view<A>(a, 0, 1, a_count), first);
    add_accesses<access::uses::write>(strided_view<B>(b, 0, 1, b_count), second);
    for (const access& x : first.accesses)
        for (const access& y : second.accesses) require_outputs_apart(x, a_count, y, b_count, false);
}

/// For two outputs that get the same number of elements, at most `most`. A call that does not wait never learns that
/// number, so it refuses them before it writes if they could run into each other.
template <class Form, view A, view B>
void require_room_apart(const A& a, const B& b, std::size_t most) {
    const std::size_t count = std::min({most, capacity_of(a), capacity_of(b)});
    if constexpr (!Form::waits) require_outputs_apart(a, count, b, count);
}

/// The ends of `count` keys and as many values that have been written. It refuses outputs that were too short or
/// overlap.
template <class Keys, class Values, any_length Length>
auto ends_of_columns(const Keys& keys, const Values& values, const Length& count) {
    std::pair ends(end_of_written(keys, count, "the output of keys"),
                   end_of_written(values, count, "the output of values"));
    if constexpr (std::same_as<Length, std::size_t>) require_outputs_apart(onward(keys), count, onward(values), count);
    return ends;
}

/// Uninitialised elements in the scratch memory of `where`, which last as long as the view.
template <class T>
buffer_view<T> scratch_view(const target& where, std::size_t size) {
    return buffer_view<T>(memory_window<T>{where.scratch(size, sizeof(T)), 0, size});
}

template <class T>
prefix_view<buffer_view<T>> scratch_view(const target& where, const extent& size) {
    return {scratch_view<T>(where, size.most()), size};
}

} // namespace rill::detail
