// Times tile shapes on this device, for the rows of include/rill/engine/tuning.hpp.
//
//     rill_tune [LOG2_SIZE] WORKLOAD:GROUP,BYTES,ITEMS,WAVES ...
//
// Each of the four may be a list, as in scan:128/256,128/256,64,0, and every combination is timed.
#include <rill/rill.hpp>

#include <chrono>
#include <cstdio>
#include <functional>
#include <map>
#include <sstream>

namespace {

using rill::detail::engine;
using word = std::uint32_t;

struct record {
    word key, a, b, c;
};
RILL_ADAPT_STRUCT(record, (key, a, b, c))

struct workload {
    engine tuned;
    std::function<void()> call;
    std::function<std::uint64_t()> checksum; ///< of the last call's result; every shape must give the same
};

constexpr auto scrambled = [](auto i) {
    const auto mixed = (i ^ i >> 15) * 0x2c1b3c6dU;
    const auto again = (mixed ^ mixed >> 12) * 0x297a2d39U;
    return again ^ again >> 15;
};

double median_milliseconds(const std::function<void()>& call) {
    std::vector<double> times;
    for (int run = 0; run < 15; ++run) {
        const auto start = std::chrono::steady_clock::now();
        call();
        rill::system::finish();
        times.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    }
    std::sort(times.begin(), times.end());
    return times[times.size() / 2];
}

std::vector<std::string> split(const std::string& text, char separator) {
    std::vector<std::string> parts;
    std::istringstream stream(text);
    for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
    return parts;
}

std::vector<rill::detail::tile_tuning> shapes_in(const std::string& text) {
    const auto fields = split(text, ',');
    if (fields.size() != 4) throw std::invalid_argument("'" + text + "' is not GROUP,BYTES,ITEMS,WAVES");
    std::vector<rill::detail::tile_tuning> shapes;
    for (const auto& group : split(fields[0], '/'))
        for (const auto& bytes : split(fields[1], '/'))
            for (const auto& items : split(fields[2], '/'))
                for (const auto& waves : split(fields[3], '/'))
                    shapes.push_back({std::stoul(group), std::stoul(bytes), std::stoul(items), std::stoul(waves)});
    return shapes;
}

/// False if a shape gave another result than the table's own.
bool sweep(const std::string& name, const workload& work, const std::string& shapes,
           const std::function<void()>& reset) {
    auto& row = rill::detail::tuning_of(work.tuned, rill::detail::device_traits(rill::system::default_device()));
    const auto original = row;
    const auto result = [&] { return reset(), work.call(), work.checksum(); };
    const std::uint64_t expected = result();
    bool all_agree = true;
    for (const auto& shape : shapes_in(shapes)) {
        row = shape;
        const bool agrees = result() == expected;
        std::printf("%-12s {%3zu, %3zu, %2zu, %2zu}  %8.4f ms%s\n", name.c_str(), shape.group, shape.bytes, shape.items,
                    shape.waves, median_milliseconds(work.call), agrees ? "" : "  WRONG");
        all_agree = all_agree && agrees && std::fflush(stdout) == 0;
    }
    row = original;
    return all_agree;
}

} // namespace

