#!/usr/bin/env bash
# Removes what install.sh wrote, and nothing else. Usage: uninstall.sh PREFIX
. "$(dirname "$0")/common.sh"

prefix=${1/#\~/$HOME}

[[ -d $prefix/lib/avdenoise ]] || die "nothing is installed in $prefix/lib/avdenoise"
find "$prefix/bin" -maxdepth 1 -lname '../lib/avdenoise/bin/*' -delete
rm -r "$prefix/lib/avdenoise"
