#!/usr/bin/env bash
# Writes the files to download, and their checksums. Usage: release.sh DIR [linux|plugins|windows]...
. "$(dirname "$0")/windows/common.sh"

dir=$(realpath -m "$1")
shift
(($#)) || set -- linux plugins windows
name=avdenoise-vulkan-$(<"$ROOT/VERSION")

# pack NAME FLAG...
pack() { tar --owner=0 --group=0 --numeric-owner --create -f "$dir/$1" "${@:2}"; }

# The programs are those of the full build, which has a folder of its own.
release_linux() {
    local full=$BUILD/full

    # It must not take the libraries of our toolchain for the system's.
    local -x PKG_CONFIG_PATH=${PKG_CONFIG_PATH//"$TOOLCHAIN/lib/pkgconfig"/}

    [[ -f $full/config.mk ]] || BUILD=$full "$ROOT/configure" --full
    make --no-print-directory -C "$ROOT" dist BUILD="$full"
    cp "$full"/dist/*.tar.gz "$dir"
}

release_plugins() {
    local package
    package=$name-plugins-linux-$(uname -m)

    make --no-print-directory -C "$ROOT" wheel
    cp "$BUILD"/plugins/*.whl "$dir"
    pack "$package.tar.gz" --gzip -C "$BUILD/plugins" --exclude '*.whl' --transform "s,^\.,$package," .
}

# Whoever hands out the zip must offer the source of what is linked into it.
release_windows() {
    local library sources

    "$SCRIPTS/windows/build.sh"
    "$SCRIPTS/windows/plugins.sh"
    cp "$BUILD/windows/$name"-{,plugins-}windows-x86_64.zip "$BUILD"/windows/*.whl "$dir"

    sources=("$("$SCRIPTS/fetch-ffmpeg.sh" 9.0)")
    for library in glslang "${LIBRARIES[@]}"; do
        sources+=("$("$SCRIPTS/fetch-source.sh" "$library")")
    done
    pack "$name-library-sources.tar" -C "$BUILD/downloads" \
        --transform "s,^,$name-library-sources/," "${sources[@]##*/}"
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
