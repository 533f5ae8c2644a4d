#!/usr/bin/env bash
# Fills build/ffmpeg from a tarball or a source folder, and patches it. The
# source is only read. Usage: prepare-tree.sh TARBALL|DIR RELEASE
. "$(dirname "$0")/common.sh"

source=$1 release=$2

# Unpacking keeps the files' dates, so objects from the same source stay valid.
if [[ ! -f $TREE/.source || $(<"$TREE/.source") != "$source $release" ]]; then
    rm -rf "$TREE"
    mkdir -p "$TREE"
fi

if [[ -d $source ]]; then
    tar -C "$source" --exclude=./.git --exclude='*.[oad]' --exclude=./config.h \
        --exclude=./ffbuild/config.mak -c . | tar -C "$TREE" --no-same-owner -x
    chmod -R u+w "$TREE"
else
    tar -C "$TREE" --no-same-owner --strip-components=1 -xf "$source"
fi
echo "$source $release" >"$TREE/.source"

shopt -s nullglob
for patch in "$ROOT/patches/$release"/*.patch "$ROOT"/patches/*.patch; do
    patch -d "$TREE" -p1 --silent --forward --no-backup-if-mismatch <"$patch" ||
        die "${patch#"$ROOT"/} does not apply to $source"
done
