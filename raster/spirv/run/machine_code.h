#pragma once

#include <memory>

#include "raster/spirv/run/machine.h"

namespace tessera::spirv {

/// A routine's steps for each batch, as AVX2 or AVX-512 instructions.
class MachineCode {
public:
    /// Null on other processors, and where the system gives no executable memory. The routine must outlive it.
    static std::unique_ptr<MachineCode> of(const Routine& routine);

    virtual ~MachineCode() = default;
    /// As `interpret` does.
    uint32_t run(Machine& machine, uint32_t first) const { return entry_(&machine, first); }

protected:
    uint32_t (*entry_)(Machine* machine, uint32_t first) = nullptr;
};

}  // namespace tessera::spirv
