#pragma once

#include <deque>

#include "golden/port/source_glsl.h"
#include "golden/port/texture_copies.h"

namespace tessera::port {

/// Programs that were compiled from GLSL, HLSL or SPIR-V, which run on the driver from their own SPIR-V.
class SourcePrograms {
public:
    /// One draw or dispatch.
    struct Use {
        Handle<Constants> constants;
        std::span<const std::byte> values;
        const Mesh* mesh = nullptr;
        AlphaCut cut = AlphaCut::none;
        int targets = 1;
    };

    SourcePrograms(const CommandList& list, Resources& resources, TextureCopies& copies)
        : list_(list), resources_(resources), copies_(copies) {}
    ~SourcePrograms();
    SourcePrograms(const SourcePrograms&) = delete;
    SourcePrograms& operator=(const SourcePrograms&) = delete;

    /// Appends what binds the program and all that it reads. `afterwards` gets what must follow the draw or dispatch.
    /// Returns the vertex array.
    GLuint bind(const Use& use, Steps& steps, Steps& afterwards);

private:
    struct Linked {
        portable::Variant options;
        AlphaCut cut;
        portable::PortableProgram portable;
        std::vector<portable::Slot> slots{};
        GLuint name = 0;
        std::map<const Mesh*, GLuint> vertex_arrays{};
    };

    Linked& linked(const Use& use);
    GLuint vertex_array(Linked& program, const Mesh* mesh, Conventions conventions);
    GLuint upload(std::span<const std::byte> bytes);
    GLuint uniform_block(const Use& use, const portable::Resource& block, size_t element, Steps& steps);
    void bind_texture(const Use& use, const Linked& program, const portable::Slot& slot, size_t element, Steps& steps);
    void bind_image(const Use& use, const portable::Resource& image, size_t element, GLuint unit, Steps& steps,
                    Steps& afterwards);
    const PropertyInfo& property_of(const Use& use, const portable::Resource& resource, size_t element) const;
    const Buffer& buffer_of(const Use& use, const PropertyInfo& property) const;

    const CommandList& list_;
    Resources& resources_;
    TextureCopies& copies_;
    std::map<const Program*, std::deque<Linked>> programs_;
    std::deque<Buffer> buffers_;
    std::map<std::string, GLuint> uploaded_;  ///< By their bytes.
    const Buffer no_buffer_{16};
};

}  // namespace tessera::port
