// Thrust at its best: temporary storage is cached, and no call waits unless it must return a value.
#pragma once

#include "backend/backends.hpp"
#include "harness/column.hpp"
#include "inputs.hpp"

#include <cuda/functional>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/tuple.h>

#include <algorithm>

namespace perf {

inline void check(cudaError_t status) {
    if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

template <class T>
T* raw(thrust::device_vector<T>& v) {
    return thrust::raw_pointer_cast(v.data());
}

struct cuda_platform {
    template <class T>
    using vector = thrust::device_vector<T>;
    static constexpr bool is_host = false;

    template <class T>
    static auto allocate(std::size_t n) {
        return std::make_shared<vector<T>>(n);
    }

    template <class T>
    static void upload(const T* host, vector<T>& to) {
        check(cudaMemcpy(raw(to), host, to.size() * sizeof(T), cudaMemcpyHostToDevice));
    }

    template <class T>
    static void download(vector<T>& from, std::size_t n, T* host) {
        check(cudaMemcpy(host, raw(from), n * sizeof(T), cudaMemcpyDeviceToHost));
    }

    template <class T>
    static void copy(vector<T>& from, vector<T>& to) {
        check(cudaMemcpy(raw(to), raw(from), from.size() * sizeof(T), cudaMemcpyDeviceToDevice));
    }

    template <class T>
    static void fill_bytes(vector<T>& to, unsigned char byte) {
        check(cudaMemset(raw(to), byte, to.size() * sizeof(T)));
    }

    static void finish() { check(cudaStreamSynchronize(nullptr)); }
};

// Keeps each block until the process ends. All work is on one stream, so a returned block can be lent again at once.
class caching_allocator {
public:
    using value_type = char;

    char* allocate(std::ptrdiff_t bytes) {
        auto found = std::find_if(blocks_.begin(), blocks_.end(),
                                  [bytes](const block& b) { return !b.lent && b.bytes == bytes; });
        if (found == blocks_.end()) {
            char* memory = nullptr;
            check(cudaMalloc(&memory, static_cast<std::size_t>(bytes)));
            found = blocks_.insert(found, {memory, bytes, false});
        }
        found->lent = true;
        return found->memory;
    }

    void deallocate(char* memory, std::size_t) {
        for (block& b : blocks_)
            if (b.memory == memory) b.lent = false;
    }

private:
    struct block {
        char* memory;
        std::ptrdiff_t bytes;
        bool lent;
    };

    std::vector<block> blocks_;
};

inline caching_allocator cache;

inline auto policy() { return thrust::cuda::par_nosync(cache); }

// An array on the device, borrowed from the cache for this object's lifetime.
template <class T>
struct temporary {
    explicit temporary(std::size_t size)
        : data(reinterpret_cast<T*>(cache.allocate(static_cast<std::ptrdiff_t>(size * sizeof(T))))) {}
    temporary(const temporary&) = delete;
    ~temporary() { cache.deallocate(reinterpret_cast<char*>(data), 0); }

    T* const data;
};

// Calls a CUB algorithm twice, as CUB requires: first to learn the size of its scratch memory, and then to run it.
template <class Call>
void call_twice(Call call) {
    std::size_t bytes = 0;
    check(call(nullptr, bytes));
    check(call(temporary<char>(bytes).data, bytes));
}

// Promises that f ignores its arguments' addresses, which lets thrust::transform use bulk copies.
template <class F>
auto by_value(F f) {
#if THRUST_VERSION >= 200800
    return cuda::proclaim_copyable_arguments(f);
#else
    return f;
#endif
}

template <class... Pointers>
auto zip(Pointers... columns) {
    return thrust::make_zip_iterator(columns...);
}

} // namespace perf
