#!/usr/bin/env bash
# Names the components that a failed command lacked, and the flags that add them.
# Usage: missing.sh log FILE [FLAG...]   what ffmpeg printed, and the flags that named encoders
#        missing.sh KIND NAME            a demuxer or muxer by extension, anything else by its name
. "$(dirname "$0")/common.sh"

# FFmpeg's configure knows a component by its C symbol, which often differs from its name.
# symbols LIBRARY KIND FIELD VALUE: prints those that list VALUE in FIELD.
symbols() {
    awk -v start="^(const )?[A-Za-z]+ ff_[a-z0-9_]+_$2 *=" \
        -v kind="$2" -v field="$3" -v value="$4" '
        $0 ~ start { sub(/.* ff_/, ""); sub("_" kind " *=.*", ""); symbol = $0 }
        /^};/      { symbol = "" }
        symbol != "" && $1 == field && split($0, quoted, "\"") > 2 &&
            index("," quoted[2] ",", "," value ",") { print symbol }' "$TREE/$1"/*.c
}

# symbol KIND NAME
symbol() {
    case $1 in
    filter) grep -oP " ff_[av]\w*?_\K\Q$2\E(?=;)" "$TREE/libavfilter/allfilters.c" ;;
    *coder) grep -oP " ff_\K\Q$2\E(?=_$1;)" "$TREE/libavcodec/allcodecs.c" ||
                symbols libavcodec "$1" .p.name "$2" ;;
    *muxer) grep -oP " ff_\K(\Q$2\E|image_\Q$2\E_pipe)(?=_$1;)" "$TREE/libavformat/allformats.c" ||
                symbols libavformat "$1" .p.extensions "$2" ;;
    esac || true
}

# Prints what a component needs besides itself: "gpl", or a library.
needs() { sed -n "s/^$2_$1_deps=\"\(.*\)\"/\1/p" "$TREE/configure"; }

# advise KIND NAME
advise() {
    local name flags previous
    name=$(symbol "$1" "$2" | sed -n 1p)
    [[ $name ]] || return 0
    ! grep -qix "CONFIG_${name}_$1=yes" "$TREE/ffbuild/config.mak" || return 0

    case $(needs "$1" "$name") in
    libx264)      flags='--enable-gpl --enable-libx264' ;;
    libsvtav1)    flags=--enable-libsvtav1 ;;
    gpl*)         flags="--enable-gpl --enable-$1=$name" ;;
    libx265 | libaom* | libopus | libplacebo* | *nvenc* | *cuvid* | *vaapi*)
                  flags=--full ;;
    lib*)         flags="--enable-$(needs "$1" "$name" | cut -d' ' -f1) --enable-$1=$name" ;;
    *)            flags=--enable-$1=$name ;;
    esac
    mapfile -t previous <"$BUILD/configure.args"
    echo "This build lacks the $name $1. To add it, run this and try again:"
    echo "    ./configure ${previous[*]:+${previous[*]@Q} }$flags"
}

if [[ $1 != log ]]; then
    advise "$1" "$2"
    exit
fi

# Without an encoder, ffmpeg stops at the first of its options, and does not name it.
{
    grep -oP '(^| )-(c|codec|[vas]codec)(:\S*)? \K\S+' <<<"${*:3}" | sed 's/^/encoder /' || true
    sed -nE -e "s/.*no decoder found for: ([a-z0-9_]+).*/decoder \1/p" \
            -e "s/.*Default encoder for format .* \(codec ([a-z0-9_]+)\).*/encoder \1/p" \
            -e "s/.*No such filter: '([^']+)'.*/filter \1/p" \
            -e "s/.*Requested output format '([^']+)' is not known.*/muxer \1/p" \
            -e "s/.*Unable to choose an output format for '.*\.([^.']+)'.*/muxer \L\1/p" "$2"
} | sort -u | while read -r kind name; do
    advise "$kind" "$name"
done
