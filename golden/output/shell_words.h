#pragma once

#include <string>
#include <vector>

namespace tessera {

/// A command for a POSIX shell, in which each word stays one word, whatever it holds.
inline std::string shell_command(const std::vector<std::string>& words) {
    constexpr const char* harmless = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,/@=:";
    std::string command;
    for (const std::string& word : words) {
        const char* quote = !word.empty() && word.find_first_not_of(harmless) == std::string::npos ? "" : "'";
        command.append(command.empty() ? "" : " ").append(quote);
        for (const char letter : word) command += letter == '\'' ? R"('\'')" : std::string(1, letter);
        command += quote;
    }
    return command;
}

}  // namespace tessera
