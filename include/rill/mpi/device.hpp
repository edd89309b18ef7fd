// Which device each rank uses.
#pragma once

#include <rill/mpi/collective.hpp>
#include <rill/runtime/environment.hpp>
#include <rill/runtime/system.hpp>

namespace rill {
namespace detail {

[[gnu::cold]] inline device device_of_rank(std::size_t rank_on_node) {
    const std::string wanted = environment("RILL_DEVICE");
    const device first = system::find_device(wanted);
    std::vector<device> alike = first.platform().devices();
    std::erase_if(alike, [&](const device& each) { return choose_device({each, first}, wanted) != each; });
    return alike[rank_on_node % alike.size()];
}

} // namespace detail

namespace mpi {

/// This rank's device. The ranks on one machine take its devices in turn, and share them if there are too few.
///
/// The devices are those that `RILL_DEVICE` matches, else the GPUs, else all. Only those of one platform count, so
/// that a device with two drivers is not taken for two. All ranks must call it.
[[nodiscard]] inline device local_device(MPI_Comm communicator) {
    detail::rank_group ranks(communicator, "local_device");
    return ranks.run([&] { return detail::device_of_rank(ranks.rank_on_node()); });
}

/// Makes `local_device` the default device, and gives it. It fails if another one is the default already, so call it
/// before anything else that uses a device. All ranks must call it.
inline device use_local_device(MPI_Comm communicator) {
    detail::rank_group ranks(communicator, "use_local_device");
    return ranks.run([&] {
        device own = detail::device_of_rank(ranks.rank_on_node());
        detail::process_default::state([&] { return detail::context_state::of(context(own)); });
        if (system::default_device() != own)
            detail::refuse("another device, ", system::default_device().name(),
                           ", is the default already. Call this before anything else that uses a device");
        return own;
    });
}

} // namespace mpi
} // namespace rill
