// Rill's streams. They have no rival, and are measured against the bandwidth of a copy.
#include "backend/rill.hpp"
#include "cases.hpp"

namespace perf {
namespace {

namespace streams = rill::streams;

// Keeps each operand in a stream.
struct stream_platform {
    template <class T>
    using vector = rill::stream<T, 2>;
    static constexpr bool is_host = false;

    template <class T>
    static auto allocate(std::size_t n) {
        return std::make_shared<vector<T>>(rill::shape{rows_of(n), columns_of(n)});
    }

    template <class T>
    static void upload(const T* host, vector<T>& to) {
        to.copy_from(std::span(host, to.size()));
    }

    template <class T>
    static void download(vector<T>& from, std::size_t n, T* host) {
        rill::copy(from | rill::views::take(n), host);
    }

    template <class T>
    static void fill_bytes(vector<T>& to, unsigned char byte) {
        std::array<unsigned char, sizeof(T)> bytes{};
        bytes.fill(byte);
        rill::fill(to, std::bit_cast<T>(bytes));
    }

    static void finish() { rill_platform::finish(); }
};

// Puts the sums at the start of `out`.
auto sums_in(const auto& in, auto& out, const rill::shape<2>& shape) {
    streams::reduce(in, streams::reshape(out | rill::views::take(shape.size()), shape));
    return out.begin() + static_cast<std::ptrdiff_t>(shape.size());
}

void add(roster& contenders) {
    column c(contenders, rill_column, stream_platform{});
    c.add(cases::stream_kernel, [](auto& in, auto& out) { streams::transform(in, out, scaled); });
    c.add(cases::stream_row_sums, [](auto& in, auto& out) { return sums_in(in, out, {in.shape()[0], 1}); });
    c.add(cases::stream_column_sums, [](auto& in, auto& out) { return sums_in(in, out, {1, in.shape()[1]}); });
    c.add(cases::stream_compact, [](auto& in, auto& out) {
        const std::size_t kept = in.size() - streams::compact(in, out);
        return out.begin() + static_cast<std::ptrdiff_t>(kept);
    });
}

const entry entered("rill", add);

} // namespace
} // namespace perf
