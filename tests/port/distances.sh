#!/bin/sh
# Prints the table of docs/conformance.md: how far Tessera and llvmpipe are from the GPU's images.
# It takes the prefix of a second Mesa, if there is one. ONLY may hold a pattern for the rows' names.
set -eu
cd "$(dirname "$0")/../.."
image=$(mktemp --suffix .png)
trap 'rm "$image"' EXIT

distance() {
    build/bin/tessera compare "$1" "$image" --tolerance "$2" --flip |
        sed -n '1s/^[a-zA-Z]*: \([0-9]*\) of.*FLIP mean \([0-9.]*\).*/\1 \2/p' | awk '{printf " %d | %.4f |", $1, $2}'
}

# Takes the scene, the GPU's image, the tolerance, and the options for drawing.
row() {
    scene=$1 && gpu=$2 && tolerance=$3 && shift 3
    build/bin/tessera render "$scene" -o "$image" "$@" && distance "$gpu" "$tolerance"
    build/bin/tessera_port "$scene" -o "$image" --driver llvmpipe "$@" >/dev/null 2>&1 && distance "$gpu" "$tolerance" ||
        printf ' cannot | |'
    if [ -n "$prefix" ]; then
        LD_LIBRARY_PATH=$prefix/lib __EGL_VENDOR_LIBRARY_FILENAMES=$prefix/share/glvnd/egl_vendor.d/50_mesa.json \
            build/bin/tessera_port "$scene" -o "$image" --driver llvmpipe "$@" >/dev/null 2>&1 &&
            distance "$gpu" "$tolerance" || printf ' cannot | |'
    fi
    echo
}

# Takes the file of limits, and the folders of the scenes and of the GPU's images.
rows() {
    limits=$1 && scenes=$2 && images=$3
    sed -n 's/^ *"\([^"]*\)": {"tolerance": \([0-9]*\)/\1 \2 /p' "$limits" | grep -E "${ONLY-}" |
        while read -r name steps rest; do
            time=$(echo "$rest" | sed -n 's/.*"time": \([0-9.]*\).*/\1/p')
            size=$(echo "$rest" | sed -n 's/.*"size": "\([0-9x]*\)".*/\1/p')
            printf '| %s | %s |' "$name" "$steps"
            row "$scenes/$name.json" "$images/$name.png" "$steps" --time "${time:-0}" ${size:+--size "$size"}
        done
}

prefix=${1-}
rows tests/conformance/example_limits.json scenes/examples tests/port/gpu
rows tests/conformance/limits.json tests/conformance/scenes tests/conformance/gpu
