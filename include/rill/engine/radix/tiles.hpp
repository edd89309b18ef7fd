// The radix sort on the GPU schedules: one read finds the histograms of all 8-bit digits, and then each digit on which
// the keys differ takes one stable pass, unless there is a shortcut.
#pragma once

#include <rill/device/digit_rank.hpp>
#include <rill/device/network.hpp>
#include <rill/engine/radix/keys.hpp>
#include <rill/engine/radix/passes.hpp>
#include <rill/engine/radix/pieces.hpp>
#include <rill/engine/radix/shortcuts.hpp>

namespace rill::detail {

inline constexpr std::size_t radix_digits = 256;

/// How many histograms of all passes fit the idle memory.
inline std::size_t most_histograms(const radix_data& data) {
    return data.idle_bytes() / (data.key_size() * radix_digits * sizeof(std::uint32_t));
}

inline tuning_row radix_tuning_for(const plan_builder& kernel, const radix_data& data) {
    const std::size_t element_size = data.element->size, value_size = data.value_size;
    const bool has_many_numbers = data.is_plain && value_size == 0 && !kernel.is_short();
    if (has_many_numbers && element_size == 4) return tuning_row::radix_numbers;
    if (has_many_numbers && element_size == 8 && !has_fast_memory(kernel.traits()))
        return tuning_row::radix_long_numbers;
    if (element_size > 8) return tuning_row::radix_wide;
    if (value_size == 0) return element_size > 4 ? tuning_row::radix_long : tuning_row::radix;
    if (element_size == 1 && value_size == 1) return tuning_row::radix_byte_pairs;
    return element_size == 8 && value_size == 8 ? tuning_row::radix_long_pairs : tuning_row::radix_pairs;
}

/// Plans the passes, for an input whose spare side can hold at least one histogram.
class radix_passes {
public:
    radix_passes(plan_builder& kernel, radix_data& data)
        : kernel_(kernel), data_(data), pass_(kernel.argument("pass", std::uint32_t{0})),
          portion_(kernel.argument("portion", std::uint32_t{0})), is_long_(is_long(kernel, data)) {
        const device_traits& traits = kernel.traits();
        const std::size_t passes = data.key_size();
        use_tiles();
        use_portions();
        use_digit_ranks(kernel, traits);
        data.use_sides();
        kernel.append(radix_digits_text).append(radix_portions_text);
        kernel.append(digit_look_back_text);
        kernel.use_patience(kernel.is_on(schedule::gpu_portable));
        kernel.append(radix_tile_text).append(is_long_ ? draw_sample_text : no_sample_text);
        kernel.append(radix_kernels_text).constant("is_long", is_long_);
        histograms_ = kernel.parts().at_most(std::min(counting_waves * traits.compute_units, most_histograms(data)));
        kernel.scratch("starts", data.add.type, (portions_ + 1) * passes * radix_digits);
        kernel.scratch("notes", type_of<std::uint32_t>(), passes + 4 + histograms_.most());
        kernel.count<std::uint32_t>("histogram_count", histograms_);
        const std::size_t most_columns = std::bit_floor((traits.local_memory - 64) / (4 * radix_digits));
        kernel.constant("columns", is_long_ ? std::clamp<std::size_t>(most_columns, passes, 32) : passes);
        kernel.argument("last_element", data.last_element());
        if (is_long_) use_shortcuts();
    }

    void sort_by_word() {
        const extent any = kernel_.length().at_most(1);
        const extent copying_groups = kernel_.parts().at_most(copying_waves * kernel_.traits().compute_units);
        const auto passes = static_cast<std::uint32_t>(data_.key_size());
        kernel_.set(pass_, std::uint32_t{0});
        kernel_.launch("count_all_digits", histograms_);
        if (cut_ > 0) kernel_.launch("survey_keys", any * (4 * data_.key_size() * shares_));
        kernel_.launch("plan_passes", any * data_.key_size());
        if (is_long_) kernel_.launch("choose_shortcut", any);
        // The earlier portions of a pass may have overwritten elements.
        if (!std::exchange(is_rescued_, true)) kernel_.rescue_with("bring_home", copying_groups);
        for (std::uint32_t byte = 0; byte < passes; ++byte) {
            launch_pass();
            kernel_.set(pass_, byte + 1);
        }
        if (cut_ > 0) {
            const extent pieces = divide_up(kernel_.length(), cut_) * 2;
            kernel_.launch("cut_pieces", divide_up(pieces, kernel_.group()));
            kernel_.launch("end_shortcut", pieces);
            kernel_.launch("sort_left_pieces", copying_groups);
        }
        if (turns_apart_) kernel_.launch("turn_keys", copying_groups);
        if (is_long_) kernel_.set(pass_, passes + 1);
        kernel_.launch("bring_home", copying_groups);
    }

private:
    /// A size on the device may be far below its capacity, and would then pay for the shortcuts' launches in vain.
    static bool is_long(const plan_builder& kernel, const radix_data& data) {
        const std::size_t bytes = kernel.size() * (data.element->size + data.value_size);
        return !kernel.length().is_on_device() && bytes >= kernel.device().tuned.least_long_sort;
    }

