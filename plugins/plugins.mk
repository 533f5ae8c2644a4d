# Builds the plugins. The top Makefile starts this one after FFmpeg's build.

include scripts/ffmpeg.mk
include plugins/flags.mk

OUT_DIR = $(BUILD)/plugin-objects
PLUGINS = $(addprefix $(BUILD)/plugins/,vapoursynth/libavdenoise.so frei0r/avdenoise.so)

# The objects and the exports of the plugin for a host.
parts = $(patsubst plugins/%.c,$(OUT_DIR)/%.o,$(wildcard plugins/*.c plugins/$(1)/*.c)) \
        plugins/$(1)/exports.map

.DEFAULT_GOAL = all
all: $(PLUGINS)

# All but the C library is linked in and hidden, so that it cannot meet another FFmpeg in the host.
ARCHIVES = $(foreach name,avfilter swscale avutil,$(TREE)/lib$(name)/lib$(name).a)
STATIC   = -L$(GLSLANG)/lib -lglslang -lglslang-default-resource-limits -lz -lstdc++ -latomic

.SECONDEXPANSION:

$(PLUGINS): $$(call parts,$$(notdir $$(@D))) $(ARCHIVES)
	@echo "LD	$(notdir $(@D))/$(@F)"
	@mkdir -p $(@D)
	@$(CC) -shared -s -o $@ $(filter-out %.map,$^) -L$(BUILD)/toolchain/lib -static-libgcc \
	    -Wl,-Bstatic $(STATIC) -Wl,-Bdynamic -pthread -ldl -lm \
	    -Wl,--version-script=$(filter %.map,$^) \
	    -Wl,-Bsymbolic,--gc-sections,--no-undefined,-z,noexecstack

$(OUT_DIR)/%.o: plugins/%.c $(TREE)/config.h VERSION | plugin-needs
	@echo "CC	$<"
	@mkdir -p $(@D)
	@$(CC) $(FF_CFLAGS) $(PLUGIN_CFLAGS) -MD -MP -MT $@ -c -o $@ $<

-include $(wildcard $(OUT_DIR)/*.d $(OUT_DIR)/*/*.d)

.PHONY: all
