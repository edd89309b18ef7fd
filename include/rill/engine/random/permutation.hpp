// A random permutation of any size, each of whose values is computed alone.
#pragma once

#include <rill/engine/random/ciphers.hpp>
#include <rill/range/extent.hpp>
#include <rill/trace/math.hpp>

namespace rill::detail {

/// The indices are laid out in rows, as a nearly square grid whose last row may be short. Each round rotates every
/// column by a keyed hash of its number, and then every row. That is a Feistel network whose domain is exactly the
/// size, so no index has to be tried again, and loops over it vectorise.
template <any_length Length>
class keyed_permutation {
    static auto column_bits_of(std::size_t size) { return std::max(1, static_cast<int>(std::bit_width(size)) / 2); }

    static auto column_bits_of(const traced<std::size_t>& size) {
        return rill::max(1, (64 - cast<int>(math::clz(size))) / 2);
    }

    /// `at`, moved along a cycle of `length` by a hash of `line`, which mixes as MurmurHash3's last step does.
    static auto rotated(const auto& at, const auto& length, const auto& line, const auto& key) {
        auto hash = line ^ key;
        hash = (hash ^ hash >> 16) * 0x85ebca6bU;
        hash = (hash ^ hash >> 13) * 0xc2b2ae35U;
        const auto moved = at + high_product(hash, length);
        return rill::min(moved, moved - length);
    }

    template <class Word, class Keys>
    static auto two_rounds(const Word& from_row, const Word& from_column, const Keys& round_keys, const auto& size,
                           const auto& column_bits) {
        const auto rounds = [](auto row, auto column, const auto& keys, auto full_rows, auto width, auto last_width) {
            for (std::size_t k = 0; k < 4; k += 2) {
                row = rotated(row, full_rows + cast<std::uint32_t>(column < last_width), column, keys[k]);
                column = rotated(column, where(row < full_rows, width, last_width), row, keys[k + 1]);
            }
            return std::array{row, column};
        };
        const auto columns = std::uint32_t{1} << column_bits;
        return with_literals(rounds, from_row, from_column, round_keys, low_half(size >> column_bits), columns,
                             low_half(size) & (columns - 1));
    }

public:
    keyed_permutation(Length size, std::uint64_t seed) : size_(std::move(size)), seed_(seed) {}

    /// Where `index`, a host or a traced number below the size, goes.
    auto operator()(const auto& index) const {
        const auto size = value_of(size_);
        const auto column_bits = column_bits_of(size);
        const auto after_pass = [&](const auto& state) {
            const auto& [row, column, pass] = state;
            const auto keys = philox_cipher::block(std::tuple(pass, 0, low_half(size), high_half(size)),
                                                   std::tuple(low_half(seed_), high_half(seed_)));
            const auto moved = two_rounds(row, column, keys, size, column_bits);
            return std::tuple(moved[0], moved[1], pass + 1);
        };
        const auto index_of = [&](const auto& state) {
            return cast<std::size_t>(std::get<0>(state)) << column_bits | std::get<1>(state);
        };
        const std::tuple start(low_half(index >> column_bits), low_half(index) & ((1U << column_bits) - 1),
                               std::uint32_t{0});

        // A round leaves a trace of the order before it with a chance of about one in the number of columns. The passes
        // make that one in 2^32.
        const auto passes = rill::max(2, (15 + column_bits) / column_bits);
        if constexpr (std::same_as<Length, std::size_t>)
            if (passes == 2) return index_of(after_pass(after_pass(start)));
        const auto goes_on = [&](const auto& state) { return std::get<2>(state) < cast<std::uint32_t>(passes); };
        return index_of(while_loop(start, goes_on, after_pass));
    }

private:
    Length size_;
    std::uint64_t seed_;
};

} // namespace rill::detail