    std::size_t group_memory() const { return group_memory_per_item(kernel_.traits(), data_.add.type->size); }

    /// A larger tile writes longer stretches of each digit. To fit, its elements take the place of the bins, which
    /// costs a barrier and registers, and then pass through in two windows. Values leave no registers for a second
    /// window.
    void use_tiles() {
        const device_traits& traits = kernel_.traits();
        const bool stages_values = data_.value_size <= 8;
        const std::size_t staged = std::max(data_.element->size, stages_values ? data_.value_size : 2);
        const tile_needs overlaid{.held_per_element = std::max<std::size_t>(staged, 4) + (data_.is_plain ? 0 : 4),
                                  .local_per_element = staged + !data_.is_plain,
                                  .local_per_item = group_memory(),
                                  .local_per_group = radix_digits * data_.add.type->size,
                                  .local_per_item_before = rank_memory_per_item(traits),
                                  .layout = tile_layout::singles,
                                  .largest_group = traits.runs_ptx() ? SIZE_MAX : radix_digits};
        tile_needs roomy = overlaid, tight = overlaid;
        roomy.local_per_item += std::exchange(roomy.local_per_item_before, 0);
        if (data_.value_size == 0) tight.windows = 2;

        // With fast memory, wide elements gain less from a larger tile than it costs.
        const tuning_row row = radix_tuning_for(kernel_, data_);
        const bool stays_roomy = row == tuning_row::radix_wide && has_fast_memory(traits);
        const tile_shape shape = kernel_.shape_for(row, stays_roomy ? roomy : tight);
        const auto fits = [&](const tile_needs& tried) {
            return shape.local_bytes(tried) <= std::min(traits.local_memory, kernel_.device().tuned.most_window_bytes);
        };
        const tile_needs& needs = fits(roomy) ? roomy : fits(overlaid) ? overlaid : tight;
        kernel_.use_tiles(shape, needs);
        kernel_.constant("stages_values", stages_values).constant("overlays_bins", !fits(roomy));
        kernel_.constant("window_rows", shape.window_rows(needs));
        kernel_.use_prefetch(row);
    }

    /// Cuts a pass into portions, so that the status words of one take at most a tenth of the size of a large input.
    void use_portions() {
        const std::size_t tiles = divide_up(kernel_.size(), kernel_.tile());
        const std::size_t word_bytes = radix_digits * sizeof(std::uint64_t);
        const std::size_t most = divide_up(10 * word_bytes, kernel_.tile() * (data_.element->size + data_.value_size));
        const std::size_t wanted = std::min(most, divide_up(tiles, kernel_.device().tuned.most_undivided_tiles));
        portion_size_ = divide_up(tiles, wanted), portions_ = divide_up(tiles, portion_size_);
        kernel_.constant("has_portions", most > 1);
        kernel_.argument("portion_size", static_cast<std::uint32_t>(portion_size_));

        // The look-back keeps a count of any width in one status word.
        const std::size_t slots = portion_size_ * radix_digits, launches = portions_ * data_.key_size() * data_.words();
        use_published_sums(kernel_, kernel_.traits(), data_.add, kernel_.status(1 + slots, launches));
    }

