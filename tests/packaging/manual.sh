# shellcheck shell=bash
# Runs the commands of the manual. Sourced in place of media.sh.

. "$(dirname "${BASH_SOURCE[0]}")/media.sh"

# block PAGE TEXT: prints the first block of shell that holds TEXT.
block() {
    awk -v text="$2" '/^```sh$/ { block = ""; inside = 1; next }
                      /^```$/   { if (inside && index(block, text)) { found = 1; exit } inside = 0 }
                      inside    { block = block $0 "\n" }
                      END       { printf "%s", block; exit !found }' "$ROOT/$1" ||
        die "$1 has no command with: $2"
}

# recipe PAGE TEXT INPUT [SED FLAG...]: runs that block on INPUT, at the cheapest settings.
recipe() {
    local commands
    commands=$(block "$1" "$2" |
               sed -E -e "s/avdenoise_vulkan=/&$QUICK:/" \
                      -e "s/avdenoise_vulkan([ ,[])/avdenoise_vulkan=$QUICK\1/" \
                      -e "s/(^| )avdenoise /&-o $QUICK /" \
                      -e "s/(noisy|hdr|tape|telecined)\.mkv/$3/g; /^\. build/d" "${@:4}")
    rm -f clean.*
    say "$commands"
    bash -e -o pipefail -c "$commands"
}
