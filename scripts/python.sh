#!/usr/bin/env bash
# Runs a Python that has the named modules: the system's, else a private one.
# Usage: python.sh "MODULE..." PYTHON-ARGUMENT...
. "$(dirname "$0")/common.sh"

read -ra modules <<<"$1"
shift

private=$BUILD/python
probe='import sys, importlib.util as u
sys.exit(sys.version_info < (3, 9) or not all(map(u.find_spec, sys.argv[1:])))'

for python in python3 "$private/bin/python3"; do
    if have "$python" && "$python" -c "$probe" "${modules[@]}"; then
        exec "$python" "$@"
    fi
done

packages=("${modules[@]/#torch/pytorch-cpu}")
"$SCRIPTS/conda-install.sh" "$private" "${modules[*]/#/python3-}" python "${packages[@]/#PIL/pillow}"
exec "$private/bin/python3" "$@"
