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
