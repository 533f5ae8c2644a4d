#!/usr/bin/env bash
# Prints the shell exports that give our ffmpeg a Vulkan driver: the user's
# choice, else a GPU, else lavapipe. Also makes the validation layer visible.
. "$(dirname "$0")/common.sh"

if layer=$("$SCRIPTS/vulkan-manifest.sh" validation); then
    printf 'export VK_ADD_LAYER_PATH=%q\n' "${layer%/*}"
fi

[[ -x $TREE/ffmpeg ]] || die "ffmpeg is not built yet: run make"
log=$(timeout -s KILL 60 "$TREE/ffmpeg" -hide_banner -v verbose -init_hw_device vulkan 2>&1 || true)
device=$(sed -n 's/.*Device [0-9]* selected: //p' <<<"$log")

if [[ ${VK_DRIVER_FILES:-}${VK_ICD_FILENAMES:-} ]]; then
    [[ $device ]] || die "the driver that VK_DRIVER_FILES or VK_ICD_FILENAMES names has no usable device"
    say "Vulkan device: $device"
elif [[ $device && $device != *'(software)'* ]]; then
    say "Vulkan device: $device"
else
    "$SCRIPTS/require.sh" lavapipe
    say "No GPU found: using lavapipe, which runs Vulkan slowly on the CPU."
    printf 'export VK_DRIVER_FILES=%q\n' "$("$SCRIPTS/vulkan-manifest.sh" lavapipe)"
fi
