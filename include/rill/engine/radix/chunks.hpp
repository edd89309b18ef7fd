// The radix sort on the `cpu` schedule: one pass splits the keys into parts of about equal size, at splitters drawn
// from a sample, and then each part is finished by one core, in its cache.
#pragma once

#include <rill/engine/radix/keys.hpp>

namespace rill::detail {

inline constexpr library_text finish_part_text = R"(
#define WIDEST_DIGIT 11

// Sorts the `size` elements at `from` into `home`, which is either `from` or `other`. Only the bits in which the keys
// differ take passes.
RILL_INLINE void sort_in_cache($parameters, side_t from, side_t other, const ulong size, const bool home_is_other,
                               const bool with_values) {
    key_bits low = ALL_BITS, high = 0, differing = 0;
    const key_bits some = KEY_AT(from, 0);
    // The copy draws both sides into the cache, and lets the passes start from whichever makes them end at home.
    for (ulong i = 0; i < size; ++i) {
        const element_t x = GET(from, i);
        const key_bits key = KEY_OF(x);
        PUT(other, i, x);
        low = key < low ? key : low;
        high = key > high ? key : high;
        differing |= key ^ some;
    }
    if (with_values) for (ulong i = 0; i < size; ++i) other.values[i] = from.values[i];
    if (low == high) return;

    uint shift = popcount((key_bits)(~differing & (differing - 1)));
    const uint bits = KEY_WIDTH - clz((key_bits)(high - low)) - shift;
    const uint widest = size < 4096 ? 8 : WIDEST_DIGIT, passes = (bits + widest - 1) / widest;
    const uint width = (bits + passes - 1) / passes, mask = (1u << width) - 1;
    if (passes % 2 != home_is_other) {
        const side_t swapped = from;
        from = other;
        other = swapped;
    }

    $sum counts[1 << WIDEST_DIGIT], places[1 << WIDEST_DIGIT];
    for (uint digit = 0; digit <= mask; ++digit) counts[digit] = 0;
    for (ulong i = 0; i < size; ++i) ++counts[(key_bits)(KEY_AT(from, i) - low) >> shift & mask];
    for (uint pass = 0; pass < passes; ++pass, shift += width) {
        $sum place = 0;
        for (uint digit = 0; digit <= mask; ++digit) {
            places[digit] = place;
            place += counts[digit];
            counts[digit] = 0;
        }
        const bool more = pass + 1 < passes;
        for (ulong i = 0; i < size; ++i) {
            const element_t x = GET(from, i);
            const key_bits rest = (key_bits)(KEY_OF(x) - low) >> shift;
            const $sum at = places[rest & mask]++;
            PUT(other, at, x);
            if (with_values) other.values[at] = from.values[i];
            if (more) ++counts[rest >> width & mask];
        }
        const side_t swapped = from;
        from = other;
        other = swapped;
    }
}
)";

inline constexpr library_text lone_chunk_text = R"(
KERNEL sort_alone($parameters) {
    sort_in_cache($arguments, side_at($arguments, false, 0), side_at($arguments, true, 0), $size, false, $has_values);
}
)";

/// A key's part is the number of splitters that it is not below. The sample's range is cut into equal cells, and a
/// splitter that is alone in its cell moves to the cell's start, so most keys find their part in one look-up.
inline constexpr library_text split_text = R"(
#define PARTS $parts
#define SAMPLES $samples
#define CELLS $cells
#define CROWDED PARTS
#define LOW $splitters[PARTS - 1]
#define CELL_SHIFT $cell_parts[CELLS]

RILL_INLINE uint cell_of(const key_bits key, const key_bits low, const uint shift) {
    const key_bits cell = (key_bits)(key > low ? key - low : 0) >> shift;
    return cell < CELLS - 1 ? cell : CELLS - 1;
}

RILL_INLINE uint search_splitters($parameters, const key_bits key) {
    uint part = 0;
    RILL_UNROLL for (uint step = PARTS / 2; step > 0; step /= 2) part += key >= $splitters[part + step - 1] ? step : 0;
    return part;
}

RILL_INLINE uint part_of($parameters, const key_bits key, const key_bits low, const uint shift) {
    const uint part = $cell_parts[cell_of(key, low, shift)];
    return part != CROWDED ? part : search_splitters($arguments, key);
}

