# SPDX-License-Identifier: LGPL-2.1-or-later
"""Keeps examples coming while the network trains: other processes render scenes on the CPU."""

from __future__ import annotations

import itertools
import multiprocessing
import os
import time
from pathlib import Path

import torch

from ..scenes import mix
from ..scenes.sources import Sources, load
from .examples import Examples, save_reel, take_reel

# The network learns from what every preset leaves. These take turns.
OPTIONS = (
    *("preset=medium", "preset=veryfast", "preset=veryslow", "preset=medium", "preset=fast"),
    *("preset=slow", "preset=medium", "preset=veryfast", "preset=veryslow", "radius=2"),
)
REEL_SCENES = 50
MOST_WAITING = 200  # reels


def render_reels(sources: Sources, folder: Path, seeds: range, encoder: str) -> None:
    os.nice(10)
    for seed in seeds:
        while len(list(folder.glob("*.reel"))) >= MOST_WAITING:
            time.sleep(1)
        partial = folder / f"{seed}.partial"
        save_reel(mix.make(sources, REEL_SCENES, seed, encoder), partial)
        partial.rename(partial.with_suffix(".reel"))


class Supply:
    """It forks, so it must be made before CUDA is first used. Its processes end with this one."""

    def __init__(self, sources: Path, folder: Path, seed: int, encoder: str, capture: str) -> None:
        torch.set_num_threads(1)
        footage, count = load(sources, encoder, torch.device("cpu")), os.cpu_count() or 1
        self.folder, self.capture, self.options = folder, capture, itertools.cycle(OPTIONS)
        self.workers = [
            multiprocessing.get_context("fork").Process(
                target=render_reels,
                args=(footage, folder, range((seed << 20) + n, (seed + 1) << 20, count), encoder),
                daemon=True,
            )
            for n in range(count)
        ]
        for worker in self.workers:
            worker.start()

    def feed(self, examples: Examples, reels: int) -> None:
        """Adds the examples of so many reels, if they are ready. A filter takes time to start."""
        if any(worker.exitcode for worker in self.workers):
            raise RuntimeError("a process that renders scenes has failed")
        ready = sorted(self.folder.glob("*.reel"))
        if len(ready) >= reels:
            examples.add(self.capture, [take_reel(p) for p in ready[:reels]], next(self.options))

    def stop(self) -> None:
        for worker in self.workers:
            worker.kill()
