// Makes one plan of a loop's cycle, whose one launch does many steps. Its stages are the very kernels of the recorded
// plans, in their own shapes, so it gives the same bits.
#pragma once

#include <rill/device/tickets.hpp>
#include <rill/emit/source_writer.hpp>
#include <rill/engine/loop/kernels.hpp>
#include <rill/engine/loop/step.hpp>
#include <rill/engine/loop/step_cost.hpp>
#include <rill/engine/plan_builder.hpp>
#include <rill/runtime/launch.hpp>

#include <numeric>

namespace rill::detail {

struct fused_loop {
    plan planned;
    number_argument steps, first_turn;
    std::size_t most_steps;      ///< in one launch
    std::size_t groups_per_step; ///< zero if the launch has a fixed number
    std::vector<std::shared_ptr<const kept_source>> texts;

    /// The plan of `count` steps, of which the first is that `turn`.
    const plan& of(std::size_t count, std::size_t turn) {
        planned.traced.numbers[steps.index()].bits = count;
        planned.traced.numbers[first_turn.index()].bits = turn;
        auto& launch = std::get<plan::launch>(planned.steps.back());
        if (groups_per_step) launch.work_items = count * groups_per_step * launch.group_size;
        return planned;
    }
};

class loop_fuser {
public:
    /// `stop` is for a loop with a condition. None if the cycle had better be launched call by call, or must be.
    static std::optional<fused_loop> fuse(loop_cycle cycle, const shared_memory& stop, const target& where) {
        const std::optional<cycle_facts> facts = facts_of(cycle, profile_of(where));
        if (!facts) return {};
        tracer nothing(0);
        std::optional<fused_loop> fused = loop_fuser(cycle, *facts, nothing, where).finish(stop);
        if (fused && where.traits().limits_groups_by_kernel() && broken_group_limit(fused->planned, where)) return {};
        return fused;
    }

private:
    struct cycle_facts {
        std::size_t width = 0;      ///< of the largest group
        std::size_t most_steps = 0; ///< in one launch
    };

    static std::optional<cycle_facts> facts_of(loop_cycle cycle, const device_profile& device) {
        const device_traits& traits = device.traits;
        const auto is_alike = [&](const loop_step& each) { return each.does_the_work_of(cycle[0]); };
        if (!traits.is_on(schedule::gpu) || !traits.orders_stores_between_groups() || !has_only(cycle, is_alike))
            return {};
        std::size_t width = 0, stages = 0, time = 0;
        for (const recorded_call& call : cycle[0].calls) {
            const plan& planned = call.planned;
            const std::optional<std::size_t> turns = most_turns(planned);
            if (planned.positions > device.tuned.most_fused_size || !turns ||
                *turns > 8 * device.tuned.most_fused_size || planned.local_bytes + 64 > traits.local_memory ||
                !planned.program.build_options.empty())
                return {};
            const std::size_t earlier_stages = stages;
            for (const plan::step& each : planned.steps) {
                if (std::holds_alternative<plan::clear>(each) || std::holds_alternative<plan::copy>(each)) return {};
                const auto* const launch = std::get_if<plan::launch>(&each);
                if (!launch) continue;
                if (width != 0 && width != launch->group_size && !traits.runs_ptx()) return {};
                width = std::max(width, launch->group_size);
                time += worst_time(planned, *turns);
                ++stages;
            }
            // PoCL garbles a sort's passes in the loop that each stage has.
            if (stages > earlier_stages + 1 && !traits.lets_groups_take_turns()) return {};
        }
        if (stages == 0 || stages > most_fused_stages || time > most_fused_time / 2) return {};
        return cycle_facts{width, std::min(most_fused_time / time, most_fused_steps)};
    }

    loop_fuser(loop_cycle cycle, const cycle_facts& facts, tracer& nothing, const target& where)
        : cycle_(cycle), facts_(facts), where_(where), kernel_(nothing, profile_of(where)) {}

