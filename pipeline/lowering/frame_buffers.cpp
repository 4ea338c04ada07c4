#include "pipeline/lowering/frame_buffers.h"

namespace tessera {

FrameBuffers::FrameBuffers(const Scene& scene, MemoryBudget& budget, CommandList& list) : budget_(budget), list_(list) {
    for (const auto& [own_name, buffer] : scene.buffers) name(buffer, own_name);
    for (const auto& [global, value] : scene.globals) {
        if (const auto* buffer = std::get_if<std::shared_ptr<Buffer>>(&value)) name(*buffer, global);
    }
}

std::shared_ptr<Buffer> FrameBuffers::to_read(const std::shared_ptr<Buffer>& original) {
    if (!original) throw Error("a buffer is missing");
    if (const auto found = copies_.find(original); found != copies_.end()) return found->second;
    list_.add(original, name_of(original));
    return original;
}

std::shared_ptr<Buffer> FrameBuffers::to_write(const std::shared_ptr<Buffer>& original) {
    if (!original) throw Error("a buffer is missing");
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
