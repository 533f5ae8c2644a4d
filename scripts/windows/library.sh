#!/usr/bin/env bash
# Cross-builds a static library into the sysroot, with its licence notices, unless it is there.
# Usage: library.sh shaderc|dav1d|zlib
. "$(dirname "$0")/common.sh"

name=$1
source=$WINDOWS/sources/$name
objects=$WINDOWS/objects/$name

# notice NAME FILE...
notice() { mkdir -p "$SYSROOT/licenses/$1" && cp -r "${@:2}" "$SYSROOT/licenses/$1"; }

build_shaderc() {
    for part in glslang spirv-tools spirv-headers; do
        "$SCRIPTS/fetch-source.sh" $part "$source/third_party/$part"
        notice $part "$source/third_party/$part"/LICENSE*
    done
    notice shaderc "$source/LICENSE"

    # The driver takes far longer over a shader than shaderc does, so -O2 would gain little.
    logged shaderc cmake -S "$source" -B "$objects" -G 'Unix Makefiles' \
        -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_{C_COMPILER="$MINGW_CC",CXX_COMPILER="$MINGW_CXX"} \
        -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS_RELEASE='-O1 -DNDEBUG' \
        "-DCMAKE_PROJECT_spirv-tools_INCLUDE=$SCRIPTS/windows/spirv-tools.cmake" \
        -DSHADERC_SKIP_{TESTS,EXAMPLES,COPYRIGHT_CHECK}=ON -DSPIRV_SKIP_EXECUTABLES=ON \
        -D{SHADERC_ENABLE_WERROR_COMPILE,SPIRV_WERROR,ENABLE_GLSLANG_BINARIES}=OFF
    logged shaderc make -C "$objects" "${JOBS[@]}" shaderc_combined

    # Its own install target would build glslc and a DLL as well.
    install -D -m 644 -t "$SYSROOT/lib" "$objects/libshaderc/libshaderc_combined.a"
    install -D -m 644 -t "$SYSROOT/include/shaderc" "$source"/libshaderc/include/shaderc/*.h
    cat >"$SYSROOT/lib/pkgconfig/shaderc.pc" <<END
Name: shaderc
Description: GLSL to SPIR-V compiler
Version: $(sed -n 's/^v\([0-9.]*\).*/\1/p' "$source/CHANGES" | head -n 1)
Cflags: -I$SYSROOT/include
Libs: -L$SYSROOT/lib -lshaderc_combined -lstdc++
END
}

build_dav1d() {
    notice dav1d "$source/COPYING"
    cat >"$source/mingw.ini" <<END
[binaries]
c = '$MINGW_CC'
ar = '$HOST-ar'
strip = '$HOST-strip'
windres = '$HOST-windres'

[host_machine]
system = 'windows'
cpu_family = 'x86_64'
cpu = 'x86_64'
endian = 'little'
END
    logged dav1d meson setup "$objects" "$source" --cross-file="$source/mingw.ini" \
        --prefix="$SYSROOT" --libdir=lib --default-library=static -Denable_{tools,tests}=false
    logged dav1d ninja -C "$objects" "$(grep -om1 -- '-j[0-9]\+' <<<"${MAKEFLAGS:-}" ||
        echo "-j$(nproc)")" install
}

build_zlib() {
    notice zlib "$source/LICENSE"
    cd "$source"
    # Its configure turns MinGW away by name, though what it writes works.
    logged zlib env CC="$MINGW_CC" AR=$HOST-ar RANLIB=$HOST-ranlib \
        ./configure --static --prefix="$SYSROOT"
    logged zlib make "${JOBS[@]}" install
}

[[ ! -f $SYSROOT/lib/pkgconfig/$name.pc ]] || exit 0

say "Building $name for Windows"
export PATH=$PATH:$TOOLCHAIN/bin
mkdir -p "$SYSROOT/lib/pkgconfig"
"$SCRIPTS/fetch-source.sh" "$name" "$source"
"build_$name"
