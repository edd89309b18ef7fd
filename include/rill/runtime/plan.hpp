// What an engine makes of one call: a program, and the steps that run it. A plan is a value that touches no device, so
// it can be printed, examined without one, and run any number of times.
#pragma once

#include <rill/emit/device_traits.hpp>
#include <rill/emit/kernel_description.hpp>
#include <rill/runtime/scratch_pool.hpp>

#include <variant>

namespace rill::detail {

/// Stands in a plan for scratch memory, which each run borrows anew.
struct temporary : storage {
    std::size_t count = 0, element_size = 0;
    scratch_kind kind = scratch_kind::plain;
};

/// A plan may have one of the kind `mailbox`, in which it leaves its result for the host.
std::shared_ptr<temporary> make_temporary(std::size_t count, std::size_t element_size,
                                          scratch_kind kind = scratch_kind::plain);

/// The bits of a status word below its epoch.
inline constexpr unsigned status_payload_bits = 40;

/// Without 64-bit atomics, each half of a word has the epoch.
inline std::uint32_t last_epoch(const device_traits& traits) {
    return (std::uint32_t{1} << (64 - status_payload_bits) / (traits.is_on(schedule::gpu_portable) ? 2 : 1)) - 1;
}

struct plan {
    struct launch {
        std::string_view kernel;
        std::size_t work_items;
        std::size_t group_size; ///< zero leaves the choice to the driver
    };

    /// Gives one of the trace's numbers another value for the launches that follow.
    struct set {
        std::size_t number;
        std::uint64_t bits;
    };

    /// Sets a number to the first of `count` epochs that no word of `status` carries yet.
    struct take_epochs {
        shared_memory status;
        std::size_t count, number;
    };

    struct clear {
        shared_memory memory;
        std::size_t bytes;
    };

    struct copy {
        shared_memory from, to;
        std::size_t from_offset, to_offset, bytes;
    };

    using step = std::variant<launch, set, take_epochs, clear, copy>;

    plan(kernel_description description, trace functions);

    plan(const plan&);
    plan(plan&&) noexcept;
    plan& operator=(const plan&);
    plan& operator=(plan&&) noexcept;
    ~plan();

    kernel_description program;
    trace traced;
    std::vector<step> steps;

    std::size_t positions = 0;           ///< that its input has at most
    std::size_t local_bytes = 0;         ///< that a group takes at most
    std::vector<const char*> call_names; ///< if it stands for several calls: the names that their errors give

    /// If a step from `rescued_from` on fails, `rescue` is launched, so that no element is lost.
    std::size_t rescued_from = SIZE_MAX;
    launch rescue{};
};

/// The program as it would first be built.
[[gnu::cold]] std::string source_of(const plan& planned, const device_traits& traits);

/// Its scratch memory and its steps, a line for each.
[[gnu::cold]] std::string to_string(const plan& planned);

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/runtime/plan.ipp>
#endif
