// The two steps of a sample sort that take messages: finding where to cut each rank's sorted run, and sending the
// parts.
#pragma once

#include <rill/algorithm/copy.hpp>
#include <rill/algorithm/search.hpp>
#include <rill/mpi/collective.hpp>
#include <rill/range/reorder.hpp>

#include <map>
#include <numeric>
#include <random>

namespace rill::detail {

/// Finds the cuts through all ranks' sorted runs that have given numbers of elements before them.
///
/// Equal keys are ordered by rank and then by position, so any element names one cut, however keys repeat. Each round
/// draws samples between the two known cuts nearest to each goal, and all ranks add up their elements before each
/// sample. That narrows a gap about 64-fold, and a short one is drawn whole, so the goals are met exactly.
template <class Key, class Order>
class cut_finder {
public:
    cut_finder(rank_group& ranks, const buffer_view<Key>& run, const Order& order, const target& where)
        : ranks_(ranks), run_(run), order_(order), where_(where), random_(ranks.rank()) {}

    /// Where each of those cuts crosses this rank's run. `goals` ascend from 0 to the number of all elements.
    std::vector<std::size_t> find(const std::vector<std::size_t>& goals) {
        known_ = {{0, 0}, {goals.back(), run_.size()}};
        const auto is_met = [&](std::size_t goal) { return known_.contains(goal); };
        for (int round = 0; !std::ranges::all_of(goals, is_met); ++round) {
            if (round == most_rounds) refuse_order();
            std::vector<std::size_t> drawn;
            for (const std::size_t goal : goals)
                if (!is_met(goal)) draw_around(goal, drawn);
            learn_cuts_at(drawn);
        }
        std::vector<std::size_t> cuts;
        cuts.reserve(goals.size());
        for (const std::size_t goal : goals) cuts.push_back(known_[goal]);
        return cuts;
    }

private:
    static constexpr std::size_t samples_per_gap = 128;
    static constexpr int most_rounds = 64;

    [[noreturn]] static void refuse_order() {
        refuse("the comparator is no strict weak order, or is not the same on all ranks");
    }

    /// Adds the positions of this rank's samples. The start is random, or ranks with like data would draw like keys.
    void draw_around(std::size_t goal, std::vector<std::size_t>& drawn) {
        const auto above = known_.upper_bound(goal), below = std::prev(above);
        const std::size_t stride = divide_up(above->first - below->first, samples_per_gap);
        for (std::size_t at = below->second + random_() % stride; at < above->second; at += stride) drawn.push_back(at);
    }

    void learn_cuts_at(const std::vector<std::size_t>& drawn) {
        parcels layout;
        for (const std::size_t count : ranks_.gather(drawn.size())) layout.add(count * sizeof(Key));
        std::vector<std::byte> samples(layout.bytes);
        ranks_.gather(keys_at(drawn).data(), samples.data(), layout);

        // A lower rank's sample comes before the keys here that equal it, and a higher rank's after them.
        const std::size_t first_own = static_cast<std::size_t>(layout.starts[ranks_.rank()]) / sizeof(Key);
        std::vector<std::size_t> before_here;
        for (const auto& [lower, upper] : equal_ranges_of(samples))
            before_here.push_back(before_here.size() < first_own ? lower : upper);
        std::ranges::copy(drawn, advanced(before_here.begin(), first_own));

        std::vector<std::size_t> before_in_all = before_here;
        ranks_.add_up(std::span(before_in_all));
        for (std::size_t k = 0; k < before_here.size(); ++k) known_.emplace(before_in_all[k], before_here[k]);
        if (!std::ranges::is_sorted(known_, {}, [](const auto& cut) { return cut.second; })) refuse_order();
    }

    std::vector<std::byte> keys_at(const std::vector<std::size_t>& positions) const {
        const auto indices = scratch_view<std::size_t>(where_, positions.size());
        upload(positions.data(), indices, where_.queue());
        std::vector<std::byte> keys(positions.size() * sizeof(Key));
        download(trusted_gather(run_, indices), keys.data(), where_.queue());
        return keys;
    }

