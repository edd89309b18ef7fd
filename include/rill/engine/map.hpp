// The map engine: `$out(i, $in(i))` for every `i`, with `$in` evaluated exactly once.
#pragma once

#include <rill/engine/engine_kernel.hpp>
#include <rill/engine/operands.hpp>
#include <rill/range/gather.hpp>
#include <rill/range/slice.hpp>

namespace rill::detail {

inline constexpr engine_text map_tile_text = R"(
KERNEL map($parameters) {
    const ulong tile = (ulong)get_group_id(0) * TILE;
    if (tile + TILE <= $size) {
        const ulong first = tile + get_local_id(0) * RUN;
        $item x[ROWS][RUN];
        $in_runs(first, GROUP * RUN, x);
        EACH(r, ROWS) $out_run(first + r * GROUP * RUN, x[r]);
    } else {
        for (ulong i = tile + get_local_id(0); i < $size; i += GROUP) $out(i, $in(i));
    }
}
)";

inline constexpr engine_text map_chunk_text = R"(
KERNEL map($parameters) {
    WIDE for (ulong i = CHUNK_BEGIN, end = CHUNK_END; i < end; ++i) $out(i, $in(i));
}
)";

/// An output that no cache can hold is written past them, which saves reading each of its lines first.
inline constexpr engine_text map_uncached_text = R"(
KERNEL map($parameters) {
    const ulong end = CHUNK_END;
    ulong i = CHUNK_BEGIN;
    for (; i + $run <= end; i += $run) {
        $item x[$run];
        for (ulong j = 0; j < $run; ++j) x[j] = $in(i + j);
        $out_run(i, x);
    }
    for (; i < end; ++i) $out(i, $in(i));
#ifdef __x86_64__
    __builtin_ia32_sfence();
#endif
}
)";

inline void launch_map(engine_kernel& kernel, const device_type* item, optional_queue queue,
                       engine which = engine::map) {
    if (kernel.size() == 0) return;
    kernel.aim(queue);
    const auto& accesses = kernel.recorded().accesses;
    if (!kernel.is_on(schedule::cpu)) {
        const tile_layout layout = std::max(layout_for(kernel.recorded(), access::uses::read),
                                            layout_for(kernel.recorded(), access::uses::write));
        const std::size_t tiles = kernel.use_tiles(which, {.held_per_element = item->size, .layout = layout});
        kernel.append(map_tile_text);
        return kernel.launch_once("map", tiles);
    }

    const std::size_t chunks = kernel.use_chunks(which, item->size);
    const bool in_place = overlaps(kernel.recorded(), kernel.size(), kernel.size());
    const bool writes_words = std::any_of(accesses.begin(), accesses.end(), [](const access& each) {
        return each.use == access::uses::write && each.wide();
    });
    if (writes_words && !in_place && item->is_scalar() && kernel.size() * item->size > kernel.traits().cache_size) {
        kernel.use_uncached_runs(128 / item->size);
        kernel.append(map_uncached_text);
    } else {
        if (in_place) kernel.share_pointers();
        kernel.append(map_chunk_text);
    }
    kernel.launch_once("map", chunks);
}

/// Writes what `read(position)` gives to each position of `out`, unless there is a hazard.
template <class Read, view Out>
overlap try_map_reading(const Read& read, const Out& out, optional_queue queue) {
    using item = value_t<Out>;
    if constexpr (!std::same_as<item, anything>) {
        engine_kernel kernel(out.size());
        kernel.traced_input<item>("in", read);
        kernel.output("out", out).template type<item>("item");
        if (const overlap hazard = kernel.hazard(); hazard != overlap::none) return hazard;
        launch_map(kernel, type_of<item>(), queue);
    }
    return overlap::none;
}

/// The same for the elements of `in`, which is as long.
template <view In, view Out>
overlap try_map(const In& in, const Out& out, optional_queue queue) {
    if constexpr (moves_as_words<In, Out>) return try_map(raw_of(in), raw_of(out), queue);
    else return try_map_reading([&](const position& at) { return in.read(at); }, out, queue);
}

/// Runs a kernel whose `$in` does all the work.
inline void launch_for_effects(engine_kernel& kernel, optional_queue queue, engine which = engine::map) {
    kernel.traced_output<bool>("out", discard_view{}).type<bool>("item");
    launch_map(kernel, type_of<bool>(), queue, which);
}

/// Runs `task(i)` for each `i` below `count`. A task is long enough to be a work-item's whole share, and may write.
template <class Task>
void run_tasks(std::size_t count, const Task& task, optional_queue queue) {
    engine_kernel kernel(count);
    kernel.traced_input<bool>("in", [&](const position& at) { return task(at.i), traced<bool>(); });
    launch_for_effects(kernel, queue, engine::task);
}

