// Programs that must not compile, each with patterns that the first lines of the error must match. control.cpp checks
// that the commonest fixes do compile. common.hpp is included from the command line.

#ifdef PLAIN_PARAMETER
// says: Declare its parameters `auto`
auto n = rill::count_if(ints, [](int x) { return x > 0; });
#endif

#ifdef PLAIN_PARAMETER_WITH_ITERATORS
// says: Declare its parameters `auto`
auto end = rill::transform(ints.begin(), ints.end(), ints.begin(), [](int x) { return x + 1; });
#endif

#ifdef PLAIN_PARAMETER_IN_A_PIPE
// says: Declare its parameters `auto`
auto view = ints | rill::views::filter([](int x) { return x > 0; });
#endif

#ifdef PLAIN_PARAMETER_IN_FOR_EACH
// says: Declare its parameters `auto`
void f() {
    rill::for_each(ints, [](int& x) { ++x; });
}
#endif

#ifdef PLAIN_PARAMETER_IN_EXPAND
// says: that each is `auto`
auto end = rill::expand(ints, ints.begin(), [](int x, auto push) { push(x); });
#endif

#ifdef PLAIN_PARAMETER_IN_WHILE_LOOP
// says: Declare its parameters `auto`
auto n = rill::count_if(ints, [](auto x) {
    return rill::while_loop(
        x, [](int y) { return y > 9; }, rill::_1 / 2);
});
#endif

#ifdef PLAIN_FUNCTION
// says: Declare its parameters `auto`
bool is_odd(int x) { return x % 2; }
auto n = rill::count_if(ints, is_odd);
#endif

#ifdef WRONG_NUMBER_OF_PARAMETERS
// says: how many parameters it takes
auto sum = rill::reduce(ints, 0, [](auto x) { return x; });
#endif

#ifdef MISSPELT_MEMBER
// says: no member named 'z'
RILL_ADAPT_STRUCT(point, (x, y))
auto n = rill::count_if(rill::vector<point>(), [](auto p) { return p.z > 0; });
#endif

#ifdef STRUCT_WITHOUT_THE_OPERATOR
// says: lack this operator on the device
RILL_ADAPT_STRUCT(point, (x, y))
auto sum = rill::reduce(rill::vector<point>());
#endif

#ifdef INDEX_INTO_A_CAPTURED_VECTOR
// says: Capture rill::span
auto n = rill::count_if(ints, [](auto x) { return floats[x] > 0; });
#endif

#ifdef MIXED_SIGNS
// says: no signed number beside an unsigned one
auto view = rill::views::iota(0UL, 9UL) | rill::views::transform([](auto i) { return rill::clamp(i - 1, 0, 8); });
#endif

#ifdef TEMPLATE_WITH_A_PLAIN_MEMBER
// says: does not become traced
template <class T>
struct tagged {
    T value;
    int tag;
};
RILL_ADAPT_TEMPLATE(tagged, (value, tag))
auto n = rill::count_if(rill::vector<tagged<float>>(), [](auto x) { return x.tag > 0; });
#endif

#ifdef PRINT_WITH_TOO_FEW_VALUES
// says: one_empty_pair_of_braces_for_each_value
void f() { rill::print("{} of {}", 1); }
#endif

#ifdef MUTABLE_LAMBDA
// says: Remove `mutable`
auto n = rill::count_if(ints, [seen = 0](auto x) mutable { return x > ++seen; });
#endif

#ifdef UNADAPTED_STRUCT
// says: name its members with RILL_ADAPT_STRUCT
auto n = rill::count_if(rill::vector<point>(), [](auto p) { return p.x > 0; });
#endif

#ifdef UNADAPTED_STRUCT_IN_REDUCE
// says: name its members with RILL_ADAPT_STRUCT
auto sum = rill::reduce(rill::vector<point>(), point{}, [](auto a, auto) { return a; });
#endif

#ifdef UNADAPTED_MEMBER
// says: name its members with RILL_ADAPT_STRUCT
struct segment {
    point from, to;
};
RILL_ADAPT_STRUCT(segment, (from, to))
#endif

