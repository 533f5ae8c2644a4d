#!/usr/bin/env bash
# Makes sure that each named dependency is there, and installs into the private
# toolchain those that the system lacks or has too old.
# Usage: require.sh NAME...
. "$(dirname "$0")/common.sh"

library() { pkg-config --exists "$1"; }
program() { tool "$1" >/dev/null; }
manifest() { "$SCRIPTS/vulkan-manifest.sh" "$1" >/dev/null; }
shaderc() { library 'shaderc >= 2023.8' && program glslc; }

conda=() debian=()

# need "CONDA PACKAGES" "DEBIAN PACKAGES" TEST...
need() {
    "${@:3}" && return
    read -ra packages <<<"$1"
    conda+=("${packages[@]}")
    debian+=("$2")
}

for name; do
    case $name in
    vulkan)     need 'libvulkan-headers libvulkan-loader spirv-headers' \
                     'libvulkan-dev spirv-headers' library 'vulkan >= 1.3.277' ;;
    shaderc)    need shaderc   'libshaderc-dev glslc' shaderc ;;
    dav1d)      need dav1d-dev libdav1d-dev     library 'dav1d >= 1.0.0' ;;
    zlib)       need zlib      zlib1g-dev       library zlib ;;
    check)      need check     check            library 'check >= 0.15.0' ;;
    libx264)    need x264      libx264-dev      library x264 ;;
    libsvtav1)  need svt-av1   libsvtav1enc-dev library 'SvtAv1Enc >= 2.0.0' ;;
    aomenc)     need aom       aom-tools        program aomenc ;;
    libx265)    need x265      libx265-dev      library x265 ;;
    libaom)     need aom       libaom-dev       library 'aom >= 2.0.0' ;;
    libopus)    need libopus   libopus-dev      library opus ;;
    libplacebo) need libplacebo libplacebo-dev  library 'libplacebo >= 7.351.0' ;;
    libdrm)     need libdrm    libdrm-dev       library libdrm ;;
    vaapi)      need libva     libva-dev        library libva-drm ;;
    ffnvcodec)  need ffnvcodec-headers libffmpeg-nvenc-dev library 'ffnvcodec >= 12.1.14.0' ;;
    ninja)      need ninja     ninja-build      program ninja ;;
    lavapipe)   need mesa-lavapipe mesa-vulkan-drivers manifest lavapipe ;;
    validation) need vulkan-validation-layers vulkan-validationlayers manifest validation ;;
    actionlint | cmake | meson | nasm | patchelf | x264 | zip)
                need "$name" "$name" program "$name" ;;
    *)          die "unknown dependency: $name" ;;
    esac
done

((${#conda[@]} == 0)) || "$SCRIPTS/conda-install.sh" "$TOOLCHAIN" "${debian[*]}" "${conda[@]}"
