#!/usr/bin/env bash
# avdenoise names the cause of a failure, which costs no old file and leaves nothing behind.
. "$(dirname "$0")/../media.sh"

run() { avdenoise -o "$CHEAP" "$@" 2>&1 | tee log; }

make_clips
make_words
echo words >notes.ttf
echo old >old.ts
ln -s noisy.mkv link.mkv
ln noisy.mkv hard.mkv
mkdir folder.mkv
before=$(cksum noisy.mkv)

expect_error 'Option not found' run -o nonsense=1 noisy.mkv old.ts
expect_error 'rho needs sigma' run -o rho=0.5 never-opened.mkv old.ts
expect_error 'could not be read back' run -e '-c:v ffv1' noisy.mkv old.ts
expect_error 'would replace the denoiser' run -e '-vf scale=64:48' noisy.mkv old.ts
expect_error 'would leave the video as it is' run -e '-c copy' noisy.mkv old.ts
expect_error 'neither a flag' run -e '-an noisy.mkv' noisy.mkv old.ts
expect_error 'has no video' run words.srt old.ts
expect_error 'cannot be read' run notes.ttf old.ts
expect_error 'does not exist' run missing.mkv old.ts
expect_error 'name the input and the output' run noisy.mkv ''
expect_error 'whole number' run --chunk-size 0 noisy.mkv old.ts
expect_error 'knows no container' run noisy.mkv clean.xyz
expect_error 'the folder of nowhere/clean.mkv' run noisy.mkv nowhere/clean.mkv
expect_error 'is a folder' run noisy.mkv folder.mkv
for name in ./noisy.mkv link.mkv hard.mkv folder.mkv/../noisy.mkv; do
    expect_error 'is an input too' run noisy.mkv $name
done
expect_error 'is an input too' run - noisy.mkv <link.mkv
expect_error 'is an input too' bash -c 'avdenoise noisy.mkv - >>noisy.mkv'
printf 'ffconcat version 1.0\nfile noisy.mkv\n' >parts.ffconcat
expect_error 'one of the files that parts.ffconcat lists' run parts.ffconcat noisy.mkv
same 'the old files' "$(<old.ts) $(cksum noisy.mkv)" "old $before"
same 'what was left behind' "$(find . -name '*.chunks')" ''

# Two grey tiles, from avifenc --grid 2x1.
base64 -d <<END | gunzip >tiles.avif
H4sIAAAAAAACA21QzUoDMRCeJEXaYkX8KUvZowePrkdPC/Ux9BD3pw4kTYhhqQdxPSj4GB59Bx/Bl/EBBGezWSjFgcmXb77k
y2QAIK39o5UN1kDRocY60yiJsyddeQl9nN+XysU9WCw8bIXCu8HiwKLXocgor1CZoiPXACJUKNkH4Rh4ZJ+ECanbDOAGcR0M
g7IgUvHounJYLo0yoZ1BYZ2fbC6yfxSxo6Toqjq2fliiXoXbPLz0jtZZwlu0hSE8wQdbxbMtZd7/cYOhmTEtx4VRbl2oDbnM
YK/duZTH3JdNtnyBtKudodXDYGksgnEBfDTirwJEDzRwXUofPtxCfgTTSXL6/PvGF7P8cjLPEwlf3z/tHyq/yW/BAQAA
END
expect_error 'a picture in tiles' run tiles.avif clean.png

mkdir mine.mkv.chunks
echo precious >mine.mkv.chunks/notes
expect_error 'is in the way' run noisy.mkv mine.mkv
same 'a folder of the user' "$(cat mine.mkv.chunks/*)" precious

# What an earlier job left may become an input.
run --list noisy.mkv again.mkv
cp noisy.mkv again.mkv.chunks/whole.mkv
expect_error 'which this job would empty' run again.mkv.chunks/whole.mkv again.mkv
cmp noisy.mkv again.mkv.chunks/whole.mkv

for kind in mkv:ffv1 avi:ffv1 mxf:mpeg2video y4m:wrapped_avframe; do
    ff -i noisy.mkv -c:v "${kind#*:}" "whole.${kind%:*}"
    head -c $(($(stat -c %s "whole.${kind%:*}") * 3 / 4)) "whole.${kind%:*}" >short
    run --list "whole.${kind%:*}" "from-${kind%:*}.mkv"
    expect_error 'cut short' run short clean.mkv
done

# The packet of this frame is there, but holds nothing that decodes.
make_camera camera.mov
read -ra places <<<"$(probe camera.mov packet=pos V:0)"
read -ra sizes <<<"$(probe camera.mov packet=size V:0)"
dd if=/dev/zero of=camera.mov bs=1 seek="${places[4]}" count="${sizes[4]}" conv=notrunc status=none
expect_error 'do not decode as its packets say' run --chunk-size 8 camera.mov clean.mkv
expect_error 'only 7 of its 8 frames' run camera.mov clean.mkv
[[ ! -e clean.mkv ]]

# What could be read is then taken with no more work, and so with no driver.
VK_DRIVER_FILES=/dev/null run --salvage camera.mov clean.mkv
same 'the frames that were salvaged' "$(count_frames clean.mkv)" 7

# A build with everything in it lacks none of these.
if grep -q -e --disable-everything "$TREE/ffbuild/config.mak"; then
    ff -i noisy.mkv -c:v copy ffv1.avi
    sed s/FFV1/ZMBV/g ffv1.avi >zmbv.avi
    expect_error 'lacks the zmbv decoder' run zmbv.avi x.mkv
    expect_error 'lacks the flashsv encoder' run -e '-c:v flashsv' noisy.mkv x.mkv
    expect_error 'lacks the libx265 encoder' run noisy.mkv x.hevc
    expect_error 'lacks the kerndeint filter' run -o strength=1,kerndeint noisy.mkv x.mkv
fi
if ! grep -qE '^CONFIG_LIB(X264|SVTAV1)=yes' "$TREE/ffbuild/config.mak"; then
    expect_error '--enable-gpl --enable-libx264' run noisy.mkv x.mp4
fi
