#!/usr/bin/env bash
# What "make run" does: gives its variables, and these arguments, to avdenoise.
. "$(dirname "$0")/common.sh"

out=${OUT:-} out=${out/#\~\//$HOME/}
flags=(--options "${OPTS:-}" --encode "${ENCODE:-}" --fps "${FPS:-24}" "$@")

[[ ${IN:-} ]] || exec "$SCRIPTS/demo.sh" "${out:-$BUILD/demo/clean.mkv}" "${flags[@]}"
exec "$TREE/avdenoise" "${flags[@]}" -- "${IN/#\~\//$HOME/}" "$out"
