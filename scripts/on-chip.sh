#!/usr/bin/env bash
# Runs a command on Mesa's driver for a chip that this machine need not have. The driver compiles,
# allocates and submits as on the real one, but no shader runs, so the pixels mean nothing.
# Usage: on-chip.sh amd-CHIP|intel-CHIP COMMAND...
# CHIP is Mesa's name for it, such as polaris10, navi21 or navi31, and skl, tgl or dg2.
. "$(dirname "$0")/common.sh"

(($# >= 2)) || die "usage: on-chip.sh amd-CHIP|intel-CHIP COMMAND..."
case $1 in
amd-*)   driver=radeon shim=amdgpu; export AMDGPU_GPU_ID=${1#*-} ;;
intel-*) driver=intel  shim=intel;  export INTEL_STUB_GPU_PLATFORM=${1#*-} ;;
*)       die "$1 is neither amd-CHIP nor intel-CHIP" ;;
esac

"$SCRIPTS/fetch-drivers.sh"
root=$BUILD/drivers
libraries=$root/usr/lib/x86_64-linux-gnu
manifests=("$root/usr/share/vulkan/icd.d/${driver}_icd"*.json)

export VK_DRIVER_FILES=${manifests[0]}
export MESA_SHADER_CACHE_DIR=$root/cache/$1
export LD_LIBRARY_PATH=$libraries:$root/lib/x86_64-linux-gnu${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
mkdir -p "$MESA_SHADER_CACHE_DIR"
LD_PRELOAD=$libraries/lib${shim}_noop_drm_shim.so exec "${@:2}"
