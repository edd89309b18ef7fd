// The histogram engine's last resort on a GPU, for an operator without an atomic instruction and a table that local
// memory cannot hold: a stable sort by bin, and a scan within each bin. It needs no lock, and its order is fixed.
#pragma once

#include <rill/engine/compact.hpp>
#include <rill/engine/radix_sort.hpp>
#include <rill/engine/scan.hpp>
#include <rill/engine/transfer.hpp>
#include <rill/range/transform.hpp>
#include <rill/range/zip.hpp>

namespace rill::detail {

/// An output for the running folds of entries with these `bins`. It passes on the last one of each bin to `keep`.
template <class T, class Keep>
class bin_ends_view : public view_interface<bin_ends_view<T, Keep>> {
public:
    using value_type = std::tuple<std::uint32_t, T>;
    static constexpr bool writable = true;

    bin_ends_view(buffer_view<std::uint32_t> bins, const Keep* keep) : bins_(std::move(bins)), keep_(keep) {}

    std::size_t size() const { return bins_.size(); }

    void write(const position& at, const traced_t<value_type>& x) const {
        const traced<std::size_t> next = at.index() + fixed(std::size_t{1});
        const auto is_last = in_block<bool>({}, [&] { return next == size() || bins_.read({next}) != std::get<0>(x); });
        if_then(is_last, [&] { (*keep_)(std::get<0>(x), std::get<1>(x)); });
    }

private:
    buffer_view<std::uint32_t> bins_;
    const Keep* keep_;
};

template <class T, view In, view Out, class Operator>
void tally_by_sorting(const In& entries, const Out& out, const T& init, const Operator& op, const target& where) {
    const command_queue& queue = where.queue();
    const auto wanted = make_filter{}(entries, [bins = out.size()](const auto& x) { return x.first < bins; });
    std::size_t count = source_size(entries);
    if constexpr (!at_most_one_output<In>) count = run_count(wanted, queue);
    const auto bins = scratch_view<std::uint32_t>(where, count);
    const auto values = scratch_view<T>(where, count);
    const auto first = views::zip(bins, values).begin();
    const auto kept = between(first, run_compact(wanted, first, queue));

    run_map(views::repeat(init), out, queue);
    if (kept.empty()) return;
    run_radix_sort(type_of<std::uint32_t>(), sort_order::ascending, kept.size(), untyped_elements(bins.window()),
                   untyped_elements(values.window()), queue);

    using entry = std::tuple<std::uint32_t, T>;
    const auto within_bin = [&](const traced_t<entry>& a, const traced_t<entry>& b) {
        if (std::get<0>(a) != std::get<0>(b)) return b;
        return traced_t<entry>(std::get<0>(b), convert<T>(detail::invoke(op, std::get<1>(a), std::get<1>(b))));
    };
    const auto keep = [&](const traced<std::uint32_t>& bin, const traced_t<T>& total) {
        write_converted(out, {bin}, convert<T>(detail::invoke(op, convert<T>(init), total)));
    };
    const bin_ends_view<T, decltype(keep)> ends(slice(bins, 0, kept.size()), &keep);
    run_scan<entry>(scan_kind::inclusive, kept, ends.begin(), nullptr, within_bin, queue);
}

} // namespace rill::detail
