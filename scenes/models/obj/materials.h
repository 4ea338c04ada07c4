#pragma once

#include "scenes/models/importers.h"
#include "scenes/models/obj/obj_file.h"

namespace tessera {

/// A material for each of the file's parts. One that no library holds is a plain grey.
std::vector<std::shared_ptr<const Material>> obj_materials(const ObjFile& file, const std::filesystem::path& path,
                                                           const Import& context);

}  // namespace tessera
