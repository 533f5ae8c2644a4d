#!/usr/bin/env python3
"""Checks or applies clang-format on all our C, keeping what is aligned by hand.

FFmpeg's style lines up tables, assignments and continued lines by eye. clang-format
has no setting that leaves those alone, so its edits to them are dropped here.
"""

from __future__ import annotations

import argparse
import difflib
import re
import sys
from pathlib import Path
from xml.etree import ElementTree

from command import ToolError, run, run_tool

ROOT = Path(__file__).resolve().parent.parent
FOLDERS = ("command", "libavfilter", "plugins", "shaders", "tests", "examples", "tools")

# A row of the option table stays on one line, as in all of FFmpeg.
MAX_COLUMNS = 100
OPTION_ROW = re.compile(r"OFFSET\(|CHOICE\(")

STATEMENT_END = re.compile(rb"([;{}]|\S:|\*/|\belse|\b(if|for|while) \(.*\))$")


def is_hand_layout(before: bytes, old: bytes, new: bytes, after: bytes) -> bool:
    """Whether the white space `old` stays, where clang-format would put `new`."""
    if b"\t" in old or b" \n" in old:
        return False
    if b"\\" in old + new:  # inside a macro
        return True

    if b"\n" in old and b"\n" in new:  # indentation: only that of statements is fixed
        return not STATEMENT_END.search(before.rpartition(b"\n")[2]) or after[:1] in b".?:|&"
    if b"\n" in old + new:  # a line break: only those at statements and blocks are fixed
        opens_block = before.endswith(b"{") and re.match(rb"[^}\n]*;", after)
        return not (opens_block or before.endswith(b";") or after.startswith((b"else", b"{\n")))

    if old and new:  # padding
        return True
    # Padding of a column, or a space after what clang-format takes for a cast.
    return bool(old) and (len(old) > 1 or bool(re.search(rb"([{\[]|\)( [-+*&])?)$", before[-3:])))


def formatted(path: Path) -> bytes:
    text = path.read_bytes()
    edits = run(["clang-format", "--output-replacements-xml", str(path)], timeout=60).data
    for edit in reversed(ElementTree.fromstring(edits).findall("replacement")):
        start = int(edit.attrib["offset"])
        end = start + int(edit.attrib["length"])
        new = (edit.text or "").encode()
        if not is_hand_layout(text[:start], text[start:end], new, text[end:]):
            text = text[:start] + new + text[end:]
    return text


def long_lines(path: Path) -> list[str]:
    return [
        f"{path.relative_to(ROOT)}:{number}"
        for number, line in enumerate(path.read_text().splitlines(), 1)
        if len(line) > MAX_COLUMNS and not OPTION_ROW.search(line)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true", help="change the files")
    parser.add_argument("files", nargs="*", type=Path, help="only these")
    args = parser.parse_args()

    paths = (path for folder in FOLDERS for path in (ROOT / folder).rglob("*"))
    sources = sorted(path for path in paths if path.suffix in (".c", ".h", ".glsl"))
    if chosen := {path.resolve() for path in args.files}:
        sources = [path for path in sources if path in chosen]

    untidy = 0
    for path in (path for path in sources if path.suffix != ".glsl"):
        old, new = path.read_bytes(), formatted(path)
        if old == new:
            continue
        if args.write:
            path.write_bytes(new)
        else:
            untidy += 1
            name = str(path.relative_to(ROOT))
            lines = (text.decode().splitlines(keepends=True) for text in (old, new))
            sys.stdout.writelines(difflib.unified_diff(next(lines), next(lines), name, name, n=1))
    if untidy:
        raise ToolError(f"{untidy} files are not formatted: run make format")

    if places := [place for path in sources for place in long_lines(path)]:
        raise ToolError(f"these lines are over {MAX_COLUMNS} columns: " + " ".join(places))


if __name__ == "__main__":
    run_tool(main)
