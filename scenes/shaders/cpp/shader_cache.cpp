// The hash of a source and its toolchain names a list of the files that it included. The hash of those too names the
// library. Both are renamed into place, so processes that compile at the same time need no lock.
#include "scenes/shaders/cpp/shader_cache.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <vector>

#include <fmt/format.h>
#include <sys/stat.h>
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

/// Empty if the environment names none.
fs::path cache_folder() {
    for (const auto& [variable, below] :
         {std::pair{"TESSERA_CACHE", ""}, {"XDG_CACHE_HOME", "tessera"}, {"HOME", ".cache/tessera"}}) {
        const char* const value = std::getenv(variable);
        if (value != nullptr && *value != '\0') return fs::absolute(value) / below;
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

/// The files that a compile has read, as its make rule lists them. One that lies in a folder of the environment's
/// search path could be hidden by a new file of its name, so the places where that could be count too.
std::vector<fs::path> inputs_of(const fs::path& rule, const fs::path& source) {
    const std::vector<fs::path> searched = environment_include_folders();
    std::vector<fs::path> inputs;
    for (const fs::path file : prerequisites_of(read_result_file(rule))) {
        inputs.push_back(file);
        for (const fs::path& folder : searched) {
            const fs::path name = fs::absolute(file).lexically_normal().lexically_relative(folder);
            if (name.empty() || *name.begin() == "..") continue;
            inputs.push_back(source.parent_path() / name);
            for (const fs::path& other : searched) inputs.push_back(other / name);
        }
    }
    return inputs;
}

std::string library_name(std::string key, const std::vector<fs::path>& inputs) {
    std::error_code ignored;
    for (const fs::path& file : inputs)
        key += fs::is_regular_file(file, ignored) ? content_hash(read_file(file)) : "none";
    return content_hash(key) + ".so";
}

/// A library in the cache ends with the hash of the rest, which the loader ignores. It would crash on a damaged one.
void seal(const fs::path& library) {
    const std::string hash = content_hash(read_result_file(library));
    std::ofstream(library, std::ios::binary | std::ios::app) << hash;
}

bool is_sealed(const fs::path& library) {
    std::error_code ignored;
    if (!fs::is_regular_file(library, ignored)) return false;
    const std::string bytes = read_result_file(library);
    constexpr size_t hash_length = 32;
    return bytes.size() > hash_length && bytes.ends_with(content_hash({bytes.data(), bytes.size() - hash_length}));
}

/// When a file was last written or renamed, which no program can set back. It is 0 if there is no such file.
std::pair<time_t, long> changed_at(const fs::path& file) {
    struct stat status {};
    stat(file.c_str(), &status);
    return {status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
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

void with_compiled_shaders(const fs::path& given_source, const std::function<void(const fs::path&)>& use,
                           const WarningHandler& warn) {
    const Toolchain toolchain;
    const fs::path source = fs::absolute(given_source).lexically_normal(), cache = cache_folder();
    const std::string key = content_hash(toolchain.identity() + source.string() + '\n' + read_file(source));
    const fs::path known_rule = cache / (key + ".d");
    std::error_code ignored;
    if (!cache.empty() && fs::exists(known_rule, ignored)) {
        const fs::path library = cache / library_name(key, inputs_of(known_rule, source));
        if (is_sealed(library)) return use(library);
    }

    fs::create_directories(cache, ignored);
    const bool can_keep = fs::is_directory(cache, ignored) && access(cache.c_str(), W_OK) == 0;
    const Workshop workshop(can_keep ? cache : fs::temp_directory_path());
    const fs::path built = workshop / "shaders.so", rule = workshop / "shaders.d";
    const auto start = changed_at(workshop / ".");
    toolchain.compile(source, built, rule);

    // The inputs are hashed first, and only then found unchanged, so that no edit can fall between the two.
    const std::vector<fs::path> inputs = inputs_of(rule, source);
    const fs::path library = cache / library_name(key, inputs);
    const auto edited = std::ranges::find_if(inputs, [&](const fs::path& file) { return changed_at(file) > start; });
    if (!can_keep || edited != inputs.end()) {
        const std::string why =
            can_keep
                ? edited->string() + " changed while it was compiled"
                : fmt::format(R"(the cache "{}" cannot be written; name a folder in TESSERA_CACHE)", cache.string());
        if (warn) warn(fmt::format("{} will be compiled again next time, since {}", given_source.string(), why));
        return use(built);
    }
    seal(built);
    fs::rename(built, library);
    fs::rename(rule, known_rule);
    use(library);
}

}  // namespace tessera
