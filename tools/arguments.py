"""The command-line arguments that the measuring tools share."""

from __future__ import annotations

import argparse
import contextlib
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from command import ToolError


def positive(text: str) -> int:
    if not text.isdigit() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text} is not a whole number above 0")
    return int(text)


def common_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("clips", nargs="*", type=Path, help="clean video files, or folders of them")
    add("--ffmpeg", default="ffmpeg", help="the ffmpeg to run (default: the one on PATH)")
    add("--cache", type=Path, metavar="DIR", help="keep generated clips here for the next run")
    add("--timeout", type=positive, default=600, help="seconds allowed for each clip (600)")
    return parser


def find_clips(paths: Sequence[Path]) -> list[Path]:
    clips: list[Path] = []
    for path in paths:
        if path.is_dir():
            clips += sorted(p for p in path.iterdir() if p.is_file())
        elif path.is_file():
            clips.append(path)
        else:
            raise ToolError(f"{path} does not exist")
    if not clips:
        raise ToolError("no clips: name clean video files or a folder (with make, CLIPS=...)")
    return clips


@contextlib.contextmanager
def cache_folder(path: Path | None) -> Iterator[Path]:
    """The folder given with --cache, or else a temporary one."""
    if path:
        path.mkdir(parents=True, exist_ok=True)
        yield path
    else:
        with tempfile.TemporaryDirectory() as temporary:
            yield Path(temporary)
