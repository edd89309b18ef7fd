// Rill on its default device and queue.
#pragma once

#include "backend/backends.hpp"
#include "harness/column.hpp"
#include "inputs.hpp"

#include <rill/rill.hpp>

RILL_ADAPT_STRUCT(record, (a, b, c, d))

namespace perf {

struct rill_platform {
    template <class T>
    using vector = rill::vector<T>;
    static constexpr bool is_host = false;

    template <class T>
    static auto allocate(std::size_t n) {
        return std::make_shared<vector<T>>(n);
    }

    template <class T>
    static void upload(const T* host, vector<T>& to) {
        rill::copy(host, host + to.size(), to.begin());
        finish();
    }

    template <class T>
    static void download(vector<T>& from, std::size_t n, T* host) {
        rill::copy(from.begin(), from.begin() + static_cast<std::ptrdiff_t>(n), host);
    }

    template <class T>
    static void copy(vector<T>& from, vector<T>& to) {
        rill::system::default_queue().enqueue_copy_buffer(from.get_buffer(), to.get_buffer(), 0, 0,
                                                          from.size() * sizeof(T));
    }

    // Goes straight to the driver, since rill::fill is among the things being checked.
    template <class T>
    static void fill_bytes(vector<T>& to, unsigned char byte) {
        rill::system::default_queue().enqueue_fill_buffer(to.get_buffer(), &byte, 1, 0, to.size() * sizeof(T));
    }

    static void finish() { rill::system::default_queue().finish(); }
};

} // namespace perf
