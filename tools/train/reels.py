# SPDX-License-Identifier: LGPL-2.1-or-later
"""Scenes on their way to the real filter, and what a program of capture/ records of them."""

from __future__ import annotations

import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from .scenes.mix import Scene
from .scenes.picture import SIDE

DEEP = 4  # The filter is given 10 bits.
TIMEOUT = 900


def save(scenes: Sequence[Scene], path: Path) -> None:
    def rows(videos: list[list[Tensor]]) -> Tensor:
        return torch.cat([torch.cat([plane.flatten(1) for plane in v], 1) for v in videos])

    noisy, clean = rows([s.noisy for s in scenes]), rows([s.clean for s in scenes])
    lengths = [len(scene.noisy[0]) for scene in scenes]
    torch.save((lengths, (DEEP * noisy).short(), (noisy - clean).half()), path)


class Take(NamedTuple):
    """The frames of some reels, as rows of yuv420p, and the bytes that were recorded."""

    noisy: list[Tensor]
    noise: list[Tensor]
    recorded: Tensor
    options: dict[str, str]

    def records(self, layout: np.dtype[np.void], device: torch.device) -> dict[str, Tensor]:
        """Each field of the layout, as [record, ...]."""
        data, fields = self.recorded.to(device).view(-1, layout.itemsize), {}
        for name, (kind, offset, *_) in (layout.fields or {}).items():
            numbers = data[:, offset : offset + kind.itemsize].view(getattr(torch, kind.base.name))
            fields[name] = numbers.view(-1, *kind.shape)
        return fields


def capture(program: Path, reels: Sequence[Path], options: str) -> Take:
    """Runs the reels through the filter, and deletes them."""
    lengths, noisy, noise = zip(*(torch.load(path, mmap=True) for path in reels))
    with tempfile.TemporaryFile() as stream, tempfile.TemporaryFile() as output:
        for path, counts, frames in zip(reels, lengths, noisy):
            path.unlink()
            for scene in frames.split(counts):
                stream.write(np.int32(len(scene)).tobytes())
                stream.write(scene.numpy().data)
        stream.seek(0)
        command = [str(program), str(SIDE), str(SIDE), options]
        subprocess.run(command, stdin=stream, stdout=output, check=True, timeout=TIMEOUT)
        recorded = torch.from_numpy(np.memmap(output, np.uint8, "c"))
        return Take([*noisy], [*noise], recorded, dict(x.split("=") for x in options.split(":")))
