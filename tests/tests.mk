# The test passes. The top Makefile starts this one after the build, with our
# ffmpeg on PATH and a Vulkan driver chosen. CK_RUN_SUITE=NAME picks one suite.

include scripts/ffmpeg.mk

OUT_DIR = $(BUILD)/tests

TEST_SOURCES = $(filter-out tests/layer/%,$(wildcard tests/*.c tests/*/*.c))
TEST_CFLAGS := $(FF_CFLAGS) -g $(shell PKG_CONFIG_PATH=$(PKG_CONFIG_PATH) pkg-config --cflags check)
TEST_LDLIBS := $(FF_LDLIBS) $(shell PKG_CONFIG_PATH=$(PKG_CONFIG_PATH) pkg-config --libs check)
UNIT_WRAPS   = ff_avdn_compile ff_avdn_dispatch ff_avdn_queue_add ff_avdn_texel_pool_init
ALL_WRAPS   := $(UNIT_WRAPS) $(shell sed 's/\#.*//' tests/wraps.txt)
TEST_LDLIBS += $(UNIT_WRAPS:%=-Wl,--wrap=%)
SANITIZE     = -O1 -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all

LAVAPIPE = VK_DRIVER_FILES=$(shell scripts/vulkan-manifest.sh lavapipe)
VALIDATE = VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation VK_KHRONOS_VALIDATION_VALIDATE_SYNC=true \
           VK_KHRONOS_VALIDATION_SYNCVAL_SHADER_ACCESSES_HEURISTIC=true

ON_LAVAPIPE = $(findstring lvp_icd,$(VK_DRIVER_FILES))

# Vulkan processes crawl when they share a GPU, so there they take turns.
TURN = $(if $(ON_LAVAPIPE),,flock $(OUT_DIR))

# keep FOLDER[,LAYERS ABOVE]: turns on our layer, which keeps lavapipe's binaries between processes.
keep = VK_ADD_LAYER_PATH='$(VK_ADD_LAYER_PATH):$(OUT_DIR)/layer' AVDENOISE_BINARIES=$(OUT_DIR)/store/$(1) \
       VK_INSTANCE_LAYERS=$(2:%=%:)VK_LAYER_AVDENOISE_binaries
KEEP  = $(if $(ON_LAVAPIPE),$(call keep,binaries))
LAYER = $(OUT_DIR)/layer/binaries.so

