#pragma once

#include <rill/engine/radix/chunks.hpp>
#include <rill/engine/radix/lone.hpp>
#include <rill/engine/radix/radix_sort.hpp>
#include <rill/engine/radix/small.hpp>
#include <rill/engine/radix/tiles.hpp>

namespace rill::detail {

RILL_BODY plan plan_radix_sort(tracer& traced, const radix_job& job, const device_profile& device) {
    const device_traits& traits = device.traits;
    if (!traits.is_on(schedule::cpu) && traits.max_group_size < 32)
        refuse(traits.name, " allows too few work-items in a group for a GPU schedule's sort");

    const std::size_t value_size = job.values.element_size;
    const std::size_t widest_word = value_size && job.values.memory->wide_aligned ? 16 : 1;
    const std::size_t most_counted = traced.size() + (std::size_t{1} << 16); // with the padding of the last tile
    const radix_shape sorted{
        .bits = word_of_size(job.key->size),
        .value_word = word_of_size(std::size_t{1} << std::countr_zero(value_size | widest_word)),
        .value_size = value_size,
        .add = with_counter(most_counted,
                            [&]<class Count>(Count) { return traced.function<Count, Count, Count>(std::plus<>{}); }),
    };
    const std::size_t value_words = value_size / sorted.value_word->size;

    plan_builder kernel(traced, device);
    kernel.append(radix_keys_text).type("bits", sorted.bits).type("value_word", sorted.value_word);
    kernel.fill("keys", kernel.pointer(sorted.bits, job.keys.memory, job.keys.offset));
    kernel.fill("values", kernel.pointer(sorted.value_word, job.values.memory, job.values.offset * value_words));
    kernel.constant("value_words", std::max<std::size_t>(value_words, 1)).constant("has_values", value_size != 0);
    kernel.constant("fraction_bits", static_cast<std::size_t>(job.key->fraction_bits()));
    kernel.constant("is_signed", job.key->kind == device_type::kinds::signed_integer);
    kernel.constant("descending", job.order == sort_order::descending);

    if (kernel.is_on(schedule::cpu)) radix_sort_chunks(kernel, sorted);
    else if (fits_lone_tile(kernel, job.key->size)) sort_alone(kernel, sorted);
    else if (kernel.size() <= most_small_keys(device, job.key->size)) sort_small(kernel, sorted);
    else radix_sort_tiles(kernel, sorted);
    return kernel.finish();
}

RILL_BODY void run_radix_sort(const device_type* key, sort_order order, const extent& size,
                              const untyped_elements& keys, const untyped_elements& values, optional_queue queue) {
    tracer kernel(size);
    kernel.run(plan_radix_sort, {key, order, keys, values}, target(queue, keys.memory.get()));
}

} // namespace rill::detail
