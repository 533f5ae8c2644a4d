#!/usr/bin/env bash
# Downloads, verifies and unpacks a library's source. Usage: fetch-source.sh NAME DESTINATION
# These are the sources of Debian 13, which are known to build together and stay in its archive.
. "$(dirname "$0")/common.sh"

name=$1 destination=$2

case $name in
shaderc)       file=shaderc_2025.2.orig.tar.gz
               sha256=3fddc13bbb87411c6f7b8f447e87c1637933450087e70fc21da650041f4e0132 ;;
glslang)       file=glslang_15.1.0+1.4.309.0.orig.tar.gz
               sha256=180f17ea51e6b71bf57b9e0fea78ba3ecd76e3ec8e4c91f0771b922eb22bf4b2 ;;
spirv-tools)   file=spirv-tools_2025.1~rc1.orig.tar.gz
               sha256=6895160d5a842552eda6412440747cbadddd47005957bc43bb03926162686777 ;;
spirv-headers) file=spirv-headers_1.6.1+1.4.309.0.orig.tar.gz
               sha256=64ea06bf123c5c063a6be01dd45adec6a30cc0862000781ca18f9104693b722c ;;
dav1d)         file=dav1d_1.5.1.orig.tar.xz
               sha256=401813f1f89fa8fd4295805aa5284d9aed9bc7fc1fdbe554af4292f64cbabe21 ;;
zlib)          file=zlib_1.3.dfsg+really1.3.1.orig.tar.gz
               sha256=60dd315c07f616887caa029408308a018ace66e3d142726a97db164b3b8f69fb ;;
*)             die "unknown source: $name" ;;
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

mkdir -p "$destination"
tar -C "$destination" --no-same-owner --strip-components=1 -xf "$tarball"
