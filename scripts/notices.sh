#!/usr/bin/env bash
# Writes a package's NOTICES.txt and its folder of licences. Each FILE is a library or a header
# that went into the package, and the notices are those of the conda or system package that owns
# it. Folders that are already in DIR/licenses are listed too. Usage: notices.sh DIR FILE...
. "$(dirname "$0")/common.sh"

dir=$1
shift

# keep NAME FILE...
keep() { mkdir -p "$dir/licenses/$1" && cp -rL "${@:2}" "$dir/licenses/$1"; }

# conda leaves a package's licences in its cache, and records where that is.
from_conda() {
    local prefix=$1 record cache
    until [[ -d $prefix/conda-meta ]]; do
        [[ $prefix ]] || return
        prefix=${prefix%/*}
    done
    record=$(grep -lF "\"${1#"$prefix"/}\"" "$prefix"/conda-meta/*.json | head -n 1)
    [[ $record ]] || return
    cache=$(sed -n 's/.*"extracted_package_dir": *"\([^"]*\)".*/\1/p' "$record")
    record=${record##*/}
    [[ -d $cache/info/licenses ]] && keep "${record%-*}" "$cache/info/licenses/."
}

# Debian's notices only name the common licences, so those are copied as well.
keep_package() {
    local notice=/usr/share/doc/${1%:*}/copyright version texts
    [[ $1 && -f $notice ]] || return
    mapfile -t texts < <(grep -o '/usr/share/common-licenses/[[:alnum:].-]*[[:alnum:]]' "$notice" |
        sort -u | xargs -r realpath --quiet --canonicalize-existing --no-symlinks)
    version=$(dpkg-query --show --showformat '${Version}' "$1")
    keep "${1%:*}-${version#*:}" "$notice" "${texts[@]}"
}

# Prints an installed package that was built from a source package.
package_of() {
    dpkg-query --show --showformat '${db:Status-Status} ${source:Package} ${binary:Package}\n' |
        awk -v source="$1" '$1 == "installed" && $2 == source && !found++ { print $3 }'
}

from_dpkg() {
    local package source
    have dpkg-query || return
    # dpkg may know a file in /usr/lib by its old name in /lib.
    package=$(dpkg-query --search "$1" "${1#/usr}" 2>/dev/null | sed -n '1s/[,:]\? .*//p')
    keep_package "$package" || return

    # Its notice leaves out what it links statically, as libshaderc does glslang.
    for source in $(dpkg-query --show --showformat '${Built-Using},${Static-Built-Using}' "$package" |
                    sed 's/([^)]*)//g; s/,/ /g'); do
        keep_package "$(package_of "$source")" || missing+=("$source")
    done
}

missing=()
for file; do
    file=$(realpath "$file")
    from_conda "$file" || from_dpkg "$file" || missing+=("${file##*/}")
done

version=$(<"$TREE/RELEASE")
keep "ffmpeg-$version" "$TREE"/{LICENSE.md,COPYING.*}
keep "avdenoise-vulkan-$(<"$ROOT/VERSION")" "$ROOT/COPYING"

{
    cat <<END
This is FFmpeg $version with the filter avdenoise_vulkan $(<"$ROOT/VERSION").
The programs' licence: $(sed -n 's/^#define FFMPEG_LICENSE "\(.*\)"/\1/p' "$TREE/config.h").
Whoever passes them on must also offer their source. "ffmpeg -buildconf" shows how it was built.
They are based in part on the work of the Independent JPEG Group.

The package holds code from these projects. Each has its notices in licenses/.

END
    (cd "$dir/licenses" && printf '    %s\n' *)
    if ((${#missing[@]})); then
        printf '\nNo notices were found for these. Add them before you pass the package on.\n\n'
        printf '    %s\n' "${missing[@]}"
    fi
} >"$dir/NOTICES.txt"

((${#missing[@]} == 0)) ||
    say "warning: found no licence notices for ${missing[*]}
They are taken from conda's package cache and from Debian's packages. Add the others to
$dir/licenses before you pass the package on."
