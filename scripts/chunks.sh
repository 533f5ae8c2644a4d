#!/usr/bin/env bash
# Has avdenoise do a job in chunks, losslessly, and keep them.
# Usage: [GPUS="0 1"] [SIZE=FRAMES] [OVERLAP=FRAMES] [OPTS=...] [ENCODE=...] chunks.sh IN OUT.mkv
. "$(dirname "$0")/common.sh"

gpus=${GPUS:-} encode=${ENCODE:-}
[[ " $encode" =~ \ -(c|codec|vcodec)(:v[^ ]*)?\  ]] || encode="-c:v ffv1 -level 3 $encode"

exec "$TREE/avdenoise" --keep-chunks --gpus "${gpus// /,}" --chunk-size "${SIZE:-4000}" \
    ${OVERLAP:+--overlap "$OVERLAP"} --options "${OPTS:-}" --encode "$encode" -- "$@"
