#pragma once

#include <tessera/golden/inspect.h>

#include "golden/output/json_values.h"
#include "raster/spirv/debug/line_trace.h"
#include "raster/work/watch.h"

namespace tessera {

/// Follows source shaders line by line: at the watched pixel, and for the vertex, primitive or invocation of the
/// options.
class ShaderTraces {
public:
    ShaderTraces(const InspectOptions& options, const RunFiles& run_files) : options_(options), run_files_(run_files) {}

    /// Whether the options ask for any but a pixel's.
    bool follows_invocations() const { return options_.vertex || options_.primitive || options_.invocation; }
    /// A copy of the list whose shaders show those.
    CommandList with_probes(CommandList list);
    /// Those that have run since the last call.
    OrderedJson take_invocations();

    /// Each fragment at the pixel then has the index of its trace.
    void follow_fragments(Watch& watch);
    const OrderedJson& fragment(size_t index) const { return of_fragments_[index]; }

private:
    OrderedJson json_of_lines(const spirv::LineTrace& trace);
    /// Empty unless the file is one of the shader's sources.
    std::string text_of(const spirv::SourceLine& line);

    const InspectOptions& options_;
    const RunFiles& run_files_;
    spirv::LineTracer invocations_, fragments_;
    std::map<const Program*, std::shared_ptr<const Program>> for_fragments_;
    std::vector<OrderedJson> of_fragments_;
    std::map<std::string, std::vector<std::string>> sources_;
};

}  // namespace tessera
