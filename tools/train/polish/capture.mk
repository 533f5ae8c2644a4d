# Builds the program that records the input of the polish network. The top
# Makefile starts this one after the build.

include scripts/ffmpeg.mk

WRAPS = ff_avdn_io_ingest ff_avdn_unet_run

capture: $(BUILD)/polish/capture
	scripts/bundle.sh $(BUILD)/polish/bundle $<

$(BUILD)/polish/capture: tools/train/polish/capture.c $(FF_LIBS)
	@mkdir -p $(@D)
	$(CC) $(FF_CFLAGS) -s -o $@ $< $(WRAPS:%=-Wl,--wrap=%) $(FF_LDLIBS)

.PHONY: capture
