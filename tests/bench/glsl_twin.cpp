#include "bench/glsl_twin.h"

#include <tessera/scenes/glsl.h>

#include "core/support/overloaded.h"
#include "golden/port/sources.h"
#include "golden/port/variants.h"

namespace tessera::bench {
namespace {

template <class T>
std::shared_ptr<T> borrowed(T& resource) {
    return {std::shared_ptr<void>(), &resource};
}

class TwinMaker {
public:
    TwinMaker(const CommandList& list, std::filesystem::path folder) : list_(list), folder_(std::move(folder)) {}

    CommandList run() {
        const auto move_both = [&](auto& transfer) {
            move(transfer.source.image);
            move(transfer.destination.image);
        };
        for (Command command : list_.commands()) {
            std::visit(Overloaded{[&](command::SetTargets& targets) { move_targets(targets); },
                                  [&](command::Draw& draw) { move_draw(draw); },
                                  [&](command::Dispatch& dispatch) {
                                      dispatch.constants = constants_for(dispatch.constants,
                                                                         list_.bytes_of(dispatch.constants), nullptr);
                                  },
                                  [&](command::Copy& copy) { move_both(copy); },
                                  [&](command::Resolve& resolve) { move_both(resolve); },
                                  [&](command::GenerateMips& generate) { move(generate.image); },
                                  [&](command::CopyBuffer& copy) {
                                      move(copy.source);
                                      move(copy.destination);
                                  },
                                  [&](command::BeginSample& begin) { begin.name = twin_.add_name(list_[begin.name]); },
                                  [](auto&) {}},
                       command);
            twin_.record(command);
        }
        return std::move(twin_);
    }

private:
    template <class T>
    void move(Handle<T>& handle) {
        if (handle) handle = twin_.add(borrowed(list_[handle]));
    }

    void move_targets(command::SetTargets& targets) {
        const auto move_one = [&](Attachment& attachment) {
            if (!attachment.image) return;
            const Plane plane = list_[attachment.image].plane(attachment.part);
            target_size_ = {plane.width, plane.height};
            move(attachment.image);
        };
        std::ranges::for_each(targets.colors, move_one);
        move_one(targets.depth);
    }

    void move_draw(command::Draw& draw) {
        draw.constants = constants_for(draw.constants, list_.bytes_of(draw), draw.mesh ? &list_[draw.mesh] : nullptr);
        draw.state = twin_.add(list_[draw.state]);
        move(draw.mesh);
        move(draw.indirect);
        draw.object = draw.pass = {};
        draw.own_matrices = {};
    }

    const std::shared_ptr<const Program>& program_for(Handle<Constants> constants, const Mesh* mesh) {
        const Program& functor = list_.program_of(constants);
        // OpenGL cannot write sRGB images, so there the shader encodes. The device does so itself.
        std::string variant = port::variant_constants(list_, constants, mesh);
        constexpr std::string_view encodes = "_is_srgb = true";
        if (const size_t place = variant.find(encodes); place != std::string::npos)
            variant.replace(place, encodes.size(), "_is_srgb = false");
        std::shared_ptr<const Program>& program = programs_[{functor.name, variant}];
        if (program) return program;
        const auto stage = [&](const char* which) {
            return std::vector<GlslSource>{
                {functor.name + ".glsl", port::stage_source(folder_, functor.name, variant, which)}};
        };
        // The port turns its images over, so that row 0 is at the top as in Vulkan.
        GlslShader shader{.name = functor.name, .conventions = Conventions::vulkan};
        if (functor.is_kernel()) {
            shader.compute = stage("COMPUTE");
        } else {
            shader.vertex = stage("VERTEX");
            shader.fragment = stage("FRAGMENT");
        }
        return program = make_program(compile_glsl(shader));
    }

    Handle<Constants> constants_for(Handle<Constants> constants, std::span<const std::byte> bytes, const Mesh* mesh) {
        PropertyValues values{{"target_size", Value(std::vector<double>{1.0 * target_size_.x, 1.0 * target_size_.y})}};
        for (const PropertyInfo& property : list_.program_of(constants).properties) {
            const std::string name = port::glsl_name(property);
            if (is_image(property.type)) {
                TextureBinding texture = list_[list_.texture_of(constants, property)];
                const auto [u, v, origin] = port::placement_of(texture);
                values.emplace(name + "_placement", Value(std::vector<double>{u.x, u.y, v.x, v.y, origin.x, origin.y}));
                values.emplace(name, TextureBinding{.image = texture.image,
                                                    .sampler = texture.sampler,
                                                    .first = texture.first,
                                                    .level_count = texture.level_count});
            } else if (is_buffer(property.type)) {
                if (const Handle<Buffer> buffer = list_.buffer_of(constants, property))
                    values.emplace(name + "_buffer", borrowed(list_[buffer]));
            } else if (property.type == PropertyType::choice) {
                values.emplace(name, *reinterpret_cast<const int*>(&bytes[property.offset]));
            } else {
                values.emplace(name, property.load(bytes.data()));
            }
        }
        const std::shared_ptr<const Program>& program = program_for(constants, mesh);
        std::erase_if(values, [&](const auto& value) {
            return std::ranges::count(program->properties, value.first, &PropertyInfo::name) == 0;
        });
        return twin_.add(program, values);
    }

    const CommandList& list_;
    std::filesystem::path folder_;
    CommandList twin_;
    Vec2i target_size_;
    std::map<std::pair<std::string, std::string>, std::shared_ptr<const Program>> programs_;
};

}  // namespace

CommandList glsl_twin(const CommandList& list, const std::filesystem::path& glsl_folder) {
    return TwinMaker(list, glsl_folder).run();
}

}  // namespace tessera::bench
