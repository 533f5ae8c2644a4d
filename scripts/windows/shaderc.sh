#!/usr/bin/env bash
# Cross-builds the plugins' stand-in for libshaderc into the sysroot, for the programs too.
. "$(dirname "$0")/common.sh"

glslang=$WINDOWS/glslang
library=$SYSROOT/lib/libshaderc.a

[[ ! $library -nt $ROOT/plugins/shaderc.c ]] || exit 0

"$SCRIPTS/glslang.sh" "$glslang" "${CMAKE_CROSS[@]}"
link_headers "$SYSROOT/include" shaderc shaderc
describe shaderc "$(pkg-config --modversion shaderc)" \
    "-lshaderc -L$glslang/lib -lglslang -lglslang-default-resource-limits -lstdc++"
"$MINGW_CC" -O2 -I"$SYSROOT/include" -I"$glslang/include" -c -o "$glslang/shaderc.o" \
    "$ROOT/plugins/shaderc.c"
"$HOST-ar" rcs "$library" "$glslang/shaderc.o"

# FFmpeg's makefiles do not see that a library has changed.
rm -f "$WINDOWS"/ffmpeg/*.exe
