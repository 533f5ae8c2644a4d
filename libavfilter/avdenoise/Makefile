# The lists name files in libavfilter/avdenoise, less their extension: C files,
# and the weights of networks. Each folder comes after those that it needs.

AVDENOISE_SOURCES += pixel_format
AVDENOISE_SOURCES += options plan
AVDENOISE_SOURCES += hwframes negotiation repack

AVDENOISE_SOURCES += $(addprefix vulkan/, buffer compiler gpu hazards kernel profile queue texels)

AVDENOISE_SOURCES += $(addprefix stages/, bases picture stage)
AVDENOISE_SOURCES += $(addprefix stages/io/, io)
AVDENOISE_SOURCES += $(addprefix stages/network/, chain graph network)
AVDENOISE_SOURCES += $(addprefix stages/motion/, motion)
AVDENOISE_SOURCES += $(addprefix stages/steer/, borrow steer)
AVDENOISE_WEIGHTS += $(addprefix stages/steer/, steer)
AVDENOISE_SOURCES += $(addprefix stages/collab/, collab)
AVDENOISE_SOURCES += $(addprefix stages/nlm/, nlm)
AVDENOISE_SOURCES += $(addprefix stages/polish/, polish unet)
AVDENOISE_WEIGHTS += $(addprefix stages/polish/, small large)
AVDENOISE_SOURCES += $(addprefix stages/temporal/, temporal)
AVDENOISE_SOURCES += $(addprefix stages/settle/, settle)
AVDENOISE_SOURCES += $(addprefix stages/dirt/, dirt)
AVDENOISE_SOURCES += $(addprefix stages/flicker/, flicker)
AVDENOISE_SOURCES += $(addprefix stages/blend/, blend)

AVDENOISE_SOURCES += $(addprefix schedule/, cadence denoiser hold repeats stage_table stages)
AVDENOISE_SOURCES += $(addprefix schedule/, sweeps window)

AVDENOISE_SOURCES += $(addprefix grain/, file output params shape table)

AVDENOISE_SOURCES += engine

OBJS-$(CONFIG_AVDENOISE_VULKAN_FILTER) += $(AVDENOISE_SOURCES:%=avdenoise/%.o) avdenoise/shaders.o \
                                          $(AVDENOISE_WEIGHTS:%=avdenoise/%.weights.o)

# C includes the shaders for their interfaces.
AVDENOISE_INCLUDE = -I$(SRC_PATH)/libavfilter/avdenoise
libavfilter/avdenoise/%.o:         CPPFLAGS += $(AVDENOISE_INCLUDE)
libavfilter/vf_avdenoise_vulkan.o: CPPFLAGS += $(AVDENOISE_INCLUDE)

# The shaders are compiled at run time, so their text is embedded: of each file
# its name and its content, both ending in a zero byte.
AVDENOISE_TEXT = $(sort $(wildcard $(addprefix $(SRC_PATH)/libavfilter/avdenoise/shaders/, \
                                               *.h *.glsl */*.h */*.glsl)))

libavfilter/avdenoise/shaders.txt: $(AVDENOISE_TEXT) $(SRC_PATH)/libavfilter/avdenoise/Makefile \
                                 | libavfilter/avdenoise/
	$(Q)for f in $(filter-out %Makefile,$^); do printf '%s\0' $${f##*/}; cat $$f; printf '\0'; done >$@

libavfilter/avdenoise/shaders.c: libavfilter/avdenoise/shaders.txt $(BIN2CEXE)
	$(BIN2C) $< $@ avdenoise_shaders

libavfilter/avdenoise/%.weights.c: $(SRC_PATH)/libavfilter/avdenoise/%.weights $(BIN2CEXE)
	$(Q)mkdir -p $(@D)
	$(BIN2C) $< $@ avdenoise_$(*F)_weights

.SECONDARY: $(AVDENOISE_WEIGHTS:%=libavfilter/avdenoise/%.weights.c)

AVDENOISE_FOLDERS = $(sort $(dir $(AVDENOISE_SOURCES:%=libavfilter/avdenoise/%)))

clean::
	$(RM) $(foreach folder,$(AVDENOISE_FOLDERS),$(CLEANSUFFIXES:%=$(folder)%))
	$(RM) libavfilter/avdenoise/shaders.txt libavfilter/avdenoise/shaders.c
	$(RM) $(AVDENOISE_WEIGHTS:%=libavfilter/avdenoise/%.weights.c)

# A dependency file may name a shader that has gone.
$(SUBDIR)avdenoise/shaders/%.glsl:
	@:
