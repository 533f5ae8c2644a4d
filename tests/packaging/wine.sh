# shellcheck shell=bash
# What the tests under Wine share. Sourced in place of media.sh.

# Wine's Vulkan needs an X server, even for a program that opens no window.
if [[ ! ${DISPLAY:-} ]] && command -v xvfb-run >/dev/null; then
    exec xvfb-run --auto-servernum bash "$0"
fi

. "$(dirname "${BASH_SOURCE[0]}")/media.sh"

if [[ ! ${DISPLAY:-} ]] || ! have wine || ! have unzip; then
    die "wine, xvfb-run or unzip is missing. On Debian or Ubuntu, install them with:
    sudo apt-get install wine wine64 xvfb xauth unzip"
fi

VK_DRIVER_FILES=$("$SCRIPTS/vulkan-manifest.sh" lavapipe)
export VK_DRIVER_FILES VK_ICD_FILENAMES=$VK_DRIVER_FILES LC_ALL=C.UTF-8
export WINEPREFIX=$BUILD/windows/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='
trap 'wineserver --kill; wineserver --wait; rm -rf "$WORK"' EXIT

mkdir -p "$WINEPREFIX"
wineserver --persistent
wine wineboot --init

# unpack PART FOLDER: the zip whose name has PART after the version.
unpack() {
    unzip -q "$BUILD/windows/avdenoise-vulkan-$(<"$ROOT/VERSION")-$1-x86_64.zip"
    mv avdenoise-vulkan-* "$2"
}

# expect_no_libraries FILE...: Wine would also find MinGW's DLLs, so the imports are checked by name.
expect_no_libraries() {
    local library
    x86_64-w64-mingw32-objdump -p "$@" | sed -n 's/.*DLL Name: //p' >imports
    grep -i kernel32 imports
    while read -r library; do
        [[ $library != @(lib|zlib)* && -f $WINEPREFIX/drive_c/windows/system32/${library,,} ]] ||
            die "$library is not part of Windows"
    done <imports
}

# expect_like_linux FILE LINUX-FILE
expect_like_linux() {
    local windows linux
    windows=$(psnr "$1") linux=$(psnr "$2")
    expect_denoised "$1"
    say "Linux reaches $linux dB, and Windows $windows dB"
    awk "BEGIN { exit !(($linux - $windows) ^ 2 < 0.01 ^ 2) }"
}
