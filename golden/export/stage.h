#pragma once

#include "golden/export/module_editor.h"
#include "golden/export/portable.h"
#include "raster/spirv/translate/translation.h"

namespace tessera::portable {

/// A stage on its way to being portable: what the shader engine reads in its module, and the copy that is changed.
struct StageInWork {
    StageInWork(StageKind kind, const SpirvModule& source, const SpirvSource& program);

    const StageKind kind;
    const spirv::Module module;
    spirv::Uniforms uniforms;
    spirv::Translation translation;  ///< Of the globals only, for their types and constants.
    ModuleEditor editor;

    const spirv::Type& type_of(const spirv::Instruction& variable) const {
        return *translation.types[variable.type].element;
    }
};

/// What an array, or an array of arrays, holds. For any other type, that type.
inline const spirv::Type& innermost(const spirv::Type& type) {
    return type.kind == spirv::Type::Kind::array ? innermost(*type.element) : type;
}

}  // namespace tessera::portable
