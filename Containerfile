# An image of ffmpeg with the filter. docs/containers.md has the flags that give it a GPU.

FROM debian:13-slim AS build

RUN apt-get update && apt-get install --yes --no-install-recommends \
        build-essential ca-certificates curl pkg-config xz-utils nasm patchelf \
        libvulkan-dev spirv-headers libshaderc-dev glslc libdav1d-dev zlib1g-dev \
        libx264-dev libx265-dev libsvtav1enc-dev libaom-dev libopus-dev \
        libdrm-dev libva-dev libffmpeg-nvenc-dev

# Debian 13's libplacebo is older than FFmpeg asks for.
ARG CONFIGURE="--full --disable-libplacebo"

WORKDIR /source
COPY . .
RUN ./configure $CONFIGURE && make install DESTDIR=/staged SHADOW=1

FROM debian:13-slim

# Mesa drives AMD and Intel GPUs, and has lavapipe. NVIDIA's driver is mounted by the container
# engine, and loads only where libEGL and libXext are.
RUN apt-get update && apt-get install --yes --no-install-recommends \
        mesa-vulkan-drivers va-driver-all libegl1 libxext6 && \
    rm -rf /var/lib/apt/lists/*

COPY --from=build /staged/ /

# NVIDIA's Vulkan driver is part of "graphics", and NVENC and NVDEC are "video".
ENV NVIDIA_DRIVER_CAPABILITIES=compute,graphics,utility,video

# Drivers keep compiled shaders here. A user that the image does not know has no home.
ENV XDG_CACHE_HOME=/cache
RUN install --directory --mode=1777 /cache

WORKDIR /data
ENTRYPOINT ["ffmpeg"]
