#!/usr/bin/env bash
# Prints the flags that choose our FFmpeg's components, one a line. Building
# all of FFmpeg would take several times as long.
# Usage: components.sh [FFMPEG CONFIGURE FLAG...]
. "$(dirname "$0")/common.sh"

# components KIND NAME...
components() {
    local IFS=,
    echo "--enable-$1=${*:2}"
}

asked() { [[ " $flags " == *" --enable-$1 "* ]]; }
flags=$*

# The programs share the libraries; the tests need the static ones' private symbols.
printf '%s\n' --disable-{everything,autodetect,network,doc,debug,ffplay} \
              --enable-{shared,static,vulkan,libshaderc,libdav1d,zlib}

components protocol file pipe fd concat
components indev    lavfi
components hwaccel  {h264,hevc,av1,vp9}_vulkan

components demuxer  matroska mov avi mpegts mpegps mpegvideo mxf flv ogg nut ivf obu dv \
                    h264 hevc m4v rawvideo yuv4mpegpipe concat image2 image2pipe \
                    image_png_pipe wav srt ass
components muxer    matroska webm mov mp4 avi mpegts nut ivf obu h264 rawvideo yuv4mpegpipe \
                    image2 image2pipe segment null crc framecrc md5 framemd5 hash framehash \
                    wav srt
components parser   h264 hevc av1 vp8 vp9 mpegvideo mpeg4video mjpeg png \
                    aac aac_latm ac3 dca flac mlp mpegaudio opus vorbis dvdsub dvbsub
components bsf      extract_extradata {h264,hevc}_mp4toannexb aac_adtstoasc setts

# Audio decoders are here because some containers cannot be probed without them.
components decoder  h264 hevc av1 libdav1d vp8 vp9 mpeg1video mpeg2video mpeg4 prores ffv1 \
                    dvvideo mjpeg png pgm ppm v210 rawvideo wrapped_avframe \
                    aac ac3 eac3 mp2 mp3 flac opus vorbis pcm_{s16le,s16be,s24le,f32le} \
                    subrip ass movtext
components encoder  ffv1 png rawvideo wrapped_avframe mpeg4 pcm_s16le flac aac ac3 subrip ass movtext

components filter   {avdenoise,nlmeans,scale,flip,hflip}_vulkan hwupload hwdownload hwmap
components filter   atadenoise bilateral bm3d dctdnoiz fftdnoiz nlmeans removegrain
components filter   psnr ssim signalstats showinfo metadata sidedata scdet
components filter   color nullsrc testsrc testsrc2 smptebars smptehdbars rgbtestsrc yuvtestsrc \
                    gradients mandelbrot zoneplate movie sine anullsrc nullsink
components filter   scale format crop pad hflip vflip transpose rotate scroll tile untile \
                    hstack vstack xstack overlay blend drawbox drawgrid copy null \
                    extractplanes mergeplanes shuffleplanes alphamerge alphaextract
components filter   loop select trim setpts settb fps tpad concat split reverse framestep \
                    shuffleframes interleave sendcmd setparams setsar setdar setrange
components filter   bwdif yadif telecine fieldmatch decimate separatefields weave setfield \
                    fieldorder il
components filter   noise geq fade lut lut2 lutyuv lutrgb negate gblur convolution unsharp
components filter   aresample aformat anull atrim asetpts

if asked gpl; then
    components filter hqdn3d owdenoise vaguedenoiser interlace tinterlace eq
fi
for encoder in libx264 libsvtav1; do
    if asked $encoder; then
        components encoder $encoder
    fi
done
