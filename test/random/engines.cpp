// The random engines against their published answers and the standard library.
#include "../support/support.hpp"

namespace random_engines_support {

using support::refuses;
using support::same;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
namespace views = rill::views;

static_assert(std::uniform_random_bit_generator<rill::philox4x32>);
static_assert(rill::counter_based_engine<rill::threefry2x64&> && !rill::counter_based_engine<rill::mt19937>);

template <class Word, std::size_t N>
struct known_answer {
    std::array<Word, N> counter;
    std::array<Word, 2> key;
    std::array<Word, N> block;
};

/// On the host, on the device, and on traced values outside any kernel.
template <class Engine, class Word, std::size_t N>
void check_answers(const std::vector<known_answer<Word, N>>& answers) {
    std::vector<std::array<Word, N>> counters, blocks;
    std::vector<std::array<Word, 2>> keys;
    for (const auto& [counter, key, block] : answers) {
        BOOST_TEST(same(Engine::block(counter, key), block));
        BOOST_TEST(static_cast<bool>(Engine::block(rill::lift(counter), key)[1] == block[1]));
        counters.push_back(counter);
        keys.push_back(key);
        blocks.push_back(block);
    }
    const auto encrypt = [](auto pair) { return Engine::block(std::get<0>(pair), std::get<1>(pair)); };
    const auto on_device = views::zip(rill::vector(counters), rill::vector(keys)) | views::transform(encrypt);
    BOOST_TEST(same(rill::to_host(on_device), blocks));
}

template <class Word = u32>
std::vector<Word> next_words(auto& host_engine, std::size_t count) {
    std::vector<Word> words(count);
    for (Word& word : words) word = static_cast<Word>(host_engine());
    return words;
}

/// Whether `engine` gives the next `count` words of `model`, and writes nothing after them.
template <class Engine>
auto continues(Engine& engine, auto& model, std::size_t count, const auto&... queue) {
    using word = typename Engine::result_type;
    constexpr word untouched = 77;
    rill::vector<word> words(std::vector<word>(count + 1, untouched), queue...);
    engine.generate(words.begin(), words.end() - 1, queue...);
    auto want = next_words<word>(model, count);
    want.push_back(untouched);
    return same(rill::to_host(words), want);
}

} // namespace random_engines_support

BOOST_AUTO_TEST_SUITE(device)
BOOST_AUTO_TEST_SUITE(random_engines)

using namespace random_engines_support;

