#!/bin/sh
# Fails if the code holds an instruction, or imports a function, whose result differs between machines.
# It takes the shared libraries, and the object files of Tessera's own code.
set -eu

instructions='v?f(n?m(add|sub)|ml[as])[a-z0-9]*|v?(rcp|rsqrt)[0-9]*[ps][sd]|fr(ecp|sqrt)[es]'
functions='a?(sin|cos|tan)h?|sincos|atan2|exp(2|10|m1)?|log(2|10|1p)?|cbrt|hypot|fma'

refuse() { echo "$1 uses the above, which differs between machines" >&2 && exit 1; }

for file in "$@"; do
    case "$file" in
        *.o)
            imports=$("${TOOL_PREFIX-}nm" --undefined-only "$file")
            if echo "$imports" | grep -E " ($functions|pow)[fl]?$"; then refuse "$file"; fi
            ;;
        *)
            # A library does import pow: stb_image has a call that is not reached.
            imports=$("${TOOL_PREFIX-}nm" --dynamic --undefined-only "$file")
            if echo "$imports" | grep -E " ($functions)[fl]?@"; then refuse "$file"; fi
            code=$("${TOOL_PREFIX-}objdump" --disassemble --no-show-raw-insn "$file")
            echo "$code" | grep -qE '[[:space:]][vf]?sqrt(ps)?[[:space:]]' # The disassembly has the form that is searched.
            if echo "$code" | grep -E "[[:space:]]($instructions)[[:space:]]"; then refuse "$file"; fi
            ;;
    esac
done
