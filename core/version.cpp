#include <tessera/core/version.h>
#include <tessera/core/wide.h>

#define TESSERA_QUOTE(word) #word
#define TESSERA_QUOTE_VALUE(macro) TESSERA_QUOTE(macro)

namespace tessera {

std::string_view version() { return TESSERA_VERSION; }
std::string_view instruction_set() { return native::parts == 1 ? "avx2+avx512" : TESSERA_QUOTE_VALUE(TESSERA_ISA); }

}  // namespace tessera
