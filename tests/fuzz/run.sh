#!/bin/sh
# Runs fuzzers of the asan build, one after the other:  tests/fuzz/run.sh SECONDS [NAME...]
# What they learn, their logs and their findings are kept in build-asan/fuzz/NAME/.
set -eu
cd "$(dirname "$0")/../.."
root=$PWD
seconds=$1 && shift
[ $# -gt 0 ] || set -- scene model texture commands geometry sampling spirv stages hlsl shaderlab

# The examples, made small enough to load in a moment.
seed_scenes() {
    textures='checker|combed_flow|disc|gradient|noise|noise_bumps|tile_bumps|tiles'
    for scene in "$root"/scenes/examples/*.json; do
        sed -E -e 's/, "(size|shadow_resolution|segments)": [0-9]+([,}])/\2/g' \
            -e "s/\"generate\": \"($textures)\"/\"generate\": {\"type\": \"\1\"}/g" \
            -e "s/\"generate\": \{\"type\": \"($textures)\"/&, \"size\": 4/g" \
            -e 's/"type": "(sphere|torus|cone|cylinder|terrain)"/&, "segments": 3/g' \
            -e 's/"mesh": "(sphere|torus|cone|cylinder|terrain)"/"mesh": "cube"/g' \
            -e 's/"pipeline": \{/&"shadow_resolution": 8, /' "$scene" >"corpus/$(basename "$scene")"
    done
    find "$root/tests/conformance/scenes" "$root/tests/same_bits" -name '*.json' -size -24 -exec cp {} corpus \;
}

seed_spirv() {
    for shader in "$root"/tests/fuzz/shaders/*; do
        glslangValidator --quiet -V -g0 -o "corpus/$(basename "$shader").spv" "$shader"
        { cat "corpus/$(basename "$shader").spv" && printf x; } >"corpus/$(basename "$shader").trusted"
    done
}

for name in "$@"; do
    mkdir -p "$root/build-asan/fuzz/$name/corpus"
    cd "$root/build-asan/fuzz/$name"
    cp -r "$root/tests/conformance/scenes/textures" "$root"/tests/same_bits/*.jpg .
    longest=600
    case $name in
        scene) seed_scenes && longest=12000 ;;
        model) cp "$root"/tests/fuzz/models/* "$root"/tests/same_bits/*.gltf "$root"/tests/same_bits/models/* corpus && longest=8000 ;;
        texture) cp textures/*.dds textures/*.ktx2 corpus && longest=5000 ;;
        spirv) seed_spirv && longest=8000 ;;
        hlsl) cp "$root"/tests/fuzz/hlsl/* "$root"/scenes/examples/hlsl/*.hlsl corpus && longest=5000 ;;
        shaderlab) cp "$root"/tests/fuzz/shaderlab/* "$root"/tests/same_bits/shaders/*.shader corpus && longest=4000 ;;
    esac
    "$root/build-asan/bin/fuzz_$name" -max_total_time="$seconds" -timeout=60 -max_len=$longest -len_control=0 corpus \
        >log 2>&1 || { tail -n 60 log && exit 1; }
    echo "$name: $(tail -n 1 log)"
done
