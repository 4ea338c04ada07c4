#!/bin/sh
# Prints the table of docs/conformance.md: how far Tessera and llvmpipe are from the GPU's images.
# It takes the prefix of a second Mesa, if there is one.
set -eu
cd "$(dirname "$0")/../.."
image=$(mktemp --suffix .png)
trap 'rm "$image"' EXIT

distance() {
    build/bin/tessera compare "$1" "$image" --tolerance "$2" --flip |
        sed -n '1s/^[a-zA-Z]*: \([0-9]*\) of.*FLIP mean \([0-9.]*\).*/\1 \2/p' | awk '{printf " %d | %.4f |", $1, $2}'
}

row() {
    printf '| %s | %s |' "$(basename "$1" .json)" "$3"
    build/bin/tessera render "$1" -o "$image" && distance "$2" "$3"
    build/bin/tessera_port "$1" -o "$image" --driver llvmpipe >/dev/null 2>&1 && distance "$2" "$3" || printf ' cannot | |'
    if [ -n "$prefix" ]; then
        LD_LIBRARY_PATH=$prefix/lib __EGL_VENDOR_LIBRARY_FILENAMES=$prefix/share/glvnd/egl_vendor.d/50_mesa.json \
            build/bin/tessera_port "$1" -o "$image" --driver llvmpipe >/dev/null 2>&1 && distance "$2" "$3" || printf ' cannot | |'
    fi
    echo
}

prefix=${1-}
for gpu in tests/port/gpu/*.png; do row "scenes/examples/$(basename "$gpu" .png).json" "$gpu" 2; done
for gpu in tests/conformance/gpu/*.png; do
    name=$(basename "$gpu" .png)
    row "tests/conformance/scenes/$name.json" "$gpu" "$(sed -n "s/.*\"$name\": {\"tolerance\": \([0-9]*\).*/\1/p" tests/conformance/limits.json)"
done
