#!/bin/sh
# usage: archive.sh RUNNER sample|all
# Runs piglit's tests from ../shared/shader-tests: a fixed sample, which must all pass, or all, with a floor.
set -eu
runner=$(realpath "$1")
archive=$(realpath -m "$(dirname "$0")/../../../shared/shader-tests/glsl.tar.xz")
least_passed=4825

[ -f "$archive" ] || { echo "SKIPPED: there is no $archive" && exit 77; }
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
tar -xf "$archive" --strip-components 1

if [ "$2" = sample ]; then
    # Every 40th of the generated tests, and the written ones of a few subjects.
    # shellcheck disable=SC2046 # Their names have no spaces.
    "$runner" $(find compute/generated vertex_fragment/generated -type f | LC_ALL=C sort | awk 'NR % 40 == 0') \
        compute/spec vertex_fragment/spec/arb_arrays_of_arrays vertex_fragment/spec/glsl-1.10/execution/loops \
        vertex_fragment/spec/glsl-1.10/linker vertex_fragment/spec/glsl-1.40 \
        vertex_fragment/spec/arb_cull_distance geometry/spec/glsl-1.50 tessellation/spec
    exit
fi

"$runner" compute vertex_fragment geometry tessellation >results || true
passed=$(sed -n '$s/ passed, .*//p' results)
if [ "${passed:-0}" -lt $least_passed ]; then
    cat results
    echo "At least $least_passed must pass" >&2 && exit 1
fi
tail -n 1 results
