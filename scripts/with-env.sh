#!/usr/bin/env bash
# Runs a command as after ". build/env.sh", but stops if there is no driver.
# Usage: with-env.sh COMMAND...
. "$(dirname "$0")/common.sh"

exports=$("$SCRIPTS/vulkan-env.sh")
eval "$exports"
export PATH=$BUILD/bin:$PATH:$TOOLCHAIN/bin
exec "$@"
