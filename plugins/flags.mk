# What the C of the plugins needs beyond scripts/ffmpeg.mk. The target plugin-needs fetches it.

VERSION_PARTS = $(subst ., ,$(file <VERSION))
GLSLANG       = $(BUILD)/glslang

PLUGIN_CFLAGS = -isystem $(shell scripts/vapoursynth.sh)/include/vapoursynth \
                -isystem $(GLSLANG)/include \
                -DVERSION_MAJOR=$(word 1,$(VERSION_PARTS)) -DVERSION_MINOR=$(word 2,$(VERSION_PARTS))

plugin-needs:
	@scripts/vapoursynth.sh >/dev/null
	+@scripts/glslang.sh $(GLSLANG)

.PHONY: plugin-needs
