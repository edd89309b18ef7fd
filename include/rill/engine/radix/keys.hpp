// What all forms of the radix sort know about its elements, their keys and their values.
#pragma once

#include <rill/engine/radix/job.hpp>
#include <rill/engine/radix/key_words.hpp>

namespace rill::detail {

/// A key is an unsigned number, which is computed from its element wherever it is needed. A chain that fills several
/// words is sorted by each `$word` in turn, the least significant first. Elements that are their own keys are
/// `$is_plain`. They move as bits, and values move as words, so all types of one size and kind share a program.
inline constexpr library_text radix_keys_text = R"(
typedef $bits key_bits;
typedef $element element_t __attribute__((aligned($alignment)));
typedef struct { $value_word words[$value_words]; } value_t;
#define KEY_WIDTH (8 * (uint)sizeof(key_bits))
#define ALL_BITS ((key_bits)~0ul)

// An element must get the same key each time, and a CPU's built-in functions may round differently in vectorised loops.
#if $has_one_key_function
static __attribute__((noinline))
#else
RILL_INLINE
#endif
key_bits key_of($parameters, const $element x) {
    if ($words > 3 && $word == 3) return $fourth_word(x);
    if ($words > 2 && $word == 2) return $third_word(x);
    return $words > 1 && $word == 1 ? $second_word(x) : $first_word(x);
}
#define KEY_OF(x) key_of($arguments, x)
#define KEY_AT(side, i) KEY_OF(GET(side, i))
)";

// A `side_t` is one of the two places that the data can be in, from some element on. `GET` and `PUT` reach its
// elements, and `FETCH` starts moving some into a cache. `IDLE_MEMORY` is a part of the spare side.

inline constexpr library_text pointed_sides_text = R"(
typedef struct { __global element_t* elements; __global value_t* values; } side_t;

RILL_INLINE side_t side_at($parameters, const bool spare, const ulong first) {
    const side_t side = {(__global element_t*)(spare ? $spare_elements : $elements) + first,
                         (__global value_t*)(spare ? $spare_values : $values) + ($has_values ? first : 0)};
    return side;
}
#define GET(side, i) (side).elements[i]
#define PUT(side, i, x) (side).elements[i] = (x)
#define FETCH(side, i, count) RILL_PREFETCH((side).elements + (i), (count) * sizeof(element_t))
#define IDLE_MEMORY ((__global uint*)$spare_elements)
)";

inline constexpr library_text viewed_sides_text = R"(
#define IS_VIEWED
typedef struct { ulong first; bool is_spare; __global value_t* values; } side_t;

RILL_INLINE side_t side_at($parameters, const bool spare, const ulong first) {
    const side_t side = {first, spare, 0};
    return side;
}

RILL_INLINE $element get_element($parameters, const side_t side, const ulong i) {
    return side.is_spare ? $spare(side.first + i) : $data(side.first + i);
}

RILL_INLINE void put_element($parameters, const side_t side, const ulong i, const $element x) {
    if (side.is_spare) $spare_out(side.first + i, x);
    else $data_out(side.first + i, x);
}
#define GET(side, i) get_element($arguments, side, i)
#define PUT(side, i, x) put_element($arguments, side, i, x)
#define FETCH(side, i, count)
#define IDLE_MEMORY $idle
)";

/// Gives a kernel a job's keys and sides, and tells the planner of each form what it needs to know about them.
class radix_data {
public:
    radix_data(plan_builder& kernel, const radix_job& job, const traced_function& add_counts)
        : add(add_counts), value_size(job.values.element_size), kernel_(kernel), job_(job), words_(job.chain),
          word_(kernel.argument("word", std::uint32_t{0})) {
        const device_type* const own = job.chain.terms[0].type;
        const std::size_t widest_word = job.values.memory && job.values.memory->wide_aligned ? 16 : 1;
        is_plain = !job.viewed && job.chain.plain_order() != sort_order::unknown;
        has_alike_ties = job.chain.plain_order() != sort_order::unknown && !own->is_real() && value_size == 0;
        element = job.viewed ? job.viewed->data.type : is_plain ? word_of_size(own->size) : own;
        value_word = word_of_size(std::size_t{1} << std::countr_zero(value_size | widest_word));

        const bool is_wide_aligned = !job.elements.memory || job.elements.memory->wide_aligned;
        const std::size_t alignment = is_wide_aligned ? std::size_t{1} << std::countr_zero(element->size | 16) : 1;
        kernel.append(radix_keys_text).type("bits", words_.type()).type("element", element);
        kernel.constant("alignment", std::max(element->alignment, alignment)).constant("is_plain", is_plain);
        kernel.type("value_word", value_word).constant("has_values", value_size != 0);
        kernel.constant("value_words", std::max<std::size_t>(value_size / value_word->size, 1));
        use_key_functions();
    }

