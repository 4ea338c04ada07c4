#include "pipeline/lowering/draw_recorder.h"

#include <utility>

#include <fmt/core.h>

#include "core/support/spelling.h"

namespace tessera {
namespace {

std::vector<const ShaderPass*> chosen_passes(const Shader& shader, const PassChoice& choice) {
    if (const int* index = std::get_if<int>(&choice)) {
        if (*index >= 0 && static_cast<size_t>(*index) < shader.passes.size()) return {&shader.passes[*index]};
        throw Error(fmt::format(R"(the shader "{}" has no pass {}, only {} in all)", shader.name, *index,
                                shader.passes.size()));
    }
    const auto* named = std::get_if<std::string>(&choice);
    const std::string_view wanted = named != nullptr ? std::string_view(*named) : tag::forward;
    std::vector<const ShaderPass*> passes;
    for (const ShaderPass& pass : shader.passes) {
        if (pass.tag == wanted) passes.push_back(&pass);
    }
    if (!passes.empty()) return passes;
    if (named == nullptr) return chosen_passes(shader, 0);
    std::vector<std::string> tags;
    tags.reserve(shader.passes.size());
    for (const ShaderPass& pass : shader.passes) tags.push_back(pass.tag);
    throw Error(fmt::format(R"(in the shader "{}": {})", shader.name, unknown_name("pass", wanted, tags)));
}

RenderState state_of(const Material& material, const ShaderPass& pass) {
    RenderState state = pass.state;
    if (material.state) material.state(state);
    if (!pass.auxiliary) return state;
    RenderState own = pass.state;
    own.cull = state.cull;
    own.front_face = state.front_face;
    return own;
}

const PropertyInfo* property_if_any(const Program& program, std::string_view name) {
    const auto found = std::ranges::find(program.properties, name, &PropertyInfo::name);
    return found != program.properties.end() ? &*found : nullptr;
}

std::optional<uint32_t> index_if_any(const Program& program, std::string_view name) {
    const PropertyInfo* property = property_if_any(program, name);
    return property != nullptr ? std::optional<uint32_t>(property - program.properties.data()) : std::nullopt;
}

}  // namespace

Geometry Geometry::of(std::shared_ptr<const Mesh> mesh, const Placement& placement) {
    if (!mesh) throw Error("the mesh is missing");
    const Topology topology = mesh->data().topology;
    const DrawRange all{mesh->element_count()};
    return {.mesh = std::move(mesh), .topology = topology, .range = all, .placement = placement};
}

void DrawRecorder::draw(const Geometry& geometry, const std::shared_ptr<const Material>& material,
                        const PassChoice& passes, const PropertyValues& values) {
    check_names(material);
    for (const ShaderPass* pass : chosen_passes(*material->shader, passes)) {
        if (!pass->grab) {
            draw_pass(geometry, values.empty() ? shared_pass(material, *pass) : lower(*material, *pass, values));
            continue;
        }
        const std::string given_name = material->grab.value_or(*pass->grab);
        const std::string name = given_name.empty() ? "unnamed_grab" : given_name;
        if (given_name.empty() || !resources_.is_target(name))
            grab_into(name,
                      given_name.empty() ? FrameResources::Lifetime::temporary : FrameResources::Lifetime::camera);
        PropertyValues with_grab = values;
        with_grab.insert_or_assign("grab_texture", name);
        draw_pass(geometry, lower(*material, *pass, with_grab));
        if (given_name.empty()) resources_.release(name);
    }
}

void DrawRecorder::dispatch(Vec3i groups, const std::shared_ptr<const Material>& material, const PassChoice& passes,
                            const PropertyValues& values) {
    check_names(material);
    for (const ShaderPass* pass : chosen_passes(*material->shader, passes)) {
        list_.record(command::Dispatch{lower(*material, *pass, values).constants, groups});
    }
}

void DrawRecorder::check_names(const std::shared_ptr<const Material>& material) {
    if (!material || !material->shader) throw Error("the material, or its shader, is missing");
    if (!checked_.insert(material).second) return;
    const Shader& shader = *material->shader;
    const auto check = [&](const std::string& name) {
        const auto has_it = [&](const ShaderPass& pass) { return property_if_any(*pass.program, name) != nullptr; };
        if (std::ranges::none_of(shader.passes, has_it)) find_property(shader.properties(), name);  // Words the error.
    };
    for (const auto& property : material->properties) check(property.first);
    for (const auto& property : material->animated_properties) check(property.first);
}

void DrawRecorder::grab_into(const std::string& name, FrameResources::Lifetime lifetime) {
    const Attachment source = resources_.to_read(target::active);
    const Image& image = list_[source.image];
    const Plane plane = image.plane(source.part);
    resources_.create(name, {.format = image.format(), .size = Vec2i{plane.width, plane.height}}, lifetime);
    resources_.promise_to_fill(name);
    resources_.copy_out(target::active, resources_.target_image(name), name);
}

const DrawRecorder::LoweredPass& DrawRecorder::shared_pass(const std::shared_ptr<const Material>& material,
                                                           const ShaderPass& pass) {
    if (std::exchange(lowered_version_, resources_.version()) != resources_.version()) lowered_.clear();
    const std::pair key(material.get(), &pass);
    const auto found = lowered_.find(key);
    return found != lowered_.end() ? found->second : lowered_.emplace(key, lower(*material, pass, {})).first->second;
}

std::optional<Value> DrawRecorder::value_of(const PropertyInfo& property, const Material& material,
                                            const PropertyValues& values) const {
    if (const auto found = values.find(property.name); found != values.end()) return found->second;
    if (const auto found = material.animated_properties.find(property.name);
        found != material.animated_properties.end()) {
        return value_at(found->second, time_, property);
    }
    if (const auto found = material.properties.find(property.name); found != material.properties.end())
        return found->second;
    std::optional<Value> global = resources_.global(property.name);
    // A target called "color" is no value for a colour of that name.
    if (global && std::holds_alternative<std::string>(*global) && !is_image(property.type)) return std::nullopt;
    return global;
}

DrawRecorder::LoweredPass DrawRecorder::lower(const Material& material, const ShaderPass& pass,
                                              const PropertyValues& values) {
    const Program& program = *pass.program;
    LoweredPass lowered{list_.add(pass.program), state_of(material, pass), index_if_any(program, "object_to_world"),
                        index_if_any(program, "normal_to_world"), list_.add_name(pass.tag)};
    for (const PropertyInfo& property : program.properties) {
        if (const std::optional<Value> value = value_of(property, material, values)) {
            list_.set(lowered.constants, property, resources_.resolved(property, *value));
        }
    }
    // A surface shader writes alpha 1, unless the state has a use for its real alpha.
    if (const PropertyInfo* writes_alpha = property_if_any(program, "writes_alpha")) {
        RenderState& state = lowered.state;
        const bool blended = state.targets[0].blend.enabled();
        list_.set(lowered.constants, *writes_alpha, blended || state.alpha_to_coverage);
        state.alpha_to_one = state.alpha_to_one || (state.alpha_to_coverage && !blended);
    }
    return lowered;
}

void DrawRecorder::draw_pass(const Geometry& geometry, const LoweredPass& pass) {
    command::Draw draw{
        .constants = pass.constants, .topology = geometry.topology, .range = geometry.range, .pass = pass.tag};
    if (!geometry.name.empty()) draw.object = list_.add_name(std::string(geometry.name));
    if (pass.object_to_world) {
        const Placement& placement = geometry.placement;
        const Handle<Mat4f> first =
            placement.in_list ? placement.in_list : list_.add_matrices({placement.to_world, placement.normal_to_world});
        draw.own_matrices[0] = {*pass.object_to_world, first};
        if (pass.normal_to_world) draw.own_matrices[1] = {*pass.normal_to_world, {first.index + 1}};
    }
    RenderState state = pass.state;
    if (geometry.stage_state) geometry.stage_state(state);
    if (geometry.full_screen) state.cull = Cull::none;
    if (pass.object_to_world && geometry.placement.mirrors) {
        state.front_face = state.front_face == FrontFace::ccw ? FrontFace::cw : FrontFace::ccw;
    }
    draw.state = list_.add(state);
    if (geometry.mesh) draw.mesh = list_.add(geometry.mesh);
    if (geometry.indirect) draw.indirect = list_.add(resources_.buffer(geometry.indirect, false));
    draw.indirect_offset = geometry.indirect_offset;
    resources_.prepare_for(state);
    list_.record(draw);
}

}  // namespace tessera
