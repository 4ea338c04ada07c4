#include "golden/export/placements.h"

#include <fmt/core.h>

namespace tessera::portable {
namespace {

bool projects(spv::Op code) {
    return code >= spv::OpImageSampleProjImplicitLod && code <= spv::OpImageSampleProjDrefExplicitLod;
}

bool takes_uv(spv::Op code) {
    return (code >= spv::OpImageSampleImplicitLod && code <= spv::OpImageSampleProjDrefExplicitLod) ||
           code == spv::OpImageGather || code == spv::OpImageDrefGather || code == spv::OpImageQueryLod;
}

/// The same for a shader whose v counts from the bottom.
Placement turned_over(const Placement& placement) {
    const auto [u, v, origin] = placement;
    return {Vec2f{u.x, -u.y}, Vec2f{-v.x, v.y}, Vec2f{origin.x + v.x, 1 - origin.y - v.y}};
}

class Placer {
public:
    Placer(ModuleEditor& editor, std::map<Id, Placement> textures) : editor_(editor), textures_(std::move(textures)) {
        for (const Op& global : editor.globals) types_[global.result] = global.type;
    }

    void place_in(Code& function) {
        Code code;
        const Emitter emit{editor_, code};
        for (Op op : function) {
            types_[op.result] = op.type;
            const auto found =
                op.operands.empty() || !op.has_id_at(0) ? textures_.end() : textures_.find(op.operands[0]);
            if (found != textures_.end() && takes_uv(op.code)) {
                op.operands[1] = placed(emit, op.operands[1], found->second, projects(op.code));
                place_gradients(emit, op, found->second);
            } else if (found != textures_.end() && op.result != 0) {
                textures_[op.result] = found->second;  // It is loaded, or joined to a sampler.
            }
            code.push_back(op);
        }
        function = std::move(code);
    }

private:
    Id placed(const Emitter& emit, Id place, const Placement& placement, bool is_projected) {
        const Id real = editor_.number_type(NumberType::real);
        const auto number = [&](float value) {
            return editor_.constant(std::bit_cast<uint32_t>(value), NumberType::real);
        };
        const auto part = [&](uint32_t index) { return emit(spv::OpCompositeExtract, real, {place, index}); };
        const Id parts[] = {part(0), part(1), is_projected ? part(2) : number(1)};
        Id result = place;
        for (int axis = 0; axis < 2; ++axis) {
            const auto term = [&](int i) { return emit(spv::OpFMul, real, {parts[i], number(placement[i][axis])}); };
            const Id sum = emit(spv::OpFAdd, real, {emit(spv::OpFAdd, real, {term(0), term(1)}), term(2)});
            result = emit(spv::OpCompositeInsert, types_.at(place), {sum, result, static_cast<uint32_t>(axis)});
        }
        return result;
    }

    void place_gradients(const Emitter& emit, Op& op, Placement placement) {
        placement[2] = {0, 0};
        // The one literal says which further operands there are. Gradients exclude all that could come before them.
        const size_t mask = std::ranges::find(op.is_literal, true) - op.is_literal.begin();
        if (mask == op.operands.size() || (op.operands[mask] & spv::ImageOperandsGradMask) == 0) return;
        for (const size_t i : {mask + 1, mask + 2}) op.operands[i] = placed(emit, op.operands[i], placement, false);
    }

    ModuleEditor& editor_;
    std::map<Id, Placement> textures_;
    std::map<Id, Id> types_;
};

}  // namespace

void apply_placements(StageInWork& stage, const std::vector<Resource>& resources, const Variant& variant) {
    std::map<Id, Placement> textures;
    for (const Op& note : stage.editor.notes) {
        if (note.code != spv::OpDecorate || note.operands[1] != spv::DecorationBinding ||
            stage.editor.find_global(note.operands[0]) == nullptr)
            continue;
        const Resource& resource = resources.at(note.operands[2]);
        for (const Resource::Element& element : resource.elements) {
            const auto found = element.property ? variant.placements.find(*element.property) : variant.placements.end();
            if (found == variant.placements.end() || resource.kind == ResourceKind::image ||
                resource.image.shape == ImageType::Shape::cube)
                continue;
            if (resource.is_array ||
                (resource.image.shape != ImageType::Shape::flat && resource.image.shape != ImageType::Shape::volume))
                throw Error(fmt::format(
                    R"(the tiling of "{}" cannot be applied: it is a row, a rectangle or in an array)", resource.name));
            textures[note.operands[0]] =
                stage.translation.counts_upwards() ? turned_over(found->second) : found->second;
        }
    }
    if (textures.empty()) return;
    Placer placer(stage.editor, std::move(textures));
    for (auto& [id, function] : stage.editor.functions) placer.place_in(function);
}

}  // namespace tessera::portable
