// Usage: foreign_sources FOLDER
// Plans a call of each form of each engine for devices that need not be here, and writes the programs to FOLDER as
// DEVICE-N.cl. It fails if a kernel that it expects is in none of a device's plans.
#include <rill/engine/retuned.hpp>
#include <rill/rill.hpp>

#include <fstream>
#include <iostream>
#include <set>

namespace {

using namespace rill::detail;
using rill::_1, rill::_2;

device_traits gpu(const char* name, unsigned nvidia_architecture, schedule kind, exchange form) {
    return {.name = name,
            .is_gpu = true,
            .has_double = true,
            .compute_units = 132,
            .max_group_size = 1024,
            .local_memory = 48 << 10,
            .max_allocation = std::size_t{1} << 34,
            .max_parameter_bytes = 4096,
            .nvidia_architecture = nvidia_architecture,
            .chosen_schedule = kind,
            .chosen_exchange = form};
}

constexpr int few = 1000, some = 100'000, many = 3'000'000;

/// No plan is run, so what the vectors hold does not matter.
struct operands {
    rill::command_queue queue;
    rill::vector<int> in{static_cast<std::size_t>(many), queue}, out{static_cast<std::size_t>(2 * many), queue};
    rill::vector<float> reals{static_cast<std::size_t>(many), queue};
    rill::vector<int> offsets{{0, many}, queue};
};

void call_every_engine(operands& all) {
    auto& [queue, in, out, reals, offsets] = all;
    rill::gather(in, in.begin(), out.begin());
    rill::for_each(in, [sums = rill::span(reals)](auto x) { rill::atomic_add(sums[x], 1.0F); });
    static_cast<void>(rill::reduce(reals));
    static_cast<void>(rill::find(in, 1));
    static_cast<void>(rill::max_element(in));
    static_cast<void>(rill::accumulate(in, 0, 3 * _1 + _2));
    rill::partial_sum(reals, reals.begin());
    rill::exclusive_scan(in, out.begin(), 0);
    rill::copy_if(in, out.begin(), _1 > 0);
    rill::expand(in, out.begin(), [](auto x, auto push) { push(x), push(x); });
    rill::reduce_by_key(in, reals.begin(), rill::discard, out.begin());
    rill::segmented_reduce(reals, offsets, out.begin(), 0.0F);
    for (const int bins : {256, 1 << 20}) rill::histogram(in, out.begin(), bins, 0, 1 << 30);
    for (const int bins : {8, 256}) rill::reduce_by_index(in, reals.begin(), out.begin(), bins, 0.0F);
    for (const int size : {few, 10 * few, some, many}) {
        const auto part = in | rill::views::take(size);
        rill::sort_by_key(part, reals.begin());
        rill::sort(part, _1 - _2 < 0);
        rill::sort(part | rill::views::reverse, _1 / 2 < _2 / 2);
        rill::merge(part, part, out.begin());
    }
    const retuned with_shortcuts([](tuning& each) { each.least_long_sort = 0; }, queue.get_context());
    rill::sort(in);
    rill::sort_by_key(reals, in.begin());
    rill::sort(rill::views::zip(in, reals, out), {}, [](const auto& row) { return std::get<0>(row); });
    // The public forms would wait for results that no plan has written.
    try_sort_few_segments(slice(view_of(in), 0, few), _1 < _2, view_of(offsets), target(queue, nullptr));
    run_merge_sort(view_of(in), _1 < _2, segments<rill::buffer_view<int>>{slice(view_of(out), 0, some), 32}, queue);
    const auto on_rows = [](auto row) { rill::exclusive_scan(row, row, rill::reduce(row) / row[0]); };
    for (const int length : {32, 1024, some}) rill::for_each(out | rill::views::chunk(length), on_rows);
    rill::for_each(out | rill::views::segments(in), on_rows);
    rill::transform(out | rill::views::segments(in), reals, rill::reduce);
    rill::transform(out | rill::views::segments(in | rill::views::take(few)), reals, rill::reduce);
    const auto survivors = in | rill::views::take(some) | rill::views::take(rill::async::count(in, 0));
    rill::sort(survivors);
    rill::async::top_k(survivors, 5, out);
    rill::async::top_k(in | rill::views::take(few), 5, out);
    rill::set_union(in, in, out.begin());
    rill::remove_if(in, _1 > 0);
    const auto square = rill::streams::reshape(reals, rill::shape{1000, many / 1000});
    const auto turned = rill::streams::reshape(in, rill::shape{many / 1000, 1000});
    rill::streams::transpose(square, turned);
    rill::streams::transform(rill::streams::indices(turned), turned,
                             [g = rill::streams::gather(square)](auto at) { return g(at[0] - 1, at[1]); });
    rill::philox4x32(1).generate(out);
    rill::mt19937(1).generate(in | rill::views::take(few));

    rill::async::copy(in | rill::views::flat_map(_1, _1 + _2), out);

    rill::meta_kernel own(R"(__kernel void own($parameters) {
        __local $total_memory for_total;
        __local $before_memory for_before;
        $out(get_global_id(0), $total(1.0f, &for_total) + $before(1, 0, &for_before));
    })");
    own.output("out", reals).group_reduce<float>("total", 256).group_scan<int>("before", 256).run("own", 1024);
}

