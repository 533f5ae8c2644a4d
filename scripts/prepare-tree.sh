#!/usr/bin/env bash
# Fills build/ffmpeg from a tarball or a source folder, and patches it. The
# source is only read. Usage: prepare-tree.sh TARBALL|DIR RELEASE
. "$(dirname "$0")/common.sh"

source=$1 release=$2

# Unpacking keeps the files' dates, so objects from the same source stay valid.
if [[ ! -f $TREE/.source || $(<"$TREE/.source") != "$source $release" ]]; then
    rm -rf "$TREE"
fi

"$SCRIPTS/unpack-ffmpeg.sh" "$source" "$TREE"
echo "$source $release" >"$TREE/.source"

shopt -s nullglob
for patch in "$ROOT/patches/$release"/*.patch "$ROOT"/patches/*.patch; do
    patch -d "$TREE" -p1 --silent --forward --no-backup-if-mismatch <"$patch" ||
        die "${patch#"$ROOT"/} does not apply to $source"
done
