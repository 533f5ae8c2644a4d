#!/usr/bin/env bash
# The default build writes and opens the formats that docs/running.md lists in bold, and has the
# other decoders and filters that people reach for.
. "$(dirname "$0")/../media.sh"

# round_trip FILE CODECS FLAG...: two frames and their sound come back, and look like the source.
round_trip() {
    local source=testsrc2=s=${SIZE:-256x128}:r=25:d=0.08 psnr

    ff -f lavfi -i "$source" -f lavfi -i sine=d=0.08:r=48000 -ac 2 "${@:3}" "$1"
    same "the streams of $1" "$(codecs "$1")" "$2"
    same "the frames of $1" "$(count_frames "$1")" 2
    psnr=$(ffmpeg -nostdin -xerror -i "$1" -f lavfi -i "$source" -f null \
                  -lavfi '[0:v]setpts=N/25/TB,format=yuv420p[back];[back][1]psnr' - 2>&1 |
           sed -n 's/.*PSNR y:\([0-9inf]*\).*/\1/p')
    [[ $psnr == inf ]] || ((psnr >= 25)) || die "$1 came back at $psnr dB"
}

round_trip huffyuv.avi  'huffyuv pcm_s16le'  -c:v huffyuv  -c:a pcm_s16le
round_trip utvideo.avi  'utvideo pcm_u8'     -c:v utvideo  -c:a pcm_u8
round_trip magicyuv.avi 'magicyuv pcm_alaw'  -c:v magicyuv -c:a pcm_alaw
round_trip divx.avi     'msmpeg4v3 mp2'      -c:v msmpeg4  -c:a mp2
round_trip prores.mov   'prores pcm_s24be'   -c:v prores_ks -c:a pcm_s24be
round_trip cineform.mov 'cfhd alac'          -c:v cfhd     -c:a alac
round_trip v210.mov     'v210 pcm_s32le'     -c:v v210     -c:a pcm_s32le
round_trip qtrle.mov    'qtrle aac'          -c:v qtrle    -c:a aac
round_trip dnxhr.mxf    'dnxhd pcm_s24le'    -c:v dnxhd -profile:v dnxhr_hq -pix_fmt yuv422p \
                                             -c:a pcm_s24le
round_trip j2k.mxf      'jpeg2000 pcm_s16le' -c:v jpeg2000
round_trip old.wmv      'wmv2 wmav2'         -c:v wmv2     -c:a wmav2
round_trip dvd.vob      'mpeg2video pcm_dvd' -c:a pcm_dvd
round_trip bluray.m2ts  'mpeg2video pcm_bluray' -c:a pcm_bluray
round_trip feed.ts      'mpeg2video eac3'    -c:a eac3
SIZE=720x576 round_trip tape.dv 'dvvideo pcm_s16le'
for image in png:png tif:tiff dpx:dpx exr:exr jpg:mjpeg bmp:bmp tga:targa sgi:sgi ppm:ppm; do
    round_trip "%03d.${image%:*}" "${image#*:}"
done

# listed KIND NAME...
listed() {
    local name list
    list=$(ffmpeg -hide_banner "-$1")
    for name in "${@:2}"; do
        grep -qE "^ [A-Z.]+ +$name " <<<"$list" || die "$name is not among the $1"
    done
}

listed decoders h264 hevc libdav1d vp9 vc1 wmv3 lagarith indeo5 cinepak rv40 webp \
                dca truehd mp3 opus wmapro aac_latm pgssub
listed filters deflicker deband maskedmerge idet tmix fieldmatch bwdif colorspace
