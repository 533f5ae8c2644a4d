# shellcheck shell=bash disable=SC2034
# Paths and messages that every script shares. Sourced, not run.

set -euo pipefail

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
BUILD=$(cd "$ROOT" && realpath -m "${BUILD:-build}")
export BUILD

SCRIPTS=$ROOT/scripts
TREE=$BUILD/ffmpeg          # the patched FFmpeg tree, built in place
TOOLCHAIN=$BUILD/toolchain  # what the system lacks, from conda-forge

export PKG_CONFIG_PATH=$TOOLCHAIN/lib/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}

say() { printf '%s\n' "$*" >&2; }
die() { say "error: $*"; exit 1; }
have() { command -v "$1" >/dev/null; }

# Prints the path of a program, the private toolchain's before the system's.
tool() { PATH=$TOOLCHAIN/bin:$PATH command -v "$1"; }

# version_at_least MINIMUM VERSION
version_at_least() { printf '%s\n' "$1" "$2" | sort -CV; }

# verify FILE SHA-256
verify() {
    sha256sum --check --status <<<"$2  $1" ||
        die "$1 does not have the SHA-256 $2: delete it and try again"
}

# Prints the address of a mirror of Debian's archive: the user's choice, else the machine's own.
debian_mirror() {
    [[ ! ${DEBIAN_MIRROR:-} ]] || { echo "$DEBIAN_MIRROR" && return; }
    have apt-get || return
    # shellcheck disable=SC2016
    apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep '/debian/$' | sed -n 1p
}

# compiled_headers FOLDER...: prints a header of each project that is in the programs without
# being a library, from the first folder that has it.
compiled_headers() {
    local header folder headers=(vulkan/vulkan_core.h spirv/unified1/spirv.h)
    grep -q '^CONFIG_FFNVCODEC=yes' "$TREE/ffbuild/config.mak" &&
        headers+=(ffnvcodec/nvEncodeAPI.h)
    for header in "${headers[@]}"; do
        for folder; do
            [[ ! -f $folder/$header ]] || { echo "$folder/$header" && break; }
        done
    done
}
