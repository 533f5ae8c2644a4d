#!/usr/bin/env bash
# git am applies the series, which holds all our files and their documentation, and every part
# of it builds.
. "$(dirname "$0")/../lib.sh"

apply_series

"$SCRIPTS/tree-files.sh" | while read -r ours theirs; do
    cmp "$ROOT/$ours" "ffmpeg/$theirs"
done
grep avdenoise_vulkan ffmpeg/Changelog

sed -n '/^@section avdenoise_vulkan/,/^@section avgblur_vulkan/p' ffmpeg/doc/filters.texi >section
ffmpeg -hide_banner -h filter=avdenoise_vulkan | awk '/^   [a-z_0-9]+ +</ { print $1 }' >options
[[ -s options ]]
while read -r option; do
    grep -qx "@item $option" section || die "patches/filters.texi lacks the option $option"
done <options

# The parts are compiled as the configured tree would, but with only what that tree generated.
mkdir -p generated/lib{avutil,avfilter} objects
for file in config{,_components}.h libavutil/{avconfig,ffversion}.h libavfilter/filter_list.c; do
    cp "$TREE/$file" "generated/$file"
done
cat >part.mk <<END
include $TREE/ffbuild/config.mak
SRC_PATH = .
-include libavfilter/avdenoise/Makefile
part: \$(AVDENOISE_SOURCES:%=libavfilter/avdenoise/%.c) \$(CHANGED:%=compile/%)
compile/lib%: CPPFLAGS += -DHAVE_AV_CONFIG_H
compile/%:
	\$(CC) -I. -I../generated \$(AVDENOISE_INCLUDE) \$(CPPFLAGS) \$(CFLAGS) -O0 -c -o ../objects/\$(subst /,-,\$*).o \$*
END

cd ffmpeg || exit
for commit in $(git rev-list --reverse HEAD | tail -n +2); do
    git checkout --quiet "$commit"
    git log -1 --format=%s
    make -s -f ../part.mk part CHANGED="$(git show --format= --name-only -- '*.c' | xargs)"

    # No part calls a later one.
    find ../objects -name '*.o' -exec nm -g {} + | awk '
        $1 == "U" { used[$2] } NF == 3 { defined[$3] }
        END { for (name in used) if (name ~ /^ff_avdn_/ && !(name in defined)) exit 1 }'
done

# Each folder is a part, so that none is too long to review.
for folder in $(git ls-files 'libavfilter/avdenoise/*.c' | xargs dirname | sort -u); do
    first=$(git log --format=%H -- ":(glob)$folder/*.c" | tail -n 1)
    git show --format= --name-only "$first" -- '*.c' | xargs dirname | sort -u |
        diff - <(echo "$folder")
done

# A build outside the tree finds every file that is embedded, by FFmpeg's own search paths.
mkdir -p ../outside/libavfilter/avdenoise
cat >../outside/Makefile <<END
SRC_PATH = ../ffmpeg
$(grep ^vpath Makefile)
include \$(SRC_PATH)/libavfilter/avdenoise/Makefile
embedded: \$(addprefix libavfilter/avdenoise/,shaders.c \$(AVDENOISE_WEIGHTS:%=%.weights.c))
END
make -C ../outside --dry-run embedded
