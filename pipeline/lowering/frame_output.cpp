#include "pipeline/lowering/frame_output.h"

namespace tessera {

void FrameOutput::follow() {
    const std::optional<Value> value = names_.global(name_);
    if (!value) return;
    const auto* name = std::get_if<std::string>(&*value);
    if (name != nullptr && names_.is_target(*name)) image_ = names_.target_image(*name);
    if (const auto* texture = std::get_if<TextureBinding>(&*value)) image_ = texture->image;
}

void FrameOutput::keep_as_it_stands(const std::string& name) {
    if (name != name_) return;
    snapshot_ = pool_.take(names_.image(name).desc());
    contents_.copy_out(name, snapshot_, name + " kept");
}

std::shared_ptr<Image> FrameOutput::image() {
    if (snapshot_) return snapshot_;
    follow();
    return image_ ? contents_.single_sampled(image_, name_) : nullptr;
}

}  // namespace tessera
