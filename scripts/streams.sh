# shellcheck shell=bash
# Decides what becomes of each stream of a file in each kind of output. Sourced, not run.

# Prints the family of containers that a file's name asks for, or nothing.
container_of() {
    local extension=${1##*.}

    case ${extension,,} in
    mkv | webm | mov | avi | nut | mxf | flv | y4m | yuv | ivf | obu | gif) echo "${extension,,}" ;;
    mp4 | m4v)        echo mp4 ;;
    ts | m2ts | mts)  echo ts ;;
    mpg | mpeg | vob) echo mpg ;;
    wmv | asf)        echo wmv ;;
    h264 | 264)       echo h264 ;;
    hevc | h265 | 265) echo hevc ;;
    jpg | jpeg)       echo jpeg ;;
    png | tif | tiff | dpx | exr | bmp | tga | sgi | jp2 | j2k | pgm | ppm | pam | pfm | webp)
                      echo image ;;
    esac
}

# describe_streams FFPROBE INPUT FLAG...: prints a line of "|key=value|" for each stream.
describe_streams() {
    local entries=stream=index,codec_type,codec_name,codec_tag_string,width,pix_fmt,color_range
    entries+=,field_order,sample_fmt,channels:stream_disposition=attached_pic
    entries+=:stream_tags=filename,mimetype

    # The streams of a broadcast are listed again under each programme.
    ffprobe -v error -show_entries "$entries" -of compact=escape=none "$@" |
        sed -n 's/^stream\(|.*\)/\1|/p' | sort -u -n -t= -k2,2
}

# property DESCRIPTION KEY
property() { [[ ! $1 =~ \|$2=([^|]*) ]] || echo "${BASH_REMATCH[1]}"; }

# Prints the description of the first video that is not cover art.
main_video() { awk '/\|codec_type=video\|/ && /attached_pic=0/ && !seen++' <<<"$1"; }

# range_flags VIDEO CONTAINER: FFmpeg squeezes full range for FFV1 and its like, which leave the
# tag to the container. Only Matroska always stores it.
range_flags() {
    if [[ $2 == mkv && $(property "$1" color_range) == pc &&
          $(property "$1" pix_fmt) =~ ^(yuv|gray|nv|p[024]) ]]; then
        echo -color_range:v:0 pc
    fi
}

# audio_encoder CONTAINER CODEC SAMPLE_FORMAT: prints "copy", an encoder, or nothing if the
# container has no sound. Some muxers take any codec, and write what nobody can read.
audio_encoder() {
    local held other pcm=pcm_s24le
    local common='aac|ac3|eac3|mp2|mp3' linear='pcm_(s(16|24|32)[lb]e|f(32|64)le)'
    local legacy='pcm_(u8|alaw|mulaw)|adpcm_(ms|ima_wav)|wma.*'

    [[ $3 != s16* && $3 != u8* ]] || pcm=pcm_s16le
    case $1 in
    mkv)  held="$common|$linear|$legacy|mp1|dts|truehd|mlp|flac|alac|opus|vorbis|wavpack|tta"
          other=flac ;;
    nut)  held="$common|$linear|$legacy|dts|flac|opus|vorbis" other=$pcm ;;
    mp4)  held="$common|$linear|dts|flac|alac|opus|vorbis"    other=flac ;;
    mov)  held="$common|$linear|dts|alac|pcm_(u8|alaw|mulaw)" other=$pcm ;;
    avi)  held="$common|$legacy|dts|flac|pcm_(s16|s24|f32)le" other=$pcm ;;
    mxf)  held='pcm_s(16|24)le'                               other=$pcm ;;
    ts)   held="$common|aac_latm|dts|truehd|opus|s302m"       other=ac3 ;;
    mpg)  held='ac3|mp2|mp3|dts|pcm_dvd'                      other=ac3 ;;
    wmv)  held='wma.*|mp3'                                    other=wmav2 ;;
    flv)  held='aac|mp3'                                      other=aac ;;
    webm) held='opus|vorbis'                                  other=libopus ;;
    '')   held='.*' ;;
    *)    return ;;
    esac
    if [[ $2 =~ ^($held)$ ]]; then echo copy; else echo "$other"; fi
}

