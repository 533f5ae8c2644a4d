#!/usr/bin/env bash
# git am applies the series, which holds all our files and their documentation.
. "$(dirname "$0")/../lib.sh"

apply_series

"$SCRIPTS/tree-files.sh" | while read -r ours theirs; do
    cmp "$ROOT/$ours" "ffmpeg/$theirs"
done
grep avdenoise_vulkan ffmpeg/Changelog

sed -n '/^@section avdenoise_vulkan/,/^@section avgblur_vulkan/p' ffmpeg/doc/filters.texi >section
ffmpeg -hide_banner -h filter=avdenoise_vulkan | awk '/^   [a-z_0-9]+ +</ { print $1 }' >options
[[ -s options ]]
while read -r option; do
    grep -qx "@item $option" section || die "patches/filters.texi lacks the option $option"
done <options
