// Small programs for check.py, chosen by the first argument.
#include <rill/algorithm/reduce.hpp>
#include <rill/container/vector.hpp>

#include <cstdio>
#include <dlfcn.h>
#include <map>
#include <thread>

namespace {

void print_sum() { std::printf("%d\n", rill::reduce(rill::vector<int>{1, 2, 3})); }

/// Made before anything of the driver's, and so destroyed after it.
struct farewell {
    rill::vector<int> numbers;
    rill::event last_work;

    ~farewell() {
        try {
            if (!numbers.empty()) std::printf("%d\n", rill::reduce(numbers));
        } catch (const rill::error& error) {
            std::puts(error.what());
        }
        if (last_work) std::puts(last_work.status() == rill::event::complete ? "finished" : "abandoned");
    }
} at_exit;

void enqueue_on(const rill::command_queue& queue) {
    rill::vector<int> numbers(1 << 20, queue);
    rill::reduce_into(numbers, numbers.begin(), 0, queue);
    at_exit.last_work = queue.enqueue_marker();
    queue.flush();
}

rill::command_queue own_queue() {
    const rill::context own(rill::system::default_device());
    return {own, own.get_device()};
}

void use_from_a_static_destructor() {
    print_sum();
    at_exit.numbers = {4, 5, 6};
}

void use_plugins() {
    rill::vector<int> numbers{1, 2, 3};
    for (const char* path : {"./first.so", "./second.so"}) {
        void* library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
        if (!library) throw rill::error(dlerror());
        std::printf("%d\n", reinterpret_cast<int (*)(rill::vector<int>&)>(dlsym(library, "append_and_sum"))(numbers));
        dlclose(library);
    }
    rill::system::trim();
    print_sum();
}

} // namespace

int main(int argc, char** argv) try {
    const std::map<std::string_view, void (*)()> scenarios{
        {"sum", print_sum},
        {"trim-disk-cache", [] { rill::system::trim_disk_cache(); }},
        {"plugins", use_plugins},
        {"static-destructor", use_from_a_static_destructor},
        {"first-call-at-exit",
         [] {
             at_exit.numbers = {4, 5, 6};
         }},
        {"leave-work", [] { enqueue_on(rill::system::default_queue()); }},
        {"leave-work-on-own-queue", [] { enqueue_on(own_queue()); }},
        {"leave-work-of-a-thread", [] { std::thread(enqueue_on, own_queue()).join(); }},
    };
    scenarios.at(argc > 1 ? argv[1] : "sum")();
} catch (const rill::error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
