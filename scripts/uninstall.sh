#!/usr/bin/env bash
# Removes what install.sh wrote, and nothing else. Usage: uninstall.sh PREFIX
. "$(dirname "$0")/common.sh"

prefix=${1/#\~/$HOME}

[[ -d $prefix/lib/avdenoise ]] || die "nothing is installed in $prefix/lib/avdenoise"
for folder in "$prefix"/{bin,lib/vapoursynth,lib/frei0r-1,share/man/man1}/; do
    [[ ! -d $folder ]] || find "$folder" -maxdepth 1 -lname '../*lib/avdenoise/*' -delete
done
home_link=$prefix/../.frei0r-1/lib/avdenoise.so
[[ ! $home_link -ef $prefix/lib/avdenoise/lib/frei0r-1/avdenoise.so ]] || rm "$home_link"
rm -r "$prefix/lib/avdenoise"
