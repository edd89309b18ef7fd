// All that a meta_kernel knows before it becomes source: its text, its holes, and the trace of their functions.
#pragma once

#include <rill/codegen/trace.hpp>
#include <rill/runtime/disk_cache.hpp>

#include <functional>
#include <span>

namespace rill {
namespace detail {
class engine_text;
} // namespace detail

/// OpenCL C with `$holes`. A literal is hashed at compile time, so looking its program up costs nothing.
class kernel_text {
public:
    consteval kernel_text(const char* literal)
        : text_(literal, __builtin_strlen(literal)), hash_(detail::stable_hash(text_)) {}

    /// Text made at run time, which is hashed here. It must outlive the kernels that use it.
    explicit kernel_text(std::string_view text) : text_(text), hash_(detail::stable_hash(text_)) {}
    explicit kernel_text(const std::string& text) : kernel_text(std::string_view(text)) {}
    explicit kernel_text(std::string&&) = delete;

    std::string_view text() const { return text_; }
    std::uint64_t hash() const { return hash_; }

private:
    friend class detail::engine_text;
    kernel_text(std::string_view text, std::uint64_t hash) : text_(text), hash_(hash) {}

    std::string_view text_;
    std::uint64_t hash_;
};

namespace detail {

struct hole {
    enum class kinds : std::uint8_t {
        input,    ///< value: a block whose parameter is the index
        output,   ///< value: a block whose parameters are the index and the element
        function, ///< value: a block
        argument, ///< value: a block without parameters
        number,   ///< value: its index among the trace's numbers. A plain argument needs no tracing
        pointer,  ///< value: an access
        type,
        constant, ///< value: itself
    };

    std::string name;
    kinds kind;
    std::int64_t value = 0;
    const device_type* type = nullptr;

    node block() const { return static_cast<node>(value); }
    std::size_t index() const { return static_cast<std::size_t>(value); }
};

/// How many elements `$name_runs` and `$name_run` move: `count` runs of `length` consecutive ones.
struct run_shape {
    std::size_t length = 1;
    std::size_t count = 1;
    bool skips_filtered = false; ///< columns that a filter does not look at are loaded only where something passes it
    bool bypasses_cache = false; ///< whole words are written with `RILL_STORE_UNCACHED(word, address)`
};

/// Sets a parameter that a kernel declares by itself, before `$parameters`. It is empty while there is no value.
using own_parameter = std::function<void(kernel&)>;

template <class T>
std::uint64_t word_of(T value) {
    if constexpr (std::is_pointer_v<T>) return reinterpret_cast<std::uintptr_t>(value);
    else return static_cast<std::uint64_t>(value);
}

struct kernel_description {
    std::vector<kernel_text> texts;
    std::vector<hole> holes;
    run_shape runs;
    bool shares_pointers = false; ///< functions get one pointer for accesses that are alike
    bool packs_words = false;     ///< offsets and numbers travel many to a parameter, where there is room

    bool reads_ahead = false; ///< it may run on positions that turn out not to count

    // Only kernels in Boost.Compute's style have these.
    std::span<const own_parameter> own_parameters;
    std::span<const shared_storage> own_memory; ///< what those parameters point to
    std::string_view build_options;             ///< besides the device's

    /// Bytes that are equal for two descriptions only if their sources are, up to the values of literals.
    std::string key(const trace& traced) const {
        std::string bytes;
        bytes.reserve(traced.instructions.size() * sizeof(instruction) + holes.size() * 48 + 512);
        const auto put = [&](auto... values) {
            const std::array words{word_of(values)...};
            bytes.append(reinterpret_cast<const char*>(words.data()), sizeof words);
        };
        put(texts.size(), holes.size(), traced.accesses.size(), runs.length, runs.count, runs.skips_filtered,
            runs.bypasses_cache, shares_pointers, packs_words, traced.authors, build_options.size());
        bytes += build_options;
        for (const kernel_text& each : texts) put(each.hash(), each.text().size());
        for (const hole& each : holes) {
            put(each.name.size() << 8 | word_of(each.kind), each.value, each.type);
            bytes += each.name;
        }
        for (const access& each : traced.accesses) put(each.type, 2 * (each.step == -1) + each.wide());
        for (std::size_t i = 0; shares_pointers && i < traced.accesses.size(); ++i) put(traced.first_alike(i));
        bytes.append(reinterpret_cast<const char*>(traced.instructions.data()),
                     traced.instructions.size() * sizeof(instruction));
        return bytes;
    }
};

} // namespace detail
} // namespace rill
