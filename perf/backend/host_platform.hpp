// The platform of the libraries that run on the host.
#pragma once

#include "harness/parallel.hpp"

#include <algorithm>
#include <cstring>
#include <memory>

namespace perf {

// Unlike std::vector it leaves its pages untouched, so that all cores share the cost of faulting them in.
template <class T>
class host_array {
public:
    explicit host_array(std::size_t size) : data_(std::make_unique_for_overwrite<T[]>(size)), size_(size) {}

    T* begin() const { return data_.get(); }
    T* end() const { return begin() + size_; }
    std::size_t size() const { return size_; }

private:
    std::unique_ptr<T[]> data_;
    std::size_t size_;
};

struct host_platform {
    template <class T>
    using vector = host_array<T>;
    static constexpr bool is_host = true;

    template <class T>
    static auto allocate(std::size_t n) {
        return std::make_shared<vector<T>>(n);
    }

    template <class T>
    static void upload(const T* host, vector<T>& to) {
        for_each_chunk(to.size(), [&](std::size_t first, std::size_t last) {
            std::copy(host + first, host + last, to.begin() + first);
        });
    }

    template <class T>
    static void copy(vector<T>& from, vector<T>& to) {
        upload(from.begin(), to);
    }

    template <class T>
    static void fill_bytes(vector<T>& to, unsigned char byte) {
        for_each_chunk(to.size(), [&](std::size_t first, std::size_t last) {
            std::memset(to.begin() + first, byte, (last - first) * sizeof(T));
        });
    }

    static void finish() {}
};

} // namespace perf
