# The lists name files in libavfilter/avdenoise, less their extension: C files,
# GLSL files, headers that both languages include, and the weights of networks.

AVDENOISE_LAYOUTS += layout
AVDENOISE_SOURCES += pixel_format
AVDENOISE_SOURCES += plan
AVDENOISE_SOURCES += hwframes negotiation repack

AVDENOISE_SOURCES += $(addprefix vulkan/, buffer compiler gpu hazards kernel profile queue views)
AVDENOISE_SHADERS += $(addprefix vulkan/, kernel)

AVDENOISE_SOURCES += $(addprefix stages/, bases picture stage)
AVDENOISE_SHADERS += $(addprefix stages/, common real8)

AVDENOISE_SOURCES += $(addprefix stages/io/, io)
AVDENOISE_SHADERS += $(addprefix stages/io/, ingest.comp output.comp texel)

AVDENOISE_SOURCES += $(addprefix stages/motion/, motion)
AVDENOISE_SHADERS += $(addprefix stages/motion/, guide.comp scene.comp search.comp track.comp)
AVDENOISE_SHADERS += $(addprefix stages/motion/, search_coarse.comp block match vectors)

AVDENOISE_SOURCES += $(addprefix stages/graphics/, graphics)
AVDENOISE_SHADERS += $(addprefix stages/graphics/, graphics_traits.comp graphics_cells.comp cells)
AVDENOISE_SHADERS += $(addprefix stages/graphics/, graphics_boxes.comp graphics_mask.comp mask)
AVDENOISE_LAYOUTS += $(addprefix stages/graphics/, graphics_layout)

AVDENOISE_SOURCES += $(addprefix stages/noise/, noise)
AVDENOISE_SHADERS += $(addprefix stages/noise/, noise_sample.comp samples noise_model.comp model)
AVDENOISE_SHADERS += $(addprefix stages/noise/, noise_fit.comp noise_result.comp noise_zones.comp)
AVDENOISE_SHADERS += $(addprefix stages/noise/, fit fit_weigh grid guess model_zones noise_start.comp)
AVDENOISE_SHADERS += $(addprefix stages/noise/, correlation)
AVDENOISE_LAYOUTS += $(addprefix stages/noise/, noise_layout)

AVDENOISE_SOURCES += $(addprefix stages/collab/, collab)
AVDENOISE_SHADERS += $(addprefix stages/collab/, group.comp group_track.comp grouping member)
AVDENOISE_SHADERS += $(addprefix stages/collab/, collab.comp exchange resolve.comp)
AVDENOISE_SHADERS += $(addprefix stages/collab/, shrink_fitted shrink_threshold shrink_weights)
AVDENOISE_LAYOUTS += $(addprefix stages/collab/, collab_layout)

AVDENOISE_SOURCES += $(addprefix stages/nlm/, nlm)
AVDENOISE_SHADERS += $(addprefix stages/nlm/, bilateral.comp nlm.comp)

AVDENOISE_SOURCES += $(addprefix stages/polish/, network polish)
AVDENOISE_SHADERS += $(addprefix stages/polish/, gather.comp figures.comp evidence tensor)
AVDENOISE_SHADERS += $(addprefix stages/polish/, embed.comp convolve.comp mix.comp dense)
AVDENOISE_SHADERS += $(addprefix stages/polish/, convolve_matrix convolve_plain)
AVDENOISE_LAYOUTS += $(addprefix stages/polish/, polish_layout)
AVDENOISE_WEIGHTS += $(addprefix stages/polish/, small large)

AVDENOISE_SOURCES += $(addprefix stages/temporal/, temporal)
AVDENOISE_SHADERS += $(addprefix stages/temporal/, temporal_mean.comp temporal_shrink.comp)

AVDENOISE_SOURCES += $(addprefix stages/settle/, settle)
AVDENOISE_SHADERS += $(addprefix stages/settle/, settle.comp settled)

AVDENOISE_SOURCES += $(addprefix stages/tally/, tally)
AVDENOISE_SHADERS += $(addprefix stages/tally/, tally_rows.comp tally_total.comp)
AVDENOISE_LAYOUTS += $(addprefix stages/tally/, tally_layout)

AVDENOISE_SOURCES += $(addprefix stages/infer/, infer)
AVDENOISE_SHADERS += $(addprefix stages/infer/, infer.comp)

AVDENOISE_SOURCES += $(addprefix stages/dirt/, dirt)
AVDENOISE_SHADERS += $(addprefix stages/dirt/, dirt_find.comp dirt_judge.comp dirt_fill.comp)
AVDENOISE_SHADERS += $(addprefix stages/dirt/, witnesses)
AVDENOISE_LAYOUTS += $(addprefix stages/dirt/, dirt_layout)

AVDENOISE_SOURCES += $(addprefix stages/flicker/, flicker)
AVDENOISE_SHADERS += $(addprefix stages/flicker/, flicker_measure.comp flicker_smooth.comp)
AVDENOISE_SHADERS += $(addprefix stages/flicker/, flicker_apply.comp)
AVDENOISE_LAYOUTS += $(addprefix stages/flicker/, flicker_layout)

AVDENOISE_SOURCES += $(addprefix schedule/, cadence denoiser repeats sweeps window)

AVDENOISE_SOURCES += $(addprefix grain/, file output params shape table)

OBJS-$(CONFIG_AVDENOISE_VULKAN_FILTER) += $(AVDENOISE_SOURCES:%=avdenoise/%.o) avdenoise/shaders.o \
                                          $(AVDENOISE_WEIGHTS:%=avdenoise/%.weights.o)

# The shaders are compiled at run time, so their text is embedded: of each file
# its name and its content, both ending in a zero byte.
AVDENOISE_TEXT = $(AVDENOISE_LAYOUTS:%=libavfilter/avdenoise/%.h) \
                 $(AVDENOISE_SHADERS:%=libavfilter/avdenoise/%.glsl)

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
