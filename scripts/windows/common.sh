# shellcheck shell=bash disable=SC2034
# Paths that the scripts of the Windows build share. Sourced, not run.

. "$(dirname "${BASH_SOURCE[0]}")/../common.sh"

HOST=x86_64-w64-mingw32
WINDOWS=$BUILD/windows
SYSROOT=$WINDOWS/sysroot  # the headers and static libraries that FFmpeg is built against

# Debian has two MinGW compilers. Only the one for POSIX threads has the std::mutex of glslang.
MINGW_CC=$(command -v $HOST-gcc-posix || echo $HOST-gcc)
MINGW_CXX=$(command -v $HOST-g++-posix || echo $HOST-g++)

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

# configure_ffmpeg DIR FLAG...: fills DIR/ffmpeg from the source that the Linux build has, or else
# from 9.0, and configures it for Windows. It does nothing if flags and patches are as they were.
configure_ffmpeg() {
    local dir=$1 origin recipe
    local flags=(--target-os=mingw32 --arch=x86_64 "--cross-prefix=$HOST-" "--cc=$MINGW_CC" "${@:2}")

    if [[ -f $TREE/.source ]]; then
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
