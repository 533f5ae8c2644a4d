# Builds the program that asks a driver about the kernels. The top Makefile
# starts this one after the build.

include scripts/ffmpeg.mk

WRAPS   = ff_vk_shader_link
VULKAN := $(shell PKG_CONFIG_PATH=$(PKG_CONFIG_PATH) pkg-config --libs vulkan)

$(BUILD)/tools/shader_stats: tools/shader_stats.c $(FF_LIBS)
	@mkdir -p $(@D)
	$(CC) $(FF_CFLAGS) -s -o $@ $< $(WRAPS:%=-Wl,--wrap=%) $(FF_LDLIBS) $(VULKAN)
