#pragma once

#include <cstdlib>
#include <set>

#include <sys/wait.h>

#include <tessera/core/image_file.h>

#include "support/support.h"

namespace tessera::test {

namespace fs = std::filesystem;

/// Runs the program as a user does, in a scratch folder that has two scenes.
struct Shell : ScratchFolder {
    std::string out, err;

    Shell() {
        write("scenes/a/red.json", R"({"size": [8, 6], "camera": {"background": [1, 0, 0, 1]}})");
        write("scenes/moving.json", R"({"size": [16, 8], "camera": {"position": [0, 0, 2]}, "ambient": [1, 1, 1],
            "objects": [{"mesh": "quad", "position": {"keyframes": [[0, [-1, 0, 0]], [1, [1, 0, 0]]]}}]})");
    }

    /// The program is on the PATH. Returns the exit status.
    int script(const std::string& lines) {
        const std::string set_up = "cd '" + (*this / "").string() + "' && PATH='" +
                                   fs::path(TESSERA_PROGRAM).parent_path().string() +
                                   "':$PATH; export TESSERA_CACHE=$PWD/cache; ";
        const int status = std::system((set_up + "(" + lines + "\n) >out 2>err").c_str());
        out = contents_of(*this / "out");
        err = contents_of(*this / "err");
        return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    }
    int operator()(const std::string& arguments) { return script("tessera " + arguments); }

    Pixels image(const std::string& name) const { return Pixels(load_image(*this / name)); }
    bool exists(const std::string& name) const { return fs::exists(*this / name); }
    /// The name of the folder's first file with that extension.
    std::string first_in(const std::string& folder, const std::string& extension) const {
        std::set<std::string> names;
        for (const fs::path& file : fs::directory_iterator(*this / folder)) {
            if (file.extension() == extension) names.insert(file.filename());
        }
        return names.empty() ? "" : *names.begin();
    }
};

inline bool has(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

}  // namespace tessera::test

#define CHECK_HAS(text, part)                                      \
    do {                                                           \
        const std::string& whole_ = text;                          \
        CHECK_MESSAGE(::tessera::test::has(whole_, part), whole_); \
    } while (false)
