tessera_public_headers(effects.h fog_of_war/fog_of_war.h)
tessera_sources(effects.cpp)

# Every folder is an effect. Any of its files may hold a shader, so all are built for each instruction set.
file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
tessera_wide_sources(${sources})
