#include "bench/glsl_twin.h"

#include <tessera/scenes/glsl.h>

#include "core/support/overloaded.h"
#include "golden/export/built_in_glsl.h"

namespace tessera::bench {
namespace {

template <class T>
std::shared_ptr<T> borrowed(T& resource) {
    return {std::shared_ptr<void>(), &resource};
}

class TwinMaker {
public:
    TwinMaker(const CommandList& list, const std::function<Replacement(const Launch&)>& replace)
        : list_(list), replace_(replace) {}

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

    Handle<Constants> constants_for(Handle<Constants> constants, std::span<const std::byte> bytes, const Mesh* mesh) {
        Replacement other = replace_({list_, constants, bytes, mesh, target_size_});
        std::erase_if(other.values, [&](const auto& value) {
            return std::ranges::none_of(other.program->properties, [&](const PropertyInfo& property) {
                return property.name == value.first || std::ranges::count(property.aliases, value.first) > 0;
            });
        });
        return twin_.add(other.program, other.values);
    }

    const CommandList& list_;
    const std::function<Replacement(const Launch&)>& replace_;
    CommandList twin_;
    Vec2i target_size_;
};

std::shared_ptr<const Program> program_of_variant(const Program& functor, const std::string& variant,
                                                  const std::filesystem::path& folder) {
    const auto stage = [&](portable::StageKind which) {
        return std::vector<GlslSource>{
            {functor.name + ".glsl", portable::stage_source(folder, functor.name, variant, which)}};
    };
    // The port turns its images over, so that row 0 is at the top as in Vulkan.
    GlslShader shader{.name = functor.name, .conventions = Conventions::vulkan};
    if (functor.is_kernel()) {
        shader.compute = stage(portable::StageKind::compute);
    } else {
        shader.vertex = stage(portable::StageKind::vertex);
        shader.fragment = stage(portable::StageKind::fragment);
    }
    return make_program(compile_glsl(shader));
}

/// The GLSL applies a texture's tiling itself, and is told what a functor finds out for itself.
void add_uniforms_of_port(const Launch& launch, PropertyValues& values) {
    for (auto [name, value] : PropertyValues(values)) {
        if (auto* const texture = std::get_if<TextureBinding>(&value)) {
            const auto [u, v, origin] = portable::placement_of(*texture);
            values[name + "_placement"] = Value(std::vector<double>{u.x, u.y, v.x, v.y, origin.x, origin.y});
            values[name] = TextureBinding{.image = texture->image,
                                          .sampler = texture->sampler,
                                          .first = texture->first,
                                          .level_count = texture->level_count};
        } else if (const auto* const buffer = std::get_if<std::shared_ptr<Buffer>>(&value)) {
            values[name + "_buffer"] = *buffer;
            values[name + "_bytes"] = (*buffer)->bytes().size();
            values.erase(name);
        }
    }
    values["target_size"] = Value(std::vector<double>{1.0 * launch.target_size.x, 1.0 * launch.target_size.y});
    values["has_normals"] = launch.mesh != nullptr && !launch.mesh->data().normals.empty();
    values["has_tangents"] = launch.mesh != nullptr && !launch.mesh->data().tangents.empty();
}

}  // namespace

CommandList with_other_programs(const CommandList& list, const std::function<Replacement(const Launch&)>& replace) {
    return TwinMaker(list, replace).run();
}

PropertyValues values_in_source(const Launch& launch) {
    const CommandList& list = launch.list;
    const Program& program = list.program_of(launch.constants);
    PropertyValues values;
    for (const PropertyInfo& property : program.properties) {
        const std::string name = program.source ? property.name : portable::glsl_name(property);
        if (is_image(property.type)) {
            values.emplace(name, list[list.texture_of(launch.constants, property)]);
        } else if (is_buffer(property.type)) {
            if (const Handle<Buffer> buffer = list.buffer_of(launch.constants, property))
                values.emplace(name, borrowed(list[buffer]));
        } else if (property.type == PropertyType::sampler) {
            if (const Handle<Sampler> sampler = list.sampler_of(launch.constants, property))
                values.emplace(name, list[sampler]);
        } else if (property.type == PropertyType::choice) {
            values.emplace(name, *reinterpret_cast<const int*>(&launch.bytes[property.offset]));
        } else {
            values.emplace(name, property.load(launch.bytes.data()));
        }
    }
    if (!program.source) add_uniforms_of_port(launch, values);
    return values;
}

CommandList glsl_twin(const CommandList& list, const std::filesystem::path& glsl_folder) {
    std::map<std::pair<std::string, std::string>, std::shared_ptr<const Program>> programs;
    return with_other_programs(list, [&](const Launch& launch) -> Replacement {
        const Program& own = list.program_of(launch.constants);
        if (own.source) return {borrowed(own), values_in_source(launch)};
        // OpenGL cannot write sRGB images, so there the shader encodes. The device does so itself.
        std::string variant = portable::variant_constants(list, launch.constants, launch.mesh);
        constexpr std::string_view encodes = "_is_srgb = true";
        if (const size_t place = variant.find(encodes); place != std::string::npos)
            variant.replace(place, encodes.size(), "_is_srgb = false");
        std::shared_ptr<const Program>& program = programs[{own.name, variant}];
        if (!program) program = program_of_variant(own, variant, glsl_folder);
        return {program, values_in_source(launch)};
    });
}

}  // namespace tessera::bench