#ifdef MEMBERS_OUT_OF_ORDER
// says: in the order of their declaration
RILL_ADAPT_STRUCT(point, (y, x))
#endif

#ifdef MEMBER_LEFT_OUT
// says: must list every member
RILL_ADAPT_STRUCT(point, (x))
#endif

#ifdef MAKE_WITH_TOO_FEW_VALUES
// says: one value for each member
RILL_ADAPT_STRUCT(point, (x, y))
auto view = floats | rill::views::transform([](auto x) { return rill::make<point>(x); });
#endif

#ifdef NUMBER_INTO_A_STRUCT
// says: does not convert.*rill::make
RILL_ADAPT_STRUCT(point, (x, y))
auto view = floats | rill::views::transform([](auto x) { return rill::cast<point>(x); });
#endif

#ifdef HOST_ITERATORS
// says: host data. Copy it to a rill::vector
auto sum = rill::reduce(on_host.begin(), on_host.end());
#endif

#ifdef HOST_OUTPUT
// says: host data. Copy it to a rill::vector
auto end = rill::transform(ints, on_host.begin(), rill::_1 + 1);
#endif

#ifdef HOST_RANGE
// says: host data. Copy it to a rill::vector
auto sum = rill::reduce(std::array{1, 2, 3});
#endif

#ifdef HOST_RANGE_IN_A_PIPE
// says: host data. Copy it to a rill::vector
auto view = on_host | rill::views::take(3);
#endif

#ifdef HOST_RANGE_IN_A_ZIP
// says: host data. Copy it to a rill::vector
auto view = rill::views::zip(ints, on_host);
#endif

#ifdef FILTER_INTO_A_SCAN
// says: no size. Use rill::to_vector
auto end = rill::inclusive_scan(ints | rill::views::filter(rill::_1 > 0), ints.begin());
#endif

#ifdef FILTER_INTO_TAKE
// says: no size. Use rill::to_vector
auto view = ints | rill::views::filter(rill::_1 > 0) | rill::views::take(3);
#endif

#ifdef STANDARD_MATH
// says: no host number. Use rill::math::sqrt
auto n = rill::count_if(floats, [](auto x) { return std::sqrt(x) > 2; });
#endif

#ifdef NARROWING_CHOICE
// says: would narrow. Use rill::where
auto view = ints | rill::views::transform([](auto x) { return x > 0 ? x : 0.5; });
#endif

#ifdef HOST_BOOL_IN_A_CHOICE
// says: takes no bool.*Use rill::where
auto view = ints | rill::views::transform([](auto x) { return x > 0 ? x : true; });
#endif

#ifdef NUMBER_AS_BOOL
// says: (cannot convert|no viable conversion from).*traced<int>.*bool
auto n = rill::count_if(ints, [](auto x) -> bool { return x % 2; });
#endif

#ifdef CAST_TO_A_HOST_NUMBER
// says: no host number. Use rill::cast
auto n = rill::count_if(floats, [](auto x) { return static_cast<int>(x) == 2; });
#endif

#ifdef CONVERSION_TO_A_HOST_NUMBER
// says: (cannot convert|no viable conversion from).*traced<bool>.*int
auto n = rill::count_if(ints, [](auto x) -> int { return x > 0; });
#endif

#ifdef HOST_ACCUMULATOR
// says: must be traced. Start it from rill::lift
auto n = rill::count_if(ints, [](auto x) {
    int sum = 0;
    sum += x;
    return sum;
});
#endif

#ifdef HOST_LOOP_STATE
// says: Start it from rill::lift
auto n = rill::count_if(ints, [](auto x) { return rill::while_loop(1, rill::_1 < 9, [&](auto y) { return x + y; }); });
#endif

#ifdef RETURNS_OF_MIXED_KINDS
// says: inconsistent types|deduced as 'int' here but deduced as
auto n = rill::count_if(ints, [](auto x) {
    if (x > 0) return x;
    return 0;
});
#endif

