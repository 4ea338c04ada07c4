// The JSON that says how an exported shader is bound. docs/porting.md has its keys.
#pragma once

#include "golden/export/languages.h"
#include "golden/output/json_values.h"

namespace tessera::portable {

/// What holds in every language.
OrderedJson describe_program(const Program& program, const PortableProgram& portable);

/// `files` has the name of each stage's file.
OrderedJson describe_written(const Program& program, const PortableProgram& portable, const WrittenProgram& written,
                             ExportLanguage language, const std::vector<std::string>& files);

}  // namespace tessera::portable
