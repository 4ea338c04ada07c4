#pragma once

#include "scenes/models/importers.h"
#include "scenes/models/obj/obj_file.h"

namespace tessera {

/// By name, a `blinn_phong` material for each that the file's parts use. One that no library holds is a plain grey.
std::map<std::string, std::shared_ptr<const Material>> obj_materials(const ObjFile& file,
                                                                     const std::filesystem::path& path,
                                                                     const Import& context);

}  // namespace tessera
