#!/bin/sh
# Builds a user's project through FetchContent from a git URL, packs that build, deletes it, and builds the project
# again from the unpacked package. Both times the user's program and `--shaders` must give the golden's pixels.
set -eu
source=$(cd "$(dirname "$0")/../.." && pwd)
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
export TESSERA_CACHE="$folder/cache"

# The working tree, with what is not yet committed.
git init -q -b main repository
(cd "$source" && git ls-files --cached --others --exclude-standard -z | xargs -0 cp -P --parents -t "$folder/repository")
git -C repository add -A
git -C repository -c user.name=test -c user.email=test@invalid commit -qm "The working tree"

cp -r "$source/tests/package/user" user
mkdir user/scenes user/golden
cp "$source"/scenes/examples/own_shader.* user/scenes
cp "$source/golden/images/own_shader.png" user/golden

# Takes the build folder, the program's path, and CMake's flags.
use_tessera() {
    build=$1 && tessera=$2 && shift 2
    cmake -S user -B "$build" -G Ninja "$@" >/dev/null
    cmake --build "$build" --parallel "$(nproc)" >/dev/null
    cmake --build "$build" --target models_update >/dev/null
    [ -s "$build/model_golden/wedge.obj@40,12.png" ]
    ctest --test-dir "$build" --output-on-failure | grep '0 tests failed out of 3$'
    "$tessera" render user/scenes/own_shader.json --shaders user/scenes/own_shader.cpp -o cli.png
    "$tessera" compare user/golden/own_shader.png cli.png
    cmp cli.png "$build/user.png"
}

use_tessera fetched fetched/_deps/tessera-build/bin/tessera -DTESSERA_URL="file://$folder/repository" -DTESSERA_INSTALL=ON \
    -DTESSERA_PORT=ON
(cd fetched && cpack -B "$folder/packages" >/dev/null)
rm -rf fetched repository

dpkg-deb --contents packages/*.deb >contents
grep -q usr/share/tessera/scene.schema.json contents
dpkg-deb --field packages/*.deb Depends | grep -q libtbb
[ "$(dpkg-deb --field packages/*.deb Depends | grep -ci -e libegl -e libopengl)" = 0 ]
dpkg-deb --field packages/*.deb Recommends | grep -q 'libegl1.*libgl1-mesa-dri'
grep -q usr/bin/tessera_port contents
mkdir "the package"
tar -xf packages/*.tar.gz -C "the package" --strip-components 1
use_tessera found "the package/bin/tessera" -DCMAKE_PREFIX_PATH="$folder/the package"
[ "$("the package/bin/tessera" --version)" = "$("$source/build/bin/tessera" --version)" ]

for effect in bloom outline ssao; do
    example="the package/share/tessera/examples/extending/$effect"
    "the package/bin/tessera" test "$example" --shaders "$example/$effect.cpp" --golden "$source/golden/images/extending/$effect"
done

# The GPU half: the port runs built-in and source shaders without the source tree, and `tessera` loads no EGL.
[ "$(ldd "the package/bin/tessera" | grep -c -e libEGL -e libOpenGL)" = 0 ]
scene="the package/share/tessera/examples/glsl/still_life.json"
"the package/bin/tessera" render "$scene" --size 320x180 -o ours.png
"the package/bin/tessera_port" "$scene" --size 320x180 --driver llvmpipe -o theirs.png
"the package/bin/tessera" compare ours.png theirs.png --tolerance 8 --max-pixels 1500
"the package/bin/tessera" export pbr -o exported | grep -q pbr.frag.metal
for file in docs/porting.md golden/port/glsl/prelude.glsl scenes/examples/green_cube.json golden/images/materials.png; do
    [ -s "the package/share/doc/tessera/$file" ]
done
