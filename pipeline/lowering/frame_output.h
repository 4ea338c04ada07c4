#pragma once

#include "pipeline/lowering/target_contents.h"

namespace tessera {

/// Follows the name that the caller wants to see, and holds the last image that had it, even past that one's release.
class FrameOutput {
public:
    FrameOutput(std::string name, const FrameNames& names, TargetContents& contents, ImagePool& pool)
        : name_(std::move(name)), names_(names), contents_(contents), pool_(pool) {}

    /// Notes what the name means now. It must be called before a target is removed.
    void follow();
    /// Such an image must not be used again for anything else.
    bool holds(const std::shared_ptr<Image>& image) const { return image == image_; }
    /// If this is the wanted name, what it holds now is the output, whatever is drawn to it later.
    void keep_as_it_stands(const std::string& name);

    /// At the frame's end: the image, with one sample a pixel, or null if none ever had the name.
    std::shared_ptr<Image> image();

private:
    std::string name_;
    const FrameNames& names_;
    TargetContents& contents_;
    ImagePool& pool_;
    std::shared_ptr<Image> image_, snapshot_;
};

}  // namespace tessera
