// The small helpers under <boost/compute/detail/> that programs borrow.
#pragma once

#include <rill/compat/algorithm/copy.hpp>
#include <rill/compat/functional/objects.hpp>
#include <rill/compat/iterator/adaptors.hpp>
#include <rill/compat/iterator/memory.hpp>

#include <boost/assert.hpp>
#include <boost/mpl/at.hpp>
#include <boost/mpl/size.hpp>

#include <iostream>

/// Evaluates an OpenCL call, and asserts that it succeeded.
#define BOOST_COMPUTE_ASSERT_CL_SUCCESS(call) BOOST_VERIFY((call) == CL_SUCCESS)

/// Declares a static variable, which is made from the parenthesised `arguments`.
#ifdef BOOST_COMPUTE_THREAD_SAFE
#define BOOST_COMPUTE_DETAIL_GLOBAL_STATIC(type, name, arguments) thread_local type name arguments;
#else
#define BOOST_COMPUTE_DETAIL_GLOBAL_STATIC(type, name, arguments) static type name arguments;
#endif

/// @name The length of a parenthesised list, and that list as a sequence of Boost.Preprocessor's
/// @{
#define BOOST_COMPUTE_PP_TUPLE_SIZE(tuple) BOOST_PP_VARIADIC_SIZE tuple
#define BOOST_COMPUTE_PP_TUPLE_TO_SEQ(tuple) BOOST_PP_VARIADIC_TO_SEQ tuple
/// @}

/// Declares the class template `name` for a built-in function of OpenCL's.
#define BOOST_COMPUTE_DECLARE_BUILTIN_FUNCTION(name, signature, parameters)                                            \
    template <parameters>                                                                                              \
    struct name : ::boost::compute::function<signature> {                                                              \
        name() : ::boost::compute::function<signature>(#name) {}                                                       \
    };

namespace boost::compute::detail {

/// The work-items for `count` elements, with `each` for one, in whole groups.
inline size_t calculate_work_size(size_t count, size_t each, size_t group_size) {
    return rill::detail::divide_up(count, each * group_size) * group_size;
}

template <class Duration>
Duration make_duration_from_nanoseconds(Duration, size_t count) {
    return rill::detail::from_nanoseconds<Duration>(count);
}

template <class I>
I iterator_plus_distance(I at, std::integral auto count) {
    return std::next(at, static_cast<std::ptrdiff_t>(count));
}

template <class I>
struct iterator_traits : std::iterator_traits<I> {};

/// The answer of a `clGet...Info` function. `which` is the device or the index that some of those take.
template <class T>
T get_object_info(auto query, auto object, auto name, auto... which) {
    return rill::detail::info<T>("an OpenCL query", query, object, which..., name);
}

template <class Vector>
struct mpl_vector_to_tuple {
    template <size_t... I>
    static auto of(std::index_sequence<I...>) -> boost::tuple<typename mpl::at_c<Vector, I>::type...>;

    using type = decltype(of(std::make_index_sequence<mpl::size<Vector>::value>{}));
};

/// @name The architecture of one of NVIDIA's devices. That of any other is 0.0
/// @{
inline void get_nvidia_compute_capability(const device& target, int& major, int& minor) {
    constexpr cl_device_info major_name = 0x4000, minor_name = 0x4001;
    const bool has_one = target.supports_extension("cl_nv_device_attribute_query");
    major = has_one ? target.get_info<int>(major_name) : 0;
    minor = has_one ? target.get_info<int>(minor_name) : 0;
}
inline bool check_nvidia_compute_capability(const device& target, int major, int minor) {
    std::pair<int, int> own;
    get_nvidia_compute_capability(target, own.first, own.second);
    return own >= std::pair(major, minor);
}
/// @}

template <class T>
struct nvidia_popcount : popcount<T> {};

/// Prints `[ 1, 2, 3 ]`.
template <class I>
void print_range(I first, I last, optional_queue queue = {}) {
    const char* comma = "";
    std::cout << "[ ";
    for (const auto& each : rill::to_host(detail::range_of(first, last), queue))
        std::cout << std::exchange(comma, ", ") << each;
    std::cout << " ]" << std::endl;
}

/// Numbers that a program keeps for each device. Rill's engines do not read them, and they are not saved.
class parameter_cache {
public:
    explicit parameter_cache(const device&) {}

    void set(const std::string& object, const std::string& name, uint_ value) {
        const std::lock_guard lock(mutex_);
        values_[{object, name}] = value;
    }

    uint_ get(const std::string& object, const std::string& name, uint_ otherwise) const {
        const std::lock_guard lock(mutex_);
        const auto found = values_.find({object, name});
        return found == values_.end() ? otherwise : found->second;
    }

    static boost::shared_ptr<parameter_cache> get_global_cache(const device& target) {
        static std::mutex mutex;
        static auto& caches =
            *new std::map<std::string, boost::shared_ptr<parameter_cache>>; // outlives static destructors
        const std::lock_guard lock(mutex);
        return caches.try_emplace(target.name(), boost::make_shared<parameter_cache>(target)).first->second;
    }

private:
    mutable std::mutex mutex_;
    std::map<std::pair<std::string, std::string>, uint_> values_;
};

/// The buffer under an adaptor of any depth.
template <class I>
const buffer& get_base_iterator_buffer(const I& adaptor) {
    if constexpr (is_buffer_iterator<std::remove_cvref_t<decltype(adaptor.base())>>::value)
        return adaptor.base().get_buffer();
    else return get_base_iterator_buffer(adaptor.base());
}

/// @name Gives `Size` lanes of each vector, which are named as in "xz"
/// @{
template <class I, size_t Size>
using swizzled_t = typename make_vector_type<scalar_type_t<std::iter_value_t<I>>, Size>::type;

template <class I, size_t Size>
using swizzle_iterator = transform_iterator<I, field<swizzled_t<I, Size>>>;

template <size_t Size, class I>
swizzle_iterator<I, Size> make_swizzle_iterator(I at, const std::string& lanes) {
    return {at, lanes};
}
/// @}

} // namespace boost::compute::detail
