#!/usr/bin/env bash
# Writes NOTICES.txt and licenses/ for what is linked into the plugins. Usage: plugin-notices.sh DIR
. "$(dirname "$0")/common.sh"

install -D -m 644 -t "$1/licenses/glslang" "$BUILD/glslang/LICENSE.txt"
mapfile -t foreign < <(compiled_headers "$TOOLCHAIN/include" /usr/local/include /usr/include
    for library in z stdc++ gcc; do
        cc -B "$TOOLCHAIN/lib" -print-file-name=lib$library.a
    done)
"$SCRIPTS/notices.sh" "$1" "${foreign[@]}"