#ifdef BYTES_OF_A_TRACED_VALUE
// says: bit_cast
// says: no matching function|trivially copyable
auto n = rill::count_if(floats, [](auto x) { return std::bit_cast<std::array<char, sizeof x>>(x)[0]; });
#endif

#ifdef TRANSFORM_WITHOUT_A_RESULT
// says: must return a value
auto view = ints | rill::views::transform([](auto) {});
#endif

#ifdef PUSH_THAT_LOSES_DIGITS
// says: Name it, as in views::expand<T>
auto sum = rill::reduce(ints | rill::views::expand([](auto x, auto push) { push(x * 0.5f); }));
#endif

#ifdef MISSING_PLACEHOLDER_ARGUMENT
// says: names an argument that the function is not given
auto n = rill::count_if(ints, rill::_2 > 0);
#endif

#ifdef ENUM_WITH_ITS_OWN_OPERATOR
// says: has an operator of its own
enum class rank { ace, two };
bool operator<(rank, rank);
auto n = rill::count_if(rill::vector<rank>(), [](auto x) { return x < rank::two; });
#endif

#ifdef ENUM_WITH_ITS_OWN_NEGATION
// says: has an operator of its own
enum side { left, right };
side operator!(side);
auto n = rill::count_if(rill::vector<side>(), [](auto x) { return !x; });
#endif

#ifdef ASSIGNMENT_TO_A_COPY_OF_AN_ELEMENT
// says: this variable names an element of a container
void f() {
    auto best = ints[0];
    best = ints[1];
}
#endif

#ifdef STRUCT_WITH_A_CONSTRUCTOR
// says: constructors and initialisers cannot be traced
struct halves {
    explicit halves(int whole) : low(whole / 2), high(whole - low) {}
    int low, high;
};
RILL_ADAPT_STRUCT(halves, (low, high))
auto n = rill::count_if(rill::vector<halves>(), [](auto x) { return decltype(x)(x.low).high > 0; });
#endif

#ifdef TRANSPOSE_WITH_TOO_FEW_AXES
// says: one axis for each dimension
void f(rill::stream<int, 2>& square) { rill::streams::transpose(square, square, {1}); }
#endif

#ifdef ROW_AS_A_RESULT
// says: a function cannot return a row
auto n =
    rill::count_if(ints | rill::views::chunk(2) | rill::views::transform([](auto row) { return row; }), rill::reduce);
#endif

#ifdef WRITE_TO_A_SLIDE
// says: this row or span is read-only
void f() {
    rill::for_each(ints | rill::views::slide(2), [](auto row) { rill::fill(row, 0); });
}
#endif

#ifdef FILTER_OF_A_ROW
// says: a row or span cannot be filtered
auto n = rill::count_if(ints | rill::views::chunk(2),
                        [](auto row) { return rill::reduce(row | rill::views::filter(rill::_1 > 0)); });
#endif

#ifdef SORT_OF_A_ROW
// says: this call does not nest
void f() {
    rill::for_each(ints | rill::views::chunk(2), [](auto row) { rill::sort(row); });
}
#endif

#ifdef MAX_OF_TYPES_WITH_NO_ORDER
// says: max
auto larger = rill::max(std::complex(1.0f), std::complex(2.0f));
#endif

#ifdef LOCAL_BUFFER_OF_A_TYPE_THAT_OWNS_MEMORY
// says: constraint
rill::local_buffer<std::string> words(4);
#endif

#ifdef ARGUMENTS_IN_ANOTHER_ORDER
// says: these arguments do not fit
auto end = rill::inclusive_scan(ints.begin(), ints.end(), ints.begin(), 10, std::plus<int>());
#endif

#ifdef SORT_OF_A_READ_ONLY_VIEW
// says: a range to be written is read-only
void f() { rill::sort(ints | rill::views::transform(rill::_1 + 1)); }
#endif

#ifdef EQUALITY_IN_THE_PLACE_OF_THE_OPERATOR
// says: the operator for the values first
auto ends = rill::reduce_by_key(ints, floats, ints, floats, std::equal_to<int>(), std::plus<float>());
#endif
