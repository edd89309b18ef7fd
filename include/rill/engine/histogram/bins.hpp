// Functions from a traced value to its bin, or to the number of bins if it has none. None of them branches.
#pragma once

#include <rill/engine/transfer.hpp>
#include <rill/range/transform.hpp>
#include <rill/trace/math.hpp>

#include <cmath>

namespace rill::detail {

/// For keys that are the numbers of their bins.
struct indexed_bins {
    std::uint32_t bins;

    template <class Key>
    traced<std::uint32_t> operator()(const traced<Key>& key) const {
        // A negative key becomes at least `most_bins`.
        using index = std::conditional_t<sizeof(Key) == 8, std::uint64_t, std::uint32_t>;
        return cast<std::uint32_t>(rill::min(cast<index>(key), bins));
    }
};

/// `(x - low) * bins / (high - low)` for integers, exactly, and without a division.
///
/// It is computed as `start + (x - first) * slope` in fixed point, where `first` is the lowest `T` that has a bin. Both
/// constants are rounded up. With enough digits their error stays below `1 / (high - low)`, which is the least that a
/// quotient can lack to the next integer.
template <std::integral T>
class even_integer_bins {
public:
    /// `low < high`, and neither is beyond 2^64 in magnitude.
    even_integer_bins(std::uint32_t bins, int128 low, int128 high) : bins_(bins) {
        const int128 first = std::max<int128>(low, +std::numeric_limits<T>::min());
        const int128 last = std::min<int128>(high - 1, +std::numeric_limits<T>::max());
        if (last < first) {
            start_[0] = bins;
            return;
        }
        first_ = static_cast<offset>(first);
        reach_ = static_cast<offset>(last - first);
        digits_ = 1 + divide_up(width_of(last - first) + width_of(high - low - 1), 32);
        slope_ = quotient(bins, high - low);
        start_ = quotient((first - low) * bins, high - low);
        while (digits_ > 1 && slope_[digits_ - 1] == 0 && start_[digits_ - 1] == 0) --digits_;
    }

    traced<std::uint32_t> operator()(const traced<T>& x) const {
        const traced<offset> distance = cast<offset>(x) - first_;
        std::vector<traced<std::uint32_t>> sum(start_.begin(), start_.begin() + static_cast<std::ptrdiff_t>(digits_));
        add_product(sum, cast<std::uint32_t>(distance), 0);
        if constexpr (sizeof(offset) == 8) add_product(sum, cast<std::uint32_t>(distance >> fixed(32)), 1);
        return where(distance <= reach_, sum[0], bins_);
    }

private:
    using offset = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;

    /// In base 2^32: the whole part, and then the fraction.
    using fixed_point = std::array<std::uint32_t, 6>;

    static std::size_t width_of(int128 value) {
        std::size_t width = 0;
        while (value >> width != 0) ++width;
        return width;
    }

    fixed_point quotient(int128 rest, int128 divisor) const {
        fixed_point digits{};
        for (std::size_t k = 0; k < digits_; ++k, rest = rest % divisor << 32)
            digits[k] = static_cast<std::uint32_t>(rest / divisor);
        for (std::size_t k = digits_; rest != 0 && k > 0; --k)
            if (++digits[k - 1] != 0) break;
        return digits;
    }

    /// Adds `factor * slope`, moved up by `shift` digits.
    void add_product(std::vector<traced<std::uint32_t>>& sum, const traced<std::uint32_t>& factor,
                     std::size_t shift) const {
        traced<std::uint64_t> carry;
        for (std::size_t k = digits_; k-- > shift;) {
            const traced<std::uint64_t> wide = cast<std::uint64_t>(factor) * traced<std::uint32_t>(slope_[k]) + carry;
            const traced<std::uint64_t> total = wide + sum[k - shift];
            sum[k - shift] = total;
            carry = total >> fixed(32);
        }
    }

    std::uint32_t bins_;
    offset first_ = 0, reach_ = 0;
    std::size_t digits_ = 1;
    fixed_point start_{}, slope_{};
};

/// `a <= b`, also for integers of which only one has a sign.
template <class A, class B>
traced<bool> is_at_most(const traced<A>& a, const traced<B>& b) {
    if constexpr (std::is_signed_v<usual_t<A, B>> || std::is_signed_v<A> == std::is_signed_v<B>) return a <= b;
    else if constexpr (std::is_signed_v<A>) return traced<bool>((a < fixed(A{})) | (cast<usual_t<A, B>>(a) <= b));
    else return traced<bool>((b >= fixed(B{})) & (a <= cast<usual_t<A, B>>(b)));
}

/// A binary search of ascending edges. They are copied to a tree that is stored level by level, because the few that a
/// step of the search can ask for then lie in different banks of one cache line.
template <class Edge>
class searched_bins {
public:
    template <view Edges>
    searched_bins(const Edges& edges, const target& where)
        : bins_(static_cast<std::uint32_t>(edges.size() - 1)),
          levels_(static_cast<unsigned>(std::bit_width(bins_ - 1))), tree_(scratch_view<Edge>(where, leaves() + 1)) {
        const auto edge_at = [&](const traced<std::size_t>& node) {
            // The first and the last edge stand at the two ends, and the last one also pads the tree.
            const auto height = math::clz(node) - math::clz(leaves());
            const auto rank = (((node + node + fixed(1U)) << height) >> fixed(1)) - leaves();
            return edges.read({rill::where(node == leaves(), bins_, rill::min(rank, bins_))});
        };
        run_map(make_transform{}(views::iota(std::size_t{0}, tree_.size()), edge_at), tree_, where.queue());
    }

    traced<std::uint32_t> operator()(const auto& x) const {
        const auto is_past = [&](const traced<std::size_t>& node) { return is_at_most(tree_.read({node}), x); };
        traced<std::uint32_t> node = fixed(std::uint32_t{1});
        for (unsigned level = 0; level < levels_; ++level) node = node + node + is_past(node);
        const traced<bool> is_inside(is_past({}) & !is_past(leaves()));
        return where(is_inside, node - static_cast<std::uint32_t>(leaves()), bins_);
    }

private:
    std::size_t leaves() const { return std::size_t{1} << levels_; }

    std::uint32_t bins_;
    unsigned levels_;
    buffer_view<Edge> tree_;
};

} // namespace rill::detail
