#!/usr/bin/env bash
# The commands of docs/tuning.md and docs/restoring.md do what those pages say.
. "$(dirname "$0")/../manual.sh"

# level FILE FILTERS KEY: prints a figure of signalstats for each frame, as a whole number.
level() {
    ff -i "$1" -map 0:V:0 -f null \
       -vf "$2,signalstats,metadata=print:key=lavfi.signalstats.$3:file=-" - |
        awk -F= '/^lavfi/ { printf "%.0f\n", $2 }'
}

highest() { level "$@" | sort -n | tail -n 1; }
lowest() { level "$@" | sort -n | sed -n 1p; }

# part FILE CROP: prints the sum of the samples there.
part() { sum "$1" V:0 -vf "crop=$2"; }

make_film film.mkv
film='ffv1 flac flac subrip ttf'

recipe docs/tuning.md show=noise film.mkv
same 'the frames of the noise' "$(count_frames removed.mkv)" 16
same 'the left of a split' "$(part split.mkv 48:96:0:0)" "$(part film.mkv 48:96:0:0)"
(($(flicker split.mkv) * 2 < $(flicker film.mkv)))

recipe docs/tuning.md compare.png film.mkv -e 's/ 60 / 0 /'
same 'the size of a comparison' "$(probe compare.png stream=width,height)" '256 96'

recipe docs/tuning.md sheet.png film.mkv -e 's/ 60 / 0 /; s/320:240:800:400/16:16:108:76/'
same 'the size of a sheet' "$(probe sheet.png stream=width,height)" '64 64'
spread() { echo $(($(highest sheet.png "crop=$1" YHIGH) - $(lowest sheet.png "crop=$1" YLOW))); }
(($(spread 32:32:32:32) * 2 < $(spread 32:32:0:0))) || die 'the sheet shows no denoising'

ff -f lavfi -i color=s=128x96,format=gray,geq='255*lt(X\,64)' -frames:v 1 mask.png
ff -i film.mkv -map 0:V:0 -vf format=yuv420p10,setparams=range=tv -c:v ffv1 \
   -enc_time_base:v filter deep.mkv
for file in deep.mkv film.mkv; do
    recipe docs/restoring.md mask.png $file
    ff -i $file -vf "avdenoise_vulkan=$QUICK" -an -sn -fps_mode passthrough -c:v rawvideo all.nut
    same "the protected part of $file" "$(part clean.mkv 56:96:0:0)" "$(part $file 56:96:0:0)"
    same "the rest of $file" "$(part clean.mkv 56:96:72:0)" "$(part all.nut 56:96:72:0)"
    same "the tags of $file with a mask" "$(tags clean.mkv)" "$(tags $file)"
    expect_times $file clean.mkv
done
same 'the streams with a mask' "$(codecs clean.mkv)" "$film"

# A grey wall, whose light goes up and down by 4 codes, with a white speck in one frame.
wall='110 + 12 * sin(X / 9) * cos(Y / 7)'
ff -f lavfi -i "color=s=128x96:d=0.64,format=yuv420p,geq=cb=128:cr=128:
                lum='if(eq(N, 8) * lt(hypot(X - 40, Y - 40), 3), 230, $wall + 4 * sin(2.5 * N))',
                noise=alls=8:allf=t" -c:v ffv1 old.mkv
recipe docs/restoring.md flicker=1 old.mkv
(($(highest old.mkv null YMAX) > 220 && $(highest clean.mkv null YMAX) < 145)) ||
    die 'the speck is still there'
(($(highest clean.mkv null YAVG) - $(lowest clean.mkv null YAVG) <= 3)) ||
    die "the flicker is still there: $(level clean.mkv null YAVG | xargs)"
recipe docs/restoring.md show=dirt old.mkv
same 'the frames with a mark on the speck' \
     "$(level marked.mkv crop=4:4:38:38 VAVG | awk '$1 > 170 { print NR - 1 }')" 8

# A still camera on faint, fine detail.
plate="color=s=128x96:d=0.8,format=yuv420p,geq=cb=128:cr=128:lum='$wall + 6 * sin(X * Y)'"
ff -f lavfi -i "$plate,noise=alls=24:allf=t" -c:v ffv1 still.mkv
ff -i still.mkv -vf "avdenoise_vulkan=$QUICK:temporal=0" -c:v ffv1 swept.mkv
recipe docs/restoring.md temporal=2 still.mkv
# error FILE: prints 100 times its mean squared error in luma.
error() {
    ff -i "$1" -f lavfi -i "$plate" -lavfi psnr,metadata=print:key=lavfi.psnr.mse.y:file=- -f null - |
        awk -F= '/^lavfi/ { sum += $2; n++ } END { printf "%.0f", 100 * sum / n }'
}
(($(error clean.mkv) * 3 < $(error swept.mkv) * 2)) ||
    die "the mean leaves an error of $(error clean.mkv), and the sweep alone $(error swept.mkv)"

# Half floats: a shadow on the left, and a highlight of 6 on the right.
light='if(lt(X, 96), 0.2, 6) + 0.1 * (random(0) - 0.5)'
ff -f lavfi -i "color=s=128x96:d=0.32,format=gbrpf32,geq=r='$light':g='$light':b='$light'" \
   -format half -start_number 1001 noisy.%04d.exr
recipe docs/restoring.md .exr none
# floats FILE CROP: prints 1000 times the mean and the deviation of the samples there.
floats() {
    ff -i "$1" -vf "format=gbrpf32le,crop=$2" -f rawvideo - | od -An -v -f -w4 |
        awk '{ sum += $1; squares += $1 ^ 2 }
             END { printf "%.0f %.0f\n", 1000 * sum / NR, 1000 * sqrt(squares / NR - (sum / NR) ^ 2) }'
}
same 'the EXR files' "$(echo clean.*.exr)" "$(echo clean.100{1..8}.exr)"
read -r mean deviation < <(floats clean.1004.exr 64:96:0:0)
((mean > 195 && mean < 205 && deviation < 10)) || die "the shadow is at $mean, give or take $deviation"
read -r mean _ < <(floats clean.1004.exr 16:96:112:0)
((mean > 5980 && mean < 6020)) || die "the highlight is at $mean"
