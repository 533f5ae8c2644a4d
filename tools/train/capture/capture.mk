# Builds the programs that record the inputs of the networks, one for each. The top Makefile
# starts this one after the build.

include scripts/ffmpeg.mk

FOLDER = tools/train/capture

capture: $(BUILD)/tools/capture-steer $(BUILD)/tools/capture-polish
	scripts/bundle.sh $(BUILD)/capture $^

$(BUILD)/tools/capture-%: $(addprefix $(FOLDER)/,%.c main.c recorder.c recorder.h) $(FF_LIBS)
	@mkdir -p $(@D)
	$(CC) $(FF_CFLAGS) -s -o $@ $(filter %.c,$^) $(FF_LDLIBS) \
	    $$(sed -n 's/^WRAPPED(\(.*\));/-Wl,--wrap=\1/p' $(filter %.c,$^))

.PHONY: capture
