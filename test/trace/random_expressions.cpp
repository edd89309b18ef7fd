// Seeded random expression trees, with branches and mixed types, give the same on the host and on the device.
// One interpreter evaluates them on plain numbers and on traced ones.
#include "../support/agreement.hpp"

#include <variant>

namespace expression_test {

template <template <class> class Of>
using any_of = std::variant<Of<bool>, Of<std::int8_t>, Of<std::uint16_t>, Of<int>, Of<unsigned>, Of<std::int64_t>,
                            Of<std::uint64_t>, Of<float>, Of<double>>;
using plain = any_of<std::type_identity_t>;
using symbolic = any_of<rill::traced>;
using input = std::tuple<bool, std::int8_t, std::uint16_t, int, unsigned, std::int64_t, std::uint64_t, float, double>;

enum class kind : std::uint8_t {
    variable,
    constant, // no operands
    convert,
    negate,
    complement,
    logical_not, // one
    add,
    subtract,
    multiply,
    divide,
    remainder,
    bit_xor,
    bit_and,
    shift,
    less,
    equal,
    both,
    either, // two
    branch,
    select, // three
    count
};

struct tree {
    kind does;
    plain sample; ///< a constant's value; the type of a variable or of a conversion
    std::vector<tree> operands;
};

class generator {
public:
    explicit generator(unsigned seed) : engine_(seed) {}

    input next_input() {
        input made;
        std::apply([&](auto&... parts) { (fill(parts), ...); }, made);
        return made;
    }

    tree next_tree(int depth) {
        const auto first = depth == 0 ? kind::variable : kind::convert, last = depth == 0 ? kind::convert : kind::count;
        const auto does = kind(std::size_t(first) + below(std::size_t(last) - std::size_t(first)));
        const auto samples = std::apply([](auto... parts) { return std::array{plain(parts)...}; }, next_input());
        tree made{does, samples[below(samples.size())], {}};
        for (const kind from : {kind::convert, kind::add, kind::branch})
            if (does >= from) made.operands.push_back(next_tree(below(5) ? depth - 1 : 0));
        return made;
    }

private:
    std::size_t below(std::size_t limit) { return engine_() % limit; }

    /// Small numbers, which are often equal or zero, as well as numbers of any size.
    template <class T>
    void fill(T& value) {
        const auto bits = static_cast<std::int64_t>(engine_());
        const std::int64_t number = below(2) ? bits % 3 : bits >> below(64);
        value = std::floating_point<T> ? static_cast<T>(static_cast<double>(number) / 3) : static_cast<T>(number);
    }

    std::mt19937_64 engine_;
};

template <class T>
using number_t = rill::detail::host_t<T>;

template <class T>
concept real = std::floating_point<number_t<T>>;

/// Small enough that signed arithmetic on two of them cannot overflow. The type stays.
template <class T>
T tamed(const T& x) {
    if constexpr (std::signed_integral<number_t<T>> && sizeof(number_t<T>) >= 4) return x % 30'011;
    else if constexpr (std::same_as<number_t<T>, std::uint16_t>) return rill::cast<std::uint16_t>(x >> 1);
    else return x;
}

/// A real as an integer, and as zero where that would be undefined.
template <class T>
auto whole(const T& x) {
    if constexpr (real<T>) return rill::cast<int>(rill::where(rill::math::fabs(x) < 1e9f, x, 0));
    else return x;
}

template <class Value, class Input>
class interpreter {
public:
    explicit interpreter(const Input& variables)
        : variables_(std::apply([](const auto&... each) { return std::vector{wrap(each)...}; }, variables)) {}

    Value evaluate(const tree& at) const {
        const auto operand = [&](std::size_t index) { return evaluate(at.operands[index]); };
        switch (at.does) {
        case kind::variable: return variables_[at.sample.index()];
        case kind::constant: return std::visit([](auto x) { return wrap(x); }, at.sample);
        case kind::convert: return converted(operand(0), at.sample);
        case kind::both: return wrap(holds(operand(0)) && holds(operand(1)));
        case kind::either: return wrap(holds(operand(0)) || holds(operand(1)));
        case kind::branch: return holds(operand(0)) ? operand(1) : operand(2);
        default:
            std::vector<Value> x;
            for (const tree& each : at.operands) x.push_back(evaluate(each));
            if (x.size() == 1) return std::visit([&](const auto& a) { return unary(at.does, a); }, x[0]);
            return std::visit([&](const auto& a, const auto& b) { return binary(at.does, a, b, x[0]); },
                              x[x.size() - 2], x.back());
        }
    }

