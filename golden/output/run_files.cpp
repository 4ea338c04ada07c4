#include <map>
#include <mutex>
#include <optional>
#include <set>

#include <sys/stat.h>

#include <tessera/core/error.h>
#include <tessera/golden/run_files.h>

#include "core/support/file.h"

namespace tessera {
namespace {

namespace fs = std::filesystem;

using FileIdentity = std::pair<dev_t, ino_t>;

std::optional<FileIdentity> identity_of(const fs::path& file) {
    struct stat status {};
    if (stat(file.c_str(), &status) != 0) return std::nullopt;
    return FileIdentity{status.st_dev, status.st_ino};
}

/// The name that writing would replace. A pipe or a device has none, and may take any number of outputs.
std::optional<fs::path> destination_of(const fs::path& file) {
    std::error_code ignored;
    const fs::file_status status = fs::status(file, ignored);
    if (!fs::status_known(status) || fs::is_other(status)) return std::nullopt;
    return fs::weakly_canonical(fs::absolute(end_of_links(file)), ignored);
}

}  // namespace

struct RunFiles::State {
    void add_input(const fs::path& file) {
        const std::optional<FileIdentity> identity = identity_of(file);
        const std::scoped_lock lock(mutex);
        if (identity) inputs.emplace(*identity, file);
    }

    std::mutex mutex;
    std::map<FileIdentity, fs::path> inputs;
    std::set<fs::path> outputs;
    ReadListener listener{[this](const fs::path& file) { add_input(file); }};
};

RunFiles::RunFiles() : state_(std::make_unique<State>()) {}
RunFiles::~RunFiles() = default;

void RunFiles::add_input(const fs::path& file) { state_->add_input(file); }

bool RunFiles::has_read(const fs::path& file) const {
    const std::optional<FileIdentity> identity = identity_of(file);
    const std::scoped_lock lock(state_->mutex);
    return identity && state_->inputs.contains(*identity);
}

void RunFiles::check_output(const fs::path& file) const {
    const std::optional<fs::path> destination = destination_of(file);
    if (!destination) return;
    const std::optional<FileIdentity> identity = identity_of(file);
    const std::scoped_lock lock(state_->mutex);
    if (const auto input = identity ? state_->inputs.find(*identity) : state_->inputs.end();
        input != state_->inputs.end()) {
        const bool same_name = input->second.lexically_normal() == file.lexically_normal();
        throw Error({file.string()}, "it is an input of this run" +
                                         (same_name ? "" : ", as " + input->second.string()) +
                                         ", and so cannot be overwritten");
    }
    if (state_->outputs.contains(*destination)) throw Error({file.string()}, "two outputs would both be this file");
    refuse_read_only(file);
}

void RunFiles::claim_output(const fs::path& file) {
    if (file.empty()) return;
    check_output(file);
    const std::scoped_lock lock(state_->mutex);
    if (const std::optional<fs::path> destination = destination_of(file)) state_->outputs.insert(*destination);
}

}  // namespace tessera
