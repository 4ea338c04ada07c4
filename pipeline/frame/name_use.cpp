#include "pipeline/frame/name_use.h"

#include "pipeline/unity/unity_pass.h"

namespace tessera {
namespace {

template <class Op, class... Kinds>
constexpr bool is_one_of = (std::is_same_v<Op, Kinds> || ...);

}  // namespace

void NameUse::add(const Material* material) {
    if (material == nullptr || !material->shader || !seen_.insert(material).second) return;
    add(*material->shader);
    add(material->properties);
    for (const ShaderPass& pass : material->shader->passes) {
        // Its toggles may make a ShaderLab pass read more.
        if (!pass.unity || !pass.unity->is_listed) continue;
        for (const PropertyInfo& uniform : pass.unity->usual_variant(material->properties)->properties) {
            if (!pass.unity->shared->defaults.contains(uniform.name)) read.insert(uniform.source);
        }
    }
    if (material->grab) given.insert(*material->grab);
    for (const Shader::Provider& provider : material->shader->providers) {
        if (!material->properties.contains(provider.global)) providers.emplace(provider.global, provider.feature);
    }
}

void NameUse::add(const CommandBuffer* buffer) {
    if (buffer == nullptr) return;
    for (const CommandBuffer::Entry& entry : buffer->entries) add_operation(entry.operation);
}

void NameUse::add(const PropertyValues& values) {
    for (const auto& entry : values) add(entry.second);
}

void NameUse::add(const Shader& shader) {
    if (!seen_.insert(&shader).second) return;
    for (const ShaderPass& pass : shader.passes) {
        if (pass.grab) given.insert(*pass.grab);
        for (const PropertyInfo& property : pass.program->properties) read.insert(property.source);
    }
}

void NameUse::add(const Value& value) {
    if (const auto* name = std::get_if<std::string>(&value)) read.insert(*name);
}

void NameUse::add_operation(const Operation& operation) {
    const auto note = [this]<class Op>(const Op& it) {
        if constexpr (requires { it.material; }) add(it.material.get());
        if constexpr (requires { it.properties; }) add(it.properties);
        if constexpr (is_one_of<Op, op::DrawMesh, op::DrawProcedural, op::DrawObject, op::DrawObjects>) {
            draws_geometry = true;
        } else if constexpr (is_one_of<Op, op::Blit, op::Resolve, op::CopyTexture>) {
            read.insert(it.source.name);
            overwritten.insert(it.dest.name);
        } else if constexpr (std::is_same_v<Op, op::SetRenderTarget>) {
            for (const TargetRef& color : it.colors) read.insert(color.name);
            if (it.depth) read.insert(it.depth->name);
        } else if constexpr (std::is_same_v<Op, op::GetTemporary>) {
            given.insert(it.name);
            images_left.insert(it.name);
        } else if constexpr (std::is_same_v<Op, op::ReleaseTemporary>) {
            read.insert(it.name);
            images_left.erase(it.name);
        } else if constexpr (std::is_same_v<Op, op::SetGlobal>) {
            add(it.value);
            given.insert(it.name);
            if (std::holds_alternative<std::string>(it.value)) images_left.insert(it.name);
        }
    };
    std::visit(note, operation);
}

}  // namespace tessera
