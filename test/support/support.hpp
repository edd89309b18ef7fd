// What all tests share. It is the precompiled header.
#pragma once

#include <rill/rill.hpp>
#include <rill/runtime/device_query.hpp>
#include <rill/runtime/program_cache.hpp>

#include <boost/test/unit_test.hpp>

#include <algorithm>
#include <cstdint>
#include <iostream>
#include <numeric>
#include <random>
#include <string_view>
#include <vector>

namespace support {

/// `size` seeded values, uniform from `low` to `high`.
template <class T>
std::vector<T> random_values(std::size_t size, std::int64_t low, std::int64_t high, unsigned seed = 1) {
    std::mt19937_64 engine(seed);
    std::uniform_int_distribution<std::int64_t> uniform(low, high);
    std::vector<T> values(size);
    for (auto&& value : values) value = static_cast<T>(uniform(engine));
    return values;
}

/// Whether two host ranges are equal. If not, it says where they first differ.
template <class Got, class Want>
boost::test_tools::assertion_result same(const Got& got, const Want& want) {
    const auto [at, other] = std::mismatch(got.begin(), got.end(), want.begin(), want.end());
    boost::test_tools::assertion_result result(at == got.end() && other == want.end());
    result.message() << "got " << got.size() << " elements for " << want.size() << ", equal up to " << at - got.begin();
    return result;
}

/// Whether `call` throws a `rill::error` with `words` in its message.
template <class Call>
boost::test_tools::assertion_result refuses(std::string_view words, const Call& call) {
    try {
        call();
    } catch (const rill::error& error) {
        boost::test_tools::assertion_result result(std::string_view(error.what()).find(words) !=
                                                   std::string_view::npos);
        result.message() << error.what();
        return result;
    }
    boost::test_tools::assertion_result result(false);
    result.message() << "nothing was thrown";
    return result;
}

/// Like `refuses`, for an error that the device finds. Either `call` or the wait after it may throw it.
template <class Call>
boost::test_tools::assertion_result fails(std::string_view words, const Call& call) {
    return refuses(words, [&] { static_cast<void>(call()), rill::system::finish(); });
}

/// For a case's `precondition`: gives `is_there`, and prints why the case is skipped, which Boost.Test does not.
inline boost::test_tools::assertion_result needs(bool is_there, const char* what, boost::unit_test::test_unit_id id) {
    using namespace boost::unit_test;
    if (!is_there)
        std::cout << "Skipped " << framework::get(id, TUT_ANY).full_name() << ", which needs " << what << '\n';
    return is_there;
}

} // namespace support