BOOST_AUTO_TEST_CASE(counter_engines_continue_across_calls) {
    const auto check = [](auto engine) {
        auto model = engine;
        for (const std::size_t count :
             std::vector<std::size_t>{0, 4, 1024, 1023, 1, 1025, 1, 1, 2, 3, 255, 257, 70001, 70003, 8})
            BOOST_TEST(continues(engine, model, count), count << " words");
        BOOST_TEST((engine == model));

        // The low half of the counter carries within this call.
        engine.discard((u64{1} << 34) - 143'700);
        model = engine;
        BOOST_TEST(continues(engine, model, 1000));
    };
    check(rill::philox4x32(0x123456789abcdef));
    check(rill::threefry2x64(7));
}

BOOST_AUTO_TEST_CASE(twister_continues_across_calls) {
    rill::mt19937 engine;
    std::mt19937 model; // NOLINT(cert-msc51-cpp): the default seed is what is tested
    for (const std::size_t count :
         std::vector<std::size_t>{0, 1, 226, 227, 607, 608, 609, 623, 624, 625, 1216, 1217, 20000, 3})
        BOOST_TEST(continues(engine, model, count), count << " words");

    // Two whole parts, and then four, of which the last is one word and takes two jumps.
    for (const std::size_t count : std::vector<std::size_t>{2 << 20, (3 << 20) + 1, 700})
        BOOST_TEST(continues(engine, model, count), count << " words");
}

BOOST_AUTO_TEST_CASE(draws_of_several_words_into_other_ranges) {
    const rill::uniform_int_distribution<std::int16_t> distribution(-300, 300);
    rill::threefry2x32 engine(3);
    engine.discard(1);
    std::vector<std::int16_t> want(2004);
    for (std::size_t i = 0; i < want.size(); ++i) want[want.size() - 1 - i] = distribution.at(i, engine);
    rill::vector<std::int16_t> narrow(want.size());
    distribution.generate(narrow | views::reverse | views::take(3), engine);
    distribution.generate(narrow | views::reverse | views::drop(3), engine);
    BOOST_TEST(same(rill::to_host(narrow), want));

    // Over the whole range, a value is the upper two of its four words.
    rill::vector<u64> wide(2 * 300'000);
    rill::uniform_int_distribution<u64>().generate(wide | views::stride(2), rill::mt19937(9));
    std::mt19937 model(9); // NOLINT(cert-msc51-cpp)
    std::vector<u64> strided(wide.size());
    for (std::size_t i = 0; i < strided.size(); i += 2) {
        const auto words = next_words<u64>(model, 4);
        strided[i] = words[3] << 32 | words[2];
    }
    BOOST_TEST(same(rill::to_host(wide), strided));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(host)
BOOST_AUTO_TEST_SUITE(random_engines)

using namespace random_engines_support;

// These vectors are from the file kat_vectors of Random123, by D. E. Shaw Research.
BOOST_AUTO_TEST_CASE(known_answers) {
    constexpr u32 ones = ~u32{0};
    constexpr u64 long_ones = ~u64{0};
    check_answers<rill::philox4x32, u32, 4>({
        {{0, 0, 0, 0}, {0, 0}, {0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}},
        {{ones, ones, ones, ones}, {ones, ones}, {0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}},
        {{0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344},
         {0xa4093822, 0x299f31d0},
         {0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}},
    });
    check_answers<rill::threefry2x32, u32, 2>({
        {{0, 0}, {0, 0}, {0x6b200159, 0x99ba4efe}},
        {{ones, ones}, {ones, ones}, {0x1cb996fc, 0xbb002be7}},
        {{0x243f6a88, 0x85a308d3}, {0x13198a2e, 0x03707344}, {0xc4923a9c, 0x483df7a0}},
    });
    check_answers<rill::threefry2x64, u64, 2>({
        {{0, 0}, {0, 0}, {0xc2b6e3a8c2c69865, 0x6f81ed42f350084d}},
        {{long_ones, long_ones}, {long_ones, long_ones}, {0xe02cb7c4d95d277a, 0xd06633d0893b8b68}},
        {{0x243f6a8885a308d3, 0x13198a2e03707344},
         {0xa4093822299f31d0, 0x082efa98ec4e6c89},
         {0x263c7d30bb0f0af1, 0x56be8361d3311526}},
    });
}

BOOST_AUTO_TEST_CASE(sequences_are_blocks_end_to_end) {
    constexpr u64 seed = 0x500000006, block = 0x300000004;
    const auto check = [&](auto engine, const auto& want) {
        engine.discard(block * want.size());
        BOOST_TEST(same(next_words<u64>(engine, want.size()), want));
    };
    check(rill::philox4x32(seed), rill::philox4x32::block(std::tuple(4, 3, 0, 0), std::tuple(6, 5)));
    check(rill::threefry2x32(seed), rill::threefry2x32::block(std::tuple(4, 3), std::tuple(6, 5)));
    check(rill::threefry2x64(seed), rill::threefry2x64::block(std::tuple(block, 0), std::tuple(seed, 0)));

    // What C++26 requires of std::philox4x32.
    rill::philox4x32 engine(1);
    engine();
    engine.seed();
    BOOST_TEST(engine.at(9999) == 1955073260U);
}

BOOST_AUTO_TEST_CASE(views_continue_the_sequence) {
    rill::philox4x32 engine(5), model = engine;
    for (const std::size_t count : std::vector<std::size_t>{3, 0, 1001})
        BOOST_TEST(same(rill::to_host(engine.view(count)), next_words(model, count)));
    BOOST_TEST(continues(engine, model, 10));

    constexpr u64 far = u64{5} << 40;
    const auto endless = engine.view(far + 9);
    model.discard(far);
    BOOST_TEST(same(rill::to_host(endless | views::drop(far)), next_words(model, 9)));
    BOOST_TEST((engine == model));
    BOOST_TEST(refuses("is -1", [&] { return engine.view(-1); }));
}

BOOST_AUTO_TEST_CASE(twister_seeds_discards_and_copies) {
    rill::mt19937 engine(42);
    std::mt19937 model(42); // NOLINT(cert-msc51-cpp)
    for (const u64 skipped : std::vector<u64>{0, 1, 624, 19936, 19937, 3'000'001}) {
        engine.discard(skipped);
        model.discard(skipped);
        BOOST_TEST(continues(engine, model, 700), skipped << " skipped");
    }

    rill::mt19937 copy = engine;
    std::mt19937 copy_model = model;
    BOOST_TEST(continues(engine, model, 5));
    BOOST_TEST((copy != engine));
    BOOST_TEST(continues(copy, copy_model, 900));
    engine = copy;
    BOOST_TEST(continues(engine, copy_model, 5));

    for (const u32 seed : {0U, ~0U}) {
        engine.seed(seed);
        model.seed(seed);
        BOOST_TEST(continues(engine, model, 700));
    }

    // No model gets this far, but walking across 2^64 must agree with jumping across it.
    engine.discard(~u64{0} - 1000);
    copy = engine;
    rill::vector<u32> walked(2000), jumped(1000);
    engine.generate(walked);
    copy.discard(1000);
    copy.generate(jumped);
    BOOST_TEST(same(rill::to_host(walked | views::drop(1000)), rill::to_host(jumped)));
}

BOOST_AUTO_TEST_CASE(twister_moves_between_queues_and_contexts) {
    const rill::device device = rill::system::default_device();
    const rill::command_queue first(rill::system::default_context(), device);
    const rill::command_queue second(rill::system::default_context(), device), elsewhere(rill::context(device), device);
    rill::mt19937 engine(8);
    std::mt19937 model(8); // NOLINT(cert-msc51-cpp)

    // Nothing but the engine's state orders these calls.
    std::vector<rill::vector<u32>> outputs;
    for (const std::size_t size : std::vector<std::size_t>{500'000, 100, 500'000, 100}) outputs.emplace_back(size);
    for (std::size_t i = 0; i < outputs.size(); ++i) engine.generate(outputs[i], i % 2 == 0 ? first : second);
    for (const auto& each : outputs) BOOST_TEST(same(rill::to_host(each), next_words(model, each.size())));

    BOOST_TEST(continues(engine, model, 1000, elsewhere));
    BOOST_TEST(continues(engine, model, 1000, first));

    // A call that is refused takes no words.
    rill::philox4x32 counter;
    BOOST_TEST(refuses("one OpenCL context", [&] { engine.generate(outputs[1], elsewhere); }));
    BOOST_TEST(refuses("one OpenCL context", [&] { counter.generate(outputs[1], elsewhere); }));
    BOOST_TEST(continues(engine, model, 1000));
    BOOST_TEST((counter == rill::philox4x32()));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()
