#pragma once

#include <rill/engine/tracer.hpp>
#include <rill/runtime/kept_plan.hpp>

namespace rill::detail {

RILL_BODY std::shared_ptr<tracer> tracer::copy() const { return std::make_shared<tracer>(*this); }

RILL_BODY const memory_handle* tracer::first_memory() const {
    const memory_handle* const traced = recorded().first_memory();
    return traced ? traced : length_.memory();
}

RILL_BODY void tracer::sign(const erased_job& job, call_signature& signature) const {
    signature.add_words(job.planner);
    signature.add(recorded());
    length_.add_to(signature);
    job.describe(signature);
}

RILL_BODY void tracer::run_recognisable(const erased_job& job, const target& where, void* result) {
    if (call_recorder* const loop = call_recorder::active()) {
        if (!result) sign(job, loop->begin_call(where));
        if (result || !loop->has_call()) record_plan(job.make_plan(), where, result);
    } else if (length_.is_on_device() && kept_plan::suits(recorded(), where)) {
        kept_plan kept(job.planner, recorded(), where);
        sign(job, kept.signature());
        if (kept.find()) return recorder_.take(), kept.run(result); // `take` makes the recorder's own refusals
        kept.run_and_keep(job.make_plan(), result);
    } else {
        run_plan(job.make_plan(), where, result);
    }
}

RILL_BODY overlap tracer::hazard() const {
    require_columns_apart(recorded(), size_);
    return overlap_of(recorded(), size_, size_, true);
}

} // namespace rill::detail
