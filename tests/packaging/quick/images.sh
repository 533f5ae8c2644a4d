#!/usr/bin/env bash
# Images come out whole, in order and under their numbers, or are refused, and never replace an input.
. "$(dirname "$0")/../media.sh"

run() { avdenoise -o "$CHEAP" "$@" 2>&1 | tee log; }

make_clips
ff -i noisy.mkv -frames:v 1 -update 1 still.jpg
cp still.jpg '9%d.jpg'
run '9%d.jpg' '50%done.png'
same 'the images' "$(echo 50*.png)" '50%done.png'
run still.jpg o.JPG
same 'the codec of o.JPG' "$(codecs o.JPG) $(count_frames o.JPG)" 'mjpeg 1'
ff -i still.jpg -update 1 -pix_fmt rgb24 still.tif
run still.tif o.tif
same 'the format of o.tif' "$(probe o.tif stream=codec_name,pix_fmt)" 'tiff rgb24'
expect_error 'Number them' run noisy.mkv many.png

# Numbers and depth stay, in one run as in chunks.
mkdir scan
ff -i noisy.mkv -pix_fmt gbrp10 -start_number 86400 scan/%07d.dpx
run scan/%07d.dpx 100%/a%07d.dpx
same 'the numbers' "$(cd 100% && echo *)" "$(echo a00864{00..05}.dpx)"
same 'the depth' "$(probe 100%/a0086405.dpx stream=codec_name,pix_fmt)" 'dpx gbrp10le'
cat 100%/a* | ff -f dpx_pipe -i - -c:v ffv1 -pix_fmt yuv420p scan.mkv
(($(flicker scan.mkv) * 2 < $(flicker noisy.mkv)))
touch 100%/b00{86399,86406}.dpx
run --chunk-size 4 --overlap 0 scan/%07d.dpx 100%/b%07d.dpx
cat 100%/a* | cmp - <(cat 100%/b*)
same 'the images of another job' "$(grep -o 'b[0-9]*.dpx is not from' log | cut -c-8 | xargs)" \
     'b0086399 b0086406'

truncate -s 3000 scan/0086403.dpx
expect_error 'scan/0086403.dpx cannot be decoded' run scan/%07d.dpx 100%/c%07d.dpx
: >scan/0086403.dpx
expect_error 'scan/0086403.dpx is empty' run scan/%07d.dpx 100%/c%07d.dpx
ff -i noisy.mkv -frames:v 1 -s 64x48 -update 1 scan/0086403.dpx
expect_error 'scan/0086403.dpx is 64x48' run scan/%07d.dpx 100%/c%07d.dpx
rm scan/0086403.dpx
expect_error 'scan/0086403.dpx does not exist' run scan/%07d.dpx 100%/c%07d.dpx
same 'the images of failed jobs' "$(find 100% -name 'c*')" ''

# Some decoders would paint the rest of an image that is cut short.
mkdir cut
for kind in jpg png tif exr bmp; do
    ff -i noisy.mkv -frames:v 2 -q:v 1 cut/%d.$kind
    truncate -s $(($(stat -c %s cut/2.$kind) * 2 / 3)) cut/2.$kind
    expect_error "2.$kind cannot be decoded" run cut/%d.$kind c%d.png
done
expect_error 'no frame of cut/2.jpg' run cut/2.jpg c.png

# A grey leader does not take the colour from what follows.
ff -i noisy.mkv -start_number 1001 %d.png
ff -i noisy.mkv -frames:v 1 -pix_fmt gray -update 1 1001.png
run %d.png grey%d.png
said 'several pixel formats, all to rgb24'
same 'the format after a grey leader' "$(probe grey1005.png stream=pix_fmt)" rgb24

before=$(cat 100?.png | cksum)
ln -s . here
for name in %04d.png here/%d.png 1003.png; do
    expect_error 'is an input too' run %d.png $name
done
ln 1002.png linked1005.png
expect_error 'linked1005.png is an input too' run %d.png linked%d.png
same 'the inputs' "$(cat 100?.png | cksum)" "$before"