    /// The sample is as large as the square root of the size. If a key shares its top bits with n others, its *mates*,
    /// the sample then has about n / 2 pairs that do.
    void use_shortcuts() {
        const std::size_t room = kernel_.traits().local_memory - kernel_.group() * group_memory() - 256;
        const std::size_t slots = std::min<std::size_t>(std::bit_floor(room / 8), 4096), batch = 8 * kernel_.group();
        const auto root = static_cast<std::size_t>(std::sqrt(static_cast<double>(kernel_.size())));
        const std::size_t samples = divide_up(std::min<std::size_t>(root, 1 << 16), batch) * batch;
        shares_ = divide_up(samples, slots / 2);
        kernel_.append(radix_survey_text).append(radix_turn_text);
        kernel_.constant("slots", slots).constant("has_alike_ties", data_.has_alike_ties);
        kernel_.argument("samples", static_cast<std::uint32_t>(samples));
        kernel_.argument("shares", static_cast<std::uint32_t>(shares_));
        kernel_.scratch("sample", word_of_size(data_.key_size()), samples);
        kernel_.scratch("survey", type_of<std::uint32_t>(), 8 * data_.key_size() * shares_);
        kernel_.note_local_memory(room);
        use_pieces(room);
        // In one kernel, turning wide elements would take registers from their pieces.
        turns_apart_ = cut_ == 0 || data_.element->size > 8;
        kernel_.append(radix_ending_text).constant("turns_apart", turns_apart_);
    }

    /// A mark takes four bytes of local memory, and its share of the bins one or two more.
    void use_pieces(std::size_t room) {
        const bool marks_are_keys = data_.has_alike_ties && data_.is_plain && data_.key_size() == 4;
        const std::size_t group = kernel_.group(), most_marks = marks_are_keys ? room : 8190, most_bins = 4096;
        const std::size_t staged =
            std::max({std::size_t{marks_are_keys ? 5U : 6U}, data_.element->size, data_.value_word->size});
        const tile_tuning& tuned = kernel_.device().tile(tuning_row::radix_piece);
        const std::size_t most_rows =
            std::min({tuned.items, std::max<std::size_t>(tuned.bytes / data_.element->size, 10),
                      std::min(room / staged, most_marks) / group,
                      most_unrolled_instructions / kernel_.recorded().instructions.size()});
        const std::size_t rows = most_rows < 2 ? 0 : most_rows - (most_rows - 2) % 4;
        cut_ = data_.key_size() >= 4 ? rows * group * 7 / 8 : 0;
        kernel_.constant("has_pieces", cut_ > 0).constant("piece_rows", rows);
        if (cut_ == 0) return;

        const std::size_t most_bins_each = std::min({room / 4 / group - rows, most_bins / group, rows + 1});
        kernel_.append(network_text).append(radix_cuts_text).append(radix_marks_text).append(radix_piece_text);
        kernel_.append(radix_left_pieces_text).constant("cut", cut_).constant("bins_each", (most_bins_each - 1) | 1);
        kernel_.constant("piece_depth", static_cast<std::size_t>(std::bit_width(rows - 1)));
        // Large pieces that slow memory fetches far ahead crowd each other out of the cache.
        const std::size_t waves = data_.element->size > 8 && !has_fast_memory(kernel_.traits()) ? 1 : tuned.waves;
        kernel_.constant("cuts_ahead", kernel_.traits().has_prefetch() ? waves * kernel_.traits().compute_units : 0);
        kernel_.constant("marks_are_keys", marks_are_keys);
        kernel_.scratch("bounds", type_of<std::uint64_t>(), 2 * divide_up(kernel_.size(), cut_));
        kernel_.scratch("left_pieces", type_of<std::uint32_t>(), 2 * divide_up(kernel_.size(), cut_));
    }

    void launch_pass() {
        if (portions_ == 1) return kernel_.launch("sort_by_digit", kernel_.parts());
        for (std::uint32_t k = 0; k < portions_; ++k) {
            kernel_.set(portion_, k);
            kernel_.launch("sort_by_digit", kernel_.parts().less_by(k * portion_size_).at_most(portion_size_));
        }
    }

    plan_builder& kernel_;
    radix_data& data_;
    number_argument pass_, portion_;
    bool is_long_, is_rescued_ = false, turns_apart_ = false;
    extent histograms_;
    std::size_t portions_ = 1, portion_size_ = 0;
    std::size_t shares_ = 0, cut_ = 0; ///< without pieces, `cut_` is zero
};

} // namespace rill::detail
