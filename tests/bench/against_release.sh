#!/bin/sh
# Times the workloads of 0.1.0 on its library and on the one that ./check has built. See docs/performance.md.
set -eu
cd "$(dirname "$0")/../.."
release=fdbdf1b
old=$PWD/build-0.1.0

. cmake/packages.sh
install_packages "$build_packages libtinygltf-dev libtinyexr-dev"
mkdir -p "$old/source"
[ -f "$old/source/CMakeLists.txt" ] || git archive $release | tar -x -C "$old/source"
ln -sfn "$PWD/../shared" "$old/shared"
cmake -S "$old/source" -B "$old" -G Ninja -DCMAKE_BUILD_TYPE=Release -DTESSERA_TESTS=OFF >/dev/null
cmake --build "$old" --target tessera_cli --parallel "$(nproc)" >/dev/null

# Takes a name, and the folder of a build.
build_timer() {
    g++ -std=c++20 -O2 -ffp-contract=off -DTESSERA_SOURCE_DIR="\"$old/source\"" -I"$2/include" -I"$old/source/tests" \
        tests/bench/frame_time.cpp "$old/source/tests/bench/workloads.cpp" -o "$old/time_$1" \
        -L"$2/lib" -Wl,-rpath,"$2/lib" -ltessera -lfmt
}
build_timer before "$old"
build_timer now "$PWD/build"

# Takes a column of the rounds.
median_of() { awk "{ print $1 }" "$old/rounds" | sort -g | awk '{ all[NR] = $1 } END { print all[int(NR / 2) + 1] }'; }

printf '| Work | 0.1.0 | Now | Ratio |\n|---|--:|--:|--:|\n'
"$old/time_before" | while read -r work; do
    # Each round has processes of its own, since one program can run faster in one process than in the next.
    for _ in $(seq "${ROUNDS:-15}"); do
        before=$("$old/time_before" "$work")
        now=$("$old/time_now" "$work")
        echo "$before $now"
    done >"$old/rounds"
    # shellcheck disable=SC2016 # They are awk's.
    printf '| %s | %.1f | %.1f | %.2f |\n' "$work" "$(median_of '$1')" "$(median_of '$2')" "$(median_of '$2 / $1')"
done
