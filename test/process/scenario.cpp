// Small programs for check.py, chosen by the first argument.
#ifndef _GLIBCXX_ASSERTIONS
#define _GLIBCXX_ASSERTIONS // NOLINT(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp,
                            // readability-identifier-naming)
#endif

#include <rill/algorithm/map.hpp>
#include <rill/algorithm/reduce.hpp>
#include <rill/container/vector.hpp>

#include <cstdio>
#include <dlfcn.h>
#include <map>
#include <sys/resource.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

namespace {

void print_sum() { std::printf("%d\n", rill::reduce(rill::vector<int>{1, 2, 3})); }

/// Its one object is constructed before the driver's static objects, and so is destroyed after them.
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

/// Prints the exit status of a child that calls Rill and then ends as a program does.
void use_in_a_child() {
    print_sum();
    static_cast<void>(std::fflush(stdout));
    const pid_t child = fork();
    if (child == 0) return alarm(20), print_sum();
    int status = 0;
    waitpid(child, &status, 0);
    std::printf("%d\n", WIFEXITED(status) ? WEXITSTATUS(status) : -1);
}

void run_out_of_memory() {
    print_sum();
    const rlimit limit{3000UL << 20, 3000UL << 20};
    setrlimit(RLIMIT_AS, &limit);
    try {
        std::printf("%d\n", int{rill::vector<char>(3200UL << 20)[0]});
    } catch (const rill::error& error) {
        std::puts(error.what());
    }
    print_sum();
}

/// Prints the result, and the peak memory in MiB.
void drop_temporaries() {
    rill::vector<int> numbers(1 << 22, 1);
    for (int step = 0; step < 150; ++step) rill::transform(rill::vector(numbers), numbers.begin(), rill::_1 + 1);
    const int first = numbers[0];
    rusage used{};
    getrusage(RUSAGE_SELF, &used);
    std::printf("%d %ld\n", first, used.ru_maxrss / 1024); // NOLINT(cppcoreguidelines-pro-type-union-access)
}

void leave_an_error() {
    rill::vector<int> numbers{1, 0};
    rill::transform(numbers, numbers.begin(), 1 / rill::_1);
}

void clamp_under_assertions() {
    rill::vector<int> numbers{-5, 3, 20};
    rill::transform(numbers, numbers.begin(), [](auto x) { return std::clamp(x, decltype(x)(0), decltype(x)(10)); });
    std::printf("%d\n", rill::reduce(numbers));
}

} // namespace

int main(int argc, char** argv) try {
    const std::map<std::string_view, void (*)()> scenarios{
        {"sum", print_sum},
        {"trim-disk-cache", [] { rill::system::trim_disk_cache(); }},
        {"plugins", use_plugins},
        {"fork", use_in_a_child},
        {"out-of-memory", run_out_of_memory},
        {"temporaries", drop_temporaries},
        {"leave-an-error", leave_an_error},
        {"clamp", clamp_under_assertions},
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
