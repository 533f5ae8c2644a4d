#!/usr/bin/env bash
# Links our files into the FFmpeg tree. Each file has its own link, so that
# what the build writes beside it stays out of the checkout.
. "$(dirname "$0")/common.sh"

find "$TREE/libavfilter" "$TREE/tests/fate" "$TREE/tests/ref/fate" -xtype l -delete

"$SCRIPTS/tree-files.sh" | while read -r ours theirs; do
    [[ ! $TREE/$theirs -ef $ROOT/$ours ]] || continue
    mkdir -p "$TREE/${theirs%/*}"
    ln -sf "$ROOT/$ours" "$TREE/$theirs"
done
