// The drop-in's containers, and its defaults.
#include "common.hpp"

namespace compat_containers {

using support::has, support::ints;

BOOST_AUTO_TEST_SUITE(host)

BOOST_AUTO_TEST_CASE(containers_stay_in_their_own_context) {
    const bc::context own(bc::system::default_device());
    const bc::command_queue queue(own, own.get_device());
    bc::vector<int> data, assigned;
    bc::vector<int>({1, 2, 3}, queue).swap(data);
    for (int i = 4; i < 8; ++i) data.push_back(i);
    assigned = data;
    bc::vector<int> copied(assigned, bc::system::default_queue());
    copied.shrink_to_fit(queue);
    BOOST_TEST((copied.get_buffer().get_context() == own));
    BOOST_TEST(has(copied, {1, 2, 3, 4, 5, 6, 7}));

    const bc::array<int, 2> pair(boost::array<int, 2>{8, 9}, own);
    BOOST_TEST(has(bc::array<int, 2>(pair), {8, 9}));
}

BOOST_AUTO_TEST_CASE(vector_behaves_as_the_standards) {
    bc::vector<int> data{1, 2, 3};
    BOOST_TEST(int(*data.rbegin()) == 3);
    BOOST_TEST(int((data.begin() + 1)[1]) == 3);
    BOOST_TEST((data[1] >= 1 && data[0] != data[1]));
    BOOST_TEST(int(*data.insert(data.begin() + 1, 9)) == 9);
    BOOST_TEST(int(*data.erase(data.begin())) == 9);
    data.insert(data.begin() + 1, data.begin(), data.end());
    BOOST_TEST(has(data, {9, 9, 2, 3, 2, 3}));

    BOOST_CHECK_THROW(data.at(6), std::out_of_range);
    BOOST_CHECK_THROW(data.resize(SIZE_MAX / 2), bc::opencl_error);
    BOOST_TEST(support::refuses("outside the vector", [&] { data.erase(data.end()); }));
    BOOST_TEST(has(data, {9, 9, 2, 3, 2, 3}));

    std::istringstream once("4 5");
    BOOST_TEST(has(bc::vector<int>(std::istream_iterator<int>(once), std::istream_iterator<int>()), {4, 5}));
}

BOOST_AUTO_TEST_CASE(the_other_containers_work) {
    bc::command_queue& queue = bc::system::default_queue();
    bc::flat_map<int, float> map;
    map[2] = 0.5F;
    map[1] = float(map[2]);
    BOOST_TEST(!map.insert({2, 9}).second);
    BOOST_TEST(has(map, {{1, 0.5}, {2, 0.5}}));

    bc::dynamic_bitset<> bits(70, queue);
    bits.set(3, queue), bits.set(69, queue);
    bits.resize(66, queue), bits.resize(200, queue);
    BOOST_TEST((bits.test(3, queue) && !bits.test(69, queue)));

    bc::valarray<int> numbers(std::valarray{1, 2, 3});
    numbers *= 10 - numbers;
    BOOST_TEST(int(numbers[2]) == 21);

    std::ostringstream printed;
    printed << bc::string("drop-in").substr(5);
    BOOST_TEST(printed.str() == "in");
}

BOOST_AUTO_TEST_CASE(host_memory_is_viewed_filled_and_generated) {
    bc::command_queue& queue = bc::system::default_queue();
    ints numbers{1, 2, 3, 4};
    bc::mapped_view<int> view(numbers.data(), numbers.size());
    BOOST_COMPUTE_FUNCTION(int, seven, (), { return 7; });
    bc::generate_n(view.begin(), 1, seven, queue);
    bc::fill_async(view.begin() + 2, view.end(), 9, queue).wait();
    view.map(queue);
    BOOST_TEST(support::same(numbers, ints{7, 2, 9, 9}));
    view.unmap(queue);
}

BOOST_AUTO_TEST_CASE(a_static_object_uses_the_device_at_exit) {
    static const struct last_user {
        bc::vector<int> data{1, 2, 3};

        int total() const {
            BOOST_COMPUTE_FUNCTION(int, append, (int number, int digit), { return 10 * number + digit; });
            return bc::accumulate(data.begin(), data.end(), 0, append);
        }
        ~last_user() {
            if (total() != 123) std::_Exit(1);
        }
    } user;
    BOOST_TEST(user.total() == 123);
}

BOOST_AUTO_TEST_CASE(raw_handles_may_be_written) {
    const bc::vector<int, bc::pinned_allocator<int>> data{1, 2};
    BOOST_TEST((data.get_buffer().get_memory_flags() & bc::buffer::alloc_host_ptr) != 0U);
    cl_mem* memory = &data.get_buffer().get();
    cl_command_queue* queue = &bc::system::default_queue().get();
    bc::event done;
    int second = 0;
    clEnqueueReadBuffer(*queue, *memory, CL_FALSE, sizeof second, sizeof second, &second, 0, nullptr, &done.get());
    done.wait();
    BOOST_TEST(second == 2);
}

BOOST_AUTO_TEST_CASE(each_interface_has_its_own_words_for_a_status) {
    const auto fail = [] { bc::buffer(bc::system::default_context(), 0); };
    BOOST_CHECK_EXCEPTION(fail(), bc::opencl_error,
                          [](const auto& error) { return error.error_string() == "Invalid Buffer Size"; });
    BOOST_CHECK_EXCEPTION(fail(), rill::opencl_error,
                          [](const auto& error) { return error.error_string() == "CL_INVALID_BUFFER_SIZE"; });
    BOOST_TEST(bc::opencl_error(CL_OUT_OF_HOST_MEMORY).what() == "Out of Host Memory");
    BOOST_TEST(bc::opencl_error::to_string(CL_INVALID_HOST_PTR) == "Invalid Host Pointer");
    BOOST_TEST(bc::opencl_error::to_string(-999) == "Unknown OpenCL Error (-999)");
}

BOOST_AUTO_TEST_CASE(information_has_its_own_type) {
    const bc::device chosen = bc::system::default_device();
    BOOST_TEST(chosen.get_info<CL_DEVICE_NAME>() == chosen.name());
    BOOST_TEST(chosen.get_info<CL_DEVICE_MAX_WORK_ITEM_SIZES>().size() == chosen.max_work_item_dimensions());
    BOOST_TEST(bc::buffer(bc::system::default_context(), 12).get_info<CL_MEM_SIZE>() == 12U);
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE(alone, *boost::unit_test::disabled())

BOOST_AUTO_TEST_CASE(adopts_a_queue) {
    const bc::device chosen = bc::system::default_device();
    const bc::command_queue own(bc::context(chosen), chosen), late(bc::context(chosen), chosen);
    BOOST_TEST((bc::system::default_queue(own) == own));
    BOOST_TEST((rill::system::default_queue() == own && rill::system::default_context() == own.get_context()));
    BOOST_CHECK_THROW(bc::system::default_queue(late), bc::set_default_queue_error);
}

BOOST_AUTO_TEST_CASE(heeds_the_environment) {
    setenv("BOOST_COMPUTE_DEFAULT_VENDOR", "nobody", 1);
    BOOST_CHECK_NO_THROW(bc::system::default_device());
    setenv("BOOST_COMPUTE_DEFAULT_ENFORCE", "1", 1);
    BOOST_CHECK_THROW(rill::system::default_queue(), bc::no_device_found);

    const bc::device last = bc::system::devices().back();
    setenv("BOOST_COMPUTE_DEFAULT_VENDOR", last.vendor().c_str(), 1);
    setenv("BOOST_COMPUTE_DEFAULT_DEVICE", last.name().substr(1).c_str(), 1);
    BOOST_TEST(rill::system::default_device().name() == last.name());
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace compat_containers
