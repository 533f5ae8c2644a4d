#!/usr/bin/env bash
# The manual's recipe for live video denoises from UDP, RTP and RTSP, over loopback.
. "$(dirname "$0")/../manual.sh"

trap 'jobs -p | xargs -r kill -KILL; rm -rf "$WORK"' EXIT

# A receiver may miss the first frames, so nothing moves.
CAMERA=color=gray:s=128x96:d=120,noise=alls=16:allf=t

# Prints an even port that is free, as is the next one, which RTP takes too.
free_port() {
    local port
    until port=$((20000 + RANDOM % 5000 * 2)) && ! is_bound $port && ! is_bound $((port + 1)); do
        :
    done
    echo $port
}

is_bound() { grep -qE "^ *[0-9]+: [0-9A-F]+:$(printf %04X "$1") " /proc/net/{tcp,udp}; }

# await PORT: the last job has opened it.
await() {
    until is_bound "$1"; do
        kill -0 $! || die "nothing listens on port $1"
        sleep 0.05
    done
}

# relay INPUT SENDER-FLAGS: runs the recipe on that input, between a camera and a viewer.
relay() {
    local in out command
    rm -f seen.mkv

    out=$(free_port)
    ffmpeg -v error -nostdin -analyzeduration 500k -localaddr 127.0.0.1 \
        -i "udp://127.0.0.1:$out?timeout=120000000" -frames:v "$FRAMES" -c:v ffv1 seen.mkv &
    await "$out"

    in=$(free_port)
    command=$(block docs/pipelines.md udp://)
    command=${command/'-localaddr 127.0.0.1 -i udp://127.0.0.1:5000'/$1} command=${command/:5000/:$in}
    command=${command/:5002/:$out} command=${command/_vulkan=/_vulkan=$CHEAP:}
    bash -c "exec ${command/ffmpeg/ffmpeg -v error -nostdin}" &
    await "$in"

    # shellcheck disable=SC2086
    ffmpeg -v error -nostdin -re -f lavfi -i "$CAMERA" -c:v mpeg2video -q:v 1 -qmin 1 \
        ${2/:5000/:$in} &

    # The viewer is the only one that ends by itself.
    wait -n
    jobs -p | xargs kill -KILL
    wait
    same 'the frames' "$(count_frames seen.mkv)" "$FRAMES"
    (($(flicker seen.mkv) * 2 < $(flicker noisy.mkv))) || die "the noise has stayed with: $1"
}

# in_manual INPUT
in_manual() { grep -oF -- "$1" "$ROOT/docs/pipelines.md"; }

ff -f lavfi -i "$CAMERA" -frames:v "$FRAMES" -c:v ffv1 noisy.mkv
relay "$(in_manual '-localaddr 127.0.0.1 -i udp://127.0.0.1:5000')" \
      '-f mpegts -localaddr 127.0.0.1 udp://127.0.0.1:5000'
relay "$(in_manual '-localaddr 127.0.0.1 -i rtp://127.0.0.1:5000')" \
      '-f rtp_mpegts -localaddr 127.0.0.1 rtp://127.0.0.1:5000'
relay "$(in_manual '-rtsp_flags listen -listen_timeout 600 -i rtsp://127.0.0.1:5000/live')" \
      '-f rtsp -rtsp_transport tcp rtsp://127.0.0.1:5000/live'

ffmpeg -v error -devices | grep -w v4l2