    std::optional<fused_loop> finish(const shared_memory& stop) {
        kernel_.use_group_size(facts_.width);
        kernel_.packs_words = false;
        for (std::size_t k = 0; k < cycle_[0].calls.size(); ++k)
            if (!add_call(k)) return {};

        use_tickets(kernel_, traits(), kernel_.ticket_counters());
        kernel_.constant("has_condition", stop != nullptr)
            .fill("stop", kernel_.pointer(type_of<std::uint32_t>(), stop));
        const std::string condition =
            stop ? by_turn([&](std::size_t turn) { return pointer_to(condition_before(cycle_, turn), false); }) : "";
        use_text(concat(
            "#define TURN(step) (($first_turn + (step)) % ", cycle_.size(), ")\n", "typedef union {", members_,
            " } stage_memory;\n", "RILL_INLINE uint start_of_stage($parameters, const uint own) { return ", starts_,
            "0; }\n", "RILL_INLINE bool goes_on($parameters, const uint turn) { return ",
            stop ? '*' + condition : "true", "; }\n",
            "RILL_INLINE void run_stage($parameters, const uint step, const uint own, __local stage_memory* memory) {\n"
            "    const uint turn = TURN(step);\n    ",
            stages_, "{}\n}\n"));
        kernel_.append(fused_loop_text).constant("takes_turns", takes_turns());
        kernel_.argument("tickets", static_cast<std::uint32_t>(tickets_));
        const number_argument steps = kernel_.argument("steps", std::uint32_t{0});
        const number_argument first_turn = kernel_.argument("first_turn", std::uint32_t{0});
        if (2 * kernel_.recorded().accesses.size() + 4 > traits().max_parameter_bytes / 8) return {};

        // While the groups of one stage work, those of the next have their tickets and wait.
        kernel_.launch("iterate", std::min(2 * widest_stage_, most_groups()));
        plan planned = kernel_.finish();
        for (const recorded_call& each : cycle_[0].calls) planned.call_names.push_back(each.name);
        return fused_loop{std::move(planned),
                          steps,
                          first_turn,
                          std::min(facts_.most_steps, most_tickets / tickets_),
                          takes_turns() ? 0 : tickets_,
                          std::move(texts_)};
    }

    const device_traits& traits() const { return where_.traits(); }

    bool takes_turns() const { return traits().lets_groups_take_turns(); }

    std::size_t most_groups() const {
        return traits().compute_units * divide_up(kernel_.device().tuned.fused_work_items, facts_.width);
    }

    void use_text(const std::string& description, const std::function<std::string()>& write) {
        kernel_.append(texts_.emplace_back(where_.programs().text(description, write))->text);
    }

    void use_text(const std::string& text) {
        use_text(text, [&] { return text; });
    }

    /// The name of a new hole.
    std::string hole_for(const filling& with) {
        const std::string name = concat('h', kernel_.holes.size());
        kernel_.fill(name, with);
        return '$' + name;
    }

    std::string word(std::uint64_t bits) { return hole_for(kernel_.number(bits)); }
    std::string count(std::size_t value) { return hole_for(kernel_.number(static_cast<std::uint32_t>(value))); }

    /// Each buffer is passed once.
    std::string pointer_to(const shared_memory& memory, bool is_written) {
        if (!memory) return "0";
        auto known = first_where(pointers_, [&](const passed_memory& each) { return each.memory == memory; });
        if (known == pointers_.end()) {
            const pointer_argument made = kernel_.pointer(type_of<std::uint8_t>(), memory);
            kernel_.recorded().accesses[made.index()].use = access::uses::read;
            known = pointers_.insert(known, {memory, made.index(), hole_for(made)});
        }
        if (is_written) kernel_.recorded().accesses[known->access].use = access::uses::unchecked;
        return known->name;
    }

    /// An expression that has the value `of(turn)`.
    std::string by_turn(const std::function<std::string(std::size_t)>& of) const {
        const std::string first = of(0);
        std::string choices;
        for (std::size_t turn = 1; turn < cycle_.size(); ++turn)
            if (const std::string own = of(turn); own != first) choices += concat("turn == ", turn, " ? ", own, " : ");
        return concat('(', choices, first, ')');
    }

    /// The arguments of a call's stages that follow its words.
    std::string pointers_of(std::size_t call) {
        const plan& planned = cycle_[0].calls[call].planned;
        std::string text = "0";
        if (planned.traced.has_checks) text += planned.program.mutes_faults ? ", 0, 0" : ", rill_report, rill_alarm";
        kernel_.recorded().has_checks |= planned.traced.has_checks;
        for (std::size_t k = 0; k < planned.traced.accesses.size(); ++k) {
            const access& used = planned.traced.accesses[k];
            text += ", (__global void*)" + by_turn([&](std::size_t turn) {
                        const bool is_temporary = used.memory && used.memory->is_temporary;
                        return pointer_to(cycle_[is_temporary ? 0 : turn].calls[call].planned.traced.accesses[k].memory,
                                          used.may_write());
                    });
        }
        return text;
    }

