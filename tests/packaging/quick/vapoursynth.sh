#!/usr/bin/env bash
# The plugin, installed from its wheel, gives the filter's bytes in the real VapourSynth.
. "$(dirname "$0")/../media.sh"

prefix=$("$SCRIPTS/vapoursynth.sh")
"$prefix/bin/python3" -m pip install --no-index --prefix site "$BUILD"/plugins/*.whl
plugin=site/lib/vapoursynth/libavdenoise.so
cmp $plugin site/lib*/python*/site-packages/vapoursynth/plugins/libavdenoise.so

same 'the exports' "$(nm -D --defined-only --just-symbols $plugin)" VapourSynthPluginInit2
expect_self_contained $plugin

mkdir vapoursynth
echo "UserPluginDir=$WORK/${plugin%/*}" >vapoursynth/vapoursynth.conf
export XDG_CONFIG_HOME=$WORK VAPOURSYNTH_EXTRA_PLUGIN_PATH=$WORK/${plugin%/*}
export PYTHONPATH=$ROOT/tests/packaging/plugins PYTHONDONTWRITEBYTECODE=1

# The host has loaded another libavfilter, and the loader that would come with a driver.
loaded="$TREE/libavfilter/libavfilter.so $(pkg-config --variable=libdir vulkan)/libvulkan.so.1"
host() { LD_PRELOAD=$loaded "$prefix/bin/$1" "${@:2}"; }

ff -f lavfi -i "$(noisy 104)" -f rawvideo long.yuv
ff -f lavfi -i "$(noisy "$FRAMES")" -f rawvideo short.yuv
host python3 -m test_vapoursynth

# script CLIP OPTIONS
script() {
    printf '%s\n' 'from clips import load' "load('$1').avdenoise.Denoise($2).set_output()" >script.vpy
}

# The defaults, whose shaders the plugin compiles with a glslang of its own.
make_clips
script short.yuv ''
host vspipe -c y4m script.vpy clean.y4m
expect_denoised clean.y4m
ff -i noisy.mkv -vf avdenoise_vulkan -c:v ffv1 filtered.mkv
same 'the samples from vspipe' "$(sum clean.y4m v)" "$(sum filtered.mkv v)"

script long.yuv "algo='nlm', radius=0, plain=1, strength=3"
host vspipe --requests 8 script.vpy . 2>&1 | tee log
said '] 104 frames on'

# So many threads ask further ahead than the overlap.
script long.yuv "algo='nlm', radius=0, plain=1, search=1, patch=0"
sed -i 's/\.avdenoise/.std.Loop(10)&/; 1a import vapoursynth; vapoursynth.core.num_threads = 200' script.vpy
host vspipe --requests 200 script.vpy . 2>&1 | tee log
said '] 1040 frames on'

VK_DRIVER_FILES=/dev/null expect_error 'Cannot open a Vulkan 1.3 device' host vspipe script.vpy .
script short.yuv "fallback='copy'"
VK_DRIVER_FILES=/dev/null host vspipe script.vpy copy.yuv 2>&1 | tee log
said 'Warning: avdenoise: There is no usable GPU'
cmp short.yuv copy.yuv
