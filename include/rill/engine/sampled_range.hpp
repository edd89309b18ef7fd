// Binary searches, and an index for a sorted range in which many needles are sought.
#pragma once

#include <rill/engine/map/map.hpp>
#include <rill/range/factories.hpp>

namespace rill::detail {

/// The first index below `size` at which `is_before(element)` fails. It stays in bounds whatever that says.
template <view V, class Index, class Predicate>
traced<Index> partition_index(const V& sorted, const traced<Index>& size, const Predicate& is_before) {
    const auto halve = [&](const auto& state) {
        const auto& [first, count] = state;
        const auto half = count >> fixed(1), past = half + fixed(Index{1});
        const traced<bool> goes_right = is_before(sorted.read({cast<std::size_t>(first + half)}));
        return std::tuple(where(goes_right, first + past, first), where(goes_right, count - past, half));
    };
    const auto any_left = [](const auto& state) { return std::get<1>(state) > 0; };
    return std::get<0>(while_loop(std::tuple(traced<Index>(), size), any_left, halve));
}

/// The size of a sorted range as a traced number, wherever that size lies.
template <view V>
traced<std::size_t> searched_size(const V& sorted) {
    if constexpr (sized_device_range<V>) return traced<std::size_t>(sorted.size());
    else return value_of(length_of(sorted));
}

template <view V, class Predicate>
traced<std::size_t> partition_index(const V& sorted, const Predicate& is_before) {
    return partition_index(sorted, searched_size(sorted), is_before);
}

/// A plain search of a long range touches another cache line at nearly every step. This keeps every 16th element, every
/// 16th of those, and every 16th of those again. The last are few enough to stay in a cache, and in each level below, a
/// search looks only at the 15 neighbours between two samples.
template <contiguous_device_range V>
class sampled_range : public view_base {
public:
    using value_type = value_t<V>;

    static bool is_worth_making(std::size_t size, std::size_t needles) {
        constexpr std::size_t least = std::size_t{1} << 16;
        return size >= least && size <= INT32_MAX && needles >= std::max(least, size / spacing);
    }

    sampled_range(const V& sorted, const target& where) : levels_{sorted} {
        for (std::size_t k = 1; k < levels_.size(); ++k) {
            const auto samples = scratch_view<value_t<V>>(where, levels_[k - 1].size() / spacing);
            run_map(strided_view<V>(levels_[k - 1], spacing - 1, spacing, samples.size()), samples, where.queue());
            levels_[k] = samples;
        }
    }

    std::size_t size() const { return levels_[0].size(); }
    auto read(const position& at) const { return levels_[0].read(at); }

    template <class Predicate>
    friend traced<std::size_t> partition_index(const sampled_range& range, const Predicate& is_before) {
        const auto size_of = [](const V& level) { return traced<index>(static_cast<index>(level.size())); };
        traced<index> before = partition_index(range.levels_.back(), size_of(range.levels_.back()), is_before);
        for (auto level = range.levels_.rbegin() + 1; level != range.levels_.rend(); ++level) {
            const traced<index> size = size_of(*level);
            before *= fixed(spacing);
            for (index half = spacing / 2; half > 0; half /= 2) {
                const traced<index> next = before + fixed(half), probe = rill::min(next, size) - fixed(index{1});
                before = where(is_before(level->read({cast<std::size_t>(probe)})), next, before);
            }
            before = rill::min(before, size);
        }
        return cast<std::size_t>(before);
    }

private:
    using index = std::uint32_t;
    static constexpr index spacing = 16;

    std::array<V, 4> levels_;
};

} // namespace rill::detail
