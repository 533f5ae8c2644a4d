#!/usr/bin/env bash
# Denoises $IN into $OUT, or a generated clip when there is no $IN.
# $OPTS holds filter options, and $ENCODE replaces the video encoder's flags.
. "$(dirname "$0")/common.sh"

in=${IN:-} out=${OUT:-}
in=${in/#\~/$HOME} out=${out/#\~/$HOME}

# The null output's log ends with the PSNR of the whole clip.
psnr() {
    ffmpeg -nostdin -i "$1" -i "$BUILD/demo/original.mkv" -lavfi psnr -f null - 2>&1 |
        sed -n 's/.*PSNR y:\([0-9]*\...\).*/\1 dB/p'
}

demo=false
if [[ ! $in ]]; then
    demo=true in=$BUILD/demo/noisy.mkv out=${out:-$BUILD/demo/clean.mkv}
    mkdir -p "$BUILD/demo"
    ffmpeg -v error -nostdin -y -filter_complex \
        'testsrc2=s=480x272:r=24:d=1,split[original],noise=alls=16:allf=t[noisy]' \
        -map '[original]' -c:v ffv1 "$BUILD/demo/original.mkv" -map '[noisy]' -c:v ffv1 "$in"
fi
[[ -e $in ]] || die "IN=$in does not exist"
[[ $out ]] || die "name the output too: make run IN=$in OUT=clean.mkv"
[[ ! $in -ef $out ]] || die "IN and OUT are the same file: $out"

encoders=$(ffmpeg -hide_banner -encoders)
if [[ ${ENCODE:-} ]]; then
    read -ra video <<<"$ENCODE"
elif [[ $out == *.y4m ]]; then
    video=(-strict -1)
elif [[ $out == *.yuv || $out == *.png ]]; then
    video=()
elif [[ $encoders == *libx264* && $out != *.webm && $out != *.ivf ]]; then
    video=(-c:v libx264 -crf 18)
elif [[ $encoders == *libsvtav1* ]]; then
    video=(-c:v libsvtav1 -crf 24)
else
    video=(-c:v ffv1 -level 3)
fi

streams=(-map 0:V:0)
case $out in
*.y4m | *.yuv | *.png | *.ivf) ;;
*.mkv)
    streams+=(-map '0:a?' -map '0:s?' -map '0:t?' -c:a copy -c:s copy)
    # Matroska cannot hold MP4's text subtitles as they are.
    subtitles=$(ffprobe -v error -select_streams s -show_entries stream=codec_name -of csv "file:$in")
    [[ $subtitles != *mov_text* ]] || streams+=(-c:s subrip)
    ;;
*.mp4 | *.mov) streams+=(-map '0:a?' -map '0:s?' -c:a copy -c:s mov_text) ;;
*)             streams+=(-map '0:a?' -map '0:s?' -c:a copy -c:s copy) ;;
esac

ffmpeg -hide_banner -v warning -stats -nostdin -y -i "file:$in" "${streams[@]}" \
    -vf "avdenoise_vulkan${OPTS:+=$OPTS}" -fps_mode passthrough "${video[@]}" "file:$out"

say "Wrote $out"
if $demo; then
    say "PSNR-Y against the original: $(psnr "$in") with noise, $(psnr "$out") denoised"
fi
