// Rill's transfers against the driver's own and against pinned memory, and streamed ranges against moving the whole
// range at once.
#include "backend/rill.hpp"
#include "cases.hpp"

namespace perf {
namespace {

template <class T>
struct mirrored {
    explicit mirrored(std::size_t n) : host(n), device(n) {}

    std::size_t bytes() const { return host.size() * sizeof(T); }

    std::vector<T> host;
    rill::vector<T> device;
};

template <class T>
struct pinned_mirror {
    explicit pinned_mirror(std::size_t n) : pinned(n), host(rill::map_to_host(pinned)), device(n) {}

    std::size_t bytes() const { return host.size() * sizeof(T); }

    rill::vector<T, rill::pinned_allocator<T>> pinned;
    rill::mapping<T> host;
    rill::vector<T> device;
};

enum class side : std::uint8_t { host, device };

// Keeps each operand on both sides, and takes results from one.
template <side Results, template <class> class Mirror = mirrored>
struct mirror_platform {
    template <class T>
    using vector = Mirror<T>;
    static constexpr bool is_host = false;

    template <class T>
    static auto allocate(std::size_t n) {
        return std::make_shared<vector<T>>(n);
    }

    template <class T>
    static void upload(const T* host, vector<T>& to) {
        std::copy_n(host, to.host.size(), to.host.begin());
        rill_platform::upload(host, to.device);
    }

    template <class T>
    static void download(vector<T>& from, std::size_t n, T* host) {
        if (Results == side::host) std::copy_n(from.host.begin(), n, host);
        else rill_platform::download(from.device, n, host);
    }

    template <class T>
    static void fill_bytes(vector<T>& to, unsigned char byte) {
        std::memset(to.host.data(), byte, to.bytes());
        rill_platform::fill_bytes(to.device, byte);
    }

    static void finish() { rill_platform::finish(); }
};

using operand = mirrored<word>;

void driver_write(operand& in, operand& out) {
    rill::system::default_queue().enqueue_write_buffer(out.device.get_buffer(), 0, in.bytes(), in.host.data());
}

void driver_read(operand& in, std::vector<word>& out) {
    rill::system::default_queue().enqueue_read_buffer(in.device.get_buffer(), 0, in.bytes(), out.data());
}

word upload_and_reduce(operand& in) {
    rill::copy(in.host, in.device.begin());
    return rill::reduce(in.device);
}

void add(roster& contenders) {
    const mirror_platform<side::host> to_host;
    const mirror_platform<side::device> to_device;

    column(contenders, rill_column, to_device).add(cases::upload, [](operand& in, operand& out) {
        rill::copy(in.host, out.device.begin());
    });
    column(contenders, "driver", to_device).add(cases::upload, driver_write);

    column own(contenders, rill_column, to_host), driver(contenders, "driver", to_host);
    own.add(cases::download, [](operand& in, operand& out) { rill::copy(in.device, out.host.begin()); });
    driver.add(cases::download, [](operand& in, operand& out) { driver_read(in, out.host); });

    column(contenders, "pinned", mirror_platform<side::device, pinned_mirror>())
        .add(cases::upload, [](auto& in, auto& out) { rill::copy_async(in.host, out.device.begin()).wait(); });
    column(contenders, "pinned", mirror_platform<side::host, pinned_mirror>())
        .add(cases::download, [](auto& in, auto& out) { rill::copy_async(in.device, out.host.begin()).wait(); });

    // Both times include freeing the result of the call before.
    own.add(cases::to_host, [](operand& in, operand& out) { out.host = rill::to_host(in.device); });
    driver.add(cases::to_host, [](operand& in, operand& out) {
        out.host = std::vector<word>(in.host.size());
        driver_read(in, out.host);
    });

    column whole(contenders, "whole", to_host);
    own.add(cases::streamed_reduce, [](operand& in) { return rill::reduce(rill::streamed(in.host)); });
    whole.add(cases::streamed_reduce, upload_and_reduce);

    own.add(cases::streamed_transform,
            [](operand& in, operand& out) { rill::transform(rill::streamed(in.host), out.host.begin(), mapped_word); });
    whole.add(cases::streamed_transform, [](operand& in, operand& out) {
        rill::copy(in.host, in.device.begin());
        rill::transform(in.device, out.device.begin(), mapped_word);
        rill::copy(out.device, out.host.begin());
    });
}

const entry entered("rill", add);

} // namespace
} // namespace perf
