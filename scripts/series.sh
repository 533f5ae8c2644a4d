#!/usr/bin/env bash
# Exports the filter as patches that "git am" applies to a pristine FFmpeg: the
# configured one, or else 9.0. The tree builds after each of them. Usage: series.sh DIR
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
    git add --update
    git -c commit.gpgSign=false -c gc.auto=0 commit --quiet --no-verify --file=-
}

# The message of a patch is the text before its first diff.
commit_patch() {
    [[ $(head -n 1 "$1") != diff* ]] || die "${1#"$ROOT"/} needs a commit message at its top"
    git apply "$1"
    sed '/^diff --git/,$d' "$1" | commit
}

# Copies in those of our files whose place in the tree matches a regular expression, and not a second.
copy() {
    awk -v pattern="$1" -v except="${2:-^$}" '$2 ~ pattern && $2 !~ except' <<<"$files" |
        while read -r ours theirs; do
            install -D -m 644 "$ROOT/$ours" "$theirs"
            git add --force "$theirs"
        done
}

subject() {
    case $1 in
    '')        echo 'pixel formats, frames and the plan' ;;
    vulkan/)   echo 'the Vulkan runtime' ;;
    stages/)   echo 'what the stages share' ;;
    stages/*)  echo "the $(basename "$1") stage" ;;
    schedule/) echo 'the scheduling of the stages' ;;
    grain/)    echo 'AV1 film grain tables' ;;
    *)         echo "${1%/}" ;;
    esac
}

# Prints the name of each header of a folder with the first paragraph of its @file comment.
summary() {
    for header in "$home/$1"*.h; do
        echo
        sed -n '/@file/,/^ \*\/\?$/s/^ \* \([^@]\)/\1/p' "$header" |
            sed "1s|^|${header##*/}: |" | fmt -w 72
    done
}

# Commits each folder of the filter by itself, with its shaders and its lines of the Makefile.
# That file lists every folder after those that it needs.
# The engine needs all, and comes with the filter.
commit_folders() {
    local folder rest
    rest=$(sed -n 's/^AVDENOISE_[A-Z]* *+= *.(addprefix \([^,]*\/\),.*/\1/p' "$ROOT/$home/Makefile" |
           awk '!seen[$0]++')

    for folder in '' $rest; do
        rest=$(awk -v folder="$folder" '$0 != folder' <<<"$rest")
        copy "^$home/${folder}[^/]*\$" "^$home/engine[.]c\$"
        # The options hold a struct of this header.
        copy "^$home/grain/output[.]h\$"
        copy "^$home/shaders/${folder#stages/}[^/]*\$"
        grep -vF -f <(awk 'NF { print "(addprefix " $0 "," }' <<<"$rest") "$ROOT/$home/Makefile" |
            grep -v '+= engine$' | cat -s >$home/Makefile
        { echo "avfilter/avdenoise: add $(subject "$folder")"; summary "$folder"; } | commit
    done
}

commit_filter() {
    local line minor
    copy ^libavfilter/
    line=$(grep -n '^@section avgblur_vulkan$' doc/filters.texi | cut -d: -f1)
    { cat "$patches/filters.texi"; echo; } | sed -i "$((line - 1))r /dev/stdin" doc/filters.texi
    sed -i '0,/^version /s//version <next>:\n- avdenoise_vulkan filter\n\n\n&/' Changelog
    minor=$(awk '/define LIBAVFILTER_VERSION_MINOR/ { printf "%3d", $3 + 1 }' libavfilter/version.h)
    sed -i -e "s/\(define LIBAVFILTER_VERSION_MINOR\) .*/\1 $minor/" \
           -e "s/\(define LIBAVFILTER_VERSION_MICRO\) .*/\1 100/" libavfilter/version.h
    commit_patch "$patches/wiring.patch"
}

shopt -s nullglob
home=libavfilter/avdenoise patches=$ROOT/patches
files=$("$SCRIPTS/tree-files.sh")
all=("$patches/$release"/*.patch "$patches"/*.patch)

# git needs only the files that change, which saves hashing all of FFmpeg.
git init --quiet
sed -n 's|^--- a/||p' "${all[@]}" | xargs git add doc/filters.texi Changelog libavfilter/version.h
commit <<<"FFmpeg $release"
base=$(git rev-parse HEAD)

# Changes to FFmpeg that stand without the filter come first.
for patch in "${all[@]}"; do
    [[ ${patch##*/} == @(wiring|ffmpeg-drain|ffmpeg-grain|fate).patch ]] || commit_patch "$patch"
done
commit_folders
commit_filter
commit_patch "$patches/ffmpeg-drain.patch"
commit_patch "$patches/ffmpeg-grain.patch"
copy ^tests/
commit_patch "$patches/fate.patch"

rm -rf "$dir"
git format-patch --no-signature --output-directory "$dir" "$base"
