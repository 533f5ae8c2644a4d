#!/usr/bin/env python3
"""Packs the VapourSynth plugin and its notices as a wheel."""

from __future__ import annotations

import argparse
import base64
import hashlib
import platform
import re
import zipfile
from pathlib import Path

from command import run_tool

ROOT = Path(__file__).resolve().parent.parent

METADATA = """\
Metadata-Version: 2.1
Name: vapoursynth-avdenoise
Version: {version}
Summary: A video denoiser for Vulkan GPUs that measures the noise itself
License: See NOTICES.txt
"""

WHEEL = """\
Wheel-Version: 1.0
Generator: avdenoise
Root-Is-Purelib: false
Tag: {tag}
"""


def tag_of(plugin: bytes) -> str:
    """The plugin needs no Python, and no library but a glibc that has all its symbols."""
    if plugin.startswith(b"MZ"):
        return "py3-none-win_amd64"
    glibc = max(int(minor) for minor in re.findall(rb"GLIBC_2\.(\d+)", plugin))
    return f"py3-none-manylinux_2_{glibc}_{platform.machine()}"


def record_line(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=")
    return f"{name},sha256={digest.decode()},{len(content)}\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plugin", type=Path)
    parser.add_argument("notices", type=Path, help="the folder of NOTICES.txt and licenses/")
    parser.add_argument("folder", type=Path, help="where to write")
    args = parser.parse_args()

    version = (ROOT / "VERSION").read_text().strip()
    plugin = args.plugin.read_bytes()
    name, tag = f"vapoursynth_avdenoise-{version}", tag_of(plugin)
    info = f"{name}.dist-info"

    # VapourSynth looks in its Python package from R74 on, and before that under a Unix prefix.
    files = {f"vapoursynth/plugins/{args.plugin.name}": plugin}
    if args.plugin.suffix == ".so":
        files[f"{name}.data/data/lib/vapoursynth/{args.plugin.name}"] = plugin
    for path in [args.notices / "NOTICES.txt", *sorted(args.notices.glob("licenses/**/*"))]:
        if path.is_file():
            files[f"{info}/{path.relative_to(args.notices)}"] = path.read_bytes()
    files[f"{info}/METADATA"] = METADATA.format(version=version).encode()
    files[f"{info}/WHEEL"] = WHEEL.format(tag=tag).encode()
    record = "".join(record_line(*file) for file in files.items()) + f"{info}/RECORD,,\n"
    files[f"{info}/RECORD"] = record.encode()

    wheel = args.folder / f"{name}-{tag}.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        for member, content in files.items():
            entry = zipfile.ZipInfo(member)
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    print(f"Packed {wheel}")


if __name__ == "__main__":
    run_tool(main)
