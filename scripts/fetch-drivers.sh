#!/usr/bin/env bash
# Puts Mesa's Vulkan drivers for AMD and Intel into $BUILD/drivers, each with its shim: a library
# that stands in for the kernel's driver, and accepts work without running it. It needs Debian 12
# on x86-64 and no root, and installs nothing. on-chip.sh runs a program on the result.
. "$(dirname "$0")/common.sh"

# The list of the sources of Intel's shim, below, is that of this version.
mesa=25.0.7
dir=$BUILD/drivers
libraries=usr/lib/x86_64-linux-gnu

[[ ! -d $dir ]] || exit 0
if ! grep -qsx VERSION_CODENAME=bookworm /etc/os-release || [[ $(uname -m) != x86_64 ]]; then
    die "the drivers of AMD and Intel are taken from Debian 12 on x86-64, and run only there"
fi

# Unpacks the packages into root/, with whatever they need that the system lacks.
download() {
    local mirror package
    mirror=$(debian_mirror) || die "apt knows no mirror: run apt-get update, or set DEBIAN_MIRROR"
    printf '%s\n' "deb $mirror bookworm main" {deb,deb-src}" $mirror bookworm-backports main" \
        >sources.list

    mkdir -p {lists,archives}/partial
    local apt=(apt-get -qq "-oDir::Etc::SourceList=$PWD/sources.list"
               -oDir::Etc::SourceParts=/dev/null "-oDir::State::Lists=$PWD/lists"
               "-oDir::Cache=$PWD" "-oDir::Cache::Archives=$PWD/archives" -oDebug::NoLocking=1
               "-oAPT::Sandbox::User=$(id -un)")
    "${apt[@]}" update
    "${apt[@]}" install --download-only --reinstall --no-install-recommends \
        mesa-{vulkan-drivers,drm-shim}"=$mesa-*" libdrm{2,-amdgpu1,-dev}/bookworm-backports \
        python3-{mako,markupsafe}
    "${apt[@]}" source --download-only --tar-only mesa/bookworm-backports

    for package in archives/*.deb; do
        dpkg-deb --extract "$package" root
    done
    # Debian's loader would hide the build's own, and cannot find the toolchain's validation layer.
    rm -f "root/$libraries"/libvulkan.so*
    tar -xf "mesa_$mesa.orig.tar.xz" --strip-components=1 \
        "mesa-$mesa"/{include,src/{c11,compiler,drm-shim,intel,util}}
}

# Debian ships AMD's shim but not Intel's. Mesa's own build would first ask for LLVM and much else.
build_intel_shim() (
    cd src
    export PYTHONPATH=$scratch/root/usr/lib/python3/dist-packages
    python3 intel/dev/gen_wa_helpers.py intel/dev/{mesa_defs.json,intel_wa.h,intel_wa.c}
    python3 intel/dev/intel_device_info_gen_h.py intel/dev/intel_device_info_gen.h

    local sources=(
        intel/tools/intel_noop_drm_shim.c
        intel/dev/{intel_device_info,intel_wa,i915/intel_device_info}.c
        drm-shim/{device,drm_shim}.c
        c11/impl/{threads_posix,time}.c
        util/{anon_file,futex,hash_table,log,os_file,os_misc,ralloc,set,simple_mtx,vma}.c
        util/u_{call_once,debug,printf,process}.c
    )
    # What Mesa's configuration finds with GCC and glibc.
    local found=(
        _GNU_SOURCE MAJOR_IN_SYSMACROS MESA_DEBUG=0 USE_GCC_ATOMIC_BUILTINS
        HAVE_{ENDIAN_H,LIBDRM,LINUX_FUTEX_H,MEMFD_CREATE,PROGRAM_INVOCATION_NAME,PTHREAD}
        HAVE_{SECURE_GETENV,STRUCT_TIMESPEC,SYSCONF}
        HAVE_FUNC_ATTRIBUTE_{PACKED,VISIBILITY} HAVE___BUILTIN_{FFS,FFSLL,POPCOUNT}
    )
    local folders=(. ../include intel intel/dev ../root/usr/include{,/libdrm})

    # Dropping unused code spares the rest of Mesa. No chip is described in JSON here.
    cc -w -shared -fPIC -fvisibility=hidden -ffunction-sections -fdata-sections \
        "${found[@]/#/-D}" "${folders[@]/#/-I}" "${sources[@]}" -lm \
        -Wl,--gc-sections,--no-undefined,--defsym=intel_device_info_from_json=0 \
        -o "../root/$libraries/libintel_noop_drm_shim.so"
)

say "Fetching the drivers of Mesa $mesa for AMD and Intel"
scratch=$(mktemp -d "$dir.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
download
build_intel_shim
mv root "$dir"
