// How tests and the tuner try other shapes than those of the table.
#pragma once

#include <rill/engine/tuning.hpp>
#include <rill/runtime/system.hpp>

namespace rill::detail {

/// Gives the first device of a context its own tuning while it lives. No call may be using that device when it is made
/// or ends.
class retuned {
public:
    /// `change` is given a copy of the tuning that the device has now.
    template <class Change>
    explicit retuned(const Change& change, const context& owner = system::default_context())
        : home_(context_state::of(owner)), before_(home_->first_device().own_tuning) {
        tuning changed = before_ ? *before_ : tuning_table;
        change(changed);
        home_->first_device().own_tuning = std::make_shared<const tuning>(changed);
    }

    retuned(const retuned&) = delete;
    retuned& operator=(const retuned&) = delete;
    ~retuned() { home_->first_device().own_tuning = before_; }

private:
    std::shared_ptr<context_state> home_;
    std::shared_ptr<const tuning> before_;
};

} // namespace rill::detail
