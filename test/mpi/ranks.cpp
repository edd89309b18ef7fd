// Every rank runs every case. Checks never end a case early, so that the ranks stay in step.
#include "../support/support.hpp"

#include <rill/mpi.hpp>

#include <dlfcn.h>

#include <bit>
#include <cmath>
#include <cstring>

namespace {

/// When positive, the OpenCL command that takes it to zero fails.
int commands_until_failure = 0;

template <class... Args>
cl_int unless_it_fails(const char* command, Args... args) {
    if (commands_until_failure > 0 && --commands_until_failure == 0) return CL_INVALID_OPERATION;
    return reinterpret_cast<cl_int (*)(Args...)>(dlsym(RTLD_NEXT, command))(args...);
}

} // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
cl_int clFinish(cl_command_queue queue) { return unless_it_fails(__func__, queue); }

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem from, cl_bool blocks, size_t offset, size_t size, void* to,
                           cl_uint count, const cl_event* after, cl_event* done) {
    return unless_it_fails(__func__, queue, from, blocks, offset, size, to, count, after, done);
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem to, cl_bool blocks, size_t offset, size_t size,
                            const void* from, cl_uint count, const cl_event* after, cl_event* done) {
    return unless_it_fails(__func__, queue, to, blocks, offset, size, from, count, after, done);
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset, size_t to_offset,
                           size_t size, cl_uint count, const cl_event* after, cl_event* done) {
    return unless_it_fails(__func__, queue, from, to, from_offset, to_offset, size, count, after, done);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint axes, const size_t* offset,
                              const size_t* global, const size_t* local, cl_uint count, const cl_event* after,
                              cl_event* done) {
    return unless_it_fails(__func__, queue, kernel, axes, offset, global, local, count, after, done);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

namespace over_ranks {

namespace mpi = rill::mpi;
namespace views = rill::views;
using support::random_values;
using support::refuses;
using support::same;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using sizes = std::vector<std::size_t>;

MPI_Comm world = MPI_COMM_WORLD;
int rank = 0, ranks = 0;

bool is_last() { return rank == ranks - 1; }

struct mpi_lifetime {
    mpi_lifetime() {
        if (!refuses("before MPI_Init", [] { static_cast<void>(mpi::local_device(world)); })) std::abort();
        MPI_Init(nullptr, nullptr);
        MPI_Comm_rank(world, &rank);
        MPI_Comm_size(world, &ranks);
    }
    ~mpi_lifetime() { MPI_Finalize(); }
};
BOOST_TEST_GLOBAL_FIXTURE(mpi_lifetime);

/// All ranks' elements, in rank order.
template <class T>
std::vector<T> gathered(const std::vector<T>& own) {
    const auto bytes = static_cast<int>(own.size() * sizeof(T));
    std::vector<int> counts(ranks), starts(ranks + 1);
    MPI_Allgather(&bytes, 1, MPI_INT, counts.data(), 1, MPI_INT, world);
    std::partial_sum(counts.begin(), counts.end(), starts.begin() + 1);
    std::vector<T> all(starts.back() / sizeof(T));
    MPI_Allgatherv(own.data(), bytes, MPI_BYTE, all.data(), counts.data(), starts.data(), MPI_BYTE, world);
    return all;
}

template <rill::device_range R>
auto gathered(const R& range) {
    return gathered(rill::to_host(range));
}

/// This rank's size in each way of spreading the data: evenly, unevenly, with gaps, on one rank, thinly, and not at
/// all.
sizes own_sizes() {
    const auto r = static_cast<std::size_t>(rank);
    return {3000, 1 + 2777 * r * r, r % 2 * 1500, r == 0 ? 5001U : 0, is_last() ? 700U : 0, r % 3 != 1, 0};
}

template <class T = u32>
std::vector<T> own_values(std::size_t size, std::int64_t high = 1'000'000'000) {
    return random_values<T>(size, 0, high, rank + 1);
}

sizes even_shares(std::size_t all) {
    sizes shares(ranks);
    for (std::size_t k = 0; k < all; ++k) ++shares[k % shares.size()];
    return shares;
}

/// Whether `call` throws an error that blames `culprit`, with `words` in its message.
template <class Call>
boost::test_tools::assertion_result fails_on(int culprit, const std::string& words, const Call& call) {
    return refuses(words, [&] {
        try {
            call();
        } catch (const mpi::error& error) {
            BOOST_CHECK_EQUAL(error.rank(), culprit);
            BOOST_CHECK(std::strstr(error.what(), ("failed on rank " + std::to_string(culprit) + ": ").c_str()));
            throw;
        }
    });
}

/// A struct with padding. As a sort key, only `first` counts. As a function, it is `x -> first * x + second`.
struct record {
    u32 first;
    u64 second;
    auto operator<=>(const record&) const = default;
};
RILL_ADAPT_STRUCT(record, (first, second))

RILL_FUNCTION(record, then, (record f, record g), {
    f.first *= g.first;
    f.second = f.second * g.first + g.second & 0xffffffff;
    return f;
});

record then_on_host(record f, record g) { return {f.first * g.first, (f.second * g.first + g.second) & 0xffffffff}; }

RILL_FUNCTION(u32, unbuildable, (u32 x), { return no_such_function(x); });

/// Each `first` is odd, so every record affects a composition by `then`. No two records have the same `second`.
std::vector<record> own_records(std::size_t size, std::int64_t high = 1'000'000'000) {
    std::vector<record> records;
    records.reserve(size);
    for (const u32 bits : own_values(size, high)) records.push_back({bits | 1, u64(rank) << 20 | records.size()});
    return records;
}

/// Whether `p * a.first + q * b.first` is negative, in 32 bits. All such comparators share their kernels.
auto linear_order(int p, int q) {
    return [p = u32(p), q = u32(q)](auto a, auto b) { return p * a.first + q * b.first >= 0x8000'0000U; };
}

constexpr auto is_odd = [](auto x) { return x % 2 == 1; };

BOOST_AUTO_TEST_SUITE(algorithms)

BOOST_AUTO_TEST_CASE(reduce_and_count) {
    for (const std::size_t size : own_sizes()) {
        const rill::vector v(own_values(size));
        const auto all = gathered(v);
        BOOST_CHECK_EQUAL(mpi::reduce(world, v), std::accumulate(all.begin(), all.end(), 0U));
        BOOST_CHECK_EQUAL(mpi::reduce(world, v.begin(), v.end(), 7U + rank, rill::system::default_queue()),
                          std::accumulate(all.begin(), all.end(), 7U));
        BOOST_CHECK_EQUAL(mpi::count_if(world, v, is_odd), std::ranges::count_if(all, is_odd));

        // Zero is not this sum's identity.
        const auto plus_one = [](auto a, auto b) { return a + b + 1U; };
        BOOST_CHECK_EQUAL(mpi::reduce(world, v, 7U, plus_one), std::accumulate(all.begin(), all.end(), 7U, plus_one));
    }
}

BOOST_AUTO_TEST_CASE(halves_are_summed_as_a_float) {
    const rill::vector<rill::half> ones(70'000, rill::half(1.0F)); // more than the largest half
    BOOST_CHECK_EQUAL(mpi::reduce(world, ones), static_cast<float>(gathered(ones).size()));
}

BOOST_AUTO_TEST_CASE(reduce_needs_no_identity) {
    const auto join = [](auto a, auto b) { return rill::make<record>(a.first * b.first, a.second + b.second); };
    const record init{3, 5};
    for (const std::size_t size : own_sizes()) {
        const rill::vector v(own_records(size));
        for (const u64 least : {0, 1 << 20, 1 << 30}) { // keeps all ranks' elements, all but rank 0's, and none
            const auto is_kept = [least](auto x) { return x.second >= least; };
            auto all = gathered(v);
            std::erase_if(all, std::not_fn(is_kept));
            BOOST_CHECK(mpi::reduce(world, v | views::filter(is_kept), init, join) ==
                        std::accumulate(all.begin(), all.end(), init, join));
        }
    }
}

BOOST_AUTO_TEST_CASE(float_sums_have_the_same_bits_everywhere) {
    const rill::vector v(own_values<float>(3000));
    const auto all = gathered(v);
    const float sum = mpi::reduce(world, v, 0.5F);
    BOOST_TEST(double{sum} == std::accumulate(all.begin(), all.end(), 0.5), boost::test_tools::tolerance(1e-4));
    const std::vector<u32> bits{std::bit_cast<u32>(sum)};
    BOOST_CHECK(same(gathered(bits), std::vector(ranks, bits.front())));
}

BOOST_AUTO_TEST_CASE(scans_keep_the_order_of_operands) {
    const record init{3, 5}, own_init = rank == 0 ? init : record{9, 9};
    for (const std::size_t size : own_sizes()) {
        rill::vector v(own_records(size));
        rill::vector<record> out(size);
        const auto all = gathered(v);
        auto wanted = all;

        BOOST_CHECK(mpi::inclusive_scan(world, v, out.begin(), then) == out.end());
        std::partial_sum(all.begin(), all.end(), wanted.begin(), then_on_host);
        BOOST_CHECK(same(gathered(out), wanted));

        mpi::inclusive_scan(world, v.begin(), v.end(), out.begin(), then, own_init);
        std::inclusive_scan(all.begin(), all.end(), wanted.begin(), then_on_host, init);
        BOOST_CHECK(same(gathered(out), wanted));

        BOOST_CHECK(mpi::exclusive_scan(world, v, v.begin(), own_init, then) == v.end());
        std::exclusive_scan(all.begin(), all.end(), wanted.begin(), init, then_on_host);
        BOOST_CHECK(same(gathered(v), wanted));
    }
}

BOOST_AUTO_TEST_CASE(scans_compute_in_the_type_of_init) {
    for (const u32 value : {0, 5}) {
        rill::vector<u32> v{0, rank == 0 ? value : 0, 0};
        std::vector<u32> wanted(3 * ranks, value != 0);
        wanted[0] = wanted[1] = 0;
        mpi::exclusive_scan(world, v, v.begin(), false, rill::system::default_queue());
        BOOST_CHECK(same(gathered(v), wanted));
    }
}

BOOST_AUTO_TEST_CASE(histograms) {
    const decltype(mpi::histogram) histogram_in_pieces("histogram", 12);
    const rill::vector<u32> edges{5, 50, 50, 900};
    for (const std::size_t size : own_sizes()) {
        const rill::vector v(own_values(size, 1100));
        std::vector<u32> even(10), uneven(3);
        for (const u32 x : gathered(v)) {
            if (x < 1000) ++even[x / 100];
            if (x >= 5 && x < 900) ++uneven[x < 50 ? 0 : 2];
        }
        for (const auto& histogram : {mpi::histogram, histogram_in_pieces}) {
            rill::vector<u32> counts(std::vector(10, 99U));
            BOOST_CHECK(histogram(world, v, counts.begin(), 10, 0, 1000) == counts.end());
            BOOST_CHECK(same(rill::to_host(counts), even));
            BOOST_CHECK(histogram(world, v, edges, counts.begin()) == counts.begin() + 3);
            BOOST_CHECK(same(rill::to_host(counts | views::take(3)), uneven));
        }
    }
}

BOOST_AUTO_TEST_CASE(sort_gives_vectors_even_shares) {
    for (const std::size_t size : own_sizes()) {
        for (const std::int64_t high : {0, 3, 1'000'000'000}) {
            rill::vector v(own_values(size, high));
            auto wanted = gathered(v);
            std::ranges::sort(wanted);
            for (int repeat = 0; repeat < 2; ++repeat) {
                mpi::sort(world, v);
                BOOST_CHECK(same(gathered(v), wanted));
                BOOST_CHECK(same(gathered(sizes{v.size()}), even_shares(wanted.size())));
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(sort_is_stable_and_other_ranges_keep_their_sizes) {
    const decltype(mpi::sort) sort_in_pieces("sort", 3000);
    for (const std::size_t size : own_sizes()) {
        for (const auto& sort : {mpi::sort, sort_in_pieces}) {
            const auto records = own_records(size + 1, 40);
            rill::vector v(records);
            auto wanted = gathered(v | views::drop(1));
            std::ranges::stable_sort(wanted, linear_order(-1, 1));
            sort(world, v.begin() + 1, v.end(), linear_order(-1, 1));
            BOOST_CHECK(same(gathered(v | views::drop(1)), wanted));
            BOOST_CHECK(v.size() == size + 1 && record(v.front()) == records.front());
        }
    }
}

BOOST_AUTO_TEST_CASE(sort_by_key_puts_nans_last_and_ties_zeros) {
    const decltype(mpi::sort_by_key) sort_in_pieces("sort_by_key", 3000);
    const std::array<float, 5> choices{-0.0F, NAN, 2, 0, -1};
    const auto key_of = [&](const record& x) { return choices[x.first / 2 % 5]; };
    const auto place_of = [&](const record& x) { return std::isnan(key_of(x)) ? INFINITY : -key_of(x); };
    const auto keys_of = [&](const std::vector<record>& records) {
        std::vector<float> keys(records.size());
        std::ranges::transform(records, keys.begin(), key_of);
        return keys;
    };
    const auto bits = [](float x) { return std::bit_cast<u32>(x); };
    for (const std::size_t size : own_sizes()) {
        for (const bool resizes : {true, false}) {
            rill::vector values(own_records(size));
            rill::vector keys(keys_of(own_records(size)));
            auto wanted = gathered(values);
            std::ranges::stable_sort(wanted, {}, place_of);
            if (resizes) sort_in_pieces(world, keys, values, std::greater<>{});
            else mpi::sort_by_key(world, keys, values.begin(), std::greater<>{}, rill::system::default_queue());
            BOOST_CHECK(same(gathered(values), wanted));
            BOOST_CHECK(std::ranges::equal(gathered(keys), keys_of(wanted), {}, bits, bits));
            BOOST_CHECK_EQUAL(keys.size(), resizes ? even_shares(wanted.size())[rank] : size);
        }
    }
}

BOOST_AUTO_TEST_CASE(a_bad_comparator_loses_nothing) {
    for (const auto& compare : {linear_order(12345, 67891), linear_order(-1, 0), linear_order(rank - 1, 1 - rank)}) {
        rill::vector v(own_records(3000));
        auto before = gathered(v);
        try {
            mpi::sort(world, v, compare);
        } catch (const mpi::error& error) {
            BOOST_CHECK(std::strstr(error.what(), "no strict weak order"));
        }
        auto after = gathered(v);
        std::ranges::sort(before);
        std::ranges::sort(after);
        BOOST_CHECK(same(after, before));
    }
}

BOOST_AUTO_TEST_CASE(order_follows_the_communicator) {
    MPI_Comm reversed_half = MPI_COMM_NULL;
    MPI_Comm_split(world, rank % 2, -rank, &reversed_half);
    rill::vector<u32> v{u32(rank)};
    mpi::sort(reversed_half, v);
    BOOST_CHECK_EQUAL(u32(v.front()), rank % 2 + (ranks - 1 - rank) / 2 * 2);
    MPI_Comm_free(&reversed_half);
}

BOOST_AUTO_TEST_CASE(pending_messages_are_left_alone) {
    rill::vector v(own_values(3000));
    int received = -1, has_arrived = 0;
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Irecv(&received, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, world, &request);
    mpi::sort(world, v);
    MPI_Test(&request, &has_arrived, MPI_STATUS_IGNORE);
    BOOST_CHECK(!has_arrived);
    MPI_Barrier(world);
    MPI_Send(&rank, 1, MPI_INT, rank, 0, world);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Barrier(world);

    MPI_Isend(&rank, 1, MPI_INT, (rank + 1) % ranks, 0, world, &request);
    v.assign_range(own_values(3000));
    mpi::sort(world, v);
    MPI_Recv(&received, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, world, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    BOOST_CHECK_EQUAL((received + 1) % ranks, rank);
    BOOST_CHECK(std::ranges::is_sorted(gathered(v)));
}

BOOST_AUTO_TEST_CASE(misuse_on_one_rank_fails_on_all) {
    const int last = ranks - 1;
    const auto records = own_records(100);
    rill::vector v(records), out(records);
    const auto scan_to = [&](const auto& to) { return [&, to] { mpi::inclusive_scan(world, v, to, then); }; };
    BOOST_CHECK(fails_on(last, "the output has 99 elements, but 100", scan_to(out.begin() + is_last())));
    BOOST_CHECK(fails_on(0, "mpi::inclusive_scan failed on rank 0: the output has 99", scan_to(out.begin() + 1)));
    BOOST_CHECK(same(rill::to_host(out), records));

    rill::vector numbers(own_values(100));
    rill::vector keys(own_values<float>(100 + is_last()));
    const auto queue = is_last() ? rill::command_queue() : rill::system::default_queue();
    const auto end = is_last() ? numbers.begin() : numbers.end();
    BOOST_CHECK(fails_on(last, "queue is null", [&] { mpi::reduce(world, numbers, queue); }));
    BOOST_CHECK(fails_on(last, "after last", [&] { mpi::reduce(world, numbers.begin() + 4, end); }));
    BOOST_CHECK(
        fails_on(last, "101 keys, but 100 values", [&] { mpi::sort_by_key(world, keys, v, std::greater<>{}); }));
    BOOST_CHECK(refuses("MPI_COMM_NULL", [&] { mpi::reduce(MPI_COMM_NULL, numbers); }));
}

BOOST_AUTO_TEST_CASE(ranks_that_disagree_are_refused,
                     *boost::unit_test::precondition([](boost::unit_test::test_unit_id id) {
                         return support::needs(ranks > 1, "two ranks", id);
                     })) {
    rill::vector v(own_values(100)), counts(own_values(11));
    rill::vector records(own_records(100));
    const int last = ranks - 1, extra = is_last();
    const auto histogram = [&](int bins, int high) { mpi::histogram(world, v, counts.begin(), bins, 0, high); };
    BOOST_CHECK(fails_on(last, "11 bins, but on rank 0 it has 10", [&] { histogram(10 + extra, 1000); }));
    BOOST_CHECK(fails_on(last, "other edges", [&] { histogram(10, 1000 + extra); }));
    BOOST_CHECK(fails_on(last, "whole vectors", [&] {
        if (is_last()) mpi::sort(world, records.begin(), records.end(), linear_order(-1, 1));
        else mpi::sort(world, records, linear_order(-1, 1));
    }));
    BOOST_CHECK(refuses("out of step", [&] { is_last() ? mpi::reduce(world, v) : mpi::count_if(world, v, is_odd); }));
}

BOOST_AUTO_TEST_CASE(the_cause_reaches_all_ranks) {
    const rill::vector v(own_values(100));
    enum class trouble : std::uint8_t { build, standard, foreign };
    const auto count_with = [&](trouble kind) {
        mpi::count_if(world, v, [kind](auto x) {
            if (is_last() && kind == trouble::standard) throw std::bad_alloc();
            if (is_last() && kind == trouble::foreign) throw kind; // NOLINT(misc-throw-by-value-catch-by-reference)
            return is_odd(is_last() ? unbuildable(x) : x);
        });
    };
    BOOST_CHECK(fails_on(ranks - 1, "no_such_function", [&] { count_with(trouble::build); }));
    BOOST_CHECK(fails_on(ranks - 1, "bad_alloc", [&] { count_with(trouble::standard); }));
    BOOST_CHECK(fails_on(ranks - 1, "no std::exception", [&] { count_with(trouble::foreign); }));
    try {
        count_with(trouble::foreign);
    } catch (const mpi::error& error) {
        if (is_last()) BOOST_CHECK_THROW(std::rethrow_if_nested(error), trouble);
        else BOOST_CHECK_NO_THROW(std::rethrow_if_nested(error));
    }
}

template <class T>
struct meagre_allocator : rill::buffer_allocator<T> {
    using rill::buffer_allocator<T>::buffer_allocator;
    static inline bool is_spent = false;

    rill::buffer allocate(std::size_t count) const {
        if (is_spent) throw std::bad_alloc();
        return rill::buffer_allocator<T>::allocate(count);
    }
};

BOOST_AUTO_TEST_CASE(a_failed_allocation_changes_nothing) {
    rill::vector<u32, meagre_allocator<u32>> v(own_values(500));
    meagre_allocator<u32>::is_spent = is_last();
    BOOST_CHECK(fails_on(ranks - 1, "bad_alloc", [&] { mpi::sort(world, v); }));
    BOOST_CHECK(same(rill::to_host(v), own_values(500)));
}

/// Fails each of one rank's OpenCL commands in turn, until `call` gets through.
template <class Call, class IsUnchanged>
void fail_every_command(const Call& call, const IsUnchanged& is_unchanged) {
    const int culprit = ranks / 2;
    for (int command = 1;; ++command) {
        commands_until_failure = rank == culprit ? command : 0;
        bool got_through = false;
        const auto is_blamed = fails_on(culprit, "CL_INVALID_OPERATION", [&] { call(), got_through = true; });
        commands_until_failure = 0;
        BOOST_CHECK(!got_through || command > 1);
        if (got_through) return;
        BOOST_CHECK(is_blamed);
        BOOST_CHECK(is_unchanged());
    }
}

BOOST_AUTO_TEST_CASE(a_failure_at_any_step_changes_nothing) {
    const decltype(mpi::sort_by_key) sort_in_pieces("sort_by_key", 1000);
    const std::size_t size = 100 + 40 * rank;
    const auto first_keys = own_values<float>(size);
    const auto first_values = own_records(size);
    const auto first_numbers = own_values(size, 1000);
    const auto check = [&](const auto& call) {
        rill::vector keys(first_keys);
        rill::vector values(first_values);
        rill::vector numbers(first_numbers);
        fail_every_command([&] { call(keys, values, numbers); },
                           [&] {
                               return rill::to_host(keys) == first_keys && rill::to_host(values) == first_values &&
                                      rill::to_host(numbers) == first_numbers;
                           });
    };
    check([&](auto& keys, auto& values, auto&) { sort_in_pieces(world, keys, values, std::greater<>{}); });
    check([](auto& keys, auto& values, auto&) { mpi::sort_by_key(world, keys, values.begin(), std::greater<>{}); });
    check([](auto&, auto& values, auto&) { mpi::exclusive_scan(world, values, values.begin(), record{3, 5}, then); });
    check([](auto&, auto&, auto& numbers) { mpi::histogram(world, numbers, numbers.begin(), 10, 0, 1000); });
    check([](auto&, auto&, auto& numbers) { mpi::reduce(world, numbers); });
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(alone)

BOOST_AUTO_TEST_CASE(counts_pass_32_bits) {
    const u64 each = (u64{1} << 31) + 6, all = each * ranks;
    const auto own = views::iota(each * rank, each * (rank + 1));
    BOOST_CHECK_EQUAL(mpi::count_if(world, own, [](auto x) { return x >= 3; }), all - 3);
    BOOST_CHECK_EQUAL(mpi::reduce(world, own), all / 2 * (all - 1));
}

/// It wants three CPU devices of one platform, of which only the first is named "basic".
BOOST_AUTO_TEST_CASE(ranks_take_devices_in_turn) {
    const auto devices = rill::system::find_device("basic").platform().devices();
    BOOST_REQUIRE_EQUAL(devices.size(), 3);
    const auto with_filter = [](const char* filter) {
        setenv("RILL_DEVICE", filter, 1);
        return mpi::local_device(world);
    };
    BOOST_CHECK(with_filter("cpu") == devices[rank % 3]);
    BOOST_CHECK(with_filter("basic") == devices[0]);
    BOOST_CHECK(fails_on(ranks - 1, "matches 'abacus'", [&] { with_filter(is_last() ? "abacus" : "cpu"); }));
    BOOST_CHECK(with_filter("pthread") == devices[1 + rank % 2]);

    BOOST_CHECK(mpi::use_local_device(world) == devices[1 + rank % 2]);
    BOOST_CHECK(rill::vector<int>(1).get_context().get_device() == devices[1 + rank % 2]);
    BOOST_CHECK_NO_THROW(mpi::use_local_device(world));
    with_filter("basic");
    BOOST_CHECK(fails_on(0, "is the default already", [] { mpi::use_local_device(world); }));
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace over_ranks
