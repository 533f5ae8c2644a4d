#!/usr/bin/env bash
# The manual's commands for frei0r denoise in Debian's ffmpeg, melt and GStreamer. With no GPU,
# each says so and goes on.
. "$(dirname "$0")/../manual.sh"

packages=(ffmpeg melt gstreamer1.0-tools gstreamer1.0-plugins-{base,good,bad})
dpkg --status "${packages[@]}" >/dev/null || die "this needs: sudo apt-get install ${packages[*]}"

make -C "$ROOT" plugins

# Grey, so that nothing is clipped on the way through RGB.
ff -f lavfi -i "color=gray:s=128x96,trim=end_frame=$FRAMES" -c:v ffv1 original.mkv
ff -i original.mkv -vf noise=alls=16:allf=t -c:v ffv1 noisy.mkv
ff -i noisy.mkv noisy.y4m

driver=$(driver_libraries)

# host TEXT: runs the manual's command with the system's programs.
host() {
    rm -f clean.*
    PATH=/usr/bin LD_PRELOAD=$driver FREI0R_PATH=$BUILD/plugins/frei0r \
        GST_REGISTRY=$WORK/registry bash -c "$(block docs/frei0r.md "$1")" </dev/null >log 2>&1 ||
        die "$1 failed: $(<log)"
}

for text in frei0r=avdenoise frei0r.avdenoise frei0r-filter-avdenoise; do
    VK_DRIVER_FILES=/dev/null host $text
    said 'Cannot open a Vulkan 1.3 device'
    said 'The video passes unchanged'
    passed=$(psnr clean.*)

    host $text
    expect_denoised clean.*
    awk "BEGIN { exit !($passed < $(psnr noisy.mkv) + 2 && $passed > $(psnr noisy.mkv) - 2) }" ||
        die "with no GPU, $text gave $passed dB"
done