    /// The value, without loss, and which type it has.
    auto outcome(const tree& at) const {
        const Value value = evaluate(at);
        const auto split = [&]<class T>(const T& x) {
            return std::tuple{rill::cast<double>(x), rill::cast<std::uint64_t>(whole(x)), int(value.index())};
        };
        return std::visit(split, value);
    }

private:
    template <class T>
    static Value wrap(const T& x) {
        if constexpr (std::same_as<Value, plain>) return Value(std::in_place_type<T>, x);
        else return Value(std::in_place_type<rill::traced<number_t<T>>>, x);
    }

    static bool holds(const Value& value) {
        return std::visit([](const auto& x) { return static_cast<bool>(x); }, value);
    }

    static Value converted(const Value& value, const plain& sample) {
        const auto convert = []<class To>(const auto& x, To) {
            if constexpr (real<To> || std::same_as<To, bool>) return wrap(rill::cast<To>(x));
            else return wrap(rill::cast<To>(whole(x)));
        };
        return std::visit(convert, value, sample);
    }

    static Value unary(kind does, const auto& x) {
        return does == kind::negate ? wrap(-tamed(x)) : does == kind::complement ? wrap(~(whole(x) + 0)) : wrap(!x);
    }

    static Value binary(kind does, const auto& a, const auto& b, const Value& condition) {
        const auto x = tamed(a);
        const auto y = tamed(b);
        switch (does) {
        case kind::add: return wrap(x + y);
        case kind::subtract: return wrap(x - y);
        case kind::multiply: return wrap(x * y);
        case kind::divide: return y ? wrap(x / y) : wrap(x);
        case kind::remainder: return whole(y) ? wrap(whole(x) % whole(y)) : wrap(y);
        case kind::bit_xor: return wrap(whole(a) ^ whole(b));
        case kind::bit_and: return wrap(std::bit_and<>()(whole(a), whole(b)));
        case kind::shift: return wrap(whole(a) << (whole(b) & 15) >> 3);
        case kind::less: return wrap(std::less<>()(a, b));
        case kind::equal: return wrap(std::equal_to<>()(a, b));
        default: return wrap(rill::where(std::get<0>(converted(condition, false)), a, b));
        }
    }

    std::vector<Value> variables_;
};

constexpr std::size_t trees_per_kernel = 20;
using outcome = std::tuple<double, std::uint64_t, int>;

BOOST_AUTO_TEST_SUITE(host)
BOOST_AUTO_TEST_SUITE(random_expressions)

BOOST_AUTO_TEST_CASE(agree_between_host_and_device) {
    for (unsigned seed = 1; seed <= 6; ++seed) {
        generator random(seed);
        std::vector<input> inputs(200);
        for (input& each : inputs) each = random.next_input();
        std::vector<tree> trees(trees_per_kernel);
        for (tree& each : trees) each = random.next_tree(3);

        // Each tree is a branch of its own, so that the paths of the trees add up instead of multiplying.
        const auto pick = [&](auto pair) {
            const interpreter<symbolic, std::tuple_element_t<1, decltype(pair)>> device(std::get<1>(pair));
            for (std::size_t k = 0; k + 1 < trees.size(); ++k)
                if (std::get<0>(pair) == k) return device.outcome(trees[k]);
            return device.outcome(trees.back());
        };
        std::vector<std::pair<std::size_t, input>> pairs;
        std::vector<outcome> want;
        for (std::size_t k = 0; k < trees.size(); ++k) {
            for (const input& each : inputs) {
                pairs.emplace_back(k, each);
                want.push_back(interpreter<plain, input>(each).outcome(trees[k]));
            }
        }
        BOOST_TEST_INFO("seed " << seed << ", with " << inputs.size() << " elements for each tree");
        BOOST_TEST(support::identical(support::device_results(pairs, pick), want));
    }
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

} // namespace expression_test
