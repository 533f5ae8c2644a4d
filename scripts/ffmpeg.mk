# How to compile and link against the built FFmpeg tree, private headers and
# symbols included. For makefiles that the top one starts after the build.

TREE = $(BUILD)/ffmpeg

include $(TREE)/ffbuild/config.mak

export PKG_CONFIG_PATH := $(BUILD)/toolchain/lib/pkgconfig:$(PKG_CONFIG_PATH)

FF_NAMES = avdevice avfilter avformat avcodec swresample swscale avutil
FF_LIBS  = $(foreach name,$(FF_NAMES),$(TREE)/lib$(name)/lib$(name).a)

# FFmpeg's headers count as system headers, so that warnings are about our code.
# Ours are found in the checkout first, as "libavfilter/avdenoise/NAME.h".
FF_CFLAGS = -I. -isystem $(TREE) -isystem $(TREE)/libavfilter -DHAVE_AV_CONFIG_H \
            $(subst -I./,-I$(TREE)/,$(CPPFLAGS)) $(CFLAGS)
FF_LDLIBS = $(FF_LIBS) $(LDFLAGS) $(foreach name,$(FF_NAMES),$(EXTRALIBS-$(name))) $(EXTRALIBS)

FILTER_SOURCES = $(sort $(shell find libavfilter -name '*.c'))
