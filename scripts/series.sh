#!/usr/bin/env bash
# Exports the filter as patches that "git am" applies to a pristine FFmpeg: the
# configured one, or else 9.0. Usage: series.sh DIR
. "$(dirname "$0")/common.sh"

dir=$(realpath -m "$1")

if [[ -f $TREE/.source ]]; then
    origin=$(<"$TREE/.source")
    source=${origin% *} release=${origin##* }
else
    release=9.0
    source=$("$SCRIPTS/fetch-ffmpeg.sh" $release)
fi

# The patches are by whoever exports them.
if ! name=$(git -C "$ROOT" var GIT_AUTHOR_IDENT 2>/dev/null); then
    die "git needs an author for the patches: set user.name and user.email with git config"
fi
email=${name#*<}
export GIT_{AUTHOR,COMMITTER}_NAME="${name%% <*}" GIT_{AUTHOR,COMMITTER}_EMAIL="${email%>*}"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
"$SCRIPTS/unpack-ffmpeg.sh" "$source" "$scratch"
cd "$scratch"

commit() {
    git add --all
    git -c commit.gpgSign=false -c gc.auto=0 commit --quiet --no-verify --file=-
}

# Copies in those of our files whose place in the tree starts with $1.
copy() {
    "$SCRIPTS/tree-files.sh" | while read -r ours theirs; do
        [[ $theirs != "$1"* ]] || install -D -m 644 "$ROOT/$ours" "$theirs"
    done
}

# Applies a patch as a commit of its own, with the text before its first diff as the message.
commit_patch() {
    git apply "$ROOT/patches/$1.patch"
    sed '/^diff --git/,$d' "$ROOT/patches/$1.patch" | commit
}

git init --quiet
commit <<<"FFmpeg $release"
base=$(git rev-parse HEAD)

if [[ -f $ROOT/patches/$release/libshaderc.patch ]]; then
    git apply "$ROOT/patches/$release/libshaderc.patch"
    commit <<'END'
configure: add --enable-libshaderc

For filters that specialise their shaders to the frame size, the pixel
format and the device when they initialise.
END
fi

commit_patch ffmpeg-drain

git apply "$ROOT/patches/wiring.patch"
copy libavfilter/
line=$(grep -n '^@section avgblur_vulkan$' doc/filters.texi | cut -d: -f1)
{ cat "$ROOT/patches/filters.texi"; echo; } | sed -i "$((line - 1))r /dev/stdin" doc/filters.texi
sed -i '0,/^version /s//version <next>:\n- avdenoise_vulkan filter\n\n\n&/' Changelog
minor=$(awk '/define LIBAVFILTER_VERSION_MINOR/ { printf "%3d", $3 + 1 }' libavfilter/version.h)
sed -i -e "s/\(define LIBAVFILTER_VERSION_MINOR\) .*/\1 $minor/" \
       -e "s/\(define LIBAVFILTER_VERSION_MICRO\) .*/\1 100/" libavfilter/version.h
commit <<'END'
avfilter: add avdenoise_vulkan

A motion-compensated video denoiser that measures the noise itself. The
algorithm family comes from av-denoise.
END

commit_patch ffmpeg-grain

git apply "$ROOT/patches/fate.patch"
copy tests/
commit <<'END'
fate: add avdenoise_vulkan tests

They need a Vulkan device, which may be lavapipe.
END

rm -rf "$dir"
git format-patch --no-signature --output-directory "$dir" "$base"
