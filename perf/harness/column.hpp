// Turns a library's calls into contenders. The library is described by a Platform, a copyable type with:
//
//   vector<T>                        its container
//   is_host                          whether the host can read a vector directly
//   allocate<T>(n)                   a std::shared_ptr to a vector of n elements
//   upload(host, vector)             fills the whole vector
//   download(vector, n, host)        reads the first n elements; not needed when is_host
//   copy(from, to)                   copies one vector to another of its size
//   fill_bytes(vector, byte)         sets each byte
//   finish()                         waits for all work; only the transfers need to wait by themselves
#pragma once

#include "harness/contender.hpp"

#include <stdexcept>
#include <tuple>

namespace perf {

template <class Platform, class Call, class... Operands>
class platform_trial final : public trial {
public:
    platform_trial(Platform platform, Call call, workspace& space, std::size_t rows)
        : platform_(std::move(platform)), call_(std::move(call)), space_(space), rows_(rows),
          vectors_{vector_of<Operands>()...} {}

    void poison() override {
        (poison_operand<Operands>(), ...);
        platform_.finish();
    }

    void restore() override { (restore_operand<Operands>(), ...); }

    void call() override {
        if constexpr (returns_number) {
            returned_ = number(std::apply(call_, vectors_));
            if constexpr ((Operands::is_written || ...)) platform_.finish();
        } else {
            if constexpr (std::is_void_v<returned>) {
                std::apply(call_, vectors_);
                written_ = rows_;
            } else {
                auto& last = std::get<sizeof...(Operands) - 1>(vectors_);
                written_ = static_cast<std::size_t>(std::apply(call_, vectors_) - last.begin()) -
                           std::array{skipped_by<Operands>()...}.back();
            }
            platform_.finish();
        }
    }

    outcome result() override {
        if (returns_number) return returned_;
        if (written_ > rows_) throw std::out_of_range("the returned iterator is outside the output");
        digest all;
        (join_operand<Operands>(all), ...);
        return all;
    }

private:
    template <class Operand>
    using vector = typename Platform::template vector<typename Operand::value_type>;

    using returned = std::invoke_result_t<Call&, vector<Operands>&...>;
    static constexpr bool returns_number = std::is_arithmetic_v<returned>;

    template <class Operand>
    std::size_t length_of() const {
        if constexpr (has_own_length<Operand>) return Operand::length(rows_);
        else return rows_;
    }

    template <class Input>
    auto element_of(std::size_t i) const {
        if constexpr (std::is_invocable_v<Input, std::size_t>) return Input{}(i);
        else return Input{}(i, rows_);
    }

    template <class Operand>
    vector<Operand>& vector_of() {
        using element = typename Operand::value_type;
        return space_.get<std::pair<Platform, Operand>>(rows_, [&] {
            const std::size_t length = length_of<Operand>(), skipped = skipped_by<Operand>();
            auto made = platform_.template allocate<element>(skipped + length);
            if constexpr (!Operand::is_written) {
                element* host = space_.staging<element>(skipped + length);
                for_each_chunk(length, [this, own = host + skipped](std::size_t first, std::size_t last) {
                    for (std::size_t i = first; i < last; ++i) own[i] = element_of<Operand>(i);
                });
                platform_.upload(host, *made);
            }
            return made;
        });
    }

    template <class Operand>
    void poison_operand() {
        if constexpr (!Operand::is_read) platform_.fill_bytes(vector_of<Operand>(), 0xa5);
    }

    template <class Operand>
    void restore_operand() {
        if constexpr (requires { typename Operand::source; }) {
            platform_.copy(vector_of<typename Operand::source>(), vector_of<Operand>());
            platform_.finish();
        }
    }

    template <class Operand>
    void join_operand(digest& all) {
        if constexpr (Operand::is_written) {
            const auto* host = on_host<Operand>() + skipped_by<Operand>();
            const auto element = [host](std::size_t i) {
                if constexpr (requires { Operand::compared(host[i]); }) return Operand::compared(host[i]);
                else return host[i];
            };
            all = join(all, tabulated(written_, element));
        }
    }

    template <class Operand>
    const typename Operand::value_type* on_host() {
        if constexpr (Platform::is_host) {
            return vector_of<Operand>().begin();
        } else {
            const std::size_t length = skipped_by<Operand>() + written_;
            auto* host = space_.staging<typename Operand::value_type>(length);
            platform_.download(vector_of<Operand>(), length, host);
            return host;
        }
    }

    Platform platform_;
    Call call_;
    workspace& space_;
    std::size_t rows_;
    std::tuple<vector<Operands>&...> vectors_;
    std::size_t written_ = 0;
    outcome returned_;
};

// Enters implementations under one heading of the table, for races of up to `most_rows` rows.
template <class Platform>
class column {
public:
    column(roster& contenders, std::string heading, Platform platform, std::size_t most_rows = SIZE_MAX)
        : contenders_(contenders), heading_(std::move(heading)), platform_(std::move(platform)), most_rows_(most_rows) {
    }

    // call(vectors...) runs the case once. If the case's result is a number, it returns that.
    // Otherwise it returns the end of what it wrote to the last operand, or void if it wrote every row.
    template <class... Operands, class Call>
    void add(const case_of<Operands...>& subject, Call call) {
        using bound = platform_trial<Platform, Call, Operands...>;
        auto bind = [platform = platform_, call](workspace& space, std::size_t rows) {
            return std::make_unique<bound>(platform, call, space, rows);
        };
        contenders_.push_back({heading_, subject, !Platform::is_host, most_rows_, bind});
    }

private:
    roster& contenders_;
    std::string heading_;
    Platform platform_;
    std::size_t most_rows_;
};

} // namespace perf
