#define DOCTEST_CONFIG_IMPLEMENT
#include <cstdio>

#include <doctest/doctest.h>

#include "support/skipping.h"

namespace {
bool has_skipped = false;
}

void tessera::test::note_skipped(const char* why) {
    std::printf("SKIPPED: %s\n", why);
    has_skipped = true;
}

int main(int argc, char** argv) {
    const int status = doctest::Context(argc, argv).run();
    return status == 0 && has_skipped ? TESSERA_SKIPPED : status;
}