    auto equal_ranges_of(const std::vector<std::byte>& keys) const {
        const auto needles = scratch_view<Key>(where_, keys.size() / sizeof(Key));
        const auto found = scratch_view<std::pair<std::size_t, std::size_t>>(where_, needles.size());
        upload(reinterpret_cast<const Key*>(keys.data()), needles, where_.queue());
        rill::equal_range(run_, needles, found.begin(), order_, where_.queue());
        return rill::to_host(found, where_.queue());
    }

    rank_group& ranks_;
    const buffer_view<Key>& run_;
    const Order& order_;
    const target& where_;
    std::mt19937_64 random_;
    std::map<std::size_t, std::size_t> known_; ///< for each cut: its position in the whole, and in this run
};

/// Where parts of these sizes start, and the last ends.
inline std::vector<std::size_t> bounds_of_parts(const std::vector<std::size_t>& sizes) {
    std::vector<std::size_t> bounds(sizes.size() + 1);
    std::partial_sum(sizes.begin(), sizes.end(), bounds.begin() + 1);
    return bounds;
}

/// Moves the elements between cuts `r` and `r + 1` of a column to rank `r`.
///
/// They pass through the host in rounds, each of which carries an equal fraction of every part. So however large or
/// uneven the parts are, no message and no buffer is much larger than one piece.
class redistribution {
public:
    redistribution(rank_group& ranks, std::vector<std::size_t> cuts) : ranks_(ranks), cuts_(std::move(cuts)) {
        std::vector<std::size_t> sent(ranks.size());
        for (std::size_t peer = 0; peer < sent.size(); ++peer) sent[peer] = cuts_[peer + 1] - cuts_[peer];
        arrivals_ = bounds_of_parts(ranks.exchange(sent));
        own_traffic_ = std::max(cuts_.back(), arrivals_.back()) - sent[ranks.rank()];
        most_traffic_ = std::ranges::max(ranks.gather(own_traffic_));
    }

    /// Whether all that this rank receives comes from one rank.
    bool has_one_source() const {
        return std::ranges::all_of(arrivals_, [&](std::size_t at) { return at == 0 || at == arrivals_.back(); });
    }

    /// The parts that come to this rank, in rank order.
    template <class T>
    buffer_view<T> receive(const buffer_view<T>& column, const target& where) const {
        auto received = scratch_view<T>(where, arrivals_.back());
        const std::size_t own = ranks_.rank(), rounds = divide_up(most_traffic_, ranks_.piece<T>());
        copy_elements(part(column, cuts_, own), part(received, arrivals_, own), where.queue());
        if (rounds == 0) return received;

        const std::size_t room = (own_traffic_ / rounds + ranks_.size()) * sizeof(T);
        std::vector<std::byte> outbox(room), inbox(room);
        for (std::size_t round = 0; round < rounds; ++round) {
            const auto fraction = [&](const buffer_view<T>& whole, const auto& bounds, std::size_t peer) {
                const auto all = part(whole, bounds, peer);
                const std::size_t each = peer == own ? 0 : divide_up(all.size(), rounds);
                return all | views::drop(round * each) | views::take(each);
            };
            parcels outgoing, incoming;
            for (std::size_t peer = 0; peer < ranks_.size(); ++peer) {
                const auto leaving = fraction(column, cuts_, peer);
                download(leaving, outbox.data() + outgoing.add(leaving.size() * sizeof(T)), where.queue());
                incoming.add(fraction(received, arrivals_, peer).size() * sizeof(T));
            }
            ranks_.exchange(outbox.data(), outgoing, inbox.data(), incoming);
            for (std::size_t peer = 0; peer < ranks_.size(); ++peer)
                upload(reinterpret_cast<const T*>(inbox.data() + incoming.starts[peer]),
                       fraction(received, arrivals_, peer), where.queue());
        }
        return received;
    }

private:
    template <class T>
    static buffer_view<T> part(const buffer_view<T>& whole, const std::vector<std::size_t>& bounds, std::size_t peer) {
        return slice(whole, bounds[peer], bounds[peer + 1] - bounds[peer]);
    }

    rank_group& ranks_;
    std::vector<std::size_t> cuts_, arrivals_;
    std::size_t own_traffic_ = 0, most_traffic_ = 0; ///< elements that leave a rank or reach it, whichever are more
};

} // namespace rill::detail
