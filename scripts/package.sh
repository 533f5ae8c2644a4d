#!/usr/bin/env bash
# Writes a bundle that programs can also be compiled against: it has FFmpeg's
# headers and pkg-config files too. Usage: package.sh DIR
. "$(dirname "$0")/common.sh"

dir=$(realpath -m "$1")

"$SCRIPTS/bundle.sh" "$dir"
make -s -C "$TREE" install-headers INCDIR="$dir/include" PKGCONFIGDIR="$dir/lib/pkgconfig" >/dev/null

for file in "$dir"/lib/pkgconfig/*.pc; do
    library=$(basename "$file" .pc).so
    (cd "$dir/lib" && ln -s "$library".* "$library")

    # Paths follow the file wherever it is moved. Only shared libraries are packaged.
    # shellcheck disable=SC2016
    sed -i -e 's|^prefix=.*|prefix=${pcfiledir}/../..|' \
           -e 's|^libdir=.*|libdir=${prefix}/lib|' \
           -e 's|^includedir=.*|includedir=${prefix}/include|' \
           -e 's|^Libs:|& -Wl,-rpath,${libdir}|' \
           -e '/^Libs.private:/d' "$file"
done
