#pragma once

#include <rill/engine/random/draw_text.hpp>
#include <rill/engine/random/twister.hpp>
#include <rill/engine/random/twister_jump.hpp>
#include <rill/engine/random/twister_kernels.hpp>

namespace rill::detail::twister {

struct twister_job {
    traced_draw values;
    std::size_t part; ///< the words that one group makes: a power of two
    shared_memory jumps, states;
    std::size_t current; ///< where in `states` the state to start from is
};

inline plan plan_twister(tracer& traced, const twister_job& job, const device_profile& device) {
    const device_type* word = type_of<std::uint32_t>();
    plan_builder kernel(traced, device);
    if (kernel.is_on(schedule::cpu)) kernel.use_chunks(tuning_row::random, 1);
    else kernel.use_tiles(tuning_row::random, {1});
    use_draw(kernel, job.values);
    kernel.append(window_text).append(generate_text);
    kernel.constant("workers", kernel.group()).constant("jump_words", std::tuple_size_v<polynomial>);
    kernel.argument("part_bits", std::countr_zero(job.part));
    kernel.fill("jumps", kernel.pointer(word, job.jumps)).fill("state", kernel.pointer(word, job.states, job.current));
    kernel.fill("next_state", kernel.pointer(word, job.states, state_words - job.current));
    kernel.launch("generate", divide_up(kernel.size() * job.values.words(), job.part));
    return kernel.finish();
}

RILL_BODY place device_cache::run(tracer& kernel, const traced_draw& values, const place& start, const target& where) {
    // Parts are a power of two long, so there may be only half as many as are asked for.
    const std::size_t most_parts = where.traits().compute_units * (where.traits().is_gpu ? 1 : 2);
    const std::size_t words = kernel.size() * values.words();
    const std::size_t part =
        std::bit_ceil(std::max(profile_of(where).tuned.least_twister_part, divide_up(words, most_parts)));
    load(start, where);
    if (words > part) load_jumps(where);
    kernel.run(plan_twister, {values, part, jumps_, states_, current_}, where);

    current_ = state_words - current_;
    return held_.emplace(place{start.seed, start.used + words});
}

RILL_BODY void device_cache::load(const place& start, const target& where) {
    const bool is_here = states_ && states_->home == &where.home();
    if (is_here && held_ == start) return;
    held_.reset();
    if (!is_here) {
        jumps_.reset();
        states_ = where.home().allocate(2, sizeof(state));
    }
    where.write(*states_, current_ * sizeof(std::uint32_t), sizeof(state), state_after(start.seed, start.used).data());
}

RILL_BODY void device_cache::load_jumps(const target& where) {
    if (jumps_) return;
    const std::vector<polynomial>& jumps = doubling_jumps();
    shared_storage loaded = where.home().allocate(jumps.size(), sizeof(polynomial));
    where.write(*loaded, 0, loaded->bytes, jumps.data());
    jumps_ = std::move(loaded);
}

} // namespace rill::detail::twister
