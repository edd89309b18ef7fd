// The radix sort engine: a stable sort of numbers that lie side by side, with values of any type or none.
#pragma once

#include <rill/codegen/order_analysis.hpp>
#include <rill/engine/radix/chunks.hpp>
#include <rill/engine/radix/lone.hpp>
#include <rill/engine/radix/small.hpp>
#include <rill/engine/radix/tiles.hpp>

namespace rill::detail {

/// Elements of `element_size` bytes, from element `offset` on. A size of zero means that there are none.
struct untyped_elements {
    shared_storage memory;
    std::size_t offset = 0;
    std::size_t element_size = 0;

    untyped_elements() = default;

    template <class T>
    explicit untyped_elements(const memory_window<T>& window)
        : memory(window.memory), offset(window.offset), element_size(sizeof(T)) {}
};

inline void run_radix_sort(const device_type* key, sort_order order, std::size_t size, const untyped_elements& keys,
                           const untyped_elements& values, optional_queue queue) {
    const std::size_t value_size = values.element_size,
                      widest_word = value_size && values.memory->wide_aligned ? 16 : 1;
    const device_type* bits = word_of_size(key->size);
    const device_type* value_word = word_of_size(std::size_t{1} << std::countr_zero(value_size | widest_word));
    const std::size_t value_words = value_size / value_word->size;

    engine_kernel kernel(size);
    kernel.bind("keys", bits, keys.memory, keys.offset);
    kernel.bind("values", value_word, values.memory, values.offset * value_words);
    kernel.aim(queue);
    const device_traits& traits = kernel.traits();
    if (!kernel.is_on(schedule::cpu) && traits.max_group_size < 32)
        refuse(traits.name, " allows too few work-items in a group for a GPU schedule's sort");

    kernel.append(radix_keys_text);
    kernel.name_type("bits", bits);
    kernel.name_type("value_word", value_word);
    kernel.constant("value_words", std::max<std::size_t>(value_words, 1)).constant("has_values", value_size != 0);
    kernel.constant("is_float", key->kind == device_type::kinds::floating);
    kernel.constant("is_signed", key->kind == device_type::kinds::signed_integer);
    kernel.constant("descending", order == sort_order::descending);

    // The padding of the last tile is counted too.
    const device_type* count = nullptr;
    with_counter(size + (std::size_t{1} << 16), [&]<class Count>(Count) {
        kernel.traced_function<Count, Count, Count>("combine", std::plus<>{});
        kernel.name_type("sum", count = type_of<Count>());
    });
    if (fits_lone_tile(kernel, key->size)) return sort_alone(kernel, key->size);

    kernel.append(radix_sides_text);
    kernel.scratch("spare_keys", bits, size);
    if (value_size) kernel.scratch("spare_values", value_word, size * value_words);
    else kernel.bind("spare_values", value_word, nullptr);

    if (kernel.is_on(schedule::cpu)) radix_sort_chunks(kernel, bits, count);
    else if (size <= most_small_keys(traits, key->size)) sort_small(kernel, key->size);
    else radix_sort_tiles(kernel, key->size, value_size, count);
}

} // namespace rill::detail
