// Seeded random programs of loops, jumps, variables and arrays give the same on the host and on the device. One
// interpreter runs them on plain numbers and on traced ones.
#include "../support/agreement.hpp"

namespace program_test {

enum class kind : std::uint8_t { assign, load, store, load_copy, store_copy, swap, branch, loop, skip, leave, give };

struct statement {
    kind does;
    std::array<std::size_t, 3> names;
    std::vector<statement> body;
};

constexpr std::size_t variables = 4;

class generator {
public:
    explicit generator(unsigned seed) : engine_(seed) {}

    /// Only a branch may end in a jump. The number of branches and loops is limited, since their paths multiply.
    std::vector<statement> block(int loops, bool is_branch = false) {
        std::vector<statement> made;
        for (std::size_t count = 1 + below(3); count > 0; --count) {
            made.push_back(of_kind(forks_left_ > 0 && below(2) ? kind(6 + below(2)) : kind(below(6))));
            if (made.back().does < kind::branch) continue;
            --forks_left_;
            made.back().body = block(loops + (made.back().does == kind::loop), made.back().does == kind::branch);
        }
        if (is_branch && below(3)) made.push_back(of_kind(loops > 0 ? kind(8 + below(3)) : kind::give));
        return made;
    }

    std::vector<statement> program() {
        std::vector<statement> made;
        for (forks_left_ = 6; forks_left_ > 0;) std::ranges::copy(block(0), std::back_inserter(made));
        return made;
    }

private:
    std::size_t below(std::size_t limit) { return engine_() % limit; }
    statement of_kind(kind does) { return {does, {below(variables), below(variables), below(variables)}, {}}; }

    std::mt19937_64 engine_;
    int forks_left_ = 0;
};

template <class Number>
class machine {
public:
    explicit machine(const Number& seed) : table_(rill::lift(std::array<unsigned, 11>{3, 1, 4}, seed)) {
        for (std::size_t k = 1; k < variables; ++k) v_[k] = seed * (seed + 2 * unsigned(k)) >> k;
    }

    Number outcome(const std::vector<statement>& program) {
        Number hash(run(program) == kind::give ? 1U : 2U);
        const auto mix = [&](const auto& values) {
            for (const auto& each : values) hash = hash * 31U + each;
        };
        return mix(v_), mix(table_), mix(copy_), hash;
    }

private:
    /// Gives the jump that ended the block, or `assign` for none.
    kind run(const std::vector<statement>& block) {
        for (const statement& each : block)
            if (const kind jump = run(each); jump != kind::assign) return jump;
        return kind::assign;
    }

    kind run(const statement& at) {
        Number &a = v_[at.names[0]], &b = v_[at.names[1]], &c = v_[at.names[2]];
        switch (at.does) {
        case kind::assign: a = b * 3U + c + 1U; break;
        case kind::load: a += table_[b % 11U]; break;
        case kind::store: table_[a % 11U] = b; break;
        case kind::load_copy: a ^= copy_[b % 2U]; break;
        case kind::store_copy: copy_[a % 2U] += b; break;
        case kind::swap: std::swap(a, b); break;
        case kind::branch: return (a + b) % 3U == 0U ? run(at.body) : kind::assign;
        case kind::loop:
            for (auto i : rill::loop(a % 2U, b % 5U)) {
                c += i;
                const kind jump = run(at.body);
                if (jump == kind::give) return jump;
                if (jump == kind::leave) break;
            }
            break;
        default: return at.does;
        }
        return kind::assign;
    }

    template <std::size_t N>
    using array = decltype(rill::lift(std::array<unsigned, N>{}, Number{}));

    std::array<Number, variables> v_{};
    array<11> table_;
    array<2> copy_{};
};

BOOST_AUTO_TEST_SUITE(host)
BOOST_AUTO_TEST_SUITE(random_programs)

BOOST_AUTO_TEST_CASE(agree_between_host_and_device) {
    const auto inputs = support::random_values<unsigned>(300, 0, UINT32_MAX);
    for (unsigned seed = 1; seed <= 12; ++seed) {
        const std::vector<statement> program = generator(seed).program();
        BOOST_TEST_INFO("seed " << seed);
        BOOST_TEST(support::agrees(inputs, [&](auto x) { return machine(x).outcome(program); }));
    }
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

} // namespace program_test
