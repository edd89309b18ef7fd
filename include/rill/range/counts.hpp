// Outputs for counts and indices, which must fit their type.
#pragma once

#include <rill/range/iterator.hpp>
#include <rill/runtime/noted_fault.hpp>

namespace rill::detail {

/// A `T` holds every count up to this exactly.
template <class T>
constexpr std::uint64_t most_count() {
    if constexpr (!plain_number<T>) return UINT64_MAX;
    else if constexpr (real_number<T>) return std::uint64_t{1} << std::numeric_limits<T>::digits;
    else return static_cast<std::uint64_t>(std::numeric_limits<representation_t<T>>::max());
}

/// Refuses host counts that a `Written` cannot hold.
template <class Written>
void require_counts_fit(const auto& counts) {
    for (const std::uint64_t count : counts)
        if (count > most_count<Written>())
            refuse(noted_fault{fault::count_overflow, count, most_count<Written>(), noted_fault::no_position}.what());
}

/// Makes the device check that a traced count, or each of a tuple of them, fits a `Written`. No count exceeds `most`,
/// so nothing is checked if that fits.
template <class Written, class Count>
void check_fits(const Count& count, std::uint64_t most) {
    if constexpr (is_tuple<Written> && is_tuple<Count>) {
        [&]<std::size_t... I>(std::index_sequence<I...>) {
            (check_fits<std::tuple_element_t<I, Written>>(std::get<I>(count), most), ...);
        }(std::make_index_sequence<std::tuple_size_v<Count>>{});
    } else if constexpr (traced_number<Count>) {
        if (most > most_count<Written>()) check_count(use_as<std::size_t>(count), most_count<Written>());
    }
}

/// `Out` as an output for `Count`s of up to `most`.
template <class Count, class Out>
class counts_view : public view_interface<counts_view<Count, Out>> {
public:
    using value_type = Count;
    static constexpr bool writable = true;

    counts_view() = default;
    counts_view(Out base, std::uint64_t most) : base_(std::move(base)), most_(most) {}

    auto length() const { return length_of(base_); }

    auto read(const position& at) const { return convert<Count>(base_.read(at)); }

    void write(const position& at, const auto& count) const {
        check_fits<typename Out::value_type>(count, most_);
        write_converted(base_, at, count);
    }

private:
    Out base_;
    std::uint64_t most_ = 0;
};

} // namespace rill::detail
