// The string, the stack and the bitset, each of which is built on a vector.
#pragma once

#include <rill/compat/algorithm/same.hpp>
#include <rill/compat/container/vector.hpp>

namespace boost::compute {

/// Characters on the default device.
template <class Char, class Traits = std::char_traits<Char>>
class basic_string : public vector<Char> {
    using base = vector<Char>;

public:
    using traits_type = Traits;
    static constexpr size_t npos = SIZE_MAX;

    /// @name As for a `std::basic_string`
    /// @{
    basic_string() = default;
    basic_string(size_t count, Char letter) : base(count, letter) {}
    basic_string(const char* text, size_t count) : base(text, text + count) {}
    basic_string(const char* text) : basic_string(text, std::strlen(text)) {}
    basic_string(const basic_string& other, size_t first, size_t count = npos) : base(other.substr(first, count)) {}
    template <class I>
        requires(!std::integral<I>)
    basic_string(I first, I last) : base(first, last) {}

    size_t length() const { return this->size(); }

    basic_string substr(size_t first = 0, size_t count = npos) const {
        if (first > length())
            throw std::out_of_range(detail::concat("rill: a string of ", length(), " has no character ", first));
        return {from(first), from(first + std::min(count, length() - first))};
    }

    size_t find(Char letter, size_t first = 0) const {
        return first < length() ? found(compute::find(from(first), this->end(), letter)) : npos;
    }
    size_t find(const basic_string& part, size_t first = 0) const {
        if (first > length()) return npos;
        return part.empty() ? first : found(compute::search(from(first), this->end(), part.begin(), part.end()));
    }

    friend std::ostream& operator<<(std::ostream& stream, const basic_string& text) {
        std::string letters(text.size(), '\0');
        compute::copy(text.begin(), text.end(), letters.begin());
        return stream << letters;
    }
    /// @}

private:
    buffer_iterator<Char> from(size_t index) const { return detail::after(this->begin(), index); }
    size_t found(const buffer_iterator<Char>& at) const { return at == this->end() ? npos : at.get_index(); }
};

/// A string of bytes.
using string = basic_string<char_>;

/// As `std::stack`, on the default device.
template <class T>
class stack {
public:
    using container_type = vector<T>;
    using value_type = T;
    using size_type = size_t;

    bool empty() const { return elements_.empty(); }
    size_t size() const { return elements_.size(); }
    T top() const { return elements_.at(size() - 1); }
    void push(const T& value) { elements_.push_back(value); }
    void pop() { elements_.pop_back(); }

private:
    vector<T> elements_;
};

/// Bits in device memory, which start as zeros.
template <class Block = ulong_, class Allocator = buffer_allocator<Block>>
class dynamic_bitset {
    using optional_queue = detail::optional_queue;

public:
    using block_type = Block;
    using allocator_type = Allocator;
    using size_type = size_t;
    static constexpr size_t bits_per_block = 8 * sizeof(Block);
    static constexpr size_t npos = SIZE_MAX;

    dynamic_bitset(size_t size, optional_queue queue) : blocks_(detail::context_of(queue)) { resize(size, queue); }

    /// @name As for a `boost::dynamic_bitset`
    /// @{
    size_t size() const { return size_; }
    size_t num_blocks() const { return blocks_.size(); }
    size_t max_size() const { return blocks_.max_size() * bits_per_block; }
    bool empty() const { return size_ == 0; }
    void clear() { blocks_.clear(), size_ = 0; }
    Allocator get_allocator() const { return blocks_.get_allocator(); }

    void resize(size_t size, optional_queue queue) {
        const size_t before = num_blocks(), in_last = size % bits_per_block;
        blocks_.resize(size / bits_per_block + (in_last != 0), queue);
        if (before < num_blocks()) compute::fill(detail::after(blocks_.begin(), before), blocks_.end(), 0, queue);
        if (size < size_ && in_last != 0) {
            const auto last = blocks_.end() - 1;
            last.write(static_cast<Block>(last.read(queue) & (mask(size) - 1)), queue);
        }
        size_ = size;
    }

    bool test(size_t bit, optional_queue queue) const { return (block_of(bit).read(queue) & mask(bit)) != 0; }
    void flip(size_t bit, optional_queue queue) {
        block_of(bit).write(static_cast<Block>(block_of(bit).read(queue) ^ mask(bit)), queue);
    }
    void set(size_t bit, optional_queue queue) { set(bit, true, queue); }
    void set(size_t bit, bool value, optional_queue queue) {
        if (test(bit, queue) != value) flip(bit, queue);
    }
    void reset(size_t bit, optional_queue queue) { set(bit, false, queue); }
    void reset(optional_queue queue) { compute::fill(blocks_.begin(), blocks_.end(), 0, queue); }

    size_t count(optional_queue queue) const {
        return rill::transform_reduce(
            blocks_, size_t{0}, std::plus<>{}, [](auto block) { return rill::math::popcount(block); }, queue);
    }
    bool any(optional_queue queue) const { return count(queue) > 0; }
    bool none(optional_queue queue) const { return !any(queue); }
    /// @}

private:
    static Block mask(size_t bit) { return static_cast<Block>(Block{1} << bit % bits_per_block); }

    buffer_iterator<Block> block_of(size_t bit) const {
        if (bit >= size_) detail::refuse("there is no bit ", bit, " among ", size_);
        return detail::after(blocks_.begin(), bit / bits_per_block);
    }

    vector<Block, Allocator> blocks_;
    size_t size_ = 0;
};

} // namespace boost::compute
