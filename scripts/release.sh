#!/usr/bin/env bash
# Writes the files to download, and their checksums. Usage: release.sh DIR [linux|plugins|windows]...
. "$(dirname "$0")/common.sh"

dir=$1
shift
(($#)) || set -- linux plugins windows
name=avdenoise-vulkan-$(<"$ROOT/VERSION")

# The programs are those of the full build, which has a folder of its own.
release_linux() {
    local full=$BUILD/full

    [[ -f $full/config.mk ]] || BUILD=$full "$ROOT/configure" --full
    make --no-print-directory -C "$ROOT" dist BUILD="$full"
    cp "$full"/dist/*.tar.gz "$dir"
}

release_plugins() {
    local package
    package=$name-plugins-linux-$(uname -m)

    make --no-print-directory -C "$ROOT" wheel
    cp "$BUILD"/plugins/*.whl "$dir"
    tar --owner=0 --group=0 --numeric-owner --gzip --create -f "$dir/$package.tar.gz" \
        -C "$BUILD/plugins" --transform "s,^,$package/," vapoursynth NOTICES.txt licenses
}

release_windows() {
    "$SCRIPTS/windows/build.sh"
    cp "$BUILD/windows/$name"-windows-*.zip "$dir"
}

for part; do
    declare -F "release_$part" >/dev/null || die "a release has linux, plugins and windows, not $part"
done

rm -rf "$dir"
mkdir -p "$dir"
for part; do
    "release_$part"
done

sums=$(cd "$dir" && sha256sum -- *)
echo "$sums" >"$dir/SHA256SUMS"
say "Wrote $dir"
