# The test passes. The top Makefile starts this one after the build, with our
# ffmpeg on PATH and a Vulkan driver chosen. CK_RUN_SUITE=NAME picks one suite.
# Cases tagged "slow" run only in test-plain, and "faults" only in test-sanitize.

include scripts/ffmpeg.mk

OUT_DIR = $(BUILD)/tests

TEST_SOURCES = $(wildcard tests/*.c tests/*/*.c)
TEST_CFLAGS := $(FF_CFLAGS) -g $(shell PKG_CONFIG_PATH=$(PKG_CONFIG_PATH) pkg-config --cflags check)
TEST_LDLIBS := $(FF_LDLIBS) $(shell PKG_CONFIG_PATH=$(PKG_CONFIG_PATH) pkg-config --libs check)
UNIT_WRAPS   = ff_avdn_compile ff_avdn_dispatch ff_avdn_queue_add
ALL_WRAPS   := $(UNIT_WRAPS) $(shell sed 's/\#.*//' tests/wraps.txt)
TEST_LDLIBS += $(UNIT_WRAPS:%=-Wl,--wrap=%)
SANITIZE     = -O1 -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all

LAVAPIPE = VK_DRIVER_FILES=$(shell scripts/vulkan-manifest.sh lavapipe)
VALIDATE = VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation VK_KHRONOS_VALIDATION_VALIDATE_SYNC=true \
           VK_KHRONOS_VALIDATION_SYNCVAL_SHADER_ACCESSES_HEURISTIC=true

PASSES = test-fit test-plain test-subgroup4 test-validation test-sanitize test-fate

# One pass at a time: lavapipe already uses every core.
test: $(OUT_DIR)/plain/check $(OUT_DIR)/sanitize/check
	+@for pass in $(PASSES); do echo "== $$pass"; $(MAKE) -f tests/tests.mk $$pass || exit; done

test-plain: $(OUT_DIR)/plain/check
	CK_EXCLUDE_TAGS=faults $<

test-subgroup4: $(OUT_DIR)/plain/check
	$(LAVAPIPE) LP_NATIVE_VECTOR_WIDTH=128 CK_EXCLUDE_TAGS='slow faults' $<

# The loader goes on without a layer that it cannot load, so that is tried first.
# The layer writes its messages to stdout. 09064 is drawn by FFmpeg's hwdownload.
test-validation: $(OUT_DIR)/plain/check
	@$(VALIDATE) VK_LOADER_DEBUG=layer ffmpeg -init_hw_device vulkan 2>&1 | \
	    grep -q 'Insert instance layer "VK_LAYER_KHRONOS_validation"' || \
	    { echo "error: the validation layer was not loaded" >&2; exit 1; }
	$(VALIDATE) CK_EXCLUDE_TAGS='slow faults' \
	    $< >$(OUT_DIR)/validation.log 2>&1; status=$$?; cat $(OUT_DIR)/validation.log; exit $$status
	@! grep -E 'Validation (Error|Warning)' $(OUT_DIR)/validation.log | grep -v -e -09064

# The driver stays loaded, or its globals would look like leaks.
test-sanitize: $(OUT_DIR)/sanitize/check
	$(LAVAPIPE) VK_LOADER_DISABLE_DYNAMIC_LIBRARY_UNLOADING=1 UBSAN_OPTIONS=print_stacktrace=1 \
	LSAN_OPTIONS=suppressions=$(CURDIR)/tests/lsan.supp:print_suppressions=0 CK_EXCLUDE_TAGS=slow $<

# Gen9, Tiger Lake, Arc, GCN 4 and RDNA 2. Intel's compiler takes most of a minute over the kernels
# of preset slow, so only its oldest chip gets those.
CHIPS = intel-skl/slow intel-tgl/veryfast intel-dg2/veryfast amd-polaris10/slow amd-navi21/slow

test-drivers: $(CHIPS:%=chip/%)

chip/%: fetch-drivers
	@$(VALIDATE) tests/drivers.sh $(*D) $(*F)

fetch-drivers:
	@scripts/fetch-drivers.sh

# tools/fit still finds the constants that it takes from the filter's source.
test-fit:
	python3 -B -m tools.fit.source

# For a machine that has a GPU, but no checkout: run bin/check there.
test-bundle: $(OUT_DIR)/plain/check
	scripts/bundle.sh $(OUT_DIR)/bundle $<

test-fate:
	+$(MAKE) -C $(TREE) fate-filter-avdenoise-vulkan

# The filter is linked alone first, so that FFmpeg's own calls are not redirected. This object
# then comes before libavfilter.a, and so replaces the filter's objects in it.
$(OUT_DIR)/plain/filter.o:    $(FILTER_SOURCES:%.c=$(TREE)/%.o)
$(OUT_DIR)/sanitize/filter.o: $(FILTER_SOURCES:%.c=$(OUT_DIR)/sanitize/%.o)
$(OUT_DIR)/plain/filter.o $(OUT_DIR)/sanitize/filter.o: tests/wraps.txt
	@mkdir -p $(@D)
	@$(CC) -r -nostdlib -o $@ $(filter %.o,$^) $(ALL_WRAPS:%=-Wl,--wrap=%)

$(OUT_DIR)/plain/check: $(TEST_SOURCES:%.c=$(OUT_DIR)/plain/%.o) $(OUT_DIR)/plain/filter.o $(FF_LIBS)
	@echo "LD      $@"
	@$(CC) -o $@ $(filter %.o,$^) $(TEST_LDLIBS)

# ASan calls dlopen() on FFmpeg's behalf, and only sees an old-style rpath.
$(OUT_DIR)/sanitize/check: $(TEST_SOURCES:%.c=$(OUT_DIR)/sanitize/%.o) \
                           $(OUT_DIR)/sanitize/filter.o $(FF_LIBS)
	@echo "LD      $@"
	@$(CC) $(SANITIZE) -o $@ $(filter %.o,$^) $(TEST_LDLIBS) -Wl,--disable-new-dtags

$(OUT_DIR)/plain/%.o: %.c
	@echo "CC      $@"
	@mkdir -p $(@D)
	@$(CC) $(TEST_CFLAGS) -MD -MP -MT $@ -c -o $@ $<

$(OUT_DIR)/sanitize/%.o: %.c
	@echo "CC      $@"
	@mkdir -p $(@D)
	@$(CC) $(TEST_CFLAGS) $(SANITIZE) -MD -MP -MT $@ -c -o $@ $<

-include $(shell find $(OUT_DIR)/plain $(OUT_DIR)/sanitize -name '*.d' 2>/dev/null)

# Mesa's shader cache ignores the vector width, and code of another width crashes.
test-subgroup4: export MESA_SHADER_CACHE_DIR = $(OUT_DIR)/mesa-128

.PHONY: test test-bundle test-drivers fetch-drivers $(PASSES)
