#!/usr/bin/env bash
# A host with no GPU fails or passes video on, as it is told.
. "$(dirname "$0")/../manual.sh"

"$SCRIPTS/require.sh" lavapipe
VK_DRIVER_FILES=$("$SCRIPTS/vulkan-manifest.sh" lavapipe)
export VK_DRIVER_FILES
QUICK=$CHEAP

make_film film.mkv
run() { avdenoise -q -e '-c:v ffv1' -o "$CHEAP" "$@" film.mkv clean.mkv 2>&1 | tee log; }

for driver in /dev/null "$VK_DRIVER_FILES"; do
    VK_DRIVER_FILES=$driver run -o fallback=copy
    said 'the video is not denoised'
    same 'the samples' "$(sum clean.mkv V)" "$(sum film.mkv V)"
    expect_times film.mkv clean.mkv
    rm clean.mkv
done

VK_DRIVER_FILES=/dev/null expect_error 'Cannot open a Vulkan' run
expect_error 'There is no GPU, only llvmpipe' \
    recipe docs/pipelines.md fallback=error film.mkv -e 's/libx265 -crf 20/ffv1/'
expect_error 'grain_table needs fallback' \
    avdenoise -o fallback=copy:grain_table=grain.tbl film.mkv clean.mkv

run -o fallback=copy --gpus 0
expect_filtered film.mkv clean.mkv

# No frame is lost where the graph is rebuilt.
make_changing changing.ts
ff -i changing.ts -vf avdenoise_vulkan=fallback=copy -fps_mode passthrough -f framecrc copied
ff -i changing.ts -vf null -fps_mode passthrough -f framecrc - | diff - copied
