// A set and a map in a sorted vector.
#pragma once

#include <rill/compat/algorithm/same.hpp>
#include <rill/compat/container/vector.hpp>

namespace boost::compute {
namespace detail {

/// Elements in the order of their keys, of which no two are equal. An element is its key, or a pair that starts with
/// it.
template <class Key, class T>
class sorted_vector : protected vector<T> {
    using base = vector<T>;

public:
    using key_type = Key;
    using vector_type = base;
    using typename base::const_iterator, typename base::iterator, typename base::value_type;
    using typename base::const_pointer, typename base::pointer, typename base::size_type;
    using typename base::const_reference, typename base::difference_type, typename base::reference;
    using typename base::const_reverse_iterator, typename base::reverse_iterator;

    explicit sorted_vector(const context& owner = system::default_context()) : base(owner) {}

    /// @name As for a `std::set`, with an optional queue
    /// @{
    using base::begin, base::cbegin, base::cend, base::crbegin, base::crend, base::end, base::rbegin, base::rend;
    using base::capacity, base::clear, base::empty, base::erase, base::max_size, base::reserve, base::shrink_to_fit;
    using base::size;

    iterator lower_bound(const Key& key, optional_queue queue = {}) const {
        return bound(rill::lower_bound, key, queue);
    }
    iterator upper_bound(const Key& key, optional_queue queue = {}) const {
        return bound(rill::upper_bound, key, queue);
    }
    iterator find(const Key& key, optional_queue queue = {}) const {
        const iterator at = lower_bound(key, queue);
        return holds(at, key, queue) ? at : end();
    }
    size_t count(const Key& key, optional_queue queue = {}) const { return find(key, queue) != end(); }

    std::pair<iterator, bool> insert(const T& element, optional_queue queue = {}) {
        const iterator at = lower_bound(key_of(element), queue);
        if (holds(at, key_of(element), queue)) return {at, false};
        return {base::insert(at, element, queue), true};
    }
    size_t erase(const Key& key, optional_queue queue = {}) {
        const iterator at = find(key, queue);
        if (at == end()) return 0;
        return erase(at, queue), 1;
    }
    /// @}

private:
    static const auto& key_of(const auto& element) {
        if constexpr (std::same_as<Key, T>) return element;
        else return element.first;
    }

    iterator bound(const auto& search, const Key& key, optional_queue queue) const {
        const auto keys = rill::views::transform(this->as_view(), [](const auto& element) { return key_of(element); });
        return begin() + (search(keys, key, std::less<>{}, queue) - keys.begin());
    }

    bool holds(const iterator& at, const Key& key, optional_queue queue) const {
        return at != end() && !(key < key_of(at.read(queue)));
    }
};

/// Stands on the host for the second member of a pair.
template <class Key, class T>
struct mapped_proxy {
    buffer_iterator<std::pair<Key, T>> at;

    T fetch() const { return at.read({}).second; }
    operator T() const { return fetch(); }
    const mapped_proxy& operator=(const T& value) const { return at.write({at.read({}).first, value}, {}), *this; }

    mapped_proxy(buffer_iterator<std::pair<Key, T>> pair) : at(std::move(pair)) {}
    mapped_proxy(const mapped_proxy&) = default;
    const mapped_proxy& operator=(const mapped_proxy& other) const { // NOLINT(bugprone-unhandled-self-assignment)
        return *this = other.fetch();
    }
    ~mapped_proxy() = default;
};

} // namespace detail

/// Distinct values in ascending order.
template <class T>
class flat_set : public detail::sorted_vector<T, T> {
public:
    using flat_set::sorted_vector::sorted_vector;
};

/// Pairs in the ascending order of their distinct keys.
template <class Key, class T>
class flat_map : public detail::sorted_vector<Key, std::pair<Key, T>> {
public:
    using mapped_type = T;
    using flat_map::sorted_vector::sorted_vector;

    /// The value under `key`. Throws `std::out_of_range` if there is none.
    detail::mapped_proxy<Key, T> at(const Key& key) const {
        const auto found = this->find(key);
        if (found == this->end()) throw std::out_of_range("rill: the flat_map has no such key");
        return found;
    }

    /// The value under `key`, which is value-initialised if there is none.
    detail::mapped_proxy<Key, T> operator[](const Key& key) { return this->insert({key, T{}}).first; }
};

} // namespace boost::compute