int main(int argc, char** argv) try {
    namespace views = rill::views;
    std::vector<std::string> requests(argv + 1, argv + argc);
    const bool has_size = !requests.empty() && requests[0].find(':') == std::string::npos;
    const word size = word{1} << (has_size ? std::min(std::stoul(requests[0]), 30UL) : 28);
    if (has_size) requests.erase(requests.begin());

    const auto in = rill::to_vector(views::iota(word{0}, size) | views::transform(scrambled));
    rill::vector<word> out(size);
    std::uint64_t number = 0;
    const auto returned = [&] { return number; };
    const auto written = [&] {
        const auto weighted = [](auto entry) { return (std::get<0>(entry) | 1) * std::get<1>(entry); };
        return rill::reduce(views::enumerate(out) | views::transform(weighted));
    };
    const auto even = rill::_1 % 2 == 0;

    const auto sorting = [&](auto& data, auto make, auto... compare) {
        return [&, make, compare...] {
            rill::transform(in | views::take(data.size()), data.begin(), make);
            rill::sort(data, compare...);
        };
    };
    const auto order_of = [](const auto& data, auto key) {
        return [&data, key] {
            return rill::reduce(views::enumerate(data) | views::transform([key](auto entry) {
                                    return (std::get<0>(entry) | 1) * key(std::get<1>(entry));
                                }));
        };
    };
    rill::vector<word> values(size);
    rill::vector<std::uint64_t> longs(size);
    rill::vector<record> records(size / 4);
    const auto as_long = [](auto x) { return rill::cast<std::uint64_t>(scrambled(x)) << 32 | x; };
    const auto as_record = [](auto x) { return rill::make<record>(x, x + 1, x + 2, x + 3); };
    const auto key_of = [](auto r) { return r.key; };
    const auto by_key = [](auto a, auto b) { return a.key < b.key; };
    const auto sort_pairs = [&] {
        rill::copy(in, values.begin());
        rill::copy(in, out.begin());
        rill::sort_by_key(values, out.begin());
    };
    auto halves = in;
    const auto middle = halves.begin() + size / 2;
    rill::sort(halves.begin(), middle);
    rill::sort(middle, halves.end());
    const auto merge = [&] { rill::merge(halves.begin(), middle, middle, halves.end(), out.begin()); };

    const auto keys = rill::to_vector(views::iota(word{0}, size) | views::transform(rill::_1 / 3));
    const auto reduce_by_key = [&] { rill::reduce_by_key(keys, in.begin(), values.begin(), out.begin()); };
    const auto find_at = [&](word place) {
        return [&, place] { number = (rill::find(keys, place / 3) - keys.begin()); };
    };

    // The sorts' times include refilling their inputs.
    const std::map<std::string, workload> workloads{
        {"map", {engine::map, [&] { rill::transform(in, out.begin(), 3 * rill::_1 + 1); }, written}},
        {"reverse", {engine::map, [&] { rill::reverse_copy(in, out.begin()); }, written}},
        {"reduce", {engine::reduce, [&] { number = rill::reduce(in); }, returned}},
        {"scan", {engine::scan, [&] { rill::exclusive_scan(in, out.begin(), word{7}); }, written}},
        {"compact", {engine::compact, [&] { rill::copy_if(in, out.begin(), even); }, written}},
        {"unique", {engine::compact, [&] { rill::unique_copy(keys, out.begin()); }, written}},
        {"find", {engine::find, find_at(size - 1), returned}},
        {"find_early", {engine::find, find_at(size / 100), returned}},
        {"extremum", {engine::extremum, [&] { number = rill::max_element(in) - in.begin(); }, returned}},
        {"scan_by_key",
         {engine::keyed_scan, [&] { rill::inclusive_scan_by_key(keys, in.begin(), out.begin()); }, written}},
        {"reduce_by_key", {engine::group_fold, reduce_by_key, written}},
        {"radix", {engine::radix, sorting(out, rill::_1), written}},
        {"radix64", {engine::radix, sorting(longs, as_long), order_of(longs, rill::_1)}},
        {"radix_pairs", {engine::radix_pairs, sort_pairs, written}},
        {"lone_radix", {engine::lone_radix, sorting(out, rill::_1), written}},
        {"merge", {engine::merge, merge, written}},
        {"merge_sort", {engine::merge_sort, sorting(out, rill::_1, rill::_1 / 2 < rill::_2 / 2), written}},
        {"struct_sort", {engine::merge_sort, sorting(records, as_record, by_key), order_of(records, key_of)}},
    };

    std::printf("%s, %u elements\n", rill::system::default_device().name().c_str(), size);
    bool all_agree = true;
    for (const std::string& request : requests) {
        const auto parts = split(request, ':');
        if (parts.size() != 2 || !workloads.contains(parts[0])) {
            std::string names;
            for (const auto& [name, work] : workloads) names += ' ' + name;
            throw std::invalid_argument("'" + request + "' is not WORKLOAD:SHAPES. The workloads are" += names);
        }
        all_agree &= sweep(parts[0], workloads.at(parts[0]), parts[1], [&] { rill::fill(out, 0); });
    }
    return all_agree ? 0 : 1;
} catch (const std::exception& error) {
    static_cast<void>(std::fprintf(stderr, "%s\n", error.what()));
    return 1;
}