    /// False if it has more numbers than the device has parameters.
    bool add_call(std::size_t call) {
        const plan& planned = cycle_[0].calls[call].planned;
        const trace& traced = planned.traced;
        kernel_description program = planned.program;
        program.fused_call = call, program.packs_words = false;
        std::string description = concat(program.key(traced), '\n', call, ' ', facts_.width);
        const std::vector<bool> is_literal = steady_literals(planned.program, traced, where_);
        const parameter_layout layout(program, traced, is_literal, traits());
        if (layout.first_in_buffer() < traced.numbers.size()) return false;

        std::string offsets;
        for (const access& each : traced.accesses) offsets += (each.offset ? word(bits_of(each.offset)) : "0") + ", ";
        std::vector<std::string> words(traced.numbers.size());
        for (std::size_t k = 0; k < words.size(); ++k) {
            if (is_literal[k]) description += concat(' ', k, '=', traced.numbers[k].bits);
            else words[k] = word(traced.numbers[k].bits) + ", ";
        }

        const std::string pointers = pointers_of(call), suffix = concat("_of_call", call);
        std::size_t group = facts_.width;
        bool hands_off = false;
        for (const plan::step& each : planned.steps) {
            if (const auto* set = std::get_if<plan::set>(&each)) words[set->number] = word(set->bits) + ", ";
            if (const auto* epochs = std::get_if<plan::take_epochs>(&each)) {
                const number_argument first = kernel_.epochs(epochs->status, epochs->count * facts_.most_steps);
                words[epochs->number] = concat(hole_for(first), " + step * ", epochs->count, ", ");
                hands_off = true;
            }
            if (const auto* launch = std::get_if<plan::launch>(&each)) {
                group = launch->group_size;
                const std::string arguments = std::accumulate(words.begin(), words.end(), offsets) + pointers;
                add_stage(*launch, planned, hands_off && !program.has_device_size(), suffix, arguments);
            }
        }
        use_text(description, [&] {
            const std::string source =
                with_names_apart(source_writer(program, traced, layout, traits()).write(), suffix);
            return group == facts_.width ? source : in_parts_of(group, source);
        });
        return true;
    }

    /// Adds one launch as a stage. A ticket stands for as many of the launch's groups as fit side by side in a fused
    /// group, and its holder may go on to later ones. With `needs_own_place` it must not: those groups wait for lower
    /// numbers without drawing their own, so each needs a ticket of its own.
    void add_stage(const plan::launch& launch, const plan& planned, bool needs_own_place, const std::string& suffix,
                   const std::string& arguments) {
        const std::size_t group = launch.group_size, groups = launch.work_items / group;
        const std::size_t parts = std::clamp<std::size_t>(traits().local_memory / 4 / planned.local_bytes, 1,
                                                          std::min(facts_.width / group, most_group_parts));
        const std::size_t tickets = std::min(
            divide_up(groups, parts), needs_own_place || !takes_turns() ? SIZE_MAX : divide_up(most_groups(), 2));
        const std::string member = concat("stage", stage_count_++), start = count(tickets_),
                          end = count(tickets_ + tickets);
        const std::string part = group == facts_.width ? "0" : concat("ID / ", group);
        members_ += concat(' ', stage_writer::locals_of(launch.kernel), suffix, ' ', member, '[', parts, "];");
        starts_ += concat("own < ", end, " ? ", start, " : ");
        stages_ += concat("if (own < ", end, ") {\n        if (", part, " < ", parts, ") ",
                          stage_writer::stage_of(launch.kernel), suffix, '(', arguments, ",\n            (own - ",
                          start, ") * ", parts, " + ", part, ", (", end, " - ", start, ") * ", parts, ", ",
                          count(groups), ", &memory->", member, '[', part, "]);\n    } else ");
        tickets_ += tickets;
        widest_stage_ = std::max(widest_stage_, tickets);
    }

    struct passed_memory {
        shared_memory memory;
        std::size_t access;
        std::string name;
    };

    loop_cycle cycle_;
    cycle_facts facts_;
    const target& where_;
    plan_builder kernel_;
    std::vector<std::shared_ptr<const kept_source>> texts_;
    std::vector<passed_memory> pointers_;
    std::string members_, starts_, stages_;
    std::size_t stage_count_ = 0, tickets_ = 0, widest_stage_ = 0;
};

} // namespace rill::detail