/// With sizes on the device, in one kernel, and in a loop that is too long for that.
void call_in_loops(operands& all) {
    rill::scalar<bool> goes_on(true, all.queue);
    for (const int size : {some, many}) {
        rill::iterate(9, [&] {
            const auto kept = rill::async::copy_if(all.in | rill::views::take(size), all.out, _1 > 0);
            rill::sort(kept);
            const auto sum = rill::async::reduce(kept);
            rill::transform(kept | rill::views::segments(all.in | rill::views::take(few)), all.reals, rill::reduce);
            rill::fill(kept, rill::async::any_of(kept, [&](auto x) { return x > *sum; }) + 1);
            return goes_on;
        });
    }
}

bool write_sources(const device_traits& traits, const std::string& folder) {
    const rill::device here = rill::system::default_device();
    operands all{rill::command_queue(rill::context(here), here)};
    device_state& state = context_state::of(all.queue.get_context())->first_device();
    std::set<std::string> sources;
    std::set<std::string, std::less<>> expected{"map",
                                                "reduce",
                                                "fold",
                                                "sweep",
                                                "fold_shares",
                                                "tally",
                                                "clear_tables",
                                                "make_runs",
                                                "sort_by_digit",
                                                "sort_pieces",
                                                "find_splits",
                                                "merge_runs",
                                                "generate",
                                                "own",
                                                "find_places",
                                                "flat_map",
                                                "transpose",
                                                "map_grid",
                                                "map_rows",
                                                "map_pieces",
                                                "write_sums",
                                                "sort_left_pieces",
                                                "end_shortcut",
                                                "turn_keys",
                                                "sort_few_segments",
                                                "sort_by_network",
                                                "play_round"};
    state.traits = traits;
    const retuned in_place([](tuning& each) { each.packs_in_place_anywhere = true; }, all.queue.get_context());
    state.takes_plans = [&](const plan& planned) {
        sources.insert(source_of(planned, traits));
        for (const plan::step& each : planned.steps)
            if (const auto* launch = std::get_if<plan::launch>(&each)) expected.erase(std::string(launch->kernel));
    };
    if (traits.is_on(schedule::gpu)) expected.insert("sort_alone");
    if (traits.runs_ptx()) expected.insert({"iterate", "joined"});
    call_every_engine(all);
    call_in_loops(all);

    std::size_t count = 0;
    for (const std::string& each : sources) {
        std::ofstream file(concat(folder, '/', traits.name, '-', count++, ".cl"));
        if (!(file << each << std::flush)) refuse("cannot write to ", folder);
    }
    for (const std::string& each : expected) std::cerr << traits.name << " has no plan with " << each << '\n';
    return expected.empty();
}

} // namespace

int main(int argc, char** argv) try {
    if (argc != 2) refuse("usage: foreign_sources FOLDER");
    bool is_whole = true;
    for (const device_traits& each :
         {gpu("sm_90", 9, schedule::gpu, exchange::ptx), gpu("sm_70", 7, schedule::gpu, exchange::ptx),
          gpu("amd", 0, schedule::gpu, exchange::amd_permute),
          gpu("intel", 0, schedule::gpu_portable, exchange::intel_shuffle),
          gpu("khronos", 0, schedule::gpu_portable, exchange::khr_shuffle)})
        is_whole = write_sources(each, argv[1]) && is_whole;
    return is_whole ? 0 : 1;
} catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
}
