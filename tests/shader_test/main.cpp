// Runs piglit's shader_test files through Tessera's own front end and device.
#include <atomic>
#include <cstdio>
#include <thread>

#include <fmt/format.h>

#include <tessera/core/threads.h>

#include "shader_test/run_test.h"

namespace {

namespace fs = std::filesystem;

/// A folder stands for all the tests in it and below it.
std::vector<fs::path> files_of(std::span<char*> arguments) {
    std::vector<fs::path> files;
    for (const fs::path argument : arguments) {
        const auto first = std::ssize(files);
        if (!fs::is_directory(argument)) {
            files.push_back(argument);
            continue;
        }
        for (const fs::path& file : fs::recursive_directory_iterator(argument)) {
            if (file.extension() == ".shader_test") files.push_back(file);
        }
        std::sort(files.begin() + first, files.end());
    }
    return files;
}

/// Empty if the test passes. Otherwise it starts with the file's name.
std::string failure_of(const fs::path& file, tessera::Device& device) {
    try {
        tessera::shader_test::run_test(file, device);
        return "";
    } catch (const std::exception& error) {
        const std::string message = error.what();
        return message.starts_with(file.string()) ? message : fmt::format("{}: {}", file.string(), message);
    }
}

/// The tests are small, so each thread takes whole ones.
std::vector<std::string> failures_of(const std::vector<fs::path>& files) {
    std::vector<std::string> failures(files.size());
    std::atomic<size_t> next = 0;
    const auto work = [&] {
        tessera::Device device;
        for (size_t i = next++; i < files.size(); i = next++) failures[i] = failure_of(files[i], device);
    };
    std::vector<std::thread> threads(std::max(1u, std::thread::hardware_concurrency()));
    for (std::thread& thread : threads) thread = std::thread([&] { tessera::with_threads(1, work); });
    for (std::thread& thread : threads) thread.join();
    std::erase(failures, "");
    return failures;
}

}  // namespace

int main(int count, char** arguments) try {
    const std::span given(arguments + 1, arguments + count);
    if (given.empty() || given[0][0] == '-') {
        const bool wants_hlsl = !given.empty() && given[0] == std::string_view("--hlsl");
        std::fputs(wants_hlsl ? "Tessera has no front end for HLSL\n" : "usage: tessera_shader_test FILE|FOLDER...\n",
                   stderr);
        return 2;
    }
    const std::vector<fs::path> files = files_of(given);
    const std::vector<std::string> failures = failures_of(files);
    for (const std::string& failure : failures) fmt::print("FAIL {}\n", failure);
    fmt::print("{} passed, {} failed, 0 skipped\n", files.size() - failures.size(), failures.size());
    return failures.empty() ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
