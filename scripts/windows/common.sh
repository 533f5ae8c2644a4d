# shellcheck shell=bash disable=SC2034
# Paths that the scripts of the Windows build share. Sourced, not run.

. "$(dirname "${BASH_SOURCE[0]}")/../common.sh"

HOST=x86_64-w64-mingw32
WINDOWS=$BUILD/windows
SYSROOT=$WINDOWS/sysroot  # the headers and static libraries that FFmpeg is built against

# Debian has two MinGW compilers. Only the one for POSIX threads has the std::mutex of glslang.
MINGW_CC=$(command -v $HOST-gcc-posix || echo $HOST-gcc)
MINGW_CXX=$(command -v $HOST-g++-posix || echo $HOST-g++)
CMAKE_CROSS=(-DCMAKE_SYSTEM_{NAME=Windows,PROCESSOR=AMD64} "-DCMAKE_RC_COMPILER=$HOST-windres"
             -DCMAKE_{C_COMPILER="$MINGW_CC",CXX_COMPILER="$MINGW_CXX"})

LIBRARIES=(zlib dav1d opus x264 x265 svt-av1)

# make takes its number of jobs from the make that started us, if there is one.
JOBS=()
[[ ${MAKEFLAGS:-} == *-j* ]] || JOBS=("-j$(nproc)")

# need_mingw COMPILER
need_mingw() {
    have "$1" || die "$1 is missing. On Debian or Ubuntu, install it with:
    sudo apt-get install g++-mingw-w64-x86-64-posix"
}

# logged NAME COMMAND...: runs it with its output in NAME.log, whose end is shown if it fails.
logged() {
    local log=$WINDOWS/$1.log
    "${@:2}" >>"$log" 2>&1 && return
    tail -n 20 "$log" >&2
    die "$1 failed; $log has the details"
}

# link_headers DESTINATION PACKAGE FOLDER...: lends MinGW headers that are the same on every
# system, without showing it the others that lie beside them.
link_headers() {
    local from
    from=$(pkg-config --variable=includedir "$2")
    mkdir -p "$1"
    for folder in "${@:3}"; do
        ln -sfn "$from/$folder" "$1/$folder"
    done
}

# describe NAME VERSION [LINKER FLAGS]: writes a library's file for pkg-config.
describe() {
    mkdir -p "$SYSROOT/lib/pkgconfig"
    printf '%s\n' "Name: $1" "Description: $1" "Version: $2" "Cflags: -I$SYSROOT/include" \
        "Libs: -L$SYSROOT/lib ${3:-}" >"$SYSROOT/lib/pkgconfig/$1.pc"
}

# configure_ffmpeg DIR FLAG...: fills DIR/ffmpeg with FFmpeg 9.0, the Linux build's if it has that,
# and configures it for Windows. It does nothing if flags and patches are as they were. In 8.1,
# FFmpeg's own filters need more of libshaderc than shaderc.sh gives.
configure_ffmpeg() {
    local dir=$1 origin recipe
    local flags=(--target-os=mingw32 --arch=x86_64 "--cross-prefix=$HOST-" "--cc=$MINGW_CC" "${@:2}")

    if grep -qs ' 9\.0$' "$TREE/.source"; then
        origin=$(<"$TREE/.source")
    else
        origin="$("$SCRIPTS/fetch-ffmpeg.sh" 9.0) 9.0"
    fi
    recipe=$(echo "$origin ${flags[*]}" && cat "$ROOT"/patches/{,*/}*.patch | cksum)

    if [[ ! -f $dir/recipe || $(<"$dir/recipe") != "$recipe" ]]; then
        say "Configuring FFmpeg for Windows"
        rm -f "$dir/recipe"
        BUILD=$dir "$SCRIPTS/prepare-tree.sh" "${origin% *}" "${origin##* }"
        BUILD=$dir "$SCRIPTS/link-sources.sh"
        logged configure env -C "$dir/ffmpeg" PKG_CONFIG_PATH= \
            PKG_CONFIG_LIBDIR="$SYSROOT/lib/pkgconfig" ./configure "${flags[@]}"
        echo "$recipe" >"$dir/recipe"
    fi
    BUILD=$dir "$SCRIPTS/link-sources.sh"
}

# configure_filter DIR FLAG...: the same, with all that the filter needs to be linked statically.
configure_filter() {
    link_headers "$SYSROOT/include" vulkan vulkan vk_video spirv
    "$SCRIPTS/windows/shaderc.sh"
    configure_ffmpeg "$1" --disable-{autodetect,doc,debug,ffplay} --enable-{vulkan,libshaderc} \
        "--cxx=$MINGW_CXX" --pkg-config=pkg-config --pkg-config-flags=--static \
        "--glslc=$(tool glslc)" "--x86asmexe=$(tool nasm)" \
        "--extra-cflags=-I$SYSROOT/include" "--extra-ldflags=-L$SYSROOT/lib -static" "${@:2}"
    grep -q '^CONFIG_AVDENOISE_VULKAN_FILTER=yes' "$1/ffmpeg/ffbuild/config.mak" ||
        die "FFmpeg's configure left the filter out; $1/ffmpeg/ffbuild/config.log has the details"
}

# need_tools NAME...: makes sure of what every build needs, and of these.
need_tools() {
    need_mingw "$MINGW_CC"
    need_mingw "$MINGW_CXX"
    [[ $ROOT$BUILD != *[[:space:]]* ]] ||
        die "FFmpeg cannot be built under a path with spaces: $BUILD"
    mkdir -p "$WINDOWS"
    "$SCRIPTS/require.sh" vulkan shaderc nasm cmake "$@"
}

# write_notices PACKAGE DIR FILE...: for what was built in DIR, with these further headers in it.
write_notices() {
    local foreign

    # The compiler's own libraries are linked in too.
    mapfile -t foreign < <(TREE=$2/ffmpeg compiled_headers "$SYSROOT/include"
        for library in stdc++ gcc mingwex winpthread; do
            "$MINGW_CXX" -print-file-name=lib$library.a
        done)
    install -D -m 644 -t "$1/licenses/glslang" "$WINDOWS/glslang/LICENSE.txt"
    BUILD=$2 "$SCRIPTS/notices.sh" "$1" "${foreign[@]}" "$SYSROOT/include/shaderc/shaderc.h" "${@:3}"
}

# zip_folder FOLDER: turns it into FOLDER.zip.
zip_folder() {
    rm -f "$1.zip"
    env -C "${1%/*}" "$(tool zip)" --quiet --recurse-paths --move "$1.zip" "${1##*/}"
    say "Packed $1.zip"
}
