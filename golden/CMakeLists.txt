tessera_public_headers(compare.h test_run.h)
tessera_sources(compare.cpp test_run.cpp)
