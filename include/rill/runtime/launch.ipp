#pragma once

#include <rill/emit/source_writer.hpp>
#include <rill/ir/build_cost.hpp>
#include <rill/runtime/launch.hpp>
#include <rill/runtime/profile.hpp>

namespace rill::detail {

RILL_BODY std::vector<bool> steady_literals(const kernel_description& description, const trace& traced,
                                            const target& where) {
    const auto recipe = where.programs().recipe(description.key(traced));
    const std::lock_guard lock(recipe->mutex);
    std::vector<bool> is_literal = recipe->is_literal;
    for (std::size_t i = is_literal.size(); i < traced.numbers.size(); ++i)
        is_literal.push_back(traced.numbers[i].may_be_literal);
    return is_literal;
}

RILL_BODY prepared_kernel::prepared_kernel(const kernel_description& description, const trace& traced,
                                           std::vector<storage*> memory, const target& where, const own_parameters& own)
    : where_(where), own_(own.setters), has_checks_(traced.has_checks),
      reports_(has_checks_ && !description.mutes_faults), reads_ahead_(description.reads_ahead),
      buffers_(std::move(memory)) {
    touched_.reserve(buffers_.size());
    for (const shared_storage& each : own.memory) touched_.push_back(each.get());
    written_ = touched_.size();
    for (std::size_t k = 0; k < buffers_.size(); ++k) {
        if (!buffers_[k]) continue;
        where.require_same_context(*buffers_[k]);
        touched_.push_back(buffers_[k]);
        if (traced.accesses[k].may_write()) std::swap(touched_[written_++], touched_.back());
    }

    const auto recipe = where.programs().recipe(description.key(traced));
    const std::lock_guard lock(recipe->mutex);
    if (!is_built_for(*recipe, traced)) rebuild(*recipe, description, traced, where);
    program_ = recipe->built;
    collect_arguments(traced, parameter_layout(description, traced, recipe->is_literal, where.traits()));
}

RILL_BODY std::shared_ptr<built_program> prepared_kernel::program_of(const kernel_description& description,
                                                                     const trace& traced, const target& where) {
    const auto recipe = where.programs().recipe(description.key(traced));
    const std::lock_guard lock(recipe->mutex);
    if (!is_built_for(*recipe, traced)) rebuild(*recipe, description, traced, where);
    return recipe->built;
}

RILL_BODY void prepared_kernel::launch(std::string_view name, std::size_t work_items, std::size_t group_size,
                                       const launch_extras& extras) const {
    if (work_items == 0) return;
    before_command();
    const logged_command log(where_.queue());
    std::shared_ptr<checked_launch> checked = std::exchange(open_report_, {});
    const bool ends_report = reports_ && !extras.is_followed;
    if (reports_ && !checked) {
        checked = std::make_shared<checked_launch>(where_.new_report());
        checked->reads_ahead = reads_ahead_;
        checked->report->arm(where_.queue());
        checked->call_names.assign(extras.call_names.begin(), extras.call_names.end());
    }
    event launched, ended;
    const auto enqueue = [&] {
        kept_kernel& kept = program_->kernel_named(name, arity());
        set_arguments(kept, checked ? checked->report->as_arguments() : error_report::arguments{});
        cl_event done = nullptr;
        const cl_int status =
            clEnqueueNDRangeKernel(where_.queue(), kept.entry, 1, extras.offset ? &extras.offset : nullptr, &work_items,
                                   group_size ? &group_size : nullptr, static_cast<cl_uint>(extras.after.size()),
                                   extras.after.data(), log || ends_report || extras.done ? &done : nullptr);
        if (status != CL_SUCCESS) throw_launch_failure(status, name, group_size, where_);
        launched = event(done, false);
        if (ends_report) ended = checked->done = checked->report->follow(where_.queue(), launched);
    };
    where_.submit(touched_, written_, enqueue, ends_report ? checked.get() : nullptr);
    if (!ends_report) open_report_ = std::move(checked);
    log.end(launched, name, work_items, "work-items");
    if (extras.done) *extras.done = std::move(ends_report ? ended : launched);
    if (ends_report && throws_at_once()) where_.queue().finish();
}

RILL_BODY void prepared_kernel::change_number(std::size_t number, std::uint64_t bits) {
    if (number < first_in_buffer_) {
        const auto found = std::lower_bound(passed_numbers_.begin(), passed_numbers_.end(), number);
        words_[first_number_ + static_cast<std::size_t>(found - passed_numbers_.begin())] = bits;
    } else {
        write_numbers(number - first_in_buffer_, {&bits, 1});
    }
}

RILL_BODY kernel prepared_kernel::separate_kernel(const std::string& name) const {
    if (overflow_) refuse("the kernel ", name, " has more host values than the device has parameters");
    kept_kernel made{program_->get().create_kernel(name)};
    const std::lock_guard lock(where_.home().launch_mutex());
    set_arguments(made, {});
    return made.entry;
}

RILL_BODY std::size_t prepared_kernel::arity() const {
    return own_.size() + words_.size() / words_per_parameter_ + (has_checks_ ? 3 : 1) + buffers_.size();
}

RILL_BODY void prepared_kernel::set_arguments(kept_kernel& kept, const error_report::arguments& report) const {
    for (const auto& set : own_)
        if (set) set(kept.entry);
    std::vector<std::uint64_t> values = std::move(kept.values); // so that a failure leaves none known
    const bool are_known = !values.empty();
    values.resize(words_.size() + 1 + buffers_.size());

    std::size_t index = own_.size();
    auto old = values.begin();
    const auto set = [&](std::span<const std::uint64_t> value, std::size_t bytes, const void* argument) {
        if (!are_known || !std::equal(value.begin(), value.end(), old)) kept.entry.set_arg(index, bytes, argument);
        old = std::copy(value.begin(), value.end(), old);
        ++index;
    };
    const auto set_buffer = [&](storage* given) {
        cl_mem memory = given ? given->memory.get() : nullptr;
        set(std::array{given ? where_.home().serial_of(*given) : 0}, sizeof(cl_mem), &memory);
    };
    for (std::size_t k = 0; k < words_.size(); k += words_per_parameter_)
        set({&words_[k], words_per_parameter_}, words_per_parameter_ * sizeof words_[k], &words_[k]);
    set_buffer(overflow_.get());
    if (has_checks_)
        for (cl_mem each : report) kept.entry.set_arg(index++, each);
    for (storage* each : buffers_) set_buffer(each);
    kept.values = std::move(values);
}

RILL_BODY bool prepared_kernel::is_built_for(const kernel_recipe& recipe, const trace& traced) {
    if (!recipe.built) return false;
    for (std::size_t i = 0; i < traced.numbers.size(); ++i)
        if (recipe.is_literal[i] && recipe.numbers[i] != traced.numbers[i].bits) return false;
    return true;
}

RILL_BODY void prepared_kernel::rebuild(kernel_recipe& recipe, const kernel_description& description,
                                        const trace& traced, const target& where) {
    std::vector<std::uint64_t> numbers;
    std::vector<bool> is_literal;
    for (std::size_t i = 0; i < traced.numbers.size(); ++i) {
        const number& value = traced.numbers[i];
        const bool stayed = !recipe.built || (!recipe.numbers_changed && recipe.numbers[i] == value.bits);
        numbers.push_back(value.bits);
        is_literal.push_back(value.may_be_literal && stayed);
    }
    for (const hole& each : description.holes)
        if (each.is_traced()) require_quick_build(traced, each.block());
    const parameter_layout layout(description, traced, is_literal, where.traits());
    auto built = where.programs().build(source_writer(description, traced, layout, where.traits()).write(),
                                        description.build_options);
    recipe.numbers_changed = recipe.built != nullptr;
    recipe.built = std::move(built);
    recipe.numbers = std::move(numbers);
    recipe.is_literal = std::move(is_literal);
}

RILL_BODY void prepared_kernel::write_numbers(std::size_t first, std::span<const std::uint64_t> bits) const {
    where_.post(*overflow_, first * sizeof bits[0], std::as_bytes(bits));
}

RILL_BODY void prepared_kernel::collect_arguments(const trace& traced, const parameter_layout& layout) {
    first_in_buffer_ = layout.first_in_buffer();
    std::vector<std::uint64_t> overflow;
    for (std::size_t i = first_in_buffer_; i < traced.numbers.size(); ++i) overflow.push_back(traced.numbers[i].bits);
    if (!overflow.empty()) {
        overflow_ = where_.scratch(overflow.size(), sizeof overflow[0]);
        write_numbers(0, overflow);
    }

    words_per_parameter_ = layout.words_per_parameter();
    words_.resize(layout.word_parameters() * words_per_parameter_);
    for (const access& each : traced.accesses) words_[first_number_++] = bits_of(each.offset);
    passed_numbers_.reserve(words_.size());
    for (std::size_t i = 0; i < layout.first_in_buffer(); ++i) {
        if (layout[i] != parameter_layout::places::word) continue;
        words_[first_number_ + passed_numbers_.size()] = traced.numbers[i].bits;
        passed_numbers_.push_back(i);
    }
}

RILL_BODY void prepared_kernel::throw_launch_failure(cl_int status, std::string_view name, std::size_t group_size,
                                                     const target& where) {
    throw opencl_error(status,
                       concat("rill: the kernel ", name, " cannot run",
                              group_size ? concat(" in groups of ", group_size) : "", " on ", where.traits().name,
                              ": clEnqueueNDRangeKernel failed with ", opencl_error::to_string(status)));
}

} // namespace rill::detail
