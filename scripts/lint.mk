# Static checks. The top Makefile starts this one after the build.
# With FILES, even if it is empty, only the checks of those files run.

include scripts/ffmpeg.mk

C_SOURCES = $(FILTER_SOURCES) $(wildcard command/*.c plugins/*.c plugins/*/*.c tests/*.c tests/*/*.c examples/*.c tools/*.c tools/train/*.c tools/train/*/*.c)
SHELL_SOURCES = configure .ci/run $(shell find scripts tests tools -name '*.sh')
PYTHON = scripts/python.sh "numpy ruff mypy" -m

LINT_CFLAGS := $(FF_CFLAGS) $(shell PKG_CONFIG_PATH=$(PKG_CONFIG_PATH) pkg-config --cflags check)
WARNINGS     = -Wall -Wextra -Wshadow -Wno-unused-parameter -Wno-sign-compare \
               -Wno-missing-field-initializers -Werror

# clang need not know the flags that FFmpeg chose for another compiler.
TIDY_CFLAGS = $(filter-out -W% -f%,$(LINT_CFLAGS))

ifeq ($(origin FILES),command line)
# A header is checked through the C file of its name.
C_SOURCES := $(filter $(FILES:.h=.c),$(C_SOURCES))
FORMATTED := $(filter %.c %.h %.glsl,$(FILES))
CHECKS    := $(if $(FORMATTED),format) $(if $(filter $(FILES),$(SHELL_SOURCES)),shell) \
             $(if $(filter %.py pyproject.toml,$(FILES)),python) $(if $(filter .github/%,$(FILES)),workflows)
else
CHECKS    := format shell python workflows
endif

lint: $(CHECKS) $(C_SOURCES:%=warnings/%) $(C_SOURCES:%=tidy/%)
	@:

format:
	python3 tools/format.py $(FORMATTED)

shell:
	@echo shellcheck
	@shellcheck $(SHELL_SOURCES)

python:
	$(PYTHON) ruff check --quiet tools tests
	$(PYTHON) ruff format --quiet --diff tools tests
	$(PYTHON) mypy tools tests --exclude tests/training

workflows:
	@scripts/require.sh actionlint
	PATH="$$PATH:$(BUILD)/toolchain/bin" actionlint .github/workflows/*.yml

warnings/%:
	@$(CC) $(LINT_CFLAGS) $(MORE_CFLAGS) $(WARNINGS) -c -o /dev/null $*

tidy/%:
	@echo clang-tidy $*
	@clang-tidy --quiet $* -- $(TIDY_CFLAGS) $(MORE_CFLAGS) -fno-caret-diagnostics

include plugins/flags.mk

$(addprefix warnings/,$(wildcard plugins/*.c plugins/*/*.c)): | plugin-needs
$(addprefix tidy/,$(wildcard plugins/*.c plugins/*/*.c)): | plugin-needs
warnings/plugins/% tidy/plugins/%: MORE_CFLAGS = $(PLUGIN_CFLAGS)

.PHONY: lint format shell python workflows