/// Reads `in` and writes `out` only at the positions where `mask` holds.
template <view Mask, view In, view Out>
void run_masked_map(const Mask& mask, const In& in, const Out& out, optional_queue queue) {
    if constexpr (moves_as_words<In, Out>) {
        run_masked_map(mask, raw_of(in), raw_of(out), queue);
    } else {
        engine_kernel kernel(mask.size());
        kernel.traced_input<bool>("in", [&](const position& at) {
            const position unfetched{at.i, position::walks::in_order};
            if_then(mask.read(at), [&] { write_converted(out, unfetched, in.read(unfetched)); });
            return traced<bool>();
        });
        if (const overlap hazard = kernel.hazard(); hazard != overlap::none) refuse_overlap(hazard);
        launch_for_effects(kernel, queue);
    }
}

/// Gathers of one source share a ledger. Nothing could tell other changes to the same memory from theirs.
inline void require_changes_apart(const trace& traced, std::size_t count) {
    for_each_two_outputs(traced, [&](const access& a, const access& b) {
        if (const overlap found = overlap_of(a, count, b, count, true); found != overlap::none)
            refuse("a gather whose elements are changed overlaps another range that is, by ", found.bytes, " bytes");
    });
}

/// Calls `function` once for each output of `in`, and stores what it changes in an element that it takes by reference.
template <view In, class F>
void run_for_each(const In& in, const F& function, optional_queue queue) {
    using element = traced_t<value_t<In>>;
    using checked [[maybe_unused]] = typename checked_call<F, in_place_t<element>&>::type;
    bool changed = false;
    const auto visit = [&](const position& at, const element& before) {
        in_function<void, F>({.writes = true}, [&] {
            in_place_t<element> given(before); // NOLINT(performance-unnecessary-copy-initialization): it may change
            function(given);
            const element& after = given;
            changed = changed || !same_symbols(before, after);
            write_back(in, at, before, after);
        });
    };

    engine_kernel kernel(source_size(in));
    kernel.traced_input<bool>("in", [&](const position& at) {
        for_each_output(in, at, [&](const element& x) { visit(at, x); });
        return traced<bool>();
    });
    if (!changed && !kernel.has_effects())
        refuse("for_each's function writes nothing on the device. Take the element as `auto&` to change it, or write "
               "through a rill::span; host variables that it captures cannot be written from there");
    if (const overlap hazard = kernel.hazard(); hazard == overlap::certain) {
        refuse_overlap(hazard);
    } else if (hazard == overlap::possible) {
        require_changes_apart(kernel.recorded(), kernel.size());
        kernel.note_crossed_changes();
    }
    launch_for_effects(kernel, queue);
}

/// Makes it an error of the device if two positions of `range`, which is about to be changed, are one element.
template <view V>
void require_distinct(const V& range, optional_queue queue) {
    if constexpr (may_repeat<V> && V::writable) {
        const auto rewrite = [](auto& x) { x = select<value_t<raw_t<V>>>(fixed(true), x, x); };
        run_for_each(raw_of(range), rewrite, queue);
    }
}

/// The view of a range whose elements are about to change places.
template <writable_device_range R>
view_t<R> to_rearrange(R&& range, optional_queue queue) {
    auto elements = view_of(range);
    require_distinct(elements, queue);
    return elements;
}

/// `attempt(view)` fills a view, or gives the hazard that keeps it from that. An output that may be the very elements
/// of an input, as a gather may, is filled by way of scratch memory.
template <view Out, class Attempt>
void write_in_place_or_apart(const Out& out, optional_queue queue, const Attempt& attempt) {
    const overlap hazard = attempt(out);
    if constexpr (!contiguous_device_range<Out> && !std::same_as<value_t<Out>, anything>) {
        if (hazard == overlap::possible) {
            trace written;
            add_accesses<access::uses::write>(out, written);
            const target where(queue, written.first_memory());
            const auto staged = scratch_view<value_t<Out>>(where, out.size());
            require_distinct(out, queue);
            if (attempt(staged) == overlap::none && try_map(staged, out, queue) == overlap::none) return;
        }
    }
    if (hazard != overlap::none) refuse_overlap(hazard);
}

template <view In, view Out>
void run_map(const In& in, const Out& out, optional_queue queue) {
    if constexpr (moves_as_words<In, Out>) run_map(raw_of(in), raw_of(out), queue);
    else write_in_place_or_apart(out, queue, [&](const auto& to) { return try_map(in, to, queue); });
}

} // namespace rill::detail
