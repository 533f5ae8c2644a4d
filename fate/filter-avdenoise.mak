# Devices round differently, so no reference holds filtered pixels. Each graph
# lets a frame of the clean source through only if its result passes a check.

AVDENOISE_SOURCE = testsrc2=s=128x96:r=25:d=0.4,format=yuv420p

# A sigma of 11.3, and a PSNR of 27.2 dB.
AVDENOISE_NOISE = noise=alls=20:allf=t

AVDENOISE_ON_GPU = hwupload,avdenoise_vulkan=$(1),hwdownload,format=yuv420p
AVDENOISE_KEEP   = metadata=select:key=lavfi.$(1):function=$(2):value=$(3)
AVDENOISE_RUN    = framecrc -init_hw_device vulkan -lavfi

# Takes filters, and the least PSNR of a frame: about 1.5 dB under what is reached.
AVDENOISE_REACHES = $(AVDENOISE_RUN) "$(AVDENOISE_SOURCE),split[clean][noisy];[noisy]$(AVDENOISE_NOISE),$(1)[out];[clean][out]psnr,$(call AVDENOISE_KEEP,psnr.psnr_avg,greater,$(2))"

FATE_AVDENOISE += fate-filter-avdenoise-vulkan-default
fate-filter-avdenoise-vulkan-default: CMD = $(call AVDENOISE_REACHES,$(call AVDENOISE_ON_GPU,preset=medium),34.3)

FATE_AVDENOISE += fate-filter-avdenoise-vulkan-software
fate-filter-avdenoise-vulkan-software: CMD = $(call AVDENOISE_REACHES,avdenoise_vulkan,34.3)

FATE_AVDENOISE += fate-filter-avdenoise-vulkan-best
fate-filter-avdenoise-vulkan-best: CMD = $(call AVDENOISE_REACHES,$(call AVDENOISE_ON_GPU,grouping=best:shrink=hard:sigma=11),33.4)

FATE_AVDENOISE += fate-filter-avdenoise-vulkan-nlmhq
fate-filter-avdenoise-vulkan-nlmhq: CMD = $(call AVDENOISE_REACHES,$(call AVDENOISE_ON_GPU,algo=nlmhq:patch=1),32.8)

# The measured noise is within 10%. Without strength, the pixels are exact.
FATE_AVDENOISE += fate-filter-avdenoise-vulkan-sigma
fate-filter-avdenoise-vulkan-sigma: CMD = $(AVDENOISE_RUN) "$(AVDENOISE_SOURCE),$(AVDENOISE_NOISE),$(call AVDENOISE_ON_GPU,strength=0),$(call AVDENOISE_KEEP,avdenoise.sigma_y,greater,10.2),$(call AVDENOISE_KEEP,avdenoise.sigma_y,less,12.4)"

$(filter-out %-sigma,$(FATE_AVDENOISE)): REF = $(SRC_PATH)/tests/ref/fate/filter-avdenoise-vulkan-clean
$(FATE_AVDENOISE): ffmpeg$(PROGSSUF)$(EXESUF)

FATE_AVDENOISE-$(call FILTERFRAMECRC, AVDENOISE_VULKAN FORMAT HWDOWNLOAD HWUPLOAD METADATA NOISE PSNR SPLIT TESTSRC2, FFMPEG) += $(FATE_AVDENOISE)

FATE_HW-yes += $(FATE_AVDENOISE-yes)
fate-filter-avdenoise-vulkan: $(FATE_AVDENOISE-yes)
