#include "scenes/shaders/cpp/toolchain.h"

#include <cstdlib>
#include <sstream>
#include <vector>

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <tessera/core/error.h>
#include <tessera/core/version.h>

#include "core/support/file.h"
#include "scenes/shaders/cpp/diagnostics.h"
#include "shader_flags.h"

namespace tessera {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> split(const std::string& text, char separator) {
    std::vector<std::string> parts;
    std::istringstream stream(text);
    for (std::string part; std::getline(stream, part, separator);) {
        if (!part.empty()) parts.push_back(part);
    }
    return parts;
}

/// Where a program is, with its size and age; or nothing, if there is none of that name.
std::string stamp_of_program(const std::string& name) {
    const char* const path = std::getenv("PATH");
    const bool is_path = name.find('/') != std::string::npos;
    for (const fs::path folder : split(is_path ? "." : path != nullptr ? path : "/usr/bin", ':')) {
        std::error_code error;
        const fs::path program = fs::canonical(folder / name, error);
        if (error || !fs::is_regular_file(program, error) || access(program.c_str(), X_OK) != 0) continue;
        return fmt::format("{} {} {}\n", program.string(), fs::file_size(program),
                           fs::last_write_time(program).time_since_epoch().count());
    }
    return {};
}

const char* flags_for(bool clang) {
    for (const ShaderFlags& entry : shader_flags) {
        if (entry.instruction_set == hwcaps_name() && entry.clang == clang) return entry.flags;
    }
    throw Error("there are no flags for this instruction set");
}

struct Finished {
    bool succeeded;
    std::string output;
};

/// No shell is involved, so a file's name stays a name. The messages come in English, which diagnostics.cpp reads.
Finished run_program(std::vector<std::string> words, const fs::path& log) {
    words.insert(words.begin(), {"env", "LC_ALL=C"});
    std::vector<char*> arguments(words.size() + 1);
    for (size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    pid_t child = 0;
    const int error = posix_spawn(&child, "/usr/bin/env", &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) throw Error("the compiler cannot be started: " + std::generic_category().message(error));
    int status = -1;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return {status == 0, read_file(log)};
}

}  // namespace

std::string hwcaps_name() {
    return instruction_set() == "avx2+avx512" ? "x86-64-v4" : instruction_set() == "avx2" ? "x86-64-v3" : "baseline";
}

Toolchain::Toolchain() {
    const char* const named = std::getenv("CXX");
    compiler_ = named != nullptr && !split(named, ' ').empty() ? named : "c++";
    if (stamp_of_program(split(compiler_, ' ')[0]).empty()) {
        throw Error(fmt::format(
            R"(there is no C++ compiler "{}". Install g++ 12 or clang 14 or later, name one in CXX, or pass a library that is already built)",
            compiler_));
    }

    Dl_info own{};
    dladdr(reinterpret_cast<void*>(&hwcaps_name), &own);
    own_library_ = fs::canonical(own.dli_fname);
    fs::path prefix = own_library_.parent_path();
    while (prefix.has_relative_path() && !fs::exists(prefix / "include/tessera")) prefix = prefix.parent_path();
    headers_ = prefix / "include";
    if (!fs::exists(headers_ / "tessera"))
        throw Error("Tessera's headers are missing: no folder above " + own_library_.string() + " has include/tessera");

    identity_ =
        fmt::format("{}\n{}\n{}\n{}\n{}\n", version(), headers_.string(), compiler_, flags_for(false), flags_for(true));
    for (const std::string& word : split(compiler_, ' ')) identity_ += stamp_of_program(word);
}

void Toolchain::compile(const fs::path& source, const fs::path& library, const fs::path& rule) const {
    const fs::path log = fs::path(rule).replace_extension(".log");
    const bool clang = run_program(split(compiler_ + " --version", ' '), log).output.find("clang") != std::string::npos;
    std::vector<std::string> words = split(compiler_ + ' ' + flags_for(clang), ' ');
    words.insert(words.end(), {"-I", headers_, "-MMD", "-MT", "library", "-MF", rule, "-o", library, "-x", "c++",
                               source, "-x", "none", own_library_});
    const Finished finished = run_program(words, log);
    if (finished.succeeded && fs::exists(library)) return;
    throw Error(fmt::format("the compiler {} refused it\n{}", compiler_,
                            explain_diagnostics(finished.output, source, headers_)));
}

}  // namespace tessera
