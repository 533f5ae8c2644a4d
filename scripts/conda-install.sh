#!/usr/bin/env bash
# Installs conda-forge packages into a private environment.
# Usage: conda-install.sh DIR "DEBIAN PACKAGES" PACKAGE...
# The Debian packages are only suggested, when there is no conda to call.
. "$(dirname "$0")/common.sh"

dir=$1 debian=$2
shift 2

verb=create
[[ -d $dir/conda-meta ]] && verb=install
arguments=("$verb" --yes --quiet --prefix "$dir" --override-channels --channel conda-forge "$@")

for conda in micromamba mamba conda; do
    have "$conda" || continue
    say "Installing into $dir: $*"
    "$conda" "${arguments[@]}" >&2 || die "$conda could not install: $*"
    exit
done

die "missing or too old: $*
On Debian 13, Ubuntu 25.04 or later, install them with:
    sudo apt-get install $debian
On any other system, put micromamba, mamba or conda on PATH and try again,
which runs:
    micromamba ${arguments[*]}"
