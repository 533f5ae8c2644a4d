# Links a DLL for each folder of plugins/. plugins.sh starts this one, with VapourSynth's headers
# in the folder HEADERS.

include scripts/ffmpeg.mk

HOSTS         = $(patsubst plugins/%/exports.map,%,$(wildcard plugins/*/exports.map))
OUT_DIR       = $(BUILD)/plugin-objects
ARCHIVES      = $(foreach name,avfilter swscale avutil,$(TREE)/lib$(name)/lib$(name).a)
VERSION_PARTS = $(subst ., ,$(file <VERSION))

# The sysroot has shaderc.c as a library.
SHARED  = $(filter-out plugins/shaderc.c,$(wildcard plugins/*.c))
objects = $(patsubst plugins/%.c,$(OUT_DIR)/%.o,$(SHARED) $(wildcard plugins/$(1)/*.c))

all: $(HOSTS:%=$(BUILD)/plugins/%/avdenoise.dll)

.SECONDARY:
.SECONDEXPANSION:

$(BUILD)/plugins/%/avdenoise.dll: $$(call objects,$$*) $(OUT_DIR)/%.def $(ARCHIVES)
	@echo "LD	$*/$(@F)"
	@mkdir -p $(@D)
	@$(CC) -shared -s -o $@ $^ $(LDFLAGS) \
	    $(EXTRALIBS-avfilter) $(EXTRALIBS-swscale) $(EXTRALIBS-avutil)

$(OUT_DIR)/%.def: plugins/%/exports.map
	@mkdir -p $(@D)
	@{ echo EXPORTS; tr -d '\n' <$< | sed 's/.*global:\(.*\)local:.*/\1/' | tr ';' '\n'; } >$@

$(OUT_DIR)/%.o: plugins/%.c $(TREE)/config.h VERSION
	@echo "CC	$<"
	@mkdir -p $(@D)
	@$(CC) $(FF_CFLAGS) -isystem $(HEADERS) -DVERSION_MAJOR=$(word 1,$(VERSION_PARTS)) \
	    -DVERSION_MINOR=$(word 2,$(VERSION_PARTS)) -MD -MP -MT $@ -c -o $@ $<

-include $(wildcard $(OUT_DIR)/*.d $(OUT_DIR)/*/*.d)
