#!/usr/bin/env bash
# Writes a relocatable tarball, and a source tarball of the files that git
# tracks. Usage: dist.sh DIR
. "$(dirname "$0")/common.sh"

dir=$1
name=avdenoise-vulkan-$(<"$ROOT/VERSION")
binary=$name-linux-$(uname -m)

[[ -e $ROOT/.git ]] || die "the source tarball can only be made from a git checkout"

pack() { tar --owner=0 --group=0 --numeric-owner --gzip --create "$@"; }

rm -rf "$dir"
"$SCRIPTS/package.sh" "$dir/$binary"
pack -f "$dir/$binary.tar.gz" -C "$dir" --remove-files "$binary"
git -C "$ROOT" ls-files -z | pack -f "$dir/$name.tar.gz" -C "$ROOT" --transform "s,^,$name/,S" --null -T -

say "Packed $dir/$binary.tar.gz"
say "Packed $dir/$name.tar.gz"
