// What a planner is told of its device, and how that is corrected for kernels that allow only smaller groups.
#pragma once

#include <rill/engine/tuning.hpp>
#include <rill/runtime/run_plan.hpp>

namespace rill::detail {

device_profile profile_of(const target& where);

/// A kernel may allow fewer work-items in a group than its device does. This lowers the limit that planners see until
/// the kernels of their plan accept its groups.
class group_fitter {
public:
    explicit group_fitter(const target& where) : where_(where) {}

    device_profile profile() const;

    /// Whether the plan's kernels accept its groups. If not, it lowers the limit for another attempt. It is also true
    /// if no lower limit can help, and the launch then says what is wrong.
    bool accept(const plan& planned);

    template <class Plan>
    bool accept(const std::optional<Plan>& planned) {
        return !planned || accept(*planned);
    }

private:
    const target& where_;
    std::unique_ptr<device_traits> lowered_;
};

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/engine/group_fitter.ipp>
#endif
