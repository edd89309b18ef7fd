// Where the result of an algorithm goes. Each one is written once, for a `Form`: `to_caller`, or `to_scalar` for
// `rill::async`. Both run the same kernels, whose last store goes to the host's mailbox or to a scalar's cell.
#pragma once

#include <rill/engine/tracer.hpp>
#include <rill/trace/checks.hpp>
#include <rill/trace/control.hpp>

#include <optional>

namespace rill::detail {

struct to_caller {
    static constexpr bool waits = true;
    using length = std::size_t;

    template <class T>
    using result = T;
};

struct to_scalar {
    static constexpr bool waits = false;
    using length = extent;

    template <class T>
    using result = scalar<T>;
};

template <class Form, class T>
using result_in = typename Form::template result<T>;

/// A result that counts at most `most` things, as a length.
constexpr std::size_t as_length(std::size_t count, std::size_t /*most*/) { return count; }
inline extent as_length(const scalar<std::size_t>& count, std::size_t most) { return extent_of(count, most); }

/// A length in the form of a `Form`'s own results: a host number if it waits, and else as it is.
template <class Form, any_length Length>
auto usable_in(const Length& length, optional_queue queue) {
    if constexpr (Form::waits) return known(length, queue);
    else return length;
}

/// Delivers the one `T` that a kernel gives. Ask for `output` or `setter` after all else is traced, since the other
/// operands decide in which context the result must lie.
template <class Form, class T>
class delivery {
public:
    delivery(tracer& kernel, optional_queue queue) : kernel_(kernel), queue_(queue) {}

    /// For text that writes element 0.
    traced_output output() { return kernel_.output<T>(buffer_view<T>(place())); }

    /// For text that calls a function with a `T`, which `finish` makes the result. It has no position, and is no output
    /// to the tests of overlap.
    template <class Finish>
    traced_function setter(const Finish& finish) {
        const access used = place().anywhere(access::uses::unchecked);
        return kernel_.function<void, T>([&](const traced_t<T>& value) {
            recorder& tape = kernel_.tape();
            const node packed = pack<T>(finish(value)), first = use_as<std::size_t>(0, true);
            tape.emit(op::store, nullptr, tape.emit_access(op::element, first, used), packed);
        });
    }

    const target& where() { return where_ ? *where_ : where_.emplace(queue_, kernel_.first_memory()); }

    template <class Job>
    result_in<Form, T> run(planner<Job> plan_of, const Job& job) {
        if constexpr (Form::waits) {
            T value = zeroed<T>();
            kernel_.run(plan_of, job, where(), &value);
            return value;
        } else {
            kernel_.run(plan_of, job, where());
            return scalar<T>(place_);
        }
    }

private:
    const memory_window<T>& place() {
        if constexpr (Form::waits) return place_ = temporary_view<T>(1, scratch_kind::mailbox).window();
        else return place_ = new_cell<T>(where());
    }

    tracer& kernel_;
    optional_queue queue_;
    std::optional<target> where_;
    memory_window<T> place_;
};

/// The lesser of `count` and `room`, with a fault if `count` exceeds that. No check is made if `most`, the most that
/// `count` may be, surely fits.
traced<std::size_t> fitting(const traced<std::size_t>& count, std::size_t most, const extent& room);

/// What `require_short_of_input` does on the host, as a check of the device's.
void check_short_of_input(const traced<std::size_t>& count, std::size_t room, std::size_t safe);

/// Runs a job that ends by calling its `count` with the number of its outputs, of which there are at most `most`. A
/// caller that waits gets that number, also if they did not all fit `room`. Any other gets the number that did, and the
/// device reports the rest, once `check` has seen the number.
template <class Form, class Job, class Check = std::identity>
typename Form::length run_counting(tracer& kernel, planner<Job> plan_of, Job job, std::size_t most, const extent& room,
                                   optional_queue queue, const Check& check = {}) {
    delivery<Form, std::size_t> count(kernel, queue);
    job.count = count.setter([&](const traced<std::size_t>& outputs) {
        if constexpr (Form::waits) return outputs;
        else return static_cast<void>(check(outputs)), fitting(outputs, most, room);
    });
    return as_length(count.run(plan_of, job), std::min(most, room.most()));
}

struct value_job {
    traced_value value;
    traced_output out;

    void add_to(call_signature& signature) const {
        const auto& [value, out] = *this;
        signature.add_holes({value, out});
    }
};

plan plan_value(tracer& traced, const value_job& job, const device_profile& device);

/// What `body` gives when one work-item runs it. The checks of `checked` are made too.
template <class Form, class T, class Body>
result_in<Form, T> evaluate(const Body& body, optional_queue queue, const extent& checked = {}) {
    tracer kernel(1);
    delivery<Form, T> result(kernel, queue);
    const auto value = kernel.value<T>([&] { return checked.write_checks(kernel.tape()), body(); });
    return result.run(plan_value, value_job{value, result.output()});
}

/// What `body` computes from the `value_of` of earlier results. It runs on the host for a `Form` that waits, and else
/// in a kernel.
template <class Form, class T, class Body>
result_in<Form, T> derive(const Body& body, optional_queue queue) {
    if constexpr (Form::waits) return body();
    else return evaluate<Form, T>(body, queue);
}

/// A length as a scalar. It takes a launch unless the length is a host number or one cell.
scalar<std::size_t> scalar_of(const extent& length, optional_queue queue);

/// @name What an algorithm gives for a position in the range that starts at `first`: an iterator, or its index
/// @{
template <device_iterator I>
I position_at(const I& first, std::size_t index, optional_queue = {}) {
    return advanced(first, index);
}

template <device_iterator I>
scalar<std::size_t> position_at(const I&, const scalar<std::size_t>& index, optional_queue = {}) {
    return index;
}

template <device_iterator I>
scalar<std::size_t> position_at(const I&, const extent& index, optional_queue queue) {
    return scalar_of(index.unchecked(), queue);
}
/// @}

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/engine/results.ipp>
#endif
