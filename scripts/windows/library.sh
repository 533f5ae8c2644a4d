#!/usr/bin/env bash
# Cross-builds a static library into the sysroot, with its licence notices, unless it is there.
# Usage: library.sh dav1d|opus|svt-av1|x264|x265|zlib
. "$(dirname "$0")/common.sh"

name=$1
source=$WINDOWS/sources/$name
objects=$WINDOWS/objects/$name

# notice FILE...: keeps files of the source as its notices.
notice() { (cd "$source" && cp --parents "$@" "$SYSROOT/licenses/$name"); }

# with_cmake SOURCE OBJECTS TARGET FLAG...
with_cmake() {
    logged "$name" cmake -S "$1" -B "$2" -G 'Unix Makefiles' "${CMAKE_CROSS[@]}" \
        -DCMAKE_{BUILD_TYPE=Release,INSTALL_PREFIX="$SYSROOT",INSTALL_LIBDIR=lib} "${@:4}"
    logged "$name" make -C "$2" "${JOBS[@]}" "$3"
}

build_dav1d() {
    notice COPYING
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

build_opus() {
    notice COPYING
    with_cmake "$source" "$objects" install -DOPUS_{STACK_PROTECTOR,FORTIFY_SOURCE}=OFF
}

build_svt-av1() {
    notice {LICENSE,LICENSE-BSD2,PATENTS}.md \
           third_party/{cpuinfo{,/deps/clog},fastfeat,safestringlib}/LICENSE
    with_cmake "$source" "$objects" install -D{BUILD_{APPS,SHARED_LIBS},SVT_AV1_LTO}=OFF \
        -DEXCLUDE_HASH=ON
}

build_x264() {
    notice COPYING
    cd "$source"
    logged x264 env CC="$MINGW_CC" ./configure --host=$HOST --cross-prefix=$HOST- \
        --prefix="$SYSROOT" --enable-static --disable-{cli,opencl}
    logged x264 make "${JOBS[@]}" install-lib-static
}

# Each bit depth is a library of its own, and that of 8 bits calls the other.
build_x265() {
    local flags=(-DENABLE_CLI=OFF -DENABLE_SHARED=OFF -DGIT_ARCHETYPE=1)

    notice COPYING
    with_cmake "$source/source" "$objects/10" x265-static "${flags[@]}" \
        -DHIGH_BIT_DEPTH=ON -DEXPORT_C_API=OFF
    install -D -m 644 "$objects/10/libx265.a" "$SYSROOT/lib/libx265_main10.a"
    with_cmake "$source/source" "$objects/8" install "${flags[@]}" \
        -DLINKED_10BIT=ON -DEXTRA_LIB=x265_main10
    describe x265 "$(sed -n 's/^releasetag: //p' "$source/x265Version.txt")" \
        '-lx265 -lx265_main10 -lstdc++'
}

build_zlib() {
    notice LICENSE
    cd "$source"
    # Its configure turns MinGW away by name, though what it writes works.
    logged zlib env CC="$MINGW_CC" AR=$HOST-ar RANLIB=$HOST-ranlib \
        ./configure --static --prefix="$SYSROOT"
    logged zlib make "${JOBS[@]}" install
}

[[ ! -f $SYSROOT/built/$name ]] || exit 0

say "Building $name for Windows"
export PATH=$PATH:$TOOLCHAIN/bin
rm -rf "$source" "$objects"
mkdir -p "$SYSROOT"/{built,lib/pkgconfig,"licenses/$name"}
"$SCRIPTS/fetch-source.sh" "$name" "$source"
"build_$name"
rm -rf "$source" "$objects"
touch "$SYSROOT/built/$name"