KERNEL choose_splitters($parameters) {
    const side_t home = side_at($arguments, false, 0), sample = side_at($arguments, true, 0);
    const ulong stride = $size / SAMPLES;
    for (ulong k = 0; k < SAMPLES; ++k)
        PUT(sample, k, GET(home, k * stride + (k * 0x9e3779b97f4a7c15ul >> 24) % stride));
    sort_in_cache($arguments, sample, side_at($arguments, true, SAMPLES), SAMPLES, false, false);

    const key_bits low = KEY_AT(sample, 0);
    uint shift = 0;
    while ((key_bits)(KEY_AT(sample, SAMPLES - 1) - low) >> shift >= CELLS) ++shift;
    LOW = low;
    CELL_SHIFT = shift;

    // A key that is drawn twice gets a part to itself, which then needs no sorting.
    ushort crowd[CELLS];
    for (uint cell = 0; cell < CELLS; ++cell) crowd[cell] = 0; // Mesa never ends compiling so long an initialiser
    key_bits drawn = 0;
    for (uint k = 0; k < PARTS - 1; ++k) {
        const key_bits key = KEY_AT(sample, (k + 1) * (SAMPLES / PARTS));
        $splitters[k] = key + (k > 0 && key == drawn && key < ALL_BITS);
        drawn = key;
        ++crowd[cell_of($splitters[k], low, shift)];
    }
    for (uint cell = 0, part = 0; cell < CELLS; part += crowd[cell++]) {
        const bool moves = crowd[cell] == 1 && cell > 0;
        if (moves) $splitters[part] = low + ((key_bits)cell << shift);
        $cell_parts[cell] = crowd[cell] == 0 || moves ? part + crowd[cell] : CROWDED;
    }
}

KERNEL count_parts($parameters) {
    const key_bits low = LOW;
    const uint shift = CELL_SHIFT;
    $sum counts[PARTS] = {0};
    const side_t home = side_at($arguments, false, 0);
    for (ulong i = CHUNK_BEGIN, end = CHUNK_END; i < end; ++i)
        ++counts[part_of($arguments, KEY_AT(home, i), low, shift)];
    for (uint part = 0; part < PARTS; ++part) $counts[CHUNK * PARTS + part] = counts[part];
}

KERNEL split($parameters) {
    $sum places[PARTS], place = 0;
    for (uint part = 0; part < PARTS; ++part) {
        if (CHUNK == 0) $part_starts[part] = place;
        for (uint chunk = 0; chunk < get_num_groups(0); ++chunk) {
            if (chunk == CHUNK) places[part] = place;
            place += $counts[chunk * PARTS + part];
        }
    }
    const key_bits low = LOW;
    const uint shift = CELL_SHIFT;
    const side_t from = side_at($arguments, false, 0), to = side_at($arguments, true, 0);
    for (ulong i = CHUNK_BEGIN, end = CHUNK_END; i < end; ++i) {
        const element_t x = GET(from, i);
        const $sum at = places[part_of($arguments, KEY_OF(x), low, shift)]++;
        FETCH(to, at + 63 / sizeof(element_t) + 1, 1);
        PUT(to, at, x);
        if ($has_values) {
            RILL_PREFETCH((__global char*)&to.values[at] + 64, 1);
            to.values[at] = from.values[i];
        }
    }
}

KERNEL finish_parts($parameters) {
    const ulong begin = $part_starts[CHUNK], end = CHUNK + 1 < PARTS ? $part_starts[CHUNK + 1] : $size;
    const side_t part = side_at($arguments, true, begin), home = side_at($arguments, false, begin);
    if (begin < end) sort_in_cache($arguments, part, home, end - begin, true, $has_values);
}
)";

inline void radix_sort_chunks(plan_builder& kernel, radix_data& data) {
    constexpr std::size_t parts = 256, samples = 16 * parts, cells = 4096;
    const device_type* count = data.add.type;
    const std::size_t chunks = kernel.use_chunks(tuning_row::radix, data.element->size);
    data.use_sides();
    kernel.append(finish_part_text).type("sum", count);
    const extent is_split = one_if_below(1, kernel.parts()) * one_if_below(2 * samples - 1, kernel.length());
    const extent is_alone = kernel.length().at_most(1).less_by(is_split);
    if (is_alone.most() > 0) kernel.append(lone_chunk_text);
    if (is_split.most() == 0) return data.for_each_word([&] { kernel.launch("sort_alone", is_alone); });

    kernel.append(split_text).constant("parts", parts).constant("samples", samples).constant("cells", cells);
    kernel.scratch("splitters", word_of_size(data.key_size()), parts);
    kernel.scratch("cell_parts", type_of<std::uint16_t>(), cells + 1);
    kernel.scratch("counts", count, chunks * parts);
    kernel.scratch("part_starts", count, parts);
    data.for_each_word([&] {
        kernel.launch("sort_alone", is_alone);
        kernel.launch("choose_splitters", is_split);
        kernel.launch("count_parts", is_split * kernel.parts());
        kernel.launch("split", is_split * kernel.parts());
        kernel.launch("finish_parts", is_split * parts);
    });
}

} // namespace rill::detail
