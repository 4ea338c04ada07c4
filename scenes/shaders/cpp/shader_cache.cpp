// The hash of a source and its toolchain names a list of the files that it included. The hash of those too names the
// library. Both are renamed into place, so processes that compile at the same time need no lock.
#include "scenes/shaders/cpp/shader_cache.h"

#include <cctype>
#include <cstdlib>
#include <vector>

#include <fmt/format.h>
#include <unistd.h>
#include <xxhash.h>

#include <tessera/core/error.h>

#include "core/support/file.h"
#include "scenes/shaders/cpp/toolchain.h"

namespace tessera {
namespace {

namespace fs = std::filesystem;

std::string content_hash(std::string_view bytes) {
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

/// Empty if there is none that can be written to.
fs::path cache_folder() {
    for (const auto& [variable, below] :
         {std::pair{"TESSERA_CACHE", ""}, {"XDG_CACHE_HOME", "tessera"}, {"HOME", ".cache/tessera"}}) {
        const char* const value = std::getenv(variable);
        if (value == nullptr || *value == '\0') continue;
        const fs::path folder = fs::absolute(value) / below;
        std::error_code ignored;
        fs::create_directories(folder, ignored);
        return fs::is_directory(folder, ignored) && access(folder.c_str(), W_OK) == 0 ? folder : fs::path();
    }
    return {};
}

/// The files after the colon of a make rule.
std::vector<std::string> prerequisites_of(const std::string& rule) {
    std::vector<std::string> files(1);
    for (size_t i = rule.find(':') + 1; i < rule.size(); ++i) {
        const char next = rule[i + 1];
        if ((rule[i] == '\\' && (next == ' ' || next == '#')) || (rule[i] == '$' && next == '$')) {
            files.back() += rule[++i];
        } else if (rule[i] == ' ' || rule[i] == '\n' || (rule[i] == '\\' && next == '\n')) {
            files.emplace_back();
        } else {
            files.back() += rule[i];
        }
    }
    std::erase(files, "");
    return files;
}

std::string library_name(std::string key, const fs::path& rule) {
    std::error_code ignored;
    for (const std::string& file : prerequisites_of(read_file(rule)))
        key += fs::exists(file, ignored) ? content_hash(read_file(file)) : "gone";
    return content_hash(key) + ".so";
}

/// A new folder that only this user can enter, which is removed with all that is in it.
class Workshop {
public:
    explicit Workshop(const fs::path& parent) : path_(parent / "tessera-build-XXXXXX") {
        if (mkdtemp(path_.data()) == nullptr)
            throw Error({parent.string()}, "cannot be written: " + std::generic_category().message(errno));
    }
    ~Workshop() {
        std::error_code ignored;
        fs::remove_all(path_, ignored);
    }
    Workshop(const Workshop&) = delete;
    Workshop& operator=(const Workshop&) = delete;

    fs::path operator/(const std::string& name) const { return fs::path(path_) / name; }

private:
    std::string path_;
};

}  // namespace

void with_compiled_shaders(const fs::path& given_source, const std::function<void(const fs::path&)>& use) {
    const Toolchain toolchain;
    const fs::path source = fs::absolute(given_source).lexically_normal(), cache = cache_folder();
    const std::string key = content_hash(toolchain.identity() + source.string() + '\n' + read_file(source));
    const fs::path known_rule = cache / (key + ".d");
    if (!cache.empty() && fs::exists(known_rule)) {
        const fs::path library = cache / library_name(key, known_rule);
        if (fs::exists(library)) return use(library);
    }

    const Workshop workshop(cache.empty() ? fs::temp_directory_path() : cache);
    const fs::path built = workshop / "shaders.so", rule = workshop / "shaders.d";
    toolchain.compile(source, built, rule);
    if (cache.empty()) return use(built);
    const fs::path library = cache / library_name(key, rule);
    fs::rename(built, library);
    fs::rename(rule, known_rule);
    use(library);
}

}  // namespace tessera
