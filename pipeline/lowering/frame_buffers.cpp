#include "pipeline/lowering/frame_buffers.h"

namespace tessera {

FrameBuffers::FrameBuffers(const Scene& scene, std::span<const std::shared_ptr<Buffer>> kept, MemoryBudget& budget,
                           CommandList& list)
    : persistent_(scene.persistent_buffers), budget_(budget), list_(list) {
    for (const auto& [own_name, buffer] : scene.buffers) name(buffer, own_name);
    for (const auto& [global, value] : scene.globals) {
        if (const auto* buffer = std::get_if<std::shared_ptr<Buffer>>(&value)) name(*buffer, global);
    }
    for (size_t i = 0; i < persistent_.size(); ++i) {
        copies_[persistent_[i]] = kept[i];
        list_.add(kept[i], name_of(persistent_[i]));
    }
}

void FrameBuffers::fill_persistent(std::span<const std::shared_ptr<Buffer>> sources, const char* suffix) {
    for (size_t i = 0; i < persistent_.size(); ++i) {
        list_.record(command::CopyBuffer{list_.add(sources[i], name_of(persistent_[i]) + suffix),
                                         list_.add(copies_.at(persistent_[i]))});
    }
}

void FrameBuffers::remember_if_persistent(const std::shared_ptr<Buffer>& original) {
    if (!is_persistent(original) || remembered_.contains(original)) return;
    budget_.charge(original->bytes().size());
    const auto copy = remembered_[original] = std::make_shared<Buffer>(original->bytes().size());
    list_.record(
        command::CopyBuffer{list_.add(copies_.at(original)), list_.add(copy, "previous " + name_of(original))});
}

std::shared_ptr<Buffer> FrameBuffers::remembered(const std::shared_ptr<Buffer>& original) const {
    const auto found = remembered_.find(original);
    return found != remembered_.end() ? found->second : nullptr;
}

bool FrameBuffers::is_persistent(const std::shared_ptr<Buffer>& original) const {
    return std::ranges::find(persistent_, original) != persistent_.end();
}

std::shared_ptr<Buffer> FrameBuffers::to_read(const std::shared_ptr<Buffer>& original) {
    if (!original) throw Error("a buffer is missing");
    if (const auto found = copies_.find(original); found != copies_.end()) return found->second;
    list_.add(original, name_of(original));
    return original;
}

std::shared_ptr<Buffer> FrameBuffers::to_write(const std::shared_ptr<Buffer>& original) {
    if (!original) throw Error("a buffer is missing");
    if (is_persistent(original)) ++persistent_writes_;
    if (const auto found = copies_.find(original); found != copies_.end()) return found->second;
    const std::string own_name = name_of(original);
    budget_.charge(original->bytes().size());
    const auto copy = std::make_shared<Buffer>(original->bytes().size());
    list_.record(command::CopyBuffer{list_.add(original, own_name.empty() ? "" : own_name + " initial"),
                                     list_.add(copy, own_name)});
    return copies_[original] = copy;
}

std::string FrameBuffers::name_of(const std::shared_ptr<Buffer>& original) const {
    const auto found = names_.find(original);
    return found != names_.end() ? found->second : std::string();
}

}  // namespace tessera
