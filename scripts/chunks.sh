#!/usr/bin/env bash
# Denoises a file in overlapping chunks, on several GPUs or hosts, and joins them into the frames
# of a single run. The same command resumes a job, or joins in from another host.
# Usage: [GPUS="0 1"] [SIZE=FRAMES] [OVERLAP=FRAMES] [OPTS=...] [ENCODE=...] chunks.sh IN OUT.mkv
. "$(dirname "$0")/common.sh"
. "$SCRIPTS/streams.sh"

export LC_ALL=C

(($# == 2)) || die "usage: $0 IN OUT.mkv"
in=$1 out=$2 work=$2.chunks

# The default overlap serves every preset and radius.
size=${SIZE:-4000} overlap=${OVERLAP:-144}
read -ra gpus <<<"${GPUS:-default}"
read -ra encode <<<"${ENCODE:--c:v ffv1 -level 3}"

check_arguments() {
    [[ -f $in ]] || die "$in does not exist"
    [[ ! $in -ef $out ]] || die "the input and output are the same file: $out"
    [[ $(container_of "$out") == mkv ]] || die "the output must be Matroska, as in clean.mkv"
    [[ $size =~ ^[1-9][0-9]*$ ]] || die "SIZE=$size is not a number of frames"
    [[ $overlap =~ ^(0|[1-9][0-9]*)$ ]] || die "OVERLAP=$overlap is not a number of frames"
    [[ ${OPTS:-} != *grain_table* ]] || die "every chunk would write the same grain_table"
    [[ ! " ${encode[*]} " =~ \ -(vf|filter|filter:v[^ ]*)\  ]] ||
        die "a filter in ENCODE would replace the denoiser"
    [[ $(ffmpeg -hide_banner -filters) == *avdenoise_vulkan* ]] ||
        die "the ffmpeg on PATH lacks the filter: run \". build/env.sh\" first"
}

# probe FILE ENTRY [FLAG...]: prints the values of an entry of the main video.
probe() {
    ffprobe -v fatal -select_streams V:0 -show_entries "$2" -of default=nw=1:nk=1 "${@:3}" "file:$1"
}

count_frames() { probe "$1" stream=nb_read_packets -count_packets | sed -n 1p; }

# Prints the timestamp of every frame in order, with a K after those of keyframes. Packets stand in
# for frames, since decoding takes about as long as filtering. Those that an edit list discards, or
# that come before the first frame that decodes, give none.
list_frames() {
    local first
    first=$(probe "$in" frame=pts -read_intervals '%+#600' | sed -n 1p)
    [[ $first ]] || die "no frame at the start of $in can be decoded"

    probe "$in" packet=pts,flags | paste - - | awk -v first="$first" '
        $1 == "N/A"                   { exit 1 }
        $2 !~ /D/ && $1 >= first + 0  { print $1, ($2 ~ /K/ ? "K" : "-") }' | sort -n ||
        die "some frames of $in have no timestamp. Denoise it in one run, or make a lossless copy"
}

# Lists the frames once, and refuses to mix the chunks of different jobs.
plan() {
    local job
    job="$(stat -L -c '%s bytes of %y' -- "$in" | cut -d. -f1) SIZE=$size OVERLAP=$overlap"
    job+=" OPTS=${OPTS:-} ENCODE=${encode[*]}"

    if [[ -f $work/job ]] && compgen -G "$work/*.done.mkv" >/dev/null; then
        [[ $(<"$work/job") == "$job" ]] ||
            die "$work is of another job. Delete it, or repeat: $(<"$work/job")"
    elif [[ ! -f $work/job || $(<"$work/job") != "$job" ]]; then
        list_frames >"$work/frames"
        [[ ! $(cut -d' ' -f1 "$work/frames" | uniq -d) ]] ||
            die "some frames of $in share a timestamp"
        echo "$job" >"$work/job"
    fi
}

# timestamps FIRST END: prints those of the frames from FIRST to before END.
timestamps() { sed -n "$(($1 + 1)),$2s/ .*//p" "$work/frames"; }
timestamp() { timestamps "$1" $(($1 + 1)); }
seconds() { awk "BEGIN { printf \"%.6f\", $1 * $time_base }"; }

# Prints the flags that seek to before frame $1. Demuxers seek by decoding time, and in an open GOP
# frames need the GOP before theirs. So this goes back two keyframes.
seek_flags() {
    local key
    key=$(awk -v end="$1" 'NR > end + 1 { exit } $2 == "K" && NR > 1 { before = last; last = $1 }
                           END { print before }' "$work/frames")
    [[ ! $key ]] || echo -seek_timestamp 1 -noaccurate_seek -ss "$(seconds "$key")"
}

# filter_chunk NUMBER GPU: frames are picked by timestamp, and checked against the list.
filter_chunk() {
    local first=$(($1 * size)) part=$work/$1.part.mkv device=vulkan=gpu pick cut seek frames
    local end=$((first + size < total ? first + size : total))
    local from=$((first > overlap ? first - overlap : 0))
    local to=$((end + overlap < total ? end + overlap : total))

    pick=trim=start_pts=$(timestamp $from)
    ((to == total)) || pick+=:end_pts=$(timestamp $to)
    cut=trim=start_pts=$(($(timestamp $first) - origin))
    ((end == total)) || cut+=:end_pts=$(($(timestamp $end) - origin))
    [[ $2 == default ]] || device+=:$2
    read -ra seek <<<"$(seek_flags $from)"

    ffmpeg -v error -nostdin -y -init_hw_device "$device" -filter_hw_device gpu \
        -copyts "${seek[@]}" -i "file:$in" -filter_complex \
        "[0:V:0]${pick},split[read],setpts=PTS-($origin),
         avdenoise_vulkan${OPTS:+=$OPTS},${cut}[chunk]" \
        -map '[chunk]' -map_metadata -1 -map_metadata:s:v 0:s:V:0 -map_chapters -1 \
        -fps_mode passthrough -enc_time_base filter "${range[@]}" "${encode[@]}" "file:$part" \
        -map '[read]' -fps_mode passthrough -enc_time_base filter \
        -stats_enc_pre "file:$work/$1.read" -stats_enc_pre_fmt '{pts}' -f null - ||
        die "ffmpeg failed on chunk $1"

    timestamps $from $to | cmp -s - "$work/$1.read" ||
        die "frames $from to $((to - 1)) of $in do not decode as its packets say." \
            "It is damaged, or cannot be cut: denoise it in one run, or make a lossless copy"
    frames=$(count_frames "$part")
    ((frames == end - first)) || die "chunk $1 has $frames frames, not $((end - first))"

    mv -- "$part" "$work/$1.done.mkv"
    say "Chunk $(($1 + 1)) of $chunks is done"
}

# work_on GPU [FLOCK FLAG]: filters each chunk that is not done, once it holds the chunk's lock.
work_on() {
    for ((number = 0; number < chunks; number++)); do
        {
            if flock "${@:2}" 9 && [[ ! -f $work/$number.done.mkv ]]; then
                filter_chunk "$number" "$1"
            fi
        } 9>"$work/$number.lock"
    done
}

# Lists the chunks for FFmpeg's concat demuxer. Each lasts until the next one starts.
list_chunks() {
    for ((number = 0; number < chunks; number++)); do
        echo "$number $(probe "$work/$number.done.mkv" stream=start_time)"
    done | awk 'NR > 1 { printf "duration %.6f\n", $2 - start }
                       { print "file " $1 ".done.mkv"; start = $2 }'
}

# Chunks are joined without decoding, under the header of the first.
check_alike() {
    local chunk kinds
    kinds=$(for chunk in "$work"/*.done.mkv; do
                probe "$chunk" stream=width,height,pix_fmt,color_range,color_space | xargs
            done | sort -u | wc -l)
    ((kinds == 1)) || die "$in changes its size, format or colour tags: denoise it in one run"
}

join_chunks() {
    local frames
    check_alike
    list_chunks >"$work/list"
    carry_streams "$streams" "$in" 1 mkv "$(mktemp -d "$work/covers.XXXXXX")"

    ffmpeg -v error -nostdin -y -copyts -itsoffset "$(seconds "$(timestamp 0)")" \
        -f concat -i "file:$work/list" "${input[@]}" -output_ts_offset "$(seconds $((-origin)))" \
        -map 0:v -c:v copy "${carried[@]}" "${copied_videos[@]}" -map_metadata 1 -map_chapters 1 \
        "file:$work/joined.mkv" || die "ffmpeg failed to join the chunks"

    frames=$(count_frames "$work/joined.mkv")
    ((frames == total)) || die "the chunks joined into $frames frames, not $total"
    mv -- "$work/joined.mkv" "$out"
    touch -r "$out" "$work/joined"
}

check_arguments
input=(-probesize 200M -analyzeduration 200M -i "file:$in")
streams=$(describe_streams "${input[@]}") || die "$in cannot be read"
video=$(main_video "$streams")
[[ $video ]] || die "$in has no video"
read -ra range <<<"$(range_flags "$video" mkv)"
time_base=$(probe "$in" stream=time_base | sed -n 1p)

# A single run counts time from the start of the file. This is that in units of the time base.
origin=$(probe "$in" format=start_time | awk "{ printf \"%.0f\", \$1 / ($time_base) }")

mkdir -p -- "$work"
{ flock 9 && plan; } 9>"$work/job.lock"
total=$(wc -l <"$work/frames")
chunks=$(((total + size - 1) / size))

# Background jobs do not hear Ctrl-C.
workers=() failed=false
trap 'kill "${workers[@]}" 2>/dev/null; exit 130' INT TERM
for gpu in "${gpus[@]}"; do
    work_on "$gpu" --nonblock &
    workers+=($!)
done
for worker in "${workers[@]}"; do
    wait "$worker" || failed=true
done
trap - INT TERM
! $failed || die "not every chunk is done. The same command does only those that are left"

# This waits for the chunks that other hosts hold, and takes over those that they gave up.
work_on "${gpus[0]}"
{
    flock 9
    [[ -f $out && -f $work/joined && ! $out -nt $work/joined && ! $out -ot $work/joined ]] ||
        join_chunks
} 9>"$work/job.lock"
say "Wrote $out, with all $total frames. $work can be deleted."
