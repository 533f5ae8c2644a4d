#!/usr/bin/env bash
# Downloads, verifies and unpacks a library's source. Usage: fetch-source.sh NAME [DESTINATION]
# Without a destination, it prints the tarball's path.
# These are the sources of Debian 13, which are known to build together and stay in its archive.
. "$(dirname "$0")/common.sh"

name=$1 destination=${2:-}

case $name in
dav1d)   file=dav1d_1.5.1.orig.tar.xz
         sha256=401813f1f89fa8fd4295805aa5284d9aed9bc7fc1fdbe554af4292f64cbabe21 ;;
glslang) file=glslang_15.1.0+1.4.309.0.orig.tar.gz
         sha256=180f17ea51e6b71bf57b9e0fea78ba3ecd76e3ec8e4c91f0771b922eb22bf4b2 ;;
opus)    file=opus_1.5.2.orig.tar.gz
         sha256=65c1d2f78b9f2fb20082c38cbe47c951ad5839345876e46941612ee87f9a7ce1 ;;
svt-av1) file=svt-av1_2.3.0+dfsg.orig.tar.xz
         sha256=815e88cc539c41b8ebd1a6f362f82ab510147635fc6c3edfa35edcfbed302cd8 ;;
x264)    file=x264_0.164.3108+git31e19f9.orig.tar.gz
         sha256=41606cb8e788a7f8c4514290646d4ba5c7bc68d9e1ccd1a73f446a90546913eb ;;
x265)    file=x265_4.1.orig.tar.xz
         sha256=85abb8a850000bf693947459c42a666a3ecd6de10a2ac6b3c6647554b14d3270 ;;
zlib)    file=zlib_1.3.dfsg+really1.3.1.orig.tar.gz
         sha256=60dd315c07f616887caa029408308a018ace66e3d142726a97db164b3b8f69fb ;;
*)       die "unknown source: $name" ;;
esac

tarball=$BUILD/downloads/$file
if [[ ! -f $tarball ]]; then
    path=pool/main/${name:0:1}/$name/$file
    mirror=$(debian_mirror) ||
        die "$name comes from Debian's archive: set DEBIAN_MIRROR to the address of a mirror,
or save its $path in $BUILD/downloads"
    say "Downloading $file"
    mkdir -p "$BUILD/downloads"
    curl --fail --silent --show-error --location --connect-timeout 20 --output "$tarball.part" \
        "${mirror%/}/$path" || die "cannot download ${mirror%/}/$path: save it as $tarball"
    mv "$tarball.part" "$tarball"
fi
verify "$tarball" $sha256
[[ $destination ]] || { echo "$tarball" && exit; }

mkdir -p "$destination"
tar -C "$destination" --no-same-owner --strip-components=1 -xf "$tarball"
