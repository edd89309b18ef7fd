// The find engine: a reduction to the lowest position that has an output, which stops soon after it has met one.
#pragma once

#include <rill/engine/reduce/job.hpp>
#include <rill/engine/results.hpp>
#include <rill/range/outputs.hpp>

namespace rill::detail {

/// `finish` gets the first position at which `in` holds, or else the size.
struct find_job {
    traced_input in;
    std::optional<traced_input> screen; ///< on the `cpu` schedule: holds wherever `in` does
    traced_function finish;
    traced_output out;
    bool mutes_faults = false;

    void add_to(call_signature& signature) const {
        const auto& [in, screen, finish, out, mutes_faults] = *this;
        signature.add_holes({in, screen, finish, out}), signature.add_words(mutes_faults);
    }
};

plan plan_find(tracer& traced, const find_job& job, const device_profile& device);

/// Runs a find and waits for its position. Errors at later positions are dropped, since a loop on the host would never
/// have come there.
std::size_t await_find(delivery<to_caller, std::size_t>& result, const find_job& job);

/// One kernel of a find, whose result is a `T`.
template <class Form, class T>
class finder {
public:
    template <view In, view Screen>
    finder(const extent& length, const In& in, const Screen& screen, optional_queue queue)
        : kernel_(length), result_(kernel_, queue), in_(has_output(in)) {
        if (result_.where().traits().is_on(schedule::cpu)) screen_ = has_output(screen);
    }

    bool has_checks() const { return kernel_.recorded().has_checks; }

    template <class Finish>
    result_in<Form, T> run(const Finish& finish, bool mutes_faults = false) {
        const find_job job{in_, screen_, kernel_.function<T, std::size_t>(finish), result_.output(), mutes_faults};
        if constexpr (Form::waits) return await_find(result_, job);
        else return result_.run(plan_find, job);
    }

private:
    traced_input has_output(const auto& tested) {
        return kernel_.input_by<bool>([&](const position& at) {
            return fold_outputs<bool>(tested, at, {}, [](const auto&, const auto&) { return fixed(true); });
        });
    }

    tracer kernel_;
    delivery<Form, T> result_;
    traced_input in_;
    std::optional<traced_input> screen_;
};

/// `finish(index, size)` of the first position of the source of `in` that has an output, or else of the source's size.
/// `screen` has an output wherever `in` does; if it has no loops, a CPU can test it for many positions at once.
template <class Form, class T, view In, view Screen, class Finish>
result_in<Form, T> run_find(const In& in, const Screen& screen, const Finish& finish, optional_queue queue) {
    using index = std::size_t;
    const auto size = source_size(in);
    if constexpr (Form::waits) {
        const index found = is_none(size) ? 0 : finder<Form, index>(size, in, screen, queue).run(std::identity{});
        return finish(found, known(size, queue));
    } else {
        const auto with_size = [&](const traced<index>& found) { return finish(found, value_of(size)); };
        if (is_none(size)) return evaluate<Form, T>([&] { return with_size({}); }, queue);
        if (finder<Form, T> whole(size, in, screen, queue); !whole.has_checks()) return whole.run(with_size);

        // No host is there to drop the errors behind the hit. So a first search reports none, and a second ends there.
        const auto hit = finder<Form, index>(size, in, screen, queue).run(std::identity{}, true);
        return finder<Form, T>(shorter(size, extent_of(hit, most_of(size)) + 1), in, screen, queue).run(with_size);
    }
}

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/engine/reduce/find.ipp>
#endif
