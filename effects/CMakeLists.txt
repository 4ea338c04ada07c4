tessera_public_headers(effects.h)
tessera_sources(effects.cpp)
