# libavfilter/avdenoise/NAME.c
AVDENOISE_SOURCES = bases buffer collab compiler denoiser format frames gpu image \
                    motion nlm noise picture plan profile window
AVDENOISE_SOURCES += grain grain_file grain_params grain_shape

# libavfilter/vulkan/avdenoise/NAME.glsl: passes end in .comp, includes do not
AVDENOISE_SHADERS = block column common format match member noise shrink_fitted \
                    shrink_threshold shrink_weights vectors                     \
                    bilateral.comp collab.comp group.comp group_track.comp      \
                    guide.comp ingest.comp nlm.comp noise_fit.comp              \
                    noise_model.comp noise_sample.comp output.comp resolve.comp \
                    scene.comp search.comp search_coarse.comp track.comp

AVDENOISE_TEXT = $(AVDENOISE_SHADERS:%=vulkan/avdenoise/%.gen.o) avdenoise/layout.gen.o

OBJS-$(CONFIG_AVDENOISE_VULKAN_FILTER) += $(AVDENOISE_SOURCES:%=avdenoise/%.o) $(AVDENOISE_TEXT)

# The shaders are compiled at run time, so their text is embedded:
# a.comp.glsl becomes ff_avdenoise_a_comp_glsl_data[] and _len.
AVDENOISE_EMBED = $(BIN2C) $< $@ avdenoise_$(subst .,_,$(<F))

libavfilter/vulkan/avdenoise/%.gen.c: libavfilter/vulkan/avdenoise/%.glsl $(BIN2CEXE) | libavfilter/vulkan/avdenoise/
	$(AVDENOISE_EMBED)

libavfilter/avdenoise/layout.gen.c: libavfilter/avdenoise/layout.h $(BIN2CEXE) | libavfilter/avdenoise/
	$(AVDENOISE_EMBED)

.SECONDARY: $(AVDENOISE_TEXT:%.o=libavfilter/%.c)

clean::
	$(RM) $(CLEANSUFFIXES:%=libavfilter/avdenoise/%) $(CLEANSUFFIXES:%=libavfilter/vulkan/avdenoise/%)
