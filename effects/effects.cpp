#include <tessera/effects/effects.h>

namespace tessera {

Registry built_in_registry() { return {}; }

}  // namespace tessera
