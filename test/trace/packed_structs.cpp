// Structs that lie at odd addresses, or hold members that do, in the engines and in hand-written code.
#include "../support/agreement.hpp"

namespace packed_test {

struct point {
    std::int16_t x;
    std::int8_t y;
};
RILL_ADAPT_STRUCT(point, (x, y))

#pragma pack(push, 1)
struct record {
    std::uint8_t tag;
    std::int64_t key;
    point inner;
    std::uint16_t ports[2];
};

/// It looks like a struct that is not packed, until it follows a byte.
struct even {
    std::uint32_t key, other;
};

struct wire {
    std::uint8_t tag;
    std::uint32_t key;
    std::uint16_t port;
};

struct headed {
    point inner;
    std::uint8_t key;
};

template <class T>
struct lone {
    T key;
};
#pragma pack(4)
struct stamped {
    std::uint32_t key;
    std::uint64_t stamp;
};
#pragma pack(pop)
RILL_ADAPT_STRUCT(headed, (inner, key))
RILL_ADAPT_TEMPLATE(lone, (key))
RILL_ADAPT_STRUCT(stamped, (key, stamp))
RILL_ADAPT_STRUCT(record, (tag, key, inner, ports))
RILL_ADAPT_STRUCT(even, (key, other))
RILL_ADAPT_STRUCT(wire, (tag, key, port))

struct holder {
    std::uint8_t key;
    even inner;
};
RILL_ADAPT_STRUCT(holder, (key, inner))

/// Six bytes with a gap, so that every other one lies between two words.
struct gapped {
    std::uint8_t tag;
    std::uint16_t key, port;
};
RILL_ADAPT_STRUCT(gapped, (tag, key, port))

RILL_FUNCTION(wire, rewired, (wire w, gapped g), { return (wire){g.tag, w.key + g.key, w.port}; });
RILL_FUNCTION(gapped, regapped, (even e), { return (gapped){1, e.key, e.other}; });

using support::identical;

template <class T>
std::vector<T> random_bytes(std::size_t size) {
    std::mt19937 random(7);
    std::vector<T> values(size);
    std::generate_n(reinterpret_cast<std::uint8_t*>(values.data()), size * sizeof(T),
                    [&] { return static_cast<std::uint8_t>(random()); });
    return values;
}

/// Values in which every byte varies, and whose keys repeat.
template <class T>
std::vector<T> scrambled(std::size_t size) {
    std::vector<T> values = random_bytes<T>(size);
    for (std::size_t i = 1; i < size; i += 3) values[i].key = +values[i * 7 % size].key;
    return values;
}

/// Reverses `T`s in a tile that is as badly aligned as they allow.
template <class T>
auto survives_local_memory() {
    std::vector<T> values = random_bytes<T>(32);
    const rill::vector<T> in(values);
    rill::vector<T> out(32);
    rill::meta_kernel kernel(R"(
        __kernel void reverse($parameters) {
            __local struct { uchar before; $element tile[32]; } memory;
            const uint i = get_local_id(0);
            memory.tile[31 - i] = $in(i);
            barrier(CLK_LOCAL_MEM_FENCE);
            $out(i, memory.tile[i]);
        })");
    kernel.type<T>("element").input("in", in).output("out", out).run("reverse", 32, 32);
    std::ranges::reverse(values);
    return identical(rill::to_host(out), values);
}

/// `mix` must be associative and commutative.
template <class T>
void check_engines(const auto& mix) {
    const std::vector<T> values = scrambled<T>(20'011);
    const rill::vector<T> in(values);
    rill::vector<T> out(values.size());
    std::vector<T> want(values.size());

    std::inclusive_scan(values.begin(), values.end(), want.begin(), mix);
    rill::inclusive_scan(in, out.begin(), mix);
    BOOST_TEST(identical(rill::to_host(out), want));
    BOOST_TEST(identical(std::vector{rill::reduce(in | rill::views::drop(1), values[0], mix)}, {want.back()}));

    const auto is_kept = [](auto x) { return x.key % 3 != 0; };
    want.erase(std::copy_if(values.begin(), values.end(), want.begin(), is_kept), want.end());
    BOOST_TEST(identical(rill::to_host(out.begin(), rill::copy_if(in, out.begin(), is_kept)), want));

    const auto change = [](auto& x) { x.key = x.key / 2 + 1; };
    out = in, want = values;
    rill::for_each(out, change);
    std::ranges::for_each(want, change);
    BOOST_TEST(identical(rill::to_host(out), want));

    const auto check_sort = [&](const auto& order) {
        out = in, want = values;
        rill::sort(out, order);
        std::stable_sort(want.begin(), want.end(), order);
        BOOST_TEST(identical(rill::to_host(out), want));
    };
    check_sort([](auto a, auto b) { return a.key < b.key; });
    check_sort([](auto a, auto b) { return a.key % 1000 - b.key % 1000 > 0; }); // no radix sort can serve it
}

template <class Key, class Value>
void check_groups(const std::vector<Value>& values) {
    std::vector<Key> keys, want_keys;
    std::vector<Value> want;
    for (std::size_t i = 0; i < values.size(); ++i) {
        keys.push_back(static_cast<Key>(i / 3));
        if (i % 3 == 0) want_keys.push_back(keys[i]), want.push_back(values[i]);
    }
    const rill::vector<Value> in(values);
    rill::vector<Key> out_keys(want.size());
    rill::vector<Value> out(want.size());
    rill::reduce_by_key(rill::vector(keys), in.begin(), out_keys.begin(), out.begin(), [](auto a, auto) { return a; });
    BOOST_TEST(identical(rill::to_host(out_keys), want_keys));
    BOOST_TEST(identical(rill::to_host(out), want));
}

BOOST_AUTO_TEST_SUITE(device)
BOOST_AUTO_TEST_SUITE(packed_structs)

BOOST_AUTO_TEST_CASE(nested_structs_arrays_and_long_members_pass_through_the_engines) {
    check_engines<record>([](auto a, auto b) {
        a.tag ^= b.tag, a.key ^= b.key, a.inner.x ^= b.inner.x, a.inner.y ^= b.inner.y;
        a.ports[0] ^= b.ports[0], a.ports[1] ^= b.ports[1];
        return a;
    });
}

BOOST_AUTO_TEST_CASE(so_does_a_struct_that_holds_a_packed_one) {
    check_engines<holder>(
        [](auto a, auto b) { return a.key ^= b.key, a.inner.key ^= b.inner.key, a.inner.other ^= b.inner.other, a; });
}

BOOST_AUTO_TEST_CASE(so_does_a_struct_of_shorts_with_a_gap) {
    check_engines<gapped>([](auto a, auto b) { return a.tag ^= b.tag, a.key ^= b.key, a.port ^= b.port, a; });
}

BOOST_AUTO_TEST_CASE(a_value_may_follow_a_narrow_key) {
    check_groups<std::uint8_t>(scrambled<even>(5000));
    check_groups<std::uint8_t>(support::host_results(
        scrambled<wire>(5000), [](wire w) { return std::pair<std::uint16_t, std::uint16_t>(w.key, +w.port); }));
}

BOOST_AUTO_TEST_CASE(a_packed_struct_may_be_compared_with_the_one_before) {
    std::vector<even> values = scrambled<even>(5000);
    const auto is_alike = [](auto a, auto b) { return a.key % 2 == b.key % 2; };
    const rill::vector<even> in(values);
    rill::vector<even> out(values.size());
    values.erase(std::unique(values.begin(), values.end(), is_alike), values.end());
    BOOST_TEST(identical(rill::to_host(out.begin(), rill::unique_copy(in, out.begin(), is_alike)), values));
}

BOOST_AUTO_TEST_CASE(hand_written_code_names_and_lists_members) {
    const auto both = [](auto w) { return rewired(w, regapped(rill::make<even>(w.port, 9))); };
    BOOST_TEST(identical(support::device_results(std::vector<wire>{{3, 70'000, 500}}, both), {wire{1, 70'500, 500}}));
}

BOOST_AUTO_TEST_CASE(every_shape_survives_local_memory) {
    using byte = std::uint8_t;
    BOOST_TEST(survives_local_memory<even>());
    BOOST_TEST(survives_local_memory<stamped>());
    BOOST_TEST(survives_local_memory<lone<std::uint16_t>>());
    BOOST_TEST(survives_local_memory<lone<std::uint64_t>>());
    BOOST_TEST(survives_local_memory<lone<cl_int4>>());
    BOOST_TEST(survives_local_memory<lone<gapped>>());
    BOOST_TEST((survives_local_memory<std::array<wire, 2>>()));
    BOOST_TEST((survives_local_memory<std::pair<std::uint16_t, wire>>()));
    BOOST_TEST((survives_local_memory<std::pair<std::uint32_t, wire>>()));
    BOOST_TEST((survives_local_memory<std::tuple<byte, lone<std::uint32_t>, std::uint16_t>>()));
    BOOST_TEST((survives_local_memory<std::tuple<byte, gapped, byte>>()));
    BOOST_TEST((survives_local_memory<std::tuple<byte, int, int, int>>()));
    if (support::default_traits().rounds_local_addresses)
        BOOST_TEST(support::refuses("drop the packing", survives_local_memory<lone<cl_int8>>));
    else BOOST_TEST(survives_local_memory<lone<cl_int8>>());
}

BOOST_AUTO_TEST_CASE(an_initialiser_in_a_kernel_with_local_memory_is_right_or_an_error) {
    const auto key_of = []<class T>(T, const std::string& list) {
        const std::string text =
            "__kernel void make($parameters) { __local $element kept; const $element made = " + list +
            "; kept = made; $out(0, kept); }";
        rill::vector<T> out(1);
        rill::meta_kernel kernel{rill::kernel_text(text)};
        kernel.type<T>("element").output("out", out).run("make", 1);
        return +rill::to_host(out)[0].key;
    };
    BOOST_TEST(key_of(wire{}, "{1, 70000, 3}") == 70'000U);
    BOOST_TEST(key_of(gapped{}, "{1, 700, 3}") == 700);
    if (support::default_traits().rounds_local_addresses) {
        BOOST_CHECK_THROW(key_of(even{}, "{70000, 3}"), rill::program_build_failure);
        BOOST_CHECK_THROW(key_of(headed{}, "{{1, 2}, 3}"), rill::program_build_failure);
    } else {
        BOOST_TEST(key_of(even{}, "{70000, 3}") == 70'000U);
        BOOST_TEST(key_of(headed{}, "{{1, 2}, 3}") == 3);
    }
    BOOST_TEST(key_of(even{}, "{.key = 70000, .other = 3}") == 70'000U);
}

BOOST_AUTO_TEST_CASE(a_users_kernel_gets_members_back_from_local_memory) {
    const std::vector<wire> values = scrambled<wire>(32);
    const rill::vector<wire> in(values);
    const auto reversed_keys = [&](const std::string& key) {
        rill::vector<std::uint32_t> out(32);
        const std::string text = R"(
            __kernel void reverse($parameters) {
                __local $wire tile[32];
                const uint i = get_local_id(0);
                tile[31 - i] = $in(i);
                barrier(CLK_LOCAL_MEM_FENCE);
                $out(i, )" + key +
                                 "); }";
        rill::meta_kernel kernel{rill::kernel_text(text)};
        kernel.type<wire>("wire").input("in", in).output("out", out);
        kernel.function<wire>("key_of", [](auto w) { return w.key; }).run("reverse", 32, 32);
        return rill::to_host(out);
    };
    auto want = support::host_results(values, [](wire w) { return +w.key; });
    std::ranges::reverse(want);
    BOOST_TEST(identical(reversed_keys("$key_of(tile[i])"), want));
    for (const char* key : {"tile[i].key", "(tile + i)->key"}) {
        if (support::default_traits().rounds_local_addresses)
            BOOST_TEST(support::refuses("wire::key only through a function", [&] { reversed_keys(key); }));
        else BOOST_TEST(identical(reversed_keys(key), want));
    }
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

} // namespace packed_test
