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
printf '%s\n' --disable-{everything,autodetect,doc,debug,ffplay} \
              --enable-{shared,static,vulkan,libshaderc,libdav1d,zlib}

components protocol file pipe fd concat tcp udp rtp
components indev    lavfi v4l2
components hwaccel  {h264,hevc,av1,vp9}_vulkan

components demuxer  matroska mov avi asf mpegts mpegps mxf gxf flv ogg rm wtv nut dv ivf concat \
                    h264 hevc av1 obu apv vc1 m4v mpegvideo h263 dnxhd mjpeg rawvideo yuv4mpegpipe
components demuxer  image2 image2pipe gif apng \
                    image_{png,jpeg,tiff,dpx,exr,bmp,j2k,webp,sgi,pgm,ppm,pam,pfm}_pipe
components demuxer  rtp rtsp sdp
components demuxer  wav w64 aiff caf flac mp3 aac loas ac3 eac3 dts truehd \
                    srt ass webvtt sup vobsub ffmetadata
components muxer    matroska matroska_audio webm mov mp4 ipod avi asf mxf mxf_opatom nut dv flv \
                    mpegts mpeg1system mpeg2vob mpeg2dvd ivf obu h264 hevc m4v mpeg2video \
                    rawvideo yuv4mpegpipe image2 image2pipe gif segment wav flac srt ass webvtt \
                    null crc framecrc md5 framemd5 hash framehash streamhash mkvtimestamp_v2 \
                    ffmetadata
components muxer    rtp rtp_mpegts rtsp
components parser   h264 hevc av1 apv vp3 vp8 vp9 vc1 mpegvideo mpeg4video h263 rv34 dnxhd prores \
                    ffv1 mjpeg jpeg2000 png pnm dpx bmp gif webp \
                    aac aac_latm ac3 cook dca dvaudio flac mlp mpegaudio opus vorbis \
                    dvdsub dvbsub dvd_nav
components bsf      extract_extradata dump_extradata {h264,hevc}_mp4toannexb mpeg4_unpack_bframes \
                    aac_adtstoasc setts

# These are both read and written: captures, editing masters, images, discs, sound and subtitles.
for kind in decoder encoder; do
    components $kind ffv1 huffyuv ffvhuff utvideo magicyuv rawvideo wrapped_avframe
    components $kind prores dnxhd cfhd jpeg2000 dvvideo mjpeg v210 r210 r10k qtrle
    components $kind png tiff dpx exr bmp targa sgi gif pgm ppm pam pfm
    components $kind mpeg1video mpeg2video mpeg4 msmpeg4v3 wmv2
    components $kind aac ac3 eac3 mp2 flac alac wmav2 s302m \
                     pcm_{{s16,s24,s32,f32,f64}{le,be},s8,u8,alaw,mulaw,dvd,bluray}
    components $kind subrip ass movtext webvtt dvdsub dvbsub
done
components encoder  prores_ks

# These are only read: delivery formats, other cameras and editors, and older desktop formats.
components decoder  h264 hevc av1 libdav1d vp8 vp9 vc1 h263 theora
components decoder  apv aic hq_hqa hqx cllc speedhq hap lagarith mjpegb avrn avui jpegls apng webp
components decoder  wmv1 wmv3 msmpeg4v1 msmpeg4v2 msvideo1 msrle cinepak indeo3 indeo4 indeo5 \
                    tscc fraps svq1 svq3 flv vp6 vp6f rv10 rv20 rv30 rv40
components decoder  aac_latm dca truehd mlp mp1 mp3 opus vorbis amrnb amrwb dvaudio cook qdm2 \
                    nellymoser wmav1 wmapro wmalossless adpcm_{ms,ima_wav,ima_qt}
components decoder  pgssub xsub text ccaption

components filter   {avdenoise,nlmeans,bwdif,scale,transpose,flip,hflip,vflip}_vulkan \
                    hwupload hwdownload hwmap
components filter   atadenoise bilateral bm3d chromanr dctdnoiz fftdnoiz nlmeans removegrain \
                    median tmedian tmix
components filter   deflicker deband gradfun deblock dedot chromashift fillborders cas unsharp
components filter   psnr ssim signalstats showinfo metadata sidedata scdet idet vfrdet bbox \
                    blackdetect freezedetect
components filter   color nullsrc testsrc testsrc2 smptebars smptehdbars rgbtestsrc yuvtestsrc \
                    gradients mandelbrot zoneplate movie sine anullsrc nullsink
components filter   scale format crop pad hflip vflip transpose rotate scroll tile untile \
                    hstack vstack xstack overlay blend tblend drawbox drawgrid copy null
components filter   extractplanes mergeplanes shuffleplanes alphamerge alphaextract \
                    maskedmerge maskedclamp limitdiff dilation erosion
components filter   loop select trim setpts settb fps tpad concat split reverse framestep \
                    shuffleframes freezeframes interleave sendcmd setparams setsar setdar setrange
components filter   bwdif yadif telecine detelecine fieldmatch decimate dejudder separatefields \
                    weave field setfield fieldorder il
components filter   colorspace tonemap lut3d curves colorlevels exposure hue limiter
components filter   noise geq fade lut lut2 lutyuv lutrgb negate gblur avgblur convolution
components filter   aresample aformat anull atrim asetpts adelay apad volume pan

if asked gpl; then
    components filter hqdn3d owdenoise vaguedenoiser interlace tinterlace eq \
                      cropdetect delogo mpdecimate pullup repeatfields
fi
for encoder in libx264 libsvtav1; do
    if asked $encoder; then
        components encoder $encoder
    fi
done
