# SPDX-License-Identifier: LGPL-2.1-or-later
"""Training examples: what the real filter gives its network for a scene, and the right answer."""

from __future__ import annotations

import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ..scenes.mix import Scene
from ..scenes.picture import SIDE
from .network import CLUES, EVIDENCE, FIGURES

EVERY = 4  # Neighbouring frames teach much the same, so only one in so many is an example.
QUADS = SIDE // 2
TIMEOUT = 900

# What capture.c writes: the number of a frame, its AvdnFigures, and its evidence.
RECORD = np.dtype(
    [
        ("frame", "<i8"),
        ("figures", "<f4", FIGURES),
        ("units", "<f4", 2),
        ("evidence", "<f2", QUADS * QUADS * EVIDENCE),
    ]
)


@dataclass(frozen=True)
class Reel:
    """Scenes joined into one stream, and of one frame in EVERY what is known of it."""

    frames: Tensor  # rows of yuv420p
    noise: Tensor  # [frame, row, column, channel] of quads


def quads(planes: Sequence[Tensor]) -> Tensor:
    y, u, v = (plane[:, None] for plane in planes)
    return torch.cat([functional.pixel_unshuffle(y, 2), u, v], 1).permute(0, 2, 3, 1)


def by_quads(planes: Tensor) -> Tensor:
    """From evidence as the filter lays it out to [picture, row, column, channel]."""
    fours, twos = planes.split([4 * (CLUES + 1) * QUADS**2, 2 * CLUES * QUADS**2], 1)
    fours, twos = (
        part.unflatten(1, (-1, QUADS, QUADS, width)).permute(0, 2, 3, 1, 4).flatten(3)
        for part, width in ((fours, 4), (twos, 2))
    )
    return torch.cat([fours[..., :-4], twos, fours[..., -4:]], -1)


def save_reel(scenes: Sequence[Scene], path: Path) -> None:
    """Drops the last few frames, so that reels can be joined and keep their count."""
    count = sum(len(scene.noisy[0]) for scene in scenes) // EVERY * EVERY
    noisy = [torch.cat([scene.noisy[i] for scene in scenes])[:count] for i in range(3)]
    clean = [torch.cat([scene.clean[i] for scene in scenes])[:count] for i in range(3)]
    noise = quads([(n - c)[::EVERY] for n, c in zip(noisy, clean)]).half().contiguous()
    torch.save((torch.cat([p.flatten(1) for p in noisy], 1), noise), path)


def take_reel(path: Path) -> Reel:
    reel = Reel(*torch.load(path, mmap=True))
    path.unlink()
    return reel


class Examples:
    """Room on the device for so many. When it is full, the oldest are replaced."""

    def __init__(self, capacity: int, device: torch.device) -> None:
        def room(*shape: int, dtype: torch.dtype = torch.float32) -> Tensor:
            return torch.empty(capacity, *shape, dtype=dtype, device=device)

        self.evidence = room(QUADS, QUADS, EVIDENCE, dtype=torch.float16)
        self.wanted = room(QUADS, QUADS, 6, dtype=torch.float16)  # gives the clean picture
        self.figures, self.units = room(FIGURES), room(2)
        self.count = torch.zeros((), device=device)  # on the device, for a CUDA graph to read
        self.added = 0

    def add(self, program: str, reels: Sequence[Reel], options: str) -> None:
        """Runs the reels through the filter as one stream."""
        device = self.evidence.device
        with tempfile.TemporaryFile() as frames, tempfile.TemporaryFile() as output:
            for reel in reels:
                reel.frames.numpy().tofile(frames)
            frames.seek(0)
            command = [program, str(SIDE), str(SIDE), options, str(EVERY)]
            subprocess.run(command, stdin=frames, stdout=output, check=True, timeout=TIMEOUT)
            records = np.memmap(output, RECORD, "c")
            number, figures, units = (
                torch.from_numpy(records[name].copy()).to(device)
                for name in ("frame", "figures", "units")
            )
            halves = torch.from_numpy(records.view("<f2")).to(device).view(len(records), -1)

        evidence = by_quads(halves[:, -QUADS * QUADS * EVIDENCE :])
        noise = torch.cat([reel.noise.to(device) for reel in reels])[number // EVERY]

        # The clue of the input is what the filter has removed.
        removed = torch.cat([evidence[..., 4:8], evidence[..., 26:28]], -1)
        places = (self.added + torch.arange(len(number), device=device)) % len(self.evidence)
        self.evidence[places], self.wanted[places] = evidence, removed - noise
        self.figures[places], self.units[places] = figures, units
        self.added += len(number)
        self.count.fill_(min(self.added, len(self.evidence)))
