// The memory that the cases of one size share, so that neighbouring cases allocate and upload a vector once.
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
        auto& [object, last_case] = objects_[{typeid(Key), rows}];
        last_case = case_;
        if (!object) object = make();
        return *static_cast<decltype(make().get())>(object.get());
    }

    // Frees what the last few cases have not asked for. The vectors of all cases would not fit on a GPU together.
    void end_case() {
        std::erase_if(objects_, [this](const auto& filed) { return filed.second.last_case + idle_cases <= case_; });
        ++case_;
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
    static constexpr std::size_t idle_cases = 3;

    struct entry {
        std::shared_ptr<void> object;
        std::size_t last_case = 0;
    };

    std::map<std::pair<std::type_index, std::size_t>, entry> objects_;
    std::size_t case_ = 0;
    std::unique_ptr<std::byte[]> staging_;
    std::size_t staging_bytes_ = 0;
};

} // namespace perf
