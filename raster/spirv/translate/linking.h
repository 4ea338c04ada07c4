// Joins a stage's outputs to what comes after it: the next stage's inputs, or the rasterizer.
#pragma once

#include "raster/spirv/translate/stage_translator.h"

namespace tessera::spirv {

/// Finds the outputs that another stage wants. Built-ins are joined by their kind, other ports by their locations if
/// both have one, and otherwise by their names.
class Link {
public:
    /// The stage must have been declared. Throws if it lacks an output, or has it with another type.
    Link(StageTranslator& stage, const WantedInputs& wanted);

    /// Writes what those outputs hold now to the stage's Area::outputs, from word `first` on.
    void write(uint32_t first = 0) const;

private:
    struct Source {
        const Port* output;  ///< Null for a built-in that is not written.
        uint32_t index;
    };

    std::optional<Source> find(const Wanted& wanted, std::string_view name) const;

    StageTranslator& stage_;
    const WantedInputs& wanted_;
    std::vector<Source> sources_;
};

/// For the last stage before the rasterizer: its position, the fragment stage's varyings, and as further varyings those
/// built-ins that the device itself reads.
class RasterLink {
public:
    /// Adds those to the interface.
    RasterLink(StageTranslator& stage, const WantedInputs& varyings, ProgramInterface& interface);

    void write() const;

private:
    Words position() const;

    StageTranslator& stage_;
    Link varyings_;
    uint32_t first_own_;
    std::vector<const Port*> own_;
    const Port *position_ = nullptr, *viewport_ = nullptr;
    /// OpenGL's old way to clip: by this point's distances from some planes, which are a uniform.
    const Port* clip_vertex_ = nullptr;
    uint32_t clip_planes_ = 0;
};

/// Adds a uniform that the module does not declare: an array of floats or vectors, with one value in all. Returns its
/// offset among the uniforms.
uint32_t add_float_array(Translation& translation, const std::string& name, uint32_t elements, uint32_t rows,
                         float value);

}  // namespace tessera::spirv
