#!/usr/bin/env bash
# Downloads and verifies an FFmpeg release, and prints the tarball's path.
# Usage: fetch-ffmpeg.sh 9.0|8.1
. "$(dirname "$0")/common.sh"

case $1 in
9.0) version=9.0.2 sha256=8c3850283eb25fa026482078a04051e0be17347b09ef81a0849bec15a96e002e ;;
8.1) version=8.1.2 sha256=464beb5e7bf0c311e68b45ae2f04e9cc2af88851abb4082231742a74d97b524c ;;
*)   die "FFmpeg $1 is not supported: use 9.0 or 8.1" ;;
esac

url=https://ffmpeg.org/releases/ffmpeg-$version.tar.xz
tarball=$BUILD/downloads/${url##*/}

from_upstream() {
    curl --fail --silent --show-error --location --connect-timeout 20 --output release.tar.xz "$url"
}

# Debian's source package holds the same tarball. The pinned checksum vouches
# for it, so the keys of newer Debian suites need not be installed.
from_debian() {
    have apt-get || return
    local mirror package
    mirror=$(debian_mirror)
    [[ $mirror ]] || return
    say "Trying Debian's copy of the same tarball"

    mkdir -p lists/partial
    printf 'deb-src [trusted=yes] %s %s main\n' "$mirror" sid "$mirror" testing >sources.list
    local apt=(-qq "-oDir::Etc::SourceList=$PWD/sources.list" -oDir::Etc::SourceParts=/dev/null
               "-oDir::State::Lists=$PWD/lists" "-oDir::Cache=$PWD" "-oAPT::Sandbox::User=$(id -un)")
    apt-get "${apt[@]}" update >/dev/null || return
    package=$(apt-cache "${apt[@]}" showsrc ffmpeg | grep -m1 "^Version: .*:$version-")
    [[ $package ]] || return
    apt-get "${apt[@]}" source --download-only --tar-only "ffmpeg=${package#* }" >/dev/null &&
        mv "ffmpeg_$version.orig.tar.xz" release.tar.xz
}

if [[ ! -f $tarball ]]; then
    say "Downloading FFmpeg $version"
    mkdir -p "$BUILD/downloads"
    scratch=$(mktemp -d "$BUILD/downloads/partial.XXXXXX")
    trap 'rm -rf "$scratch"' EXIT
    cd "$scratch"
    from_upstream || from_debian ||
        die "cannot download $url
Save it as $tarball, or pass --ffmpeg-src=DIR to ./configure."
    mv release.tar.xz "$tarball"
fi

verify "$tarball" "$sha256"
echo "$tarball"
