#!/bin/sh
# usage: archive.sh RUNNER glsl|hlsl sample|all
# Runs piglit's or vkd3d's tests from ../shared/shader-tests: a fixed sample, which must all pass, or all, with a floor.
set -eu
runner=$(realpath "$1")
archive=$(realpath -m "$(dirname "$0")/../../../shared/shader-tests/$2.tar.xz")

[ -f "$archive" ] || { echo "SKIPPED: there is no $archive" && exit 77; }
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
tar -xf "$archive" --strip-components 1

# Takes how many must pass, and the runner's arguments.
hold_to_floor() {
    least_passed=$1 && shift
    "$runner" "$@" >results || true
    passed=$(sed -n '$s/ passed, .*//p' results)
    if [ "${passed:-0}" -lt "$least_passed" ]; then
        cat results
        echo "At least $least_passed must pass" >&2 && exit 1
    fi
    tail -n 1 results
}

case "$2 $3" in
    "glsl all") hold_to_floor 4825 compute vertex_fragment geometry tessellation ;;
    "hlsl all") hold_to_floor 759 --hlsl . ;;
    "glsl sample")
        # Every 40th of the generated tests, and the written ones of a few subjects.
        # shellcheck disable=SC2046 # Their names have no spaces.
        "$runner" $(find compute/generated vertex_fragment/generated -type f | LC_ALL=C sort | awk 'NR % 40 == 0') \
            compute/spec vertex_fragment/spec/arb_arrays_of_arrays vertex_fragment/spec/glsl-1.10/execution/loops \
            vertex_fragment/spec/glsl-1.10/linker vertex_fragment/spec/glsl-1.40 \
            vertex_fragment/spec/arb_cull_distance geometry/spec/glsl-1.50 tessellation/spec
        ;;
    "hlsl sample")
        "$runner" --hlsl cbuffer.* function-*.* geometry.* initializer-*.* loop.* majority-*.* mul.* object-*.* \
            semantic-cascading.* tessellation-*.* ternary.* texture-load*.* tgsm.* uav-rw*.*
        ;;
    *) echo "usage: archive.sh RUNNER glsl|hlsl sample|all" >&2 && exit 2 ;;
esac
