#!/usr/bin/env bash
# A command without the filter gives the bytes of stock FFmpeg, but where a patch corrects a fault.
. "$(dirname "$0")/../lib.sh"

# In the order in which they are taken off.
release=$(cut -d. -f1,2 "$TREE/RELEASE")
shopt -s nullglob
mapfile -t patches < <(printf '%s\n' "$ROOT/patches/$release"/*.patch "$ROOT"/patches/*.patch | tac)

# changed_code PATCH
changed_code() { sed -n 's|^--- a/\(.*\.c\)$|\1|p' "$1" | { grep -v /allfilters.c || true; }; }

# covers PATCH...: the commands that follow run the code which these change.
covered=' '
covers() { covered+="$* "; }

# Stock FFmpeg is our tree with the patched C files put back. Linked first, their objects take the
# place of ours. The wiring only adds the filter to lists.
build_stock() {
    local patch sources

    mapfile -t sources < <(for patch in "${patches[@]}"; do changed_code "$patch"; done | sort -u)
    env -C "$TREE" cp --parents "${sources[@]}" "$WORK"

    for patch in "${patches[@]}"; do
        git apply --reverse "${sources[@]/#/--include=}" "$patch"
    done
    for source in "${sources[@]}"; do
        ! cmp -s "$source" "$TREE/$source" || die "$source is still patched"
    done

    cat >stock.mk <<END
include $ROOT/scripts/ffmpeg.mk
STOCK = ${sources[*]/%.c/.o}
TOOLS = \$(filter-out \$(STOCK:%=$TREE/%) %/ffprobe.o %/ffplay.o %/ffplay_renderer.o, \\
                     \$(wildcard $TREE/fftools/*.o $TREE/fftools/*/*.o))
stock: \$(STOCK)
	\$(CC) -o \$@ \$^ \$(TOOLS) \$(FF_LDLIBS)
fftools/%.o: FF_CFLAGS := \$(filter-out -DHAVE_AV_CONFIG_H,\$(FF_CFLAGS))
%.o: %.c
	\$(CC) -I$TREE/\$(@D) \$(FF_CFLAGS) -w -Og -c -o \$@ \$<
END
    make -s -f stock.mk stock
}

# frames PROGRAM FLAG...
frames() { "$1" -v error -nostdin "${@:2}" -f framecrc -; }

# expect_stock FLAG...
expect_stock() {
    frames ffmpeg "$@" >ours
    frames ./stock "$@" | diff - ours
    grep -c '^0,' ours
}

build_stock

# The patches to ffmpeg act where a graph is rebuilt, as at these changes of size.
covers ffmpeg-drain ffmpeg-grain
for size in 96x56 64x48 96x64; do
    ffmpeg -v error -f lavfi -i "testsrc2=s=$size:d=0.4" -f lavfi -i sine=d=0.4:r=48000 \
        -c:v mpeg4 -c:a mp2 $size.ts
    echo "file $size.ts"
done >parts.txt
ffmpeg -v error -f concat -i parts.txt -c copy changing.mkv

# A higher rate would leave frames waiting in fps, and how many of them stock FFmpeg then loses
# depends on the timing of its threads.
for filters in null bwdif tmix=5 fps=20 reverse tpad=stop=3 tpad=stop=3:stop_mode=clone \
               setpts=PTS/2,tpad=stop_duration=1 setpts=2*PTS,yadif 'split[a][b];[a][b]hstack' \
               'scale=96:56,setsar=1[a];color=s=96x56:d=0.2[b];[a][b]concat'; do
    expect_stock -i changing.mkv -an -vf "$filters"
done
expect_stock -i changing.mkv -vf loop=loop=-1:size=100 -frames:v 30 -an
expect_stock -i changing.mkv -af apad=pad_dur=0.1 -vf yadif
expect_stock -i changing.mkv -filter_complex '[0:v]yadif[x]' -filter_complex '[x]null[y]' -map '[y]'

# Every Vulkan filter starts its executions in the patched function, on a device with one more feature.
covers exec-start
covers integer-dot
expect_stock -init_hw_device vulkan -i 96x56.ts -an -vf hwupload,hflip_vulkan,hwdownload,format=yuv420p

# Halves convert as before to all but floats, where stock FFmpeg clips them at 1.
covers half-float
ffmpeg -v error -f lavfi -i 'color=s=16x16,format=gbrpf32,geq=r=X/4:g=Y/4:b=6' -frames:v 1 \
    -format half -update 1 half.exr
for format in rgb24 rgb48le gbrp16le yuv444p10le; do
    expect_stock -i half.exr -pix_fmt $format
done
expect_stock -i half.exr -pix_fmt gbrpf32le -sws_flags +bitexact
expect_stock -i 96x56.ts -an -pix_fmt gbrpf32le

highest() {
    "$1" -v error -i half.exr -pix_fmt gbrpf32le -f rawvideo - | od -An -v -f -w4 | sort -g |
        tail -n 1 | xargs
}
[[ $(highest ffmpeg) == 6 && $(highest ./stock) == 1 ]]

# The other patches change only lists of components and of tests.
for patch in "${patches[@]}"; do
    [[ ! $(changed_code "$patch") || $covered == *" $(basename "$patch" .patch) "* ]] ||
        die "no command here covers ${patch#"$ROOT"/}"
done
