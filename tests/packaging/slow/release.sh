#!/usr/bin/env bash
# Each Linux file of a release has its checksum and notices, and does its job in an empty folder.
. "$(dirname "$0")/../lib.sh"

"$SCRIPTS/release.sh" "$WORK/release" linux plugins
(cd release && sha256sum --check SHA256SUMS)
[[ $(wc -l <release/SHA256SUMS) == 4 ]]
make_clips

mkdir programs plugins
tar -C programs --strip-components=1 -xf release/*[0-9]-linux-*.tar.gz
expect_command programs/bin/avdenoise
expect_notices programs shaderc x264 x265 svt
for encoder in libx264 libx265 libsvtav1; do
    programs/bin/avdenoise --encode "-c:v $encoder -crf 16" noisy.mkv $encoder.mp4
    expect_denoised $encoder.mp4
done

tar -C plugins --strip-components=1 -xf release/*-plugins-*.tar.gz
expect_notices plugins glslang
python3 -m zipfile --extract release/*.whl wheel
cmp {plugins/vapoursynth,wheel/vapoursynth/plugins}/libavdenoise.so

ffmpeg -v error -i noisy.mkv -pix_fmt rgba -c:v rawvideo noisy.nut
FREI0R_PATH=$WORK/plugins/frei0r LD_PRELOAD=$(driver_libraries) \
    /usr/bin/ffmpeg -v error -i noisy.nut -vf frei0r=avdenoise -f rawvideo edited.rgba
ffmpeg -v error -i noisy.nut -vf avdenoise_vulkan=delay=0 -f rawvideo - | cmp - edited.rgba

ffmpeg -v error -i noisy.mkv noisy.yuv
cat >script.vpy <<END
import vapoursynth as vs
from clips import load

if not hasattr(vs.core, "avdenoise"):
    vs.core.std.LoadPlugin("$WORK/plugins/vapoursynth/libavdenoise.so")
load("noisy.yuv").avdenoise.Denoise().set_output()
END
PYTHONPATH=$ROOT/tests/packaging/plugins PYTHONDONTWRITEBYTECODE=1 \
    LD_PRELOAD=$WORK/programs/lib/libvulkan.so.1 \
    "$("$SCRIPTS/vapoursynth.sh")/bin/vspipe" -c y4m script.vpy clean.y4m
expect_denoised clean.y4m
