// Traces the ranges and functions of one kernel. It is where a call's types end: what it gives is plain data.
#pragma once

#include <rill/emit/filling.hpp>
#include <rill/engine/group_fitter.hpp>
#include <rill/engine/job_data.hpp>
#include <rill/engine/overlap.hpp>
#include <rill/range/slice.hpp>
#include <rill/trace/invoke.hpp>

namespace rill::detail {

class tracer;

/// An engine's planner. It takes the trace from the tracer, and may first add functions of its own.
template <class Job>
using planner = plan (*)(tracer&, const Job&, const device_profile&);

/// A job whose `add_to` adds each of its members to a signature. A call that repeats an earlier one can then be
/// recognised without being planned. `add_to` starts by binding all members, so it stops compiling when one is added.
template <class Job>
concept recognisable = requires(const Job& job, call_signature& signature) { job.add_to(signature); };

/// Records the functions of one kernel, and runs a planner on them. An engine's text keeps its indices in range, so the
/// inputs and outputs that this makes check none.
class tracer {
public:
    /// `length` is the number of input positions, and no input is read at or beyond it. A length that the host knows to
    /// be zero sets no such bound, which `meta_kernel` relies on.
    explicit tracer(const extent& length) : length_(length.with_room_for_one()), size_(finite(length_.most())) {}

    const extent& length() const { return length_; }

    /// The most that the length may be.
    std::size_t size() const { return size_; }
    const trace& recorded() const { return recorder_.recorded(); }
    recorder& tape() { return recorder_; }

    /// An input whose element is what `read(position)` gives, as a `T`.
    template <class T, class Read>
    traced_input input_by(const Read& read) {
        const auto body = [&](const traced<std::size_t>& i) {
            bound_index(i);
            return read(position{i, position::walks::in_runs});
        };
        return {record<T, std::size_t>({}, body), type_of<T>()};
    }

    /// Notes that the text keeps the parameter `i` below the size, so that checks which that decides are left out.
    void bound_index(const traced<std::size_t>& i) {
        if (size_) recorder_.bound_index(use_as<std::size_t>(i), size_);
    }

    /// The elements of `range`, as `T`s.
    template <class T, view V>
    traced_input input(const V& range) {
        return input_by<T>([&](const position& at) { return range.read(at); });
    }

    /// An output that takes a `T` and converts it for `range`.
    template <class T, view V>
    traced_output output(const V& range) {
        const auto body = [&](const traced<std::size_t>& i, const traced_t<T>& x) {
            write_converted(range, {i, position::walks::in_runs}, x);
        };
        return {record<void, std::size_t, T>({.run_stores = true}, body), type_of<T>()};
    }

    template <class Result, class... Args, class Body>
    traced_function function(const Body& body) {
        return {record<Result, Args...>({}, body), type_of<Result>()};
    }

    /// A function of a position and of `Args`.
    template <class Result, class... Args, class Body>
    traced_function_at function_at(const Body& body) {
        return {record<Result, std::size_t, Args...>({}, body), type_of<Result>()};
    }

    template <class T, class Body>
    traced_value value(const Body& body) {
        return {record<T>({}, body), type_of<T>()};
    }

    /// A `T` whose numbers are all zero.
    template <class T>
    traced_value zero() {
        return value<T>([] { return traced_t<T>{}; });
    }

    /// A block with parameters of the types `Args`.
    template <class Result, class... Args, class Body>
    node record(recorder::permissions permitted, const Body& body) {
        return recorder_.block(type_of<Result>(), permitted, [&] {
            const auto args = [&]<std::size_t... I>(std::index_sequence<I...>) {
                return std::tuple<traced_t<Args>...>{parameter<Args>(I)...};
            }(std::index_sequence_for<Args...>{});
            if constexpr (std::is_void_v<Result>) return static_cast<void>(std::apply(body, args)), no_node;
            else return pack<Result>(std::apply(body, args));
        });
    }

    /// How the outputs overlap the inputs, other than element for element. It refuses outputs that overlap each other.
    overlap hazard() const;

    /// Where a kernel on what has been traced so far runs.
    target target_for(optional_queue queue) const { return {queue, first_memory()}; }

    const memory_handle* first_memory() const;

    /// Plans `job` and runs it. A `result` is written if the plan has one for the host.
    template <class Job>
    void run(planner<Job> plan_of, const Job& job, const target& where, void* result = nullptr) {
        const auto make_plan = [&] { return fitted_plan(plan_of, job, where); };
        if constexpr (recognisable<Job>) {
            const auto describe = [&](call_signature& signature) { job.add_to(signature); };
            run_recognisable({bits_of(plan_of), describe, make_plan}, where, result);
        } else {
            run_plan(make_plan(), where, result);
        }
    }

    template <class Job>
    void run(planner<Job> plan_of, const Job& job, optional_queue queue, void* result = nullptr) {
        run(plan_of, job, target_for(queue), result);
    }

    /// What `plan_of` makes of the job, for groups that its kernels allow. How large those may be can depend on a
    /// kernel's registers, and so shows only once it is built.
    template <class Plan, class Job>
    Plan fitted_plan(Plan (*plan_of)(tracer&, const Job&, const device_profile&), const Job& job, const target& where) {
        if (!where.traits().limits_groups_by_kernel()) return plan_of(*this, job, profile_of(where));
        for (group_fitter groups(where);;)
            if (Plan planned = plan_of(*copy(), job, groups.profile()); groups.accept(planned)) return planned;
    }

private:
    struct erased_job {
        std::uint64_t planner;
        function_ref<void(call_signature&)> describe;
        function_ref<plan()> make_plan;
    };

    /// A planner takes the trace out of its tracer, so each attempt needs its own.
    std::shared_ptr<tracer> copy() const;

    void sign(const erased_job& job, call_signature& signature) const;

    void run_recognisable(const erased_job& job, const target& where, void* result);

    template <class T>
    traced_t<T> parameter(std::size_t index) {
        return unpack<T>(recorder_.emit({.code = op::parameter, .type = type_of<T>(), .detail = index}));
    }

    extent length_;
    std::size_t size_;
    recorder recorder_;
};

} // namespace rill::detail

#ifndef RILL_COMPILED
#include <rill/engine/tracer.ipp>
#endif
