#!/bin/sh
# Builds Tessera in every way that docs/same-bits.md lists, and holds each build to hashes.txt.
# It takes presets to limit it to. ./check --full installs what it needs.
set -eu
cd "$(dirname "$0")/../.."

# Unpacked into the build folder, so that the system needs no second architecture.
fetch_arm64_libraries() {
    [ ! -d build-arm64/libraries ] || return 0
    mkdir -p build-arm64/lists/partial build-arm64/packages
    set -- -qq -oAPT::Architecture=arm64 -oAPT::Architectures=arm64 -oAPT::Sandbox::User="$(id -un)" \
        -oDir::State::Lists="$PWD/build-arm64/lists" -oDir::Cache="$PWD/build-arm64/lists"
    apt-get "$@" update
    (cd build-arm64/packages && apt-get "$@" download libtbb12 libtbb-dev libtbbmalloc2 libtbbbind-2-5 libfmt9 libfmt-dev \
        libisal2 libisal-dev libopenexr-3-1-30 libopenexr-dev libimath-3-1-29 libimath-dev zlib1g zlib1g-dev \
        libxxhash0 libxxhash-dev libzstd-dev libspirv-cross-c-shared-dev glslang-dev spirv-tools \
        libwebp7 libwebp-dev libdraco7 libdraco-dev libmeshoptimizer2d libmeshoptimizer-dev)
    for package in build-arm64/packages/*.deb; do dpkg -x "$package" build-arm64/unpacking; done
    mv build-arm64/unpacking build-arm64/libraries
}

# Takes a name, and the command that prints the hashes.
hold_to_hashes() {
    name=$1 && shift
    "$@" | diff tests/same_bits/hashes.txt -
    echo "$name: the same bits"
}

grep -qw avx512f /proc/cpuinfo || echo "AVX-512: built and searched, but skipped, since this processor lacks it"
[ $# -gt 0 ] || set -- release clang debug arm64
for preset in "$@"; do
    build=build-$preset
    [ "$preset" != release ] || build=build
    [ "$preset" != arm64 ] || fetch_arm64_libraries
    cmake --preset "$preset" >/dev/null
    cmake --build --preset "$preset" --target tessera_hashes --parallel "$(nproc)" >/dev/null

    if [ "$preset" = arm64 ]; then
        libraries=$PWD/$build/libraries
        TOOL_PREFIX=aarch64-linux-gnu- tests/same_bits/search_code.sh "$build/lib/libtessera.so"
        hold_to_hashes "arm64, NEON" qemu-aarch64 -L /usr/aarch64-linux-gnu \
            -E "LD_LIBRARY_PATH=$libraries/usr/lib/aarch64-linux-gnu:$libraries/lib/aarch64-linux-gnu" "$build/bin/tessera_hashes" vary
        continue
    fi
    tests/same_bits/search_code.sh "$build"/lib/libtessera.so "$build"/lib/glibc-hwcaps/*/libtessera.so
    variation=vary
    [ "$preset" != debug ] || variation=once
    for masked in AVX2 AVX512F nothing; do
        hold_to_hashes "$preset, with $masked masked" env "GLIBC_TUNABLES=glibc.cpu.hwcaps=-$masked" "$build/bin/tessera_hashes" "$variation"
    done
done
