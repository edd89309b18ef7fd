// Boost.Compute, in a context of its own on Rill's device. Its cases are built twice: against the system's, and
// against Rill's drop-in.
#pragma once

#include "backend/backends.hpp"
#include "harness/column.hpp"
#include "inputs.hpp"

#include <boost/compute/container/vector.hpp>
#include <boost/compute/core.hpp>
#include <boost/compute/types/struct.hpp>

BOOST_COMPUTE_ADAPT_STRUCT(record, record, (a, b, c, d))

namespace perf {

// The two builds share a program, so each has a namespace of its own.
#ifdef RILL_BOOST_COMPUTE
inline namespace drop_in {
inline constexpr const char *boost_backend = "dropin", *boost_column = "Drop-in";
#else
inline namespace original {
inline constexpr const char *boost_backend = "boost", *boost_column = "Boost.Compute";
#endif

namespace bc = boost::compute;

struct boost_platform {
    template <class T>
    using vector = bc::vector<T>;
    static constexpr bool is_host = false;

    template <class T>
    auto allocate(std::size_t n) {
        return std::make_shared<vector<T>>(n, queue.get_context());
    }

    template <class T>
    void upload(const T* host, vector<T>& to) {
        queue.enqueue_write_buffer(to.get_buffer(), 0, to.size() * sizeof(T), host);
    }

    template <class T>
    void download(vector<T>& from, std::size_t n, T* host) {
        if (n > 0) queue.enqueue_read_buffer(from.get_buffer(), 0, n * sizeof(T), host);
    }

    template <class T>
    void copy(vector<T>& from, vector<T>& to) {
        queue.enqueue_copy_buffer(from.get_buffer(), to.get_buffer(), 0, 0, from.size() * sizeof(T));
    }

    template <class T>
    void fill_bytes(vector<T>& to, unsigned char byte) {
        queue.enqueue_fill_buffer(to.get_buffer(), &byte, 1, 0, to.size() * sizeof(T));
    }

    void finish() { queue.finish(); }

    bc::command_queue queue;
};

inline bc::command_queue boost_queue() {
    static const bc::device device(rill_device().id);
    static const bc::command_queue queue(bc::context(device), device);
    return queue;
}

} // inline namespace
} // namespace perf
