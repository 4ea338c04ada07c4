#!/bin/sh
# A thousand scenes in one process, in memory that does not grow; and the fan-outs of docs/testing.md, by GNU parallel.
set -eu
tessera=$(realpath "$1")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

mkdir scenes
for i in $(seq 1000 1999); do
    cat >"scenes/$i.json" <<END
{"size": [256, 256], "camera": {"position": [0, 0, 2]}, "lights": [{"type": "directional", "direction": [1, -1, -1]}],
 "objects": [{"mesh": "torus", "rotation": {"keyframes": [[0, [$i, 0, 30]], [1, [0, 0, 0]]]},
              "material": {"shader": "pbr", "properties": {"main_tex": {"generate": {"type": "checker", "size": 64}}}}}]}
END
done

parallel --will-cite "$tessera" test scenes --golden golden --update --threads 1 --shard {}/4 ::: 1 2 3 4 >shards.txt
sed -n 's/^updated //p' shards.txt | sort >names.txt
seq 1000 1999 | diff - names.txt

peak_kib() { /usr/bin/time -f %M -o peak.txt "$tessera" test scenes --golden golden --filter "$1" >/dev/null && cat peak.txt; }
hundred=$(peak_kib '10*')
thousand=$(peak_kib '*')
echo "peak memory: $hundred KiB for 100 scenes, and $thousand KiB for 1,000"
[ "$thousand" -le $((hundred + 4096)) ]

mkdir whole parts
"$tessera" render scenes/1000.json -o 'whole/##.png' --frames 0:59
parallel --will-cite "$tessera" render scenes/1000.json -o parts/##.png --frames {} ::: 0:29 30:59
diff -r whole parts
