#!/usr/bin/env bash
# Denoises $IN into $OUT, or a generated clip when there is no $IN. $OPTS holds filter options,
# $ENCODE replaces the video encoder's flags, and $FPS is the rate of numbered images.
. "$(dirname "$0")/common.sh"
. "$SCRIPTS/streams.sh"

in=${IN:-} out=${OUT:-}
in=${in/#\~\//$HOME/} out=${out/#\~\//$HOME/}
read -ra encode <<<"${ENCODE:-}"

# The name of numbered images: what comes before the number, its digits, and what comes after.
# No letter may follow the number, so that "50%done.png" is a plain name.
NUMBERED='^(.*)%0?([0-9]*)d([^[:alpha:]/][^/]*)$'

is_image() { [[ $(container_of "$1") =~ ^(image|jpeg)$ ]]; }
is_numbered() { is_image "$1" && [[ $1 =~ $NUMBERED ]]; }

# Prints a name so that FFmpeg takes no "%" in it for a number, but for that of numbered images.
pattern_of() {
    [[ $1 =~ $NUMBERED ]]
    echo "${BASH_REMATCH[1]//%/%%}%0${BASH_REMATCH[2]:-1}d${BASH_REMATCH[3]//%/%%}"
}

make_demo() {
    in=$BUILD/demo/noisy.mkv out=${out:-$BUILD/demo/clean.mkv}
    mkdir -p "$BUILD/demo"
    ffmpeg -v error -nostdin -y -filter_complex \
        'testsrc2=s=480x272:r=24:d=1,split[original],noise=alls=16:allf=t[noisy]' \
        -map '[original]' -c:v ffv1 "$BUILD/demo/original.mkv" -map '[noisy]' -c:v ffv1 "$in"
}

# The null output's log ends with the PSNR of the whole clip.
psnr() {
    ffmpeg -nostdin -i "file:$1" -i "$BUILD/demo/original.mkv" -lavfi psnr -f null - 2>&1 |
        sed -n 's/.*PSNR y:\([0-9]*\...\).*/\1 dB/p'
}

# Sets "first_number". FFmpeg would find no sequence that starts late, and end one at its first gap.
find_numbers() {
    local before after file number numbers=()
    [[ $in =~ $NUMBERED ]]
    before=${BASH_REMATCH[1]} after=${BASH_REMATCH[3]}

    for file in "$before"[0-9]*"$after"; do
        number=${file#"$before"} number=${number%"$after"}
        [[ ! $number =~ ^[0-9]+$ ]] || numbers+=($((10#$number)))
    done
    ((${#numbers[@]})) || die "IN=$in does not exist"

    first_number=$(printf '%s\n' "${numbers[@]}" | sort -n | sed -n 1p)
    for ((number = first_number; number < first_number + ${#numbers[@]}; number++)); do
        # shellcheck disable=SC2059
        printf -v file -- "$pattern" "$number"
        [[ -e $file ]] || die "the images of IN have a gap: $file does not exist"
    done
}

# Sets "input" to ffmpeg's flags for IN.
choose_input() {
    if [[ ! -e $in ]] && is_numbered "$in"; then
        pattern=$(pattern_of "$in")
        find_numbers
        input=(-f image2 -framerate "${FPS:-24}" -start_number "$first_number" -i "file:$pattern")
    elif [[ ! -e $in ]]; then
        die "IN=$in does not exist"
    elif [[ -d $in ]]; then
        die "IN=$in is a folder. Name numbered images as in IN=scan/%06d.dpx"
    elif is_image "$in" && [[ $in == *%* ]]; then
        input=(-f image2 -pattern_type none -i "file:$in")
    elif [[ -p $in ]]; then
        input=(-i "file:$in")
    else
        # The subtitles of a disc are not announced, and only show when the first one comes.
        input=(-probesize 200M -analyzeduration 200M -i "file:$in")
    fi
}

check_output() {
    [[ $out ]] || die "name the output too: make run IN=$in OUT=clean.mkv"
    [[ ! -d $out && $out != */ ]] ||
        die "OUT=$out is a folder. Name a file, or images as in %06d.png"
    [[ ! $in -ef $out && $(realpath -m -- "$in") != "$(realpath -m -- "$out")" ]] ||
        die "IN and OUT are the same file: $out"
    [[ ! -e $out || -w $out ]] || die "OUT=$out is read-only"
    [[ ! " ${encode[*]} " =~ \ -(vf|filter|filter:v[^ ]*)\  ]] ||
        die "a filter in ENCODE would replace the denoiser. Write it as in OPTS=strength=1,bwdif"
}

has_encoder() { [[ $encoders == *" $1 "* ]]; }

# Sets "encode" to the best encoder that the build has and the container holds.
choose_encoder() {
    local encoders
    encoders=$(ffmpeg -hide_banner -encoders)

    case $container in
    '')          die "no encoder is known for OUT=$out. Use .mkv, or name one in ENCODE" ;;
    y4m)         encode=(-strict -1) ;;
    yuv | gif | image) ;;
    jpeg)        encode=(-qmin 1 -q:v 1) ;;
    hevc)        encode=(-c:v libx265 -crf 18) ;;
    wmv)         encode=(-c:v wmv2 -q:v 2) ;;
    mpg)         encode=(-c:v mpeg2video -q:v 2 -maxrate 50M -bufsize 8M) ;;
    webm | ivf | obu)
                 encode=(-c:v libsvtav1 -crf 24) ;;
    mxf)         encode=(-c:v ffv1 -level 3) ;;
    *)
        if has_encoder libx264 || [[ $container == h264 || $container == flv ]]; then
            encode=(-c:v libx264 -crf 18)
        elif [[ $container == ts ]]; then
            encode=(-c:v mpeg2video -q:v 2)
        elif has_encoder libsvtav1 && [[ $container != mov ]]; then
            encode=(-c:v libsvtav1 -crf 24)
        else
            encode=(-c:v ffv1 -level 3)
        fi
        ;;
    esac

    # These encoders take every frame for progressive unless they are told.
    if [[ ${encode[*]} =~ libx264|mpeg2video && $video =~ field_order=[tb] &&
          ${OPTS:-} != *,* ]]; then
        encode+=(-flags:v:0 +ildct+ilme)
    fi
}

# Sets "keep" to the flags that keep the video's frames, times and range.
choose_keeping() {
    read -ra keep <<<"$(range_flags "$video" "$container")"

    # Some formats count time in frames. For the others, ffmpeg must be kept from rounding to that.
    if [[ $container == mxf ]]; then
        keep+=(-fps_mode:v:0 cfr)
    elif [[ $container =~ ^(avi|mpg|wmv)$ || ${encode[*]} == *mpeg[124]* ]]; then
        keep+=(-fps_mode:v:0 vfr)
    else
        keep+=(-fps_mode:v:0 passthrough)
        [[ $container == y4m ]] || keep+=(-enc_time_base:v:0 filter)
    fi
}

is_still() {
    [[ ! -p $in ]] || return
    [[ $(ffprobe -v error -select_streams V:0 -read_intervals '%+#2' -show_entries packet=size \
                 -of default=nw=1 "${input[@]}" | grep -c ^size=) == 1 ]]
}

# Sets "output" to ffmpeg's flags for writing OUT's name into the folder $1.
choose_output() {
    local name=${out##*/}

    if is_numbered "$name"; then
        output=(-start_number "${first_number:-1}" "file:$(pattern_of "$1/$name")")
    elif is_image "$name"; then
        [[ ${encode[*]} == *-frames* ]] || is_still ||
            die "IN has many frames, and OUT holds one. Number them: OUT=${out%.*}%06d.${out##*.}"
        output=(-update 1 "file:$1/$name")
    else
        output=("file:$1/$name")
    fi
}

# say_what_changed VIDEO: an encoder converts what it cannot take.
say_what_changed() {
    local before after
    before=$(property "$video" pix_fmt) after=$(property "$1" pix_fmt)

    if [[ ${before/yuvj/yuv} != "${after/yuvj/yuv}" && $after != unknown ]]; then
        say "The pixel format went from $before to $after."
    elif [[ $video == *'|color_range=pc|'* && $1 != *'|color_range=pc|'* && $before == yuv* ]]; then
        say "The range went from full to limited. Matroska would keep it."
    fi
}

# Some muxers take any codec, and write what nobody can read.
check_result() {
    local file written format=()
    file=$(find "$work/new" -type f -size +0 -print -quit)
    [[ $container && $container != yuv && " ${encode[*]} " != *' -f '* ]] || return 0
    [[ $file ]] || die "no frame of IN=$in could be decoded"

    ! is_image "$file" || format=(-f image2 -pattern_type none)
    written=$(main_video "$(describe_streams "${format[@]}" -i "file:$file" 2>/dev/null)") || true
    if [[ ! $written =~ \|width=[1-9] ]]; then
        rm -r "$work/new"
        die "the video could not be read back: ${out##*.} files cannot hold that of ${encode[*]}"
    fi

    [[ -p $in ]] || say_what_changed "$written"
}

# What a long run wrote before it failed or was stopped may be worth having.
clean_up() {
    if [[ $(find "$work" -path '*/new/*' -type f -size +63k -print -quit) ]]; then
        say "OUT is as it was. What was written so far is in $work/new"
    else
        rm -rf "$work"
    fi
}

[[ $in ]] || make_demo
choose_input
check_output
container=$(container_of "$out")

# A pipe can be read only once, so nothing is known of its streams.
streams='' video='|index=V:0|'
if [[ ! -p $in ]]; then
    if ! streams=$(describe_streams "${input[@]}"); then
        extension=${in##*.}
        advice=$("$SCRIPTS/missing.sh" demuxer "${extension,,}")
        die "IN=$in cannot be read. ${advice:-It is damaged, or needs ./configure --full}"
    fi
    video=$(main_video "$streams")
    [[ $video ]] || die "IN=$in has no video"
fi

((${#encode[@]})) || choose_encoder
choose_keeping

# A file is written beside OUT and takes its place at the end. A pipe or device is written directly.
target=$(realpath -m -- "$out")
if [[ -e $out && ! -f $out ]]; then
    work=$(mktemp -d)
    folder=$(dirname -- "$out")
else
    [[ -d ${target%/*}/ ]] || die "the folder of OUT=$out does not exist"
    work=$(mktemp -d "${target%/*}/unfinished.XXXXXX") ||
        die "cannot write in the folder of OUT=$out"
    folder=$work/new
fi
trap clean_up EXIT
mkdir "$work/new"
choose_output "$folder"
carry_streams "$streams" "$in" 0 "$container" "$work"
if [[ -p $in && $(audio_encoder "$container" '' '') ]]; then
    subtitles=$(subtitle_encoder "$container" subrip)
    carried=(-map '0:a?' -map '0:s?' -c:a copy -c:s "${subtitles:-copy}")
fi

# On Ctrl-C, ffmpeg finishes its file. The log must stay open until it has.
if ! ffmpeg -hide_banner -v warning -stats -nostdin -y "${input[@]}" \
        -map "0:$(property "$video" index)" -filter:v:0 "avdenoise_vulkan${OPTS:+=$OPTS}" \
        "${carried[@]}" "${keep[@]}" "${encode[@]}" "${copied_videos[@]}" "${output[@]}" \
        2>&1 >&3 | tee -i "$work/log" >&2; then
    "$SCRIPTS/missing.sh" log "$work/log" "${carried[@]}" "${encode[@]}" >&2
    die "ffmpeg failed, and OUT=$out was not written"
fi 3>&1

counts=$(grep -ao 'dup=[0-9]* drop=[0-9]*' "$work/log" | tail -n 1) || true
[[ ! $counts ]] || say "warning: frames were repeated or dropped to fit a constant rate: $counts"

if [[ $folder == "$work/new" ]]; then
    check_result
    if [[ -f $out && -f $folder/${out##*/} ]]; then
        chmod --reference="$target" "$folder/${out##*/}"
    fi
    [[ ! -f $folder/${out##*/} ]] || mv -f "$folder/${out##*/}" "$target"
    find "$folder" -type f -exec mv -f -t "${target%/*}/" {} +
fi

say "Wrote $out"
if [[ ! ${IN:-} ]]; then
    say "PSNR-Y against the original: $(psnr "$in") with noise, $(psnr "$out") denoised"
fi
