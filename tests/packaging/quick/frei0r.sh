#!/usr/bin/env bash
# The frei0r plugin gives the filter's bytes, however its host moves through time.
. "$(dirname "$0")/../media.sh"

export PLUGIN=$BUILD/plugins/frei0r/avdenoise.so
same 'the exports' "$(nm -D --defined-only --just-symbols "$PLUGIN" | sed 's/^f0r_//' | xargs)" \
     'construct deinit destruct get_param_info get_param_value get_plugin_info init set_param_value update'
expect_self_contained "$PLUGIN"

raw=(-f rawvideo -pix_fmt rgba -s 128x96)
ff -f lavfi -i "$(noisy 5)" "${raw[@]}" noisy.rgba
ff "${raw[@]}" -i noisy.rgba -vf avdenoise_vulkan=delay=0 -f rawvideo filtered.rgba
ff "${raw[@]}" -i noisy.rgba -vf avdenoise_vulkan=delay=0:strength=2:chroma_strength=0.5:keep=0.25 \
   -f rawvideo tuned.rgba

# The host has loaded another libavfilter, and the loader that would come with a driver.
LD_PRELOAD="$TREE/libavfilter/libavfilter.so $(pkg-config --variable=libdir vulkan)/libvulkan.so.1" \
    python3 -B "$ROOT/tests/packaging/plugins/test_frei0r.py"
