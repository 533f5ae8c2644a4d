#!/usr/bin/env bash
# Prints the prefix of a VapourSynth with the headers of API 4: the system's, else a private one.
. "$(dirname "$0")/common.sh"

pkg-config --exists 'vapoursynth >= 55' && exec pkg-config --variable=prefix vapoursynth

[[ -x $BUILD/vapoursynth/bin/vspipe ]] ||
    "$SCRIPTS/conda-install.sh" "$BUILD/vapoursynth" vapoursynth vapoursynth
echo "$BUILD/vapoursynth"
