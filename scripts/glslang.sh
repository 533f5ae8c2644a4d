#!/usr/bin/env bash
# Builds glslang as a static library for the plugins, unless it is there. Packages have only shared
# ones, or ones that are too old. Usage: glslang.sh DIR [CMAKE FLAG...]
. "$(dirname "$0")/common.sh"

dir=$1
[[ ! -f $dir/LICENSE.txt ]] || exit 0

have c++ || die "c++ is missing. On Debian or Ubuntu: sudo apt-get install build-essential"
"$SCRIPTS/require.sh" cmake
export PATH=$PATH:$TOOLCHAIN/bin

say "Building glslang"
rm -rf "$dir"
"$SCRIPTS/fetch-source.sh" glslang "$dir/source"

# Most of the time would go on reading the same headers, hence the unity build.
{
    cmake -S "$dir/source" -B "$dir/objects" -DCMAKE_INSTALL_{PREFIX="$dir",LIBDIR=lib} \
        -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS_RELEASE='-O1 -DNDEBUG' \
        -DCMAKE_CXX_FLAGS=-DSPV_ENABLE_UTILITY_CODE= \
        -DCMAKE_{POSITION_INDEPENDENT_CODE,UNITY_BUILD}=ON \
        -D{ENABLE_{OPT,HLSL,GLSLANG_BINARIES,SPVREMAPPER,PCH},GLSLANG_TESTS,BUILD_EXTERNAL}=OFF \
        "${@:2}" &&
        cmake --build "$dir/objects" --target install
} >"$dir/log" 2>&1 || die "glslang did not build; $dir/log has the details"

mv "$dir/source/LICENSE.txt" "$dir"
rm -r "$dir"/{source,objects,log}
