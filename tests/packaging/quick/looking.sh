#!/usr/bin/env bash
# avdenoise goes through a folder, measures, compares, and shows how far it has come.
. "$(dirname "$0")/../media.sh"

make_clips
mkdir -p in/day in/.hidden
cp noisy.mkv 'in/day/-a "b".mkv'
cp noisy.mkv in/same.mkv
cp noisy.mkv in/.hidden
ff -i noisy.mkv -c copy in/same.avi
echo words | tee in/notes.txt >in/bad.mp4

# The output lies within the input, and is not taken for a part of it.
folder() { avdenoise -o "$CHEAP" in in/out; }
expect_error '3 done, 0 done before, 1 failed' folder
same 'the files that were written' "$(grep -c ^Wrote error.log)" 3
grep -F 'these failed: in/bad.mp4' error.log
grep -F 'as no video: notes.txt' error.log
same 'the outputs' "$(find in/out -type f -printf '%P\n' | LC_ALL=C sort | paste -sd,)" \
     'day/-a "b".mkv,same.avi.mkv,same.mkv.mkv'
QUICK=$CHEAP expect_filtered noisy.mkv in/out/same.avi.mkv
rm in/bad.mp4
ff -i noisy.mkv -frames:v 1 -c:v png -f image2pipe in/still.webp
folder 2>log
said '1 done, 3 done before, 0 failed'
same 'an image whose kind cannot be written' "$(codecs in/out/still.webp.png)" png
expect_error 'is the input too' avdenoise in in/day/..
expect_error 'Name numbered images' avdenoise in clean.mkv

# Two scenes, whose noise has a sigma of 4.4 and of 8.8.
name=$'two "scenes"\t\xff.mkv'
ff -filter_complex 'smptebars=s=128x96:d=0.32,format=yuv420p,noise=alls=8:allf=t[a];
                    testsrc2=s=128x96:d=0.24,noise=alls=16:allf=t[b];[a][b]concat' -c:v ffv1 "$name"
avdenoise --measure -o "$QUICK" "$name" | tee noise.json
python3 - <<'END'
import json

with open("noise.json", encoding="utf-8") as file:
    noise = json.load(file)
calm, rough = noise["scenes"]
assert noise["file"] == 'two "scenes"\t\ufffd.mkv' and noise["frames"] == 14
assert (calm["frames"], rough["first"], rough["time"]) == (8, 8, 0.32)
assert 3.5 < calm["sigma"][0] < 5.5 < noise["sigma"][0] < 7.5 < rough["sigma"][0] < 10
END

# The comparison starts 1 second into a file whose own time starts at 1, and gives the frame of a
# whole run.
ff -f lavfi -i "$(noisy 34 12)" -output_ts_offset 1 -c:v ffv1 long.mkv
avdenoise -o "$QUICK" --overlap 12 --compare 0:02 long.mkv compare.png
ff -i long.mkv -vf "split[before],avdenoise_vulkan=${QUICK}[after];[before][after]hstack,
                    trim=start_frame=24" -frames:v 1 -update 1 whole.png
same 'a comparison' "$(sum compare.png V:0)" "$(sum whole.png V:0)"
avdenoise -o "$CHEAP,crop=64:48" --compare 0 noisy.mkv cropped.png
same 'the size of a cropped comparison' "$(probe cropped.png stream=width,height)" '128 48'
expect_error 'no frame at or after 9 seconds' avdenoise -o "$CHEAP" --compare 9 noisy.mkv late.png

# A terminal gets a bar.
script --quiet --return --command "avdenoise -o $CHEAP --chunk-size 2 noisy.mkv bar.mkv" log
grep -aE 'Denoising: \[#+-+\] 66% of 6 frames, [0-9.]+ fps, 0:[0-9:]+ left' log