PASSES    = plain subgroup4 sanitize validation
PACKAGING = $(patsubst tests/packaging/quick/%.sh,packaging/%,$(wildcard tests/packaging/quick/*.sh))

test: $(PASSES:%=test-%) test-packaging test-fate
	@cd $(OUT_DIR)/logs && grep -r ' s CPU ' $(PASSES) | sed -E 's/(.*)\.log:(.*)/\2  \1/' | \
	    sort -rn >../times.txt
	@echo "All passed. The time of each test is in $(OUT_DIR)/times.txt."

# What has changed since this commit, whether it is committed, staged or new.
SINCE  ?= HEAD
CHANGED = $(shell git diff --name-only --relative $(SINCE) -- && git ls-files --others --exclude-standard)

check: check-suites check-lint

check-suites: $(OUT_DIR)/plain/check | check-since $(LAYER)
	+@$(MAKE) -f tests/tests.mk \
	    $(addprefix plain/,$(filter $(shell tests/affected.sh $(CHANGED)),$(call suites,plain)))

check-lint: | check-since
	+@$(MAKE) -f scripts/lint.mk FILES='$(wildcard $(CHANGED))'

check-since:
	@git rev-parse --verify --quiet '$(SINCE)^{commit}' >/dev/null || \
	    { echo "error: make check needs a git checkout in which $(SINCE) is a commit" >&2; exit 1; }

# The tags that each pass leaves out.
SKIP_plain      = faults
SKIP_subgroup4  = slow faults
SKIP_validation = slow faults
SKIP_sanitize   = slow

# Each suite of a pass is a job, named PASS/SUITE. What Check's variables choose is one job.
CHOSEN = $(CK_RUN_SUITE)$(CK_RUN_CASE)$(CK_INCLUDE_TAGS)
suites = $(or $(shell $(firstword $^) --list | grep -v $(SKIP_$(1):%=-e ' %$$') | cut -d' ' -f1 | uniq), \
              $(error $^ lists no suite))
LOGGED = $(if $(filter chosen,$*),,CK_RUN_SUITE=$*) CK_EXCLUDE_TAGS='$(SKIP_$(@D))' $(TURN) tests/logged.sh $@

test-plain test-subgroup4 test-validation: $(OUT_DIR)/plain/check
test-sanitize: $(OUT_DIR)/sanitize/check
test-validation: | layer-loads

$(PASSES:%=test-%): test-%: | $(LAYER)
	@rm -rf $(OUT_DIR)/logs/$*
	+@$(MAKE) -f tests/tests.mk $(addprefix $*/,$(if $(CHOSEN),chosen,$(call suites,$*)))

# On lavapipe, these two passes also put each buffer against a guard page, one on each side.
plain/%:
	@$(KEEP) AVDENOISE_GUARD=end $(LOGGED) $(OUT_DIR)/plain/check

# Mesa's shader cache ignores the vector width, and code of another width crashes.
subgroup4/%:
	@$(LAVAPIPE) LP_NATIVE_VECTOR_WIDTH=128 MESA_SHADER_CACHE_DIR=$(OUT_DIR)/mesa-128 \
	    $(call keep,binaries-128) AVDENOISE_GUARD=start $(LOGGED) $(OUT_DIR)/plain/check

# The layer and the sanitizers are slow to start and to end, so a suite shares one process there.
# Check then has no time limit of its own.
TOGETHER = env CK_FORK=no timeout --foreground --verbose -s KILL 3600

VALIDATE_AND_KEEP = $(VALIDATE) $(if $(ON_LAVAPIPE),$(call keep,binaries,VK_LAYER_KHRONOS_validation))

validation/%:
	@$(VALIDATE_AND_KEEP) $(LOGGED) tests/validated.sh $(TOGETHER) $(OUT_DIR)/plain/check

# The loader goes on without a layer that it cannot load.
layer-loads: | $(LAYER)
	@$(VALIDATE_AND_KEEP) VK_LOADER_DEBUG=layer ffmpeg -init_hw_device vulkan 2>&1 | \
	    grep -q 'Insert instance layer "VK_LAYER_KHRONOS_validation"' || \
	    { echo "error: the validation layer was not loaded" >&2; exit 1; }

# The driver stays loaded, or its globals would look like leaks.
sanitize/%:
	@$(LAVAPIPE) VK_LOADER_DISABLE_DYNAMIC_LIBRARY_UNLOADING=1 UBSAN_OPTIONS=print_stacktrace=1 \
	    LSAN_OPTIONS=suppressions=$(CURDIR)/tests/lsan.supp:print_suppressions=0 \
	    $(call keep,binaries) $(LOGGED) $(TOGETHER) $(OUT_DIR)/sanitize/check

test-packaging: $(PACKAGING)

$(PACKAGING): packaging/%: | $(LAYER)
	@$(KEEP) $(TURN) tests/packaging/run.sh quick $*

# Gen9, Tiger Lake, Arc, GCN 4 and RDNA 2. Intel's compiler takes most of a minute over the kernels
# of preset slow, so only its oldest chip gets those.
CHIPS = intel-skl/slow intel-tgl/medium intel-dg2/medium amd-polaris10/slow amd-navi21/slow

test-drivers: $(CHIPS:%=chip/%)

chip/%: fetch-drivers
	@$(VALIDATE) tests/drivers.sh $(*D) $(*F)

fetch-drivers:
	@scripts/fetch-drivers.sh

# For a machine that has a GPU, but no checkout: run suites.sh there.
test-bundle: $(OUT_DIR)/plain/check
	scripts/bundle.sh $(OUT_DIR)/bundle $<
	install tests/suites.sh $(OUT_DIR)/bundle

test-fate:
	+@$(MAKE) -C $(TREE) fate-filter-avdenoise-vulkan

# The keys of stored SPIR-V do not cover the options in compiler.c. And no SPIR-V is of use once a
# shader has changed.
$(OUT_DIR)/store/.emptied: libavfilter/avdenoise/vulkan/compiler.c $(TREE)/libavfilter/avdenoise/shaders.o
	@rm -rf $(@D) && mkdir -p $(@D) && touch $@

# Its copy of libavutil is hidden from the program that loads it.
$(LAYER): $(addprefix $(OUT_DIR)/layer/tests/,layer/binaries.o store.o) tests/layer/binaries.json \
          | $(OUT_DIR)/store/.emptied
	@echo "LD      $@"
	@cp $(filter %.json,$^) $(@D)
	@$(CC) -shared -o $@ $(filter %.o,$^) $(TREE)/libavutil/libavutil.a -lm -pthread \
	    -Wl,--exclude-libs,ALL,-Bsymbolic,--no-undefined

# The filter is linked alone first, so that FFmpeg's own calls are not redirected. This object
# then comes before libavfilter.a, and so replaces the filter's objects in it.
$(OUT_DIR)/plain/filter.o:    $(FILTER_SOURCES:%.c=$(TREE)/%.o)
$(OUT_DIR)/sanitize/filter.o: $(FILTER_SOURCES:%.c=$(OUT_DIR)/sanitize/%.o)
$(OUT_DIR)/plain/filter.o $(OUT_DIR)/sanitize/filter.o: tests/wraps.txt | $(OUT_DIR)/store/.emptied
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

$(OUT_DIR)/layer/%.o: %.c
	@echo "CC      $@"
	@mkdir -p $(@D)
	@$(CC) $(FF_CFLAGS) -fPIC -MD -MP -MT $@ -c -o $@ $<

$(OUT_DIR)/sanitize/%.o: %.c
	@echo "CC      $@"
	@mkdir -p $(@D)
	@$(CC) $(TEST_CFLAGS) $(SANITIZE) -MD -MP -MT $@ -c -o $@ $<

-include $(shell find $(addprefix $(OUT_DIR)/,plain layer sanitize) -name '*.d' 2>/dev/null)

.PHONY: test check check-suites check-lint check-since layer-loads $(PASSES:%=test-%)
.PHONY: test-packaging test-fate test-bundle test-drivers fetch-drivers