# subtitle_encoder CONTAINER CODEC: the same for subtitles. Pictures cannot become text.
subtitle_encoder() {
    local kind=$2

    [[ ! $2 =~ ^(subrip|ass|webvtt|mov_text|text|eia_608)$ ]] || kind=text:$2
    case $1:$kind in
    mkv:text:subrip | mkv:text:ass | mkv:text:webvtt | mkv:hdmv_* | mkv:dv[db]_subtitle | \
    mp4:text:mov_text | mov:text:mov_text | mp4:dvd_subtitle | webm:text:webvtt | \
    ts:dvb_* | mpg:dvd_subtitle | nut:dv[db]_subtitle | nut:text:text | :*)
                             echo copy ;;
    mkv:text:*)              echo subrip ;;
    mkv:xsub)                echo dvdsub ;;
    mp4:text:* | mov:text:*) echo mov_text ;;
    webm:text:*)             echo webvtt ;;
    esac
}

# stream_encoder DESCRIPTION SOURCE_CONTAINER CONTAINER: the same for any stream but the main video.
stream_encoder() {
    local codec
    codec=$(property "$1" codec_name)

    case $(property "$1" codec_type):$(property "$1" disposition:attached_pic):$3 in
    # A broadcast may announce sound that it never carries.
    audio:*)            [[ $1 == *'|channels=0|'* ]] ||
                            audio_encoder "$3" "$codec" "$(property "$1" sample_fmt)" ;;
    subtitle:*)         subtitle_encoder "$3" "$codec" ;;
    video:1:mkv)        echo attach ;;
    video:1:mp4)        [[ ! $codec =~ ^(mjpeg|png|bmp)$ ]] || echo copy ;;
    video:0:mkv | video:0:nut | video:0:"$2" | attachment:*:mkv)
                        echo copy ;;
    esac
}

# Prints how the user would call a stream.
stream_name() {
    local type
    type=$(property "$1" codec_type)
    [[ $1 != *attached_pic=1* ]] || type='cover art'
    echo "Stream $(property "$1" index) ($type, $(property "$1" codec_name))"
}

# attach_cover DESCRIPTION FILE FOLDER NUMBER: Matroska keeps cover art as an attached file. As a
# stream, it would become a video of one frame.
attach_cover() {
    local index codec name
    index=$(property "$1" index) codec=$(property "$1" codec_name)
    name=$(property "$1" tag:filename)

    ffmpeg -v error -nostdin -i "file:$2" -map "0:$index" -c copy -frames:v 1 -f image2pipe - \
        >"$3/cover$index"
    carried+=(-attach "$3/cover$index" "-metadata:s:t:$4" "mimetype=image/${codec/mjpeg/jpeg}"
              "-metadata:s:t:$4" "filename=${name:-cover.${codec/mjpeg/jpg}}")
}

# carry_streams DESCRIPTIONS FILE INPUT CONTAINER FOLDER
# Fills "carried" with the flags that put the other streams of FILE, which is ffmpeg's input number
# INPUT, after the main video. Those in "copied_videos" must follow the video encoder's flags.
# Says which streams change or stay behind. FOLDER takes temporary files.
carry_streams() {
    local main stream encoder count=1 attachments=0 covers=()
    main=$(main_video "$1")
    carried=() copied_videos=()

    while read -r stream; do
        # Timecode travels as a tag, chapters as chapters, and a disc's navigation is void.
        [[ $stream != "$main" && ! $stream =~ =(tmcd|dvd_nav_packet)\| &&
           $stream != *'=data|codec_tag_string=text|'* ]] || continue

        encoder=$(stream_encoder "$stream" "$(container_of "$2")" "$4")
        case $encoder in
        '')     say "warning: $(stream_name "$stream") is left out: it cannot go into this output."
                continue ;;
        attach) covers+=("$stream")
                continue ;;
        copy)   ;;
        *)      say "$(stream_name "$stream") cannot be copied here: it is encoded by $encoder." ;;
        esac

        carried+=(-map "$3:$(property "$stream" index)")
        if [[ $stream == *'|codec_type=video|'* ]]; then
            copied_videos+=("-c:$count" copy)
            [[ $stream == *attached_pic=1* ]] ||
                say "$(stream_name "$stream") is copied, not denoised."
        else
            carried+=("-c:$count" "$encoder")
        fi
        [[ $stream != *'|codec_type=attachment|'* ]] || attachments=$((attachments + 1))
        count=$((count + 1))
    done <<<"$1"

    for stream in "${covers[@]}"; do
        attach_cover "$stream" "$2" "$5" $((attachments++))
    done
}
