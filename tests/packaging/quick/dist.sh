#!/usr/bin/env bash
# The relocatable tarball works, and the source tarball holds the checkout.
. "$(dirname "$0")/../lib.sh"

if [[ ! -e $ROOT/.git ]]; then
    expect_error 'git checkout' "$SCRIPTS/dist.sh" "$WORK/dist"
    exit
fi

make_clips
"$SCRIPTS/dist.sh" "$WORK/dist"
mkdir binary source

tar -C binary --strip-components=1 -xf dist/*-linux-*.tar.gz
expect_main_job binary/bin/ffmpeg "$WORK/binary"
expect_notices binary shaderc

tar -C source --strip-components=1 -xf "dist/avdenoise-vulkan-$(<"$ROOT/VERSION").tar.gz"
diff <("$SCRIPTS/tree-files.sh") <(source/scripts/tree-files.sh)
source/configure --help
