#!/bin/sh
# usage: archive.sh RUNNER sample|all
# Runs vkd3d's tests from ../shared/shader-tests: a fixed sample, which must all pass, or all, with a floor.
set -eu
runner=$(realpath "$1")
archive=$(realpath -m "$(dirname "$0")/../../../../shared/shader-tests/hlsl.tar.xz")
least_passed=759

[ -f "$archive" ] || { echo "SKIPPED: there is no $archive" && exit 77; }
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
tar -xf "$archive" --strip-components 1

if [ "$2" = sample ]; then
    "$runner" --hlsl cbuffer.* function-*.* geometry.* initializer-*.* loop.* majority-*.* mul.* object-*.* \
        semantic-cascading.* tessellation-*.* ternary.* texture-load*.* tgsm.* uav-rw*.*
    exit
fi

"$runner" --hlsl . >results || true
passed=$(sed -n '$s/ passed, .*//p' results)
if [ "${passed:-0}" -lt $least_passed ]; then
    cat results
    echo "At least $least_passed must pass" >&2 && exit 1
fi
tail -n 1 results
