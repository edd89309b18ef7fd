// The memory that the cases of one size share, so that each vector is allocated and uploaded once.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <typeindex>
#include <utility>

namespace perf {

class workspace {
public:
    // The object filed under Key and rows. The first request stores the std::shared_ptr that make() returns.
    template <class Key, class Make>
    auto& get(std::size_t rows, Make make) {
        auto& object = objects_[{typeid(Key), rows}];
        if (!object) object = make();
        return *static_cast<decltype(make().get())>(object.get());
    }

    // Host memory for transfers, valid until the next request.
    template <class T>
    T* staging(std::size_t count) {
        if (count * sizeof(T) > staging_bytes_) {
            staging_ = std::make_unique_for_overwrite<std::byte[]>(count * sizeof(T));
            staging_bytes_ = count * sizeof(T);
        }
        return static_cast<T*>(static_cast<void*>(staging_.get()));
    }

private:
    std::map<std::pair<std::type_index, std::size_t>, std::shared_ptr<void>> objects_;
    std::unique_ptr<std::byte[]> staging_;
    std::size_t staging_bytes_ = 0;
};

} // namespace perf
