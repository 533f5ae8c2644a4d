# Builds avdenoise beside the ffmpeg that it runs. The top Makefile starts this one after that.

include scripts/ffmpeg.mk

OUT_DIR = $(BUILD)/command
OBJECTS = $(patsubst command/%.c,$(OUT_DIR)/%.o,$(wildcard command/*.c)) $(OUT_DIR)/version.o
COMPILE = $(CC) $(filter-out -DHAVE_AV_CONFIG_H,$(FF_CFLAGS)) -O2

# Like ffmpeg, it takes the shared libraries if there are any.
NEEDED    = avfilter avformat avcodec swresample swscale avutil
LIBRARIES = $(NEEDED:%=-L$(TREE)/lib%) $(NEEDED:%=-l%$(BUILDSUF)) \
            $(foreach name,$(NEEDED),$(EXTRALIBS-$(name))) $(EXTRALIBS)

ifeq ($(EXESUF),.exe)
OBJECTS += $(OUT_DIR)/manifest.o
endif

$(TREE)/avdenoise$(EXESUF): $(OBJECTS) $(NEEDED:%=$(TREE)/lib%/version.o)
	@echo "LD	$(@F)"
	@$(CC) -o $@ $(OBJECTS) $(LDFLAGS) $(LIBRARIES)

$(OUT_DIR)/%.o: command/%.c $(TREE)/config.h | $(OUT_DIR)
	@echo "CC	$<"
	@$(COMPILE) -MD -MP -MT $@ -c -o $@ $<

$(OUT_DIR)/version.o: VERSION | $(OUT_DIR)
	@echo "const char version[] = \"$$(cat $<)\";" | $(COMPILE) -x c -c -o $@ -

$(OUT_DIR)/manifest.o: command/avdenoise.manifest | $(OUT_DIR)
	@echo '1 24 "$<"' | $(WINDRES) -J rc -o $@

$(OUT_DIR):
	@mkdir -p $@

-include $(wildcard $(OUT_DIR)/*.d)