    std::size_t key_size() const { return words_.type()->size; }
    std::size_t words() const { return words_.count(); }

    /// The bits of a plain element that no other comes after.
    std::uint64_t last_element() const { return is_plain ? words_.last_number() : 0; }

    std::size_t idle_bytes() const { return kernel_.size() * (job_.viewed ? widest_spare().type : element)->size; }

    void use_sides(bool needs_spare = true) {
        if (job_.viewed) {
            detail::use_sides(kernel_.append(viewed_sides_text), *job_.viewed);
            kernel_.fill("idle", kernel_.pointer(type_of<std::uint32_t>(), widest_spare().memory));
            return kernel_.note_rewriting();
        }
        kernel_.append(pointed_sides_text);
        use_column("elements", "spare_elements", job_.elements, element, needs_spare);
        use_column("values", "spare_values", job_.values, value_word, needs_spare);
    }

    /// `sort` adds the launches that sort by one word.
    template <class Sort>
    void for_each_word(const Sort& sort) {
        for (auto word = static_cast<std::uint32_t>(words()); word-- > 0;) {
            kernel_.set(word_, word);
            sort();
        }
    }

    const device_type *element, *value_word;
    traced_function add; ///< adds two counts
    std::size_t value_size;
    bool is_plain, has_alike_ties;

private:
    void use_key_functions() {
        trace& traced = kernel_.recorded();
        const auto first = static_cast<node>(traced.instructions.size());
        std::optional<traced_function> function;
        std::size_t index = 0;
        for (const char* name : {"first_word", "second_word", "third_word", "fourth_word"}) {
            if (index < words()) function = words_.function(traced, index++, element);
            kernel_.fill(name, *function);
        }
        const bool has_builtins = traced.has(first, static_cast<node>(traced.instructions.size()), {op::builtin});
        kernel_.constant("words", words()).constant("has_one_key_function", has_builtins && kernel_.traits().is_cpu);
    }

    /// Fills the pointers to the elements or the values, and to their spare side. If a key reads a span, the data
    /// counts as written, so that a span of it gets a copy.
    void use_column(std::string_view name, std::string_view spare_name, const untyped_elements& column,
                    const device_type* word, bool needs_spare) {
        const std::size_t words = column.element_size / word->size, first = column.offset * words;
        const pointer_argument own = kernel_.pointer(word, column.memory, first);
        kernel_.fill(name, own);
        if (words > 0 && job_.chain.terms.has_spans) {
            access& used = kernel_.recorded().accesses[own.index()];
            used.use = access::uses::write;
            used.reach = {used.offset, used.offset + static_cast<std::int64_t>(kernel_.size() * words)};
        }
        if (words > 0 && needs_spare) kernel_.scratch(spare_name, word, kernel_.size() * words);
        else kernel_.fill(spare_name, kernel_.pointer(word, nullptr));
    }

    access widest_spare() const {
        const trace& traced = kernel_.recorded();
        const node block = job_.viewed->spare.block();
        const access* widest = nullptr;
        for (node at = block; at < traced.after(block); ++at) {
            if (traced[at].code != op::run_load) continue;
            const access& column = traced.accesses[traced[at].detail];
            if (!widest || column.type->size > widest->type->size) widest = &column;
        }
        return *widest;
    }

    plan_builder& kernel_;
    const radix_job& job_;
    key_words words_;
    number_argument word_;
};

} // namespace rill::detail
