# Builds the plugins. The top Makefile starts this one after FFmpeg's build.

include scripts/ffmpeg.mk
include plugins/flags.mk

OUT_DIR = $(BUILD)/plugin-objects
PLUGIN  = $(BUILD)/plugins/vapoursynth/libavdenoise.so
OBJECTS = $(patsubst plugins/%.c,$(OUT_DIR)/%.o,$(wildcard plugins/*.c plugins/vapoursynth/*.c))
EXPORTS = plugins/vapoursynth/exports.map

.DEFAULT_GOAL = $(PLUGIN)

# All but the C library is linked in and hidden, so that it cannot meet another FFmpeg in the host.
ARCHIVES = $(foreach name,avfilter swscale avutil,$(TREE)/lib$(name)/lib$(name).a)
STATIC   = -L$(GLSLANG)/lib -lglslang -lglslang-default-resource-limits -lz -lstdc++ -latomic

$(PLUGIN): $(OBJECTS) $(ARCHIVES) $(EXPORTS)
	@echo "LD	$(@F)"
	@mkdir -p $(@D)
	@$(CC) -shared -s -o $@ $(OBJECTS) $(ARCHIVES) -L$(BUILD)/toolchain/lib -static-libgcc \
	    -Wl,-Bstatic $(STATIC) -Wl,-Bdynamic -pthread -ldl -lm \
	    -Wl,--version-script=$(EXPORTS),-Bsymbolic,--gc-sections,--no-undefined,-z,noexecstack

$(OUT_DIR)/%.o: plugins/%.c $(TREE)/config.h VERSION | plugin-needs
	@echo "CC	$<"
	@mkdir -p $(@D)
	@$(CC) $(FF_CFLAGS) $(PLUGIN_CFLAGS) -MD -MP -MT $@ -c -o $@ $<

-include $(OBJECTS:.o=.d)
