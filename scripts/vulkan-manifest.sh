#!/usr/bin/env bash
# Prints the manifest of a lavapipe or a validation layer that is new enough,
# or fails. Usage: vulkan-manifest.sh lavapipe|validation
. "$(dirname "$0")/common.sh"

case $1 in
lavapipe)   names=("icd.d/lvp_icd.$(uname -m).json" icd.d/lvp_icd.json) ;;
validation) names=(explicit_layer.d/VkLayer_khronos_validation.json) ;;
*)          die "unknown manifest: $1" ;;
esac

for prefix in "$TOOLCHAIN" ${VULKAN_SDK:+"$VULKAN_SDK"} /usr/local /usr; do
    for name in "${names[@]}"; do
        file=$prefix/share/vulkan/$name
        [[ -f $file ]] || continue
        version=$(sed -n 's/.*"api_version" *: *"\([0-9.]*\)".*/\1/p' "$file")
        if version_at_least 1.3.277 "$version"; then
            echo "$file"
            exit
        fi
    done
done
exit 1
