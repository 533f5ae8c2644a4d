# Drives the set-up and FFmpeg's own build. docs/building.md and docs/contributing/checks.md
# list the targets.

BUILD ?= build
override BUILD := $(abspath $(BUILD))
export BUILD

TREE = $(BUILD)/ffmpeg

# Sub-makes use every core, unless the caller gave -j.
JOBS    = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))
SUBMAKE = $(MAKE) --no-print-directory $(JOBS)

# FFmpeg's makefiles must not see variables such as OPTS or PREFIX.
MAKEOVERRIDES := $(filter V=% GEN=% SINCE=%,$(MAKEOVERRIDES))

all: $(BUILD)/config.mk
	@scripts/link-sources.sh
	+@$(SUBMAKE) -s -C $(TREE) all
	+@$(SUBMAKE) -s -f command/command.mk
	@ln -sf ../ffmpeg/avdenoise $(BUILD)/bin

$(BUILD)/config.mk: scripts/components.sh $(wildcard patches/*.patch patches/*/*.patch)
	@./configure --again

# File names and options are taken as they are typed, "$" included.
$(foreach name,IN OUT OPTS ENCODE,$(eval override export $(name) := $$(value $(name))))

run: all
	@scripts/with-env.sh scripts/run.sh $(ARGS)

plugins: all
	+@$(SUBMAKE) -s -f plugins/plugins.mk
	@scripts/plugin-notices.sh $(BUILD)/plugins

wheel: plugins
	@rm -f $(BUILD)/plugins/*.whl
	@python3 -B tools/make_wheel.py $(BUILD)/plugins/vapoursynth/libavdenoise.so $(BUILD)/plugins $(BUILD)/plugins

# Tests run side by side, so whatever one of them would install is installed first.
PACKAGING_NEEDS = aomenc patchelf x264

test: wheel
	@scripts/require.sh check lavapipe validation $(PACKAGING_NEEDS)
	+@scripts/with-env.sh $(SUBMAKE) -f tests/tests.mk $@

check: all
	@scripts/require.sh check
	+@scripts/with-env.sh $(SUBMAKE) --keep-going -f tests/tests.mk $@

test-packaging: wheel
	@scripts/require.sh $(PACKAGING_NEEDS)
	+@scripts/with-env.sh $(SUBMAKE) --keep-going -f tests/tests.mk $@

test-training: capture
	@scripts/require.sh lavapipe
	CAPTURE=$(BUILD)/capture/bin ENCODER=$(or $(ENCODER),/usr/bin/ffmpeg) scripts/with-env.sh \
	    scripts/python.sh "numpy PIL torch" -B -m unittest tests/training/test_training.py

test-mpv test-pipes: all
	@scripts/with-env.sh tests/packaging/run.sh players $(@:test-%=%)

distcheck: all
	@scripts/with-env.sh tests/packaging/run.sh slow

test-%: all
	@scripts/require.sh check lavapipe validation
	+@scripts/with-env.sh $(SUBMAKE) -f tests/tests.mk $@

fate-%: all
	+@scripts/with-env.sh $(SUBMAKE) -C $(TREE) $@

MEASURE = scripts/with-env.sh scripts/python.sh numpy tools/$@.py --cache $(BUILD)/cache $(CLIPS) $(ARGS)

quality: all
	@scripts/require.sh x264
	@$(MEASURE)

bench: all
	@scripts/require.sh lavapipe x264
	@$(MEASURE) --lavapipe "$$(scripts/vulkan-manifest.sh lavapipe)"

shader-stats: all
	+@$(SUBMAKE) -s -f tools/shader_stats.mk
	@scripts/with-env.sh python3 -B tools/shader_stats.py $(BUILD)/tools/shader_stats $(ARGS)

capture: all
	+@$(SUBMAKE) -f tools/train/capture/capture.mk

bundle: all
	@scripts/bundle.sh $(BUILD)/bundle

PREFIX = $(shell sed -n 's/^PREFIX = //p' $(BUILD)/config.mk)

# The plugins need more to build, so they are installed only by those who have asked for them.
install: all $(filter plugins,$(MAKECMDGOALS) $(notdir $(wildcard $(BUILD)/plugins)))
	@scripts/install.sh "$(DESTDIR)$(PREFIX)" $(if $(filter 1,$(SHADOW)),--shadow)

uninstall: $(BUILD)/config.mk
	@scripts/uninstall.sh "$(DESTDIR)$(PREFIX)"

dist: all
	@scripts/dist.sh $(BUILD)/dist

release:
	+@scripts/release.sh $(BUILD)/release $(ARGS)

windows:
	+@scripts/windows/build.sh $(ARGS)

windows-plugins:
	+@scripts/windows/plugins.sh

test-windows: all windows windows-plugins
	@scripts/require.sh lavapipe
	+@scripts/with-env.sh tests/packaging/run.sh windows

series:
	@scripts/series.sh $(BUILD)/series

lint: all
	@scripts/require.sh check
	+@$(SUBMAKE) --keep-going -f scripts/lint.mk

lint-windows: all
	@scripts/require.sh check
	+@scripts/windows/lint.sh

format:
	@python3 tools/format.py --write

clean:
	rm -rf $(addprefix $(BUILD)/,bundle cache capture command demo dist drivers series tests tools)
	rm -rf $(addprefix $(BUILD)/,full glslang plugin-objects plugins release windows) $(TREE)/avdenoise
	+@[ ! -f $(BUILD)/config.mk ] || $(SUBMAKE) -C $(TREE) clean

distclean:
	rm -rf $(BUILD)

.PHONY: all run check test test-packaging test-training test-mpv test-pipes distcheck quality bench shader-stats capture \
        bundle install uninstall dist series lint lint-windows format clean distclean
.PHONY: plugins wheel release windows windows-plugins test-windows
