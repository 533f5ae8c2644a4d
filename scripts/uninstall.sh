#!/usr/bin/env bash
# Removes what install.sh wrote, and nothing else. Usage: uninstall.sh PREFIX
. "$(dirname "$0")/common.sh"

prefix=${1/#\~/$HOME}

[[ -d $prefix/lib/avdenoise ]] || die "nothing is installed in $prefix/lib/avdenoise"
for folder in "$prefix"/{bin,lib/vapoursynth,share/man/man1}/; do
    [[ ! -d $folder ]] || find "$folder" -maxdepth 1 -lname '../*lib/avdenoise/*' -delete
done
rm -r "$prefix/lib/avdenoise"
