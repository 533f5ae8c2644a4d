#!/usr/bin/env bash
# The zip's ffmpeg.exe, under Wine on lavapipe, needs no DLL but Windows's own, passes FATE, agrees
# with the Linux build, and writes grain tables under any name.

# Wine's Vulkan needs an X server, even for a program that opens no window.
if [[ ! ${DISPLAY:-} ]] && command -v xvfb-run >/dev/null; then
    exec xvfb-run --auto-servernum bash "$0"
fi

. "$(dirname "$0")/../lib.sh"

if [[ ! ${DISPLAY:-} ]] || ! have wine || ! have unzip; then
    die "wine, xvfb-run or unzip is missing. On Debian or Ubuntu, install them with:
    sudo apt-get install wine wine64 xvfb xauth unzip"
fi

VK_DRIVER_FILES=$("$SCRIPTS/vulkan-manifest.sh" lavapipe)
export VK_DRIVER_FILES VK_ICD_FILENAMES=$VK_DRIVER_FILES LC_ALL=C.UTF-8
export WINEPREFIX=$BUILD/windows/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='
trap 'wineserver --wait; rm -rf "$WORK"' EXIT

unzip -q "$BUILD/windows/avdenoise-vulkan-$(<"$ROOT/VERSION")-windows-x86_64.zip"
mv avdenoise-vulkan-* unpacked
expect_notices unpacked shaderc glslang spirv-tools vulkan dav1d zlib mingw-w64

exe() { wine unpacked/bin/ffmpeg.exe -nostdin -y "$@"; }

# Wine would also find MinGW's DLLs, so the imports are checked by name.
wine wineboot --init
x86_64-w64-mingw32-objdump -p unpacked/bin/*.exe | sed -n 's/.*DLL Name: //p' >imports
grep -i kernel32 imports
while read -r library; do
    [[ $library != @(lib|zlib)* && -f $WINEPREFIX/drive_c/windows/system32/${library,,} ]] ||
        die "$library is not part of Windows"
done <imports

make -C "$BUILD/windows/ffmpeg" TARGET_EXEC=wine fate-filter-avdenoise-vulkan | tee fate.log
grep -q '^TEST' fate.log

make_clips
ffmpeg -i noisy.mkv -vf avdenoise_vulkan=grain_table=linux.tbl -c:v ffv1 linux.mkv
exe -i noisy.mkv -vf avdenoise_vulkan -c:v ffv1 windows.mkv
expect_denoised windows.mkv
linux=$(psnr linux.mkv) windows=$(psnr windows.mkv)
say "Linux reaches $linux dB, and Windows $windows dB"
awk "BEGIN { exit !(($linux - $windows) ^ 2 < 0.01 ^ 2) }"

# No byte is changed on the way through a pipe, such as the one to an encoder's own program.
exe -i - -vf avdenoise_vulkan -f yuv4mpegpipe - <noisy.mkv | cat >piped.y4m
[[ $(psnr piped.y4m) == "$windows" ]]

# avdenoise takes names in any script, and joins its chunks.
cp noisy.mkv '雑音 100%.mkv'
wine unpacked/bin/avdenoise.exe --chunk-size 4 '雑音 100%.mkv' 'körnung #1.mkv'
[[ $(psnr 'körnung #1.mkv') == "$windows" && ! -e 'körnung #1.mkv.chunks' ]]
expect_error 'is an input too' wine unpacked/bin/avdenoise.exe noisy.mkv NOISY.MKV

# A table replaces an old one, by a path with a drive and a name that no single code page holds.
mkdir tables
table=tables/körnung-粒子.tbl
echo filmgrn1 >$table
exe -i noisy.mkv -vf "avdenoise_vulkan=grain_table='Z\\:$WORK/$table'" -f null -
cmp linux.tbl $table

# Another kind of file is found under such a name too, and stays.
echo precious >$table
expect_error 'is not a grain table' \
    exe -i noisy.mkv -vf avdenoise_vulkan=grain_table=$table -f null -
[[ $(<$table) == precious && $(echo tables/*) == "$table" ]]
