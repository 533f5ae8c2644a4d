#!/usr/bin/env bash
# Runs a command, and fails if the validation layer that tests.mk turns on complains.
# Usage: validated.sh COMMAND...
. "$(dirname "$0")/../scripts/common.sh"

# The layer writes to stdout. 09064 is drawn by FFmpeg's hwdownload.
"$@" | awk '{ print }
            /Validation (Error|Warning)/ && !/-09064/ && !first { first = $0 }
            END { if (first) { print "The first complaint: " first; exit 1 } }'
